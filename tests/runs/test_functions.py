"""`logicbench.run`, as a notebook calls it."""

import asyncio
import contextlib
import io
import json
import os
import signal
import threading
import traceback

from support import gold, ladder

import logicbench
from logicbench.core.errors import LogicbenchError
from runs.base import Runs

SMALL = {"depth": [1, 2, 4, 8, 16, 32], "families": "location,number", "count": 24}
ROWS = {row["prompt"]: row for row in ladder("world-ladder", **SMALL | {"depth": "1,2,4,8,16,32"})}


def reasoner(messages):
    row = ROWS[messages[-1]["content"]]
    return gold(row) if row["depth"] + row["index"] <= 4 else "I lost track."


def measured(summary):
    """Without what depends on how the model was reached."""
    if not isinstance(summary, dict):
        return summary
    left_out = ("solver", "tokens", "output_tokens_per_solved_step", "warnings")
    return {key: measured(value) for key, value in summary.items() if key not in left_out}


class Notebook(Runs):
    def setUp(self):
        super().setUp()
        self.enterContext(contextlib.chdir(self.here))
        self.enterContext(contextlib.redirect_stderr(io.StringIO()))

    def run_grid(self, model, **keywords):
        return logicbench.run(model, "world-ladder", **SMALL | keywords)


class Models(Notebook):
    def test_every_form_of_one_model_gets_the_same_summary(self):
        sizes = []

        async def asynchronous(messages):
            await asyncio.sleep(0)
            return reasoner(messages)

        async def in_a_running_loop():
            return self.run_grid(asynchronous)

        def batched(chats):
            sizes.append(len(chats))
            return [reasoner(messages) for messages in chats]

        self.solve = lambda request: reasoner(request.body["messages"])
        plain, *others = [
            self.run_grid(reasoner),
            asyncio.run(in_a_running_loop()),
            self.run_grid(batched, batch_size=3),
            self.run_grid(logicbench.Endpoint("m", base_url=f"{self.solver.url}/v1")),
        ]
        self.assertEqual(plain.summary["solved"], 10 / 24)
        for other in others:
            self.assertEqual(measured(other.summary), measured(plain.summary))
        self.assertEqual(sizes, [3] * 8)

    def test_a_plain_function_runs_on_the_callers_thread_unless_it_may_run_several_times_at_once(
        self,
    ):
        threads, meeting = set(), threading.Barrier(4, timeout=60)
        self.run_grid(lambda messages: threads.add(threading.get_ident()) or "Hmm.")
        self.assertEqual(threads, {threading.get_ident()})
        result = self.run_grid(lambda messages: str(meeting.wait()), concurrency=4)
        self.assertEqual(result.summary["counts"]["failed"], 0)

    def test_a_function_may_give_whatever_score_takes(self):
        def body(text, ending):
            choice = {"message": {"content": text}, "finish_reason": ending}
            return {"choices": [choice], "usage": {"prompt_tokens": 900, "completion_tokens": 7}}

        for dress, status in [
            (json.loads, "solved"),
            (lambda text: [{"role": "assistant", "content": text}], "solved"),
            (lambda text: body(text, "stop"), "solved"),
            (lambda text: body(text, "length"), "truncated"),
            (lambda text: {"text": text}, "solved"),
            (lambda text: {"text": text, "tokens": 7}, "solved"),
            (lambda text: {"text": text, "usage": {"completion_tokens": 7}}, "solved"),
            (lambda text: {"text": text, "finish_reason": "length"}, "truncated"),
            (lambda text: f"Perhaps {text} but I have yet to check where", "truncated"),
            (lambda text: {"text": text, "stop_reason": "max_tokens"}, "truncated"),
            (lambda text: None, "failed"),
        ]:
            result = self.run_grid(
                lambda chat, dress=dress: dress(reasoner(chat)), depth=1, count=2
            )
            self.assertEqual(result.summary["counts"][status], 2, status)

    def test_changing_the_messages_changes_no_other_request(self):
        def chatty(messages):
            messages.append({"role": "assistant", "content": reasoner(messages)})
            return messages

        result = self.run_grid(chatty, depth=1, count=2, samples=2, system="Be brief.")
        self.assertEqual(result.summary["counts"]["solved"], 4)

    def test_a_slip_is_named(self):
        for model, keywords, words in [
            ("gpt", {}, "must be a function, or logicbench.Endpoint"),
            (reasoner, {"dept": 4}, "did you mean 'depth'"),
            (reasoner, {"max_tokens": 4}, "set them inside it"),
            (reasoner, {"batch_size": 0}, "batch_size must be"),
            (reasoner, {"label": 3}, "label must be text"),
            (logicbench.Endpoint("m"), {"batch_size": 2}, "set concurrency"),
            (lambda chats: ["a"], {"batch_size": 4}, "given 4, and returned 1 replies"),
            (lambda chats: "text", {"batch_size": 4}, "returned 'text'"),
            (lambda messages: object(), {}, "must return text"),
            (lambda messages: (reasoner(messages), 12), {}, "must return text"),
            (lambda messages: [reasoner(messages), 12], {}, "must return text"),
            (lambda messages: [reasoner(messages), "stop"], {}, "must return text"),
            (lambda messages: [101, 7, 2], {}, "must return text"),
            (lambda messages: {"result": {"words": "Hmm."}}, {}, "must return text"),
        ]:
            with self.refused(words):
                self.run_grid(model, **keywords)


class Errors(Notebook):
    def test_an_exception_fails_its_row_and_the_next_run_asks_for_that_alone(self):
        calls = []

        def flaky(messages):
            calls.append(messages)
            if len(calls) == 2:
                raise OSError(f"no luck with {os.environ['SOLVER_API_KEY']}")
            return reasoner(messages)

        result = self.run_grid(flaky, out=self.out)
        self.assertEqual(
            self.results("reason")[1], "the request failed: OSError: no luck with [redacted]"
        )
        self.assertFalse(result.is_complete)
        self.assertTrue(self.run_grid(flaky, out=self.out, resume=True).is_complete)
        self.assertEqual(calls[24:], [calls[1]])

    def test_a_bad_item_stops_the_run_and_the_rest_of_its_batch_is_saved(self):
        with self.refused("must return text"):
            self.run_grid(
                lambda chats: [object(), *map(reasoner, chats[1:])], batch_size=4, out=self.out
            )
        self.assertEqual(["replies" in entry for entry in self.saved()].count(True), 3)

    def test_stop_iteration_fails_its_row_like_any_exception(self):
        for concurrency in (1, 4):
            replies = iter(["Hmm."] * 20)
            result = self.run_grid(lambda chat, left=replies: next(left), concurrency=concurrency)
            self.assertEqual(result.summary["n_failed"], 4)

    def test_a_secret_in_a_url_is_neither_saved_nor_raised(self):
        said = "403 Forbidden for url: https://me:hunter2@host/v1/tok3n?key=AIzaS3cret"

        def raising(error, cause=None):
            def model(messages):
                raise error from cause

            return model

        for model in [
            raising(OSError(said)),
            raising(RuntimeError("403 Forbidden"), OSError(said)),
            raising(OSError("403 Forbidden: curl -H 'x-api-key: AIzaS3cret'")),
        ]:
            out = self.folder()
            with self.assertRaises(LogicbenchError) as raised:
                self.run_grid(model, out=out)
            printed = "".join(traceback.format_exception(raised.exception))
            self.assertIn("403 Forbidden", printed)
            saved = "".join(path.read_text() for path in out.iterdir())
            self.assertNotRegex(printed + saved, "hunter2|tok3n|AIzaS3cret")

        result = self.run_grid(lambda chat: "ERROR at https://host/v1?key=AIzaS3cret", out=self.out)
        self.assertNotIn("AIzaS3cret", str(result) + str(self.saved()))
        with self.refused("SOLVER_API_KEY"):
            self.run_grid(logicbench.Endpoint("m"), extra_body={"api_key": "AIzaS3cret"})

    def test_a_second_ctrl_c_ends_the_process_though_the_function_hangs(self):
        program = (
            "import logicbench, sys, time\n"
            "def hang(messages): print('called', file=sys.stderr, flush=True); time.sleep(999)\n"
            "logicbench.run(hang, 'world-ladder', depth=1, concurrency=2, out=sys.argv[1])"
        )
        log = self.here / "log"
        process = self.spawn("-c", program, self.out, stderr=self.enterContext(log.open("w")))
        for awaited in ("called", "Waiting to save"):
            self.wait_for(lambda awaited=awaited: awaited in log.read_text())
            process.send_signal(signal.SIGINT)
        self.assertNotEqual(process.wait(timeout=120), 0)

    def test_if_the_first_calls_all_raise_so_does_the_run(self):
        for count, expected in [(24, 3), (2, 2)]:
            calls = []

            def buggy(messages, calls=calls):
                calls.append(messages)
                return messages["content"]

            self.assertRaises(TypeError, self.run_grid, buggy, count=count)
            self.assertEqual(len(calls), expected)

    def test_ctrl_c_reaches_the_function_and_loses_no_reply(self):
        self.addCleanup(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT))
        signal.signal(signal.SIGINT, signal.default_int_handler)
        answered = []

        def interrupted(messages):
            if len(answered) == 5:
                signal.raise_signal(signal.SIGINT)
            answered.append(messages)
            return reasoner(messages)

        self.assertRaises(KeyboardInterrupt, self.run_grid, interrupted, out=self.out)
        self.assertEqual((len(answered), len(self.saved())), (5, 5))
        self.assertIs(signal.getsignal(signal.SIGINT), signal.default_int_handler)


class Folders(Notebook):
    def test_a_function_resumes_only_if_it_is_told_to(self):
        first, second = self.run_grid(reasoner), self.run_grid(lambda messages: "Hmm.")
        self.assertEqual(second.summary["solved"], 0)
        with self.refused("resume=True"):
            self.run_grid(lambda messages: "Hmm.", out=first.folder)
        again = self.run_grid(lambda chat: self.fail("it was asked"), out=first.folder, resume=True)
        self.assertEqual(again.summary, first.summary)
        self.assertEqual(again.summary, json.loads((first.folder / "summary.json").read_text()))

    def test_a_ladders_rows_are_not_stored(self):
        self.run_grid(reasoner, out=self.out)
        self.assertEqual(
            sorted(path.name for path in self.out.glob("*.jsonl")),
            ["results.jsonl", "solver-outputs.jsonl"],
        )
        self.assertEqual(self.results("id"), [row["id"] for row in ROWS.values()])

    def test_rows_may_be_a_dataset_a_table_or_a_list(self):
        expected = self.run_grid(reasoner).summary["signature"]
        dataset = logicbench.load_dataset("world-ladder", split="test", **SMALL)
        for rows in (dataset.with_format("numpy"), dataset.to_pandas(), list(ROWS.values())):
            summary = logicbench.run(reasoner, rows=rows).summary
            self.assertEqual((summary["signature"], summary["solved"]), (expected, 10 / 24))
        with self.refused("one split of a dataset"):
            logicbench.run(reasoner, rows={"test": dataset})

    def test_results_are_printed_drawn_compared_and_reported(self):
        good = self.run_grid(reasoner, label="good <one>")
        bad = self.run_grid(lambda messages: "Hmm.", out="bad")
        self.assertRegex(str(good), r"horizon \(depth\) +\d")
        self.assertIn('src="data:image/svg+xml', good._repr_html_())

        printed = self.command("compare", good.folder, "bad", "--json")
        self.assertEqual(logicbench.compare(good, "bad"), json.loads(printed))
        self.assertEqual(json.loads(printed)["solved"]["only_a"], 10)
        page = logicbench.write_report([good, bad], "both.html").read_text()
        self.assertIn("good &lt;one&gt;", page)
