import json
import os
import socket
from collections import Counter

from support import ROOT, read_lines

from runs.base import KEYS, ROWS, Runs, index_of, retelling, right_answer
from servers import Response, Said, error


class Chat(Runs):
    def test_both_roles_end_to_end_and_what_each_was_sent(self):
        os.environ.update(
            OPENAI_API_KEY="other", OPENAI_ORG_ID="other", OPENAI_CUSTOM_HEADERS="X-Secret: other"
        )
        os.environ["SOLVER_ENABLE_THINKING"] = "false"
        self.go(
            "--render-chunk-size",
            25,
            renderer="model",
            temperature=0.5,
            max_tokens=99,
            solver_request={"extra_body": {"top_k": 4}},
        )
        summary, sizes = self.summary(), [len(json.loads(row["statements"])) for row in ROWS]
        chunks, lines = sum(-(-size // 25) for size in sizes), sum(sizes)
        self.assertEqual((summary["proof_accuracy"], summary["counts"]["solved"]), (1, 8))
        self.assertEqual(+Counter(summary["rendering"]), {"chunks": chunks, "lines": lines})
        self.assertEqual(
            summary["tokens"]["renderer"],
            {
                "responses": 8 + 2 * chunks,
                "input": sum(request.tokens for request in self.renderer.requests),
                "output": 3 * (8 + 2 * chunks),
            },
        )
        generated = self.command(
            *"generate --split test --seed 3 --count 8 --entity-count 16 --simulation-steps 100".split()
        )
        self.assertEqual((self.out / "skeletons.jsonl").read_text(), generated)
        self.assertIn("skipped for 8 of 8", self.command("certify", self.out / "rendered.jsonl"))

        chat = self.style == "chat_completions"
        fields = {"model", "temperature", "stream"} | (
            {"messages", "max_tokens", "stream_options"}
            if chat
            else {"input", "max_output_tokens", "store"}
        )
        for role, server, more in [
            ("RENDERER", self.renderer, set()),
            ("SOLVER", self.solver, {"top_k", "enable_thinking", "chat_template_kwargs"}),
        ]:
            for request in server.requests:
                self.assertEqual(
                    (set(request.body), request.headers["authorization"]),
                    (fields | more, f"Bearer {KEYS[role]}"),
                )
                self.assertNotRegex(str(request.headers), "other")
        for request in self.solver.requests:
            self.assertEqual(
                [m.replace("So it is told: ", "") for m in request.messages],
                [ROWS[index_of(request)]["prompt"]],
            )
            self.assertIn("[E1] So it is told: ", request.messages[0])
        for request in self.renderer.requests:
            self.assertNotRegex(
                request.messages[0],
                "proof|answer|probabilit|program|At the end|truths|checks|family",
            )
            self.assertEqual(
                "A foggy harbour." in request.messages[0], "Statements:" in request.messages[0]
            )

    def test_transient_errors_are_retried_and_each_other_status_is_counted(self):
        os.environ["SOLVER_TIMEOUT_SECONDS"], seen = "2", Counter()

        def solve(request):
            seen[index := index_of(request)] += 1
            if index == 0:
                faults = [error(500, "oops"), Response(None), Response(200, b"<html>")]
                return faults[seen[0] - 1] if seen[0] <= 3 else right_answer(request)
            if index == 1:
                return self.solver.hang() if seen[1] == 1 else right_answer(request)
            return {
                2: Said(None),
                3: Said(f"A draft: {right_answer(request)} But", truncated=True),
                4: Said(None, refusal="I will not."),
                5: error(400, f"the prompt is too long for {KEYS['SOLVER']}"),
                6: error(503, "down"),
                7: {"true": "false", "false": "true"}[ROWS[7]["answer"]]
                + f"\n{KEYS['SOLVER']} \ud800",
            }[index]

        self.solve = solve
        self.go(max_tokens=50, status=1)
        statuses = [
            "solved",
            "solved",
            "unreadable",
            "truncated",
            "refused",
            "failed",
            "failed",
            "wrong",
        ]
        self.assertEqual(
            (
                self.results("status"),
                +Counter(self.summary()["counts"]),
                self.summary()["accuracy"],
            ),
            (statuses, Counter(statuses), 0.25),
        )
        self.assertEqual([seen[index] for index in range(8)], [4, 2, 1, 1, 1, 1, 4, 1])
        self.assertIn("HTTP 400: the prompt is too long", self.results("reason")[5])

        self.solve, self.solver.requests[:] = right_answer, []
        self.go()
        self.assertEqual(
            (sorted(map(index_of, self.solver.requests)), self.summary()["accuracy"]), ([5, 6], 0.5)
        )

    def test_a_bad_key_or_an_empty_quota_stops_the_run_at_once(self):
        for response, words in [
            (
                error(401, f"Incorrect API key provided: {KEYS['SOLVER']}"),
                "Incorrect API key provided: [redacted]",
            ),
            (
                error(429, "You exceeded your current quota", "insufficient_quota"),
                "exceeded your current quota",
            ),
        ]:
            self.solve, self.solver.requests[:] = lambda request, response=response: response, []
            self.assertIn(words, self.go("--concurrency", 1, status=2))
            self.assertEqual(len(self.solver.requests), 1)

    def test_a_renderer_that_drops_a_sentence_is_retried_and_then_replaced(self):
        def render(request):
            lines = retelling(request).split("\n")
            if "\nSentences:\n" in request.messages[0]:
                return "\n".join(lines)
            stubborn, slips_once = (
                "[O1]" in lines[0],
                "[E1]" in str(lines) and "rejected" not in request.messages[0],
            )
            return "\n".join(lines[:-1] if stubborn or slips_once else lines)

        self.render = render
        self.go(renderer="model", render_chunk_size=10, count=1)
        counts = self.summary()["rendering"]
        self.assertEqual((counts["retried"], counts["replaced"]), (2, 1))
        [rendered] = read_lines(self.out / "rendered.jsonl")
        self.assertEqual(rendered["prompt"].replace("So it is told: ", ""), ROWS[0]["prompt"])
        self.assertEqual(
            rendered["prompt"].count("So it is told"), len(json.loads(ROWS[0]["statements"])) - 10
        )
        chunks = counts["chunks"]  # a plan, three further attempts, and all but one read back
        self.assertEqual(len(self.renderer.requests), 1 + chunks + 3 + chunks - 1)

    def test_a_line_whose_meaning_the_renderer_changed_is_not_used(self):
        for negated, warns in [("[E1] ", False), ("] ", True)]:
            self.start_afresh()
            self.render = lambda request, negated=negated: retelling(request).replace(
                f"{negated}So it is told:", f"{negated}It is false that"
            )
            printed = self.go(renderer="model", count=1)
            [[prompt]] = [request.messages for request in self.solver.requests]
            self.assertEqual(prompt.replace("So it is told: ", ""), ROWS[0]["prompt"])
            self.assertEqual("in our own English" in printed, warns)
            self.assertEqual("[E2] So it is told" in prompt, not warns)
        asked = [request.messages[0] for request in self.renderer.requests]
        read_backs = [text for text in asked if "\nSentences:\n" in text]
        self.assertFalse([text for text in read_backs if "meaning" in text])


class Responses(Chat):
    style = "responses"

    def test_a_reply_that_fills_the_token_limit_is_truncated(self):
        self.solve = lambda request: "So far it looks true, so the answer is true"
        self.go(count=1, max_tokens=3)
        self.assertEqual(self.results("status"), ["truncated"])


class Settings(Runs):
    def test_all_that_is_missing_is_named_at_once_before_any_work(self):
        os.environ.update(
            OPENAI_API_KEY="other",
            RENDERER_API_KEY="",
        )
        for name in ("RENDERER_BASE_URL", "SOLVER_BASE_URL", "SOLVER_MODEL"):
            del os.environ[name]
        self.assertRegex(
            self.go(renderer="model", status=2),
            "RENDERER_API_KEY, RENDERER_BASE_URL, SOLVER_BASE_URL, SOLVER_MODEL",
        )
        os.environ["SOLVER_TIMEOUT_SECONDS"] = "soon"
        self.assertIn("SOLVER_TIMEOUT_SECONDS must be a number", self.go(status=2))
        self.assertFalse(self.out.exists())

    def test_a_wrong_task_names_its_fault(self):
        for settings, words in [
            ({"lenght": 4}, "did you mean 'length'"),
            ({"mode": "asp"}, "accepted: direct"),
            ({"name": "default", "repair_rounds": 1}, 'needs "mode": "asp"'),
            ({"name": "default", "seed": 1}, "unknown setting for default: 'seed'"),
            ({"temperature": "hot"}, "from 0 to 2"),
            ({"extra_body": {"stream": True}}, "none of"),
            ({"format_version": 2}, "upgrade"),
            ({"extra_body": json.loads('{"a":' * 600 + "1" + "}" * 600)}, "nested more than 100"),
            ({"extra_body": {"top_p": float("nan")}}, "cannot be sent as JSON"),
            ({"samples": 0}, "samples must be"),
            ({"system": ["Be brief."]}, "system must be text"),
            ({"shots": "many"}, "shots must be"),
        ]:
            self.assertIn(words, self.go(status=2, **settings))

    def test_a_dry_run_counts_the_real_requests_and_needs_no_keys(self):
        self.go(renderer="model")
        os.environ.clear()
        self.out = self.here / "dry"
        printed = self.go("--dry-run", renderer="model").replace(",", "")
        self.assertRegex(printed, rf"renderer\D+{len(self.renderer.requests)} ")
        self.assertRegex(printed, r"logic-skeleton +8 +1 ")
        self.assertFalse(self.out.exists())
        for task in (ROOT / "tasks").glob("*.json"):
            self.assertIn("Nothing was sent", self.command("run", task, "--dry-run"))

    def test_the_smoke_task_leaves_its_five_artifacts(self):
        self.solve = lambda request: "true"
        self.run_with(ROOT / "tasks/short-smoke.json")
        names = ("skeletons", "rendered", "solver-outputs", "results")
        self.assertEqual([len(read_lines(self.out / f"{name}.jsonl")) for name in names], [5] * 4)
        self.assertEqual(self.summary()["n"], 5)

    def test_a_model_that_takes_only_max_completion_tokens(self):
        refusal = error(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
        self.solve = lambda request: (
            refusal if "max_tokens" in request.body else right_answer(request)
        )
        self.go(max_tokens=50)
        self.assertEqual(
            (self.summary()["accuracy"], self.solver.requests[-1].body["max_completion_tokens"]),
            (1, 50),
        )

    def test_an_address_where_nothing_listens_stops_the_run(self):
        with socket.socket() as ours:
            ours.bind(("127.0.0.1", 0))
            os.environ["SOLVER_BASE_URL"] = f"http://127.0.0.1:{ours.getsockname()[1]}/v1"
            self.assertIn("nothing answers at SOLVER_BASE_URL", self.go(status=2))
