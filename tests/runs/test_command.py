"""The ways to say what to run, and how to ask."""

import contextlib
import json
import os
from unittest import mock

from support import Case, gold, problem, read_lines, write_lines

import logicbench
from logicbench import Endpoint
from logicbench.models.endpoint import EndpointSettings, check_complete
from runs.base import ROWS, Runs, index_of, right_answer
from servers import error

WORLD_FLAGS = "--seed 3 --count 2 --entity-count 16 --simulation-steps 100".split()


class Flags(Runs):
    def test_a_config_with_no_variables_and_no_key(self):
        for name in [name for name in os.environ if name.startswith(("SOLVER_", "RENDERER_"))]:
            del os.environ[name]
        flags = [*WORLD_FLAGS, "--base-url", f"{self.solver.url}/v1"]
        with contextlib.chdir(self.here):
            self.command("run", "logic-skeleton", *flags, "--model", "org/one:8b")
            self.command("run", *flags, "--model", "../two")
        for name in ("logic-skeleton-org-one-8b", "logic-skeleton-two"):
            self.out = self.here / "runs" / name
            self.assertEqual(self.results("id"), [row["id"] for row in ROWS[:2]])
            self.assertEqual(self.summary()["proof_accuracy"], 1)
            self.assertIn(self.summary()["solver"], (self.out / "report.html").read_text())

    def test_each_model_gets_a_folder_of_its_own(self):
        with contextlib.chdir(self.here):
            self.command("run", self.task(count=1))
            self.command("run", self.task(count=1), "--model", "other")
        self.assertEqual(sorted(os.listdir(self.here / "runs")), ["task-S", "task-other"])

    def test_flags_override_the_task_and_the_variables_and_spare_the_renderer(self):
        settings = {"system": "Be slow.", "temperature": 1, "solver_request": {"max_tokens": 5}}
        flags = ["--system", "Be brief.", "--max-tokens", 70, "--temperature", 0, "--count", 1]
        self.solve = lambda request: gold(ROWS[0])
        self.go(*flags, "--model", "flagged", renderer="model", **settings)
        [body] = [request.body for request in self.solver.requests]
        self.assertEqual(
            (body["model"], body["max_tokens"], body["temperature"]), ("flagged", 70, 0)
        )
        self.assertEqual(body["messages"][0], {"role": "system", "content": "Be brief."})
        body = self.renderer.requests[0].body
        self.assertEqual((body["model"], body["temperature"], len(body["messages"])), ("R", 1, 1))

    def test_a_slip_is_named_before_any_work(self):
        rows = write_lines(self.here / "rows.jsonl", ROWS[:2])
        for words, message in [
            ([], "say what to run"),
            (["logic-skelton"], "did you mean 'logic-skeleton'"),
            ([rows], "give it as --rows"),
            (["default", "--rows", rows], "both give the rows"),
            (["default", "--name", "logic-skeleton"], "both give the rows"),
            (["--rows", rows, "--seed", 1], "--seed does not apply"),
            (["--rows", rows, "--mode", "asp"], "accepted: direct"),
            (["default", "--base-url", "localhost:8000"], "--base-url must be like"),
            (["default", "--temperature", "nan"], "from 0 to 2"),
        ]:
            self.assertIn(message, self.run_with(*words, status=2))
        self.assertFalse(self.out.exists())

    def test_a_base_url_without_its_path_gets_a_hint(self):
        self.assertIn("end in /v1", self.go("--base-url", self.solver.url, count=1, status=2))


class Variables(Case):
    """Only settings are read here; nothing is sent."""

    def solver(self, base_url="http://localhost:8000/v1", **more):
        given = {"BASE_URL": base_url, "MODEL": "m", **more}
        with mock.patch.dict(os.environ, {f"SOLVER_{k}": v for k, v in given.items()}, clear=True):
            settings = EndpointSettings.read("solver", Endpoint())
        check_complete(settings)
        return settings

    def test_only_loopback_needs_no_key(self):
        for host in ("localhost:8000", "127.0.0.1", "[::1]:8000"):
            self.assertEqual(self.solver(f"http://{host}/v1").api_key, "")
        with self.refused("SOLVER_API_KEY"):
            self.solver("https://localhost.example/v1")

    def test_thinking_can_be_left_out_where_an_empty_variable_gets_a_default(self):
        for text, sent in [("false", False), ("True", True), ("omit", None), ("", None)]:
            self.assertIs(self.solver(ENABLE_THINKING=text).enable_thinking, sent)

    def test_a_saved_address_holds_no_secret(self):
        address = self.solver("http://me:secret@localhost:1/secret/v1?key=secret").address
        self.assertRegex(address, r"^http://localhost:1/\[path \w+\]$")


class RowFiles(Runs):
    def rows(self, rows, status=0):
        return self.run_with("--rows", write_lines(self.here / "rows.jsonl", rows), status=status)

    def test_a_file_can_grow_but_no_row_can_change(self):
        self.rows(ROWS[2:4])
        self.rows(ROWS[:5])
        self.assertEqual(sorted(map(index_of, self.solver.requests)), list(range(5)))
        self.assertEqual(self.results("status"), ["solved"] * 5)
        edited = ROWS[0] | {"prompt": f"Please. {ROWS[0]['prompt']}"}
        self.assertIn("another row with the id", self.rows([edited], status=2))

    def test_rows_that_cannot_be_scored_are_refused_before_any_request(self):
        unlabelled = {name: ROWS[1][name] for name in ROWS[1] if name != "answer"}
        for rows, message in [
            ([], "holds no rows"),
            ([ROWS[0], ROWS[0]], "rows.jsonl:2: the id"),
            ([ROWS[0], problem("latin_3")], "are mixed"),
            ([ROWS[0], unlabelled], "rows.jsonl:2"),
            ([ROWS[0] | {"id": None}], "needs an id"),
        ]:
            self.assertIn(message, self.rows(rows, status=2))
        self.assertEqual(self.solver.requests, [])


class Samples(Runs):
    def test_more_samples_ask_only_for_the_new_ones(self):
        self.go(count=2)
        self.solve = lambda request: "I cannot tell you."
        self.go("--samples", 3, count=2)
        summary = self.summary()
        self.assertEqual((len(self.solver.requests), self.results("sample")), (6, [0, 1, 2] * 2))
        self.assertEqual((summary["n"], summary["n_samples"], summary["pass_at_3"]), (2, 6, 1))
        self.assertAlmostEqual(summary["accuracy"], 1 / 3)

    def test_every_choice_that_n_pays_for_is_scored(self):
        def solve(request):
            if index_of(request) == 1:
                return error(500, "down")
            return ["Hmm.", *[right_answer(request)] * (request.body["n"] - 1)]

        self.solve = solve
        self.go(count=2, extra_body={"n": 4}, status=1)
        self.assertEqual(self.results("status"), ["unreadable", *["solved"] * 3, *["failed"] * 4])
        summary = self.summary()
        self.assertEqual((summary["accuracy"], summary["majority_accuracy"]), (3 / 8, 1 / 2))

    def test_each_choice_has_its_own_program_and_repairs(self):
        row = problem("latin_3")
        facts = [f'assign("{n}", "{v}").' for n, v in json.loads(row["reference_witness"]).items()]
        program = "```\n" + "\n".join(facts) + "\n```"
        self.solve = lambda request: [program, "```\np(\n```"] if "n" in request.body else program
        folder = self.here / "problems"
        folder.mkdir()
        (folder / "latin.json").write_text(json.dumps(logicbench.to_spec(row)))
        self.go(
            name="default", problems="problems", mode="asp", repair_rounds=1, extra_body={"n": 2}
        )
        self.assertEqual(self.extras("programs"), [["solved"], ["error", "solved"]])
        self.assertEqual(self.results("status"), ["solved", "solved"])
        self.assertEqual(len(read_lines(self.out / "programs.jsonl")), 3)
