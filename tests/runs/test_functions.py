"""`logicbench.run`, as a notebook calls it."""

import asyncio
import contextlib
import io
import json
import os
import signal
import threading

from support import gold, ladder, read_lines

import logicbench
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
    left_out = ("name", "solver", "tokens", "output_tokens", "output_tokens_per_solved_step")
    return {key: measured(value) for key, value in summary.items() if key not in left_out}


class Notebook(Runs):
    def setUp(self):
        super().setUp()
        self.enterContext(contextlib.chdir(self.here))
        self.enterContext(contextlib.redirect_stderr(io.StringIO()))

    def climb(self, model, **keywords):
        return logicbench.run(model, "world-ladder", **SMALL | keywords)


class Models(Notebook):
    def test_every_form_of_one_model_gets_the_same_summary(self):
        sizes = []

        async def asynchronous(messages):
            await asyncio.sleep(0)
            return reasoner(messages)

        async def in_a_running_loop():
            return self.climb(asynchronous)

        def batched(chats):
            sizes.append(len(chats))
            return [reasoner(messages) for messages in chats]

        self.solve = lambda request: reasoner(request.body["messages"])
        plain, *others = [
            self.climb(reasoner),
            asyncio.run(in_a_running_loop()),
            self.climb(batched, batch_size=3),
            self.climb(logicbench.Endpoint("m", base_url=f"{self.solver.url}/v1")),
        ]
        self.assertEqual(
            (plain.summary["solved"], plain.summary["counts"]["skipped"]), (10 / 24, 4)
        )
        for other in others:
            self.assertEqual(measured(other.summary), measured(plain.summary))
        self.assertEqual(sizes, [3, 1] * 5)

    def test_a_plain_function_runs_on_the_callers_thread_unless_it_may_run_several_times_at_once(
        self,
    ):
        threads, meeting = set(), threading.Barrier(4, timeout=60)
        self.climb(lambda messages: threads.add(threading.get_ident()) or "Hmm.")
        self.assertEqual(threads, {threading.get_ident()})
        result = self.climb(lambda messages: str(meeting.wait()), concurrency=4)
        self.assertEqual(result.summary["counts"]["failed"], 0)

    def test_a_function_may_give_whatever_score_takes(self):
        def body(text, ending):
            choice = {"message": {"content": text}, "finish_reason": ending}
            return {"choices": [choice], "usage": {"prompt_tokens": 900, "completion_tokens": 7}}

        for dress, status in [
            (json.loads, "correct"),
            (lambda text: [{"role": "assistant", "content": text}], "correct"),
            (lambda text: body(text, "stop"), "correct"),
            (lambda text: body(text, "length"), "truncated"),
            (lambda text: None, "failed"),
        ]:
            result = self.climb(lambda chat, dress=dress: dress(reasoner(chat)), depth=1, count=2)
            self.assertEqual(result.summary["counts"][status], 2, status)

    def test_changing_the_messages_changes_no_other_request(self):
        def chatty(messages):
            messages.append({"role": "assistant", "content": reasoner(messages)})
            return messages

        result = self.climb(chatty, depth=1, count=2, samples=2, system="Be brief.")
        self.assertEqual(result.summary["counts"]["correct"], 4)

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
        ]:
            with self.refused(words):
                self.climb(model, **keywords)


class Errors(Notebook):
    def test_an_exception_fails_its_row_and_the_next_run_asks_for_that_alone(self):
        calls = []

        def flaky(messages):
            calls.append(messages)
            if len(calls) == 2:
                raise OSError(f"no luck with {os.environ['SOLVER_API_KEY']}")
            return reasoner(messages)

        result = self.climb(flaky, out=self.out)
        self.assertEqual(
            self.results("reason")[1], "the request failed: OSError: no luck with [key]"
        )
        self.assertIn("1 failed", result.unfinished)
        self.assertIsNone(self.climb(flaky, out=self.out).unfinished)
        self.assertEqual(calls[20:], [calls[1]])

    def test_if_the_first_calls_all_raise_so_does_the_run(self):
        for count, expected in [(24, 3), (2, 2)]:
            calls = []

            def buggy(messages, calls=calls):
                calls.append(messages)
                return messages["content"]

            self.assertRaises(TypeError, self.climb, buggy, count=count)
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

        self.assertRaises(KeyboardInterrupt, self.climb, interrupted, out=self.out)
        self.assertEqual((len(answered), len(self.saved())), (5, 5))
        self.assertIs(signal.getsignal(signal.SIGINT), signal.default_int_handler)


class Folders(Notebook):
    def test_a_function_resumes_only_in_a_folder_that_is_named(self):
        first, second = self.climb(reasoner), self.climb(lambda messages: "Hmm.")
        self.assertEqual(second.summary["solved"], 0)
        again = self.climb(lambda messages: self.fail("it was asked again"), out=first.folder)
        self.assertEqual(again.summary, first.summary)
        self.assertEqual(again.summary, json.loads((first.folder / "summary.json").read_text()))

    def test_only_the_rows_that_were_asked_are_stored(self):
        self.climb(reasoner, out=self.out)
        asked = [row for row in ROWS.values() if row["depth"] < 32]
        self.assertCountEqual(read_lines(self.out / "skeletons.jsonl"), asked)
        self.assertEqual(len(read_lines(self.out / "rendered.jsonl")), len(asked))
        self.assertEqual(self.results("id"), [row["id"] for row in ROWS.values()])

    def test_rows_may_be_a_dataset_a_table_or_a_list(self):
        expected = self.climb(reasoner).summary["signature"]
        dataset = logicbench.load_dataset("world-ladder", split="test", **SMALL)
        for rows in (dataset.with_format("numpy"), dataset.to_pandas(), list(ROWS.values())):
            summary = logicbench.run(reasoner, rows=rows).summary
            self.assertEqual((summary["signature"], summary["solved"]), (expected, 10 / 24))
        with self.refused("one split of a dataset"):
            logicbench.run(reasoner, rows={"test": dataset})

    def test_results_are_printed_drawn_compared_and_reported(self):
        good = self.climb(reasoner, label="good <one>")
        bad = self.climb(lambda messages: "Hmm.", out="bad")
        self.assertRegex(str(good), r"Horizon.*: \d")
        self.assertIn('src="data:image/svg+xml', good._repr_html_())

        printed = self.command("compare", good.folder, "bad", "--json")
        self.assertEqual(logicbench.compare(good, "bad"), json.loads(printed))
        self.assertEqual(json.loads(printed)["solved"]["only_a"], 10)
        page = logicbench.write_report([good, bad], "both.html").read_text()
        self.assertIn("good &lt;one&gt;", page)
