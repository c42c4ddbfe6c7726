import enum
import random
import warnings
from dataclasses import replace
from types import SimpleNamespace

from support import Case, gold, problem

import numpy

import logicbench
from logicbench.replies.reply import Reply, Usage
from logicbench.replies.responses import read_replies, read_response

TEXT = {"type": "text", "text": "yes"}
THOUGHT = {"type": "thinking", "thinking": "hm"}
MESSAGE = {"role": "assistant", "content": "yes"}


def chat(finish="stop", **message):
    return {"choices": [{"finish_reason": finish, "message": {**MESSAGE, **message}}]}


def responses(status="completed", part=None, **more):
    content = [part or {"type": "output_text", "text": "yes"}]
    return {"status": status, "output": [{"type": "message", "content": content}], **more}


def anthropic(stop="end_turn", content=(TEXT,)):
    return {"type": "message", "role": "assistant", "stop_reason": stop, "content": list(content)}


def gemini(finish="STOP", parts=({"text": "y"}, {"text": "es"})):
    content = {"role": "model", "parts": list(parts)}
    return {"candidates": [{"finishReason": finish, "content": content}]}


def ollama(reason="stop", **more):
    return {"model": "m", "done": True, "done_reason": reason, **(more or {"message": MESSAGE})}


def batch(body, status=200):
    return {"custom_id": "a", "error": None, "response": {"status_code": status, "body": body}}


def vllm(finish="stop", finished=True, **more):
    """Like a `RequestOutput`, which has only attributes."""
    choice = SimpleNamespace(index=0, text="yes", finish_reason=finish, stop_reason=None)
    vars(choice).update(token_ids=more.pop("token_ids", None))
    return SimpleNamespace(request_id="0", outputs=[choice], finished=finished, **more)


def sglang(finish="stop", **usage):
    return {"text": "yes", "meta_info": {"finish_reason": {"type": finish}, **usage}}


class SdkObject:
    def __init__(self, fields):
        self.fields = fields

    def model_dump(self):
        return dict(self.fields)


class FinishReason(enum.Enum):
    MAX_TOKENS = "MAX_TOKENS"


WHOLE = [
    "yes",
    b"yes",
    Reply("yes"),
    MESSAGE,
    {**MESSAGE, "tool_calls": None, "annotations": []},
    [MESSAGE],
    [{"content": "yes"}],
    ({"role": "user", "content": "no"}, MESSAGE, {"role": "tool", "content": "no"}),
    [TEXT],
    TEXT,
    {"content": [TEXT]},
    chat(),
    chat()["choices"][0],
    chat(content=[TEXT]),
    {"choices": [{"text": "yes", "finish_reason": "stop"}]},
    responses(),
    responses()["output"],
    anthropic(),
    [anthropic()],
    gemini(),
    ollama(),
    ollama(response="yes"),
    batch(chat()),
    batch(responses())["response"],
    {"custom_id": "a", "result": {"type": "succeeded", "message": anthropic()}},
    {"key": "a", "response": gemini()},
    SdkObject(chat()),
    [SdkObject(TEXT)],
    {"role": "assistant", "content": numpy.array([TEXT])},
    {"content": numpy.array([THOUGHT | {"thinking": ""}, TEXT])},
    {"message": SdkObject(MESSAGE)},
    vllm(),
    [vllm()],
    vllm().outputs,
    sglang(),
    [{"generated_text": "yes"}],
    [{"generated_text": [{"role": "user", "content": "no"}, MESSAGE]}],
    {"status": "", "processed_time": "1", "response": gemini()},
    chat(tool_calls=[]) | {"x_groq": {"id": "1"}},
]
STATUSES = {
    "truncated": [
        chat("length"),
        chat(" Length "),
        chat("model_context_window_exceeded"),
        batch(chat("length")),
        responses("incomplete", incomplete_details={"reason": "max_output_tokens"}),
        anthropic("max_tokens"),
        [anthropic("max_tokens")],
        gemini("MAX_TOKENS"),
        gemini(FinishReason.MAX_TOKENS),
        ollama("length"),
        chat("repetition"),
        vllm("length"),
        sglang("length"),
        {"generated_text": "yes", "details": {"finish_reason": "length"}},
        SdkObject({"content": "yes", "response_metadata": {"finish_reason": "length"}}),
    ],
    "refused": [
        chat("content_filter"),
        chat("sensitive"),
        chat("length", content=None, refusal="I cannot"),
        responses("incomplete", incomplete_details={"reason": "content_filter"}),
        responses(part={"type": "refusal", "refusal": "I cannot"}),
        anthropic("refusal"),
        gemini("SAFETY"),
        {"promptFeedback": {"blockReason": "OTHER"}},
        batch({"error": {"code": "content_filter", "message": "filtered"}}, 400),
        responses("failed", error={"code": "invalid_prompt", "message": "flagged"}),
    ],
    "failed": [
        *map(chat, ("abort", "error", "insufficient_system_resource", "network_error")),
        {"choices": [{"message": MESSAGE, "error": {"code": 502}}]},
        {"choices": [{"delta": {"content": "yes"}}]},
        {"error": {"message": "overloaded"}},
        responses("failed"),
        responses("in_progress"),
        {**ollama(), "done": False},
        batch("<html>", 502),
        {"custom_id": "a", "response": None, "error": {"code": "batch_expired"}},
        {"custom_id": "a", "result": {"type": "expired"}},
        SdkObject(None),
        gemini("MALFORMED_RESPONSE"),
        chat("MALFORMED_RESPONSE"),
        chat() | {"x_groq": {"error": "over capacity"}},
        vllm("abort"),
        vllm(None, finished=False),
        sglang("abort"),
        {"key": "a", "status": "Bad Request: no such model", "response": {}},
        {"key": "a", "status": "Internal error", "processed_time": "1"},
        {"model": "m", "choices": []},
        {"choices": [{"message": MESSAGE, "stop_reason": "model_length"}], "usage": None},
    ],
}


def essentials(replies):
    """Without the finish reason of a reply that ended in the ordinary way."""
    return [each if each.status else replace(each, finish_reason=None) for each in replies]


class Replies(Case):
    def test_every_wrapper_gives_its_text(self):
        for given in WHOLE:
            with self.subTest(given=given):
                self.assertEqual(essentials(read_replies(given)), [Reply("yes")])

    def test_statuses_are_kept_apart(self):
        for status, table in STATUSES.items():
            for given in table:
                with self.subTest(given=given):
                    [output] = read_replies(given)
                    self.assertEqual(output.status, status)
                    self.assertTrue(output.error or output.finish_reason)

    def test_reasoning_is_kept_apart(self):
        summary = {"type": "reasoning", "summary": [{"type": "summary_text", "text": "hm"}]}
        aloud = {"type": "message", "phase": "commentary", "content": [{**TEXT, "text": "hm"}]}
        for given in [
            chat(reasoning="hm"),
            chat(reasoning_content="hm"),
            [THOUGHT, TEXT],
            chat(content=[THOUGHT | {"thinking": [TEXT | {"text": c} for c in "hm"]}, TEXT]),
            {"output": [summary, *responses()["output"]]},
            {"output": [aloud, *responses()["output"]]},
            anthropic(content=[THOUGHT, TEXT]),
            gemini(parts=[{"text": "hm", "thought": True}, {"text": "yes"}]),
            ollama(response="yes", thinking="hm"),
        ]:
            with self.subTest(given=given):
                self.assertEqual(essentials(read_replies(given)), [Reply("yes", reasoning="hm")])

    def test_each_choice_is_a_sample_and_tokens_count_once(self):
        choices = chat()["choices"] + chat("length", content="no")["choices"]
        body = {"choices": choices, "usage": {"prompt_tokens": 7, "completion_tokens": 9}}
        cut = Reply("no", "truncated", finish_reason="length")
        self.assertEqual(essentials(read_response(body)), [Reply("yes", usage=Usage(7, 9)), cut])
        self.assertEqual(
            essentials(read_replies([[MESSAGE], "maybe", chat("length", content="no")])),
            [Reply("yes"), Reply("maybe"), cut],
        )

    def test_tokens(self):
        usage = {"promptTokenCount": 7, "candidatesTokenCount": 4, "thoughtsTokenCount": 5}
        cached = {"input_tokens": 2, "cache_read_input_tokens": 5, "output_tokens": 9}
        for body in [
            {**gemini(), "usageMetadata": usage},
            {**anthropic(), "usage": {"input_tokens": 7, "output_tokens": 9}},
            {**ollama(), "prompt_eval_count": 7, "eval_count": 9},
            {**anthropic(), "usage": cached},
            {**chat(), "usage": cached | {"prompt_tokens": 7}},
            vllm(token_ids=(1,) * 9, prompt_token_ids=[1] * 7),
            sglang(prompt_tokens=7, completion_tokens=9),
        ]:
            [output] = read_response(body)
            self.assertEqual((output.usage.input, output.usage.output), (7, 9))

    def test_a_lone_message_or_choice_keeps_its_usage(self):
        usage = {"usage": {"prompt_tokens": 7, "completion_tokens": 9}}
        for reply in [MESSAGE, {"message": MESSAGE}, {"text": "yes", "finish_reason": "stop"}]:
            self.assertEqual(
                essentials(read_replies(reply | usage)), [Reply("yes", usage=Usage(7, 9))]
            )

    def test_a_tool_call_is_named_in_the_reason(self):
        call = {"name": "python", "arguments": "{}"}
        message = {"role": "assistant", "tool_calls": [{"type": "function", "function": call}]}
        for reply in [
            message,
            chat("tool_calls", content=None, **message),
            chat("tool_calls", content="I will run a search.", **message),
            {"status": "completed", "output": [{"type": "function_call", **call}]},
            anthropic("tool_use", [{"type": "tool_use", "name": "python", "input": {}}]),
            gemini(parts=[{"functionCall": call}]),
            '<tool_call>{"name": "python"}</tool_call>',
        ]:
            with self.subTest(reply=reply):
                verdict = logicbench.score(problem("latin_3"), reply)
                self.assertEqual(verdict.status, "unreadable")
                self.assertIn("it is a tool call", verdict.reason)

    def test_a_loop_is_not_blamed_on_the_token_limit(self):
        row = problem("latin_3")
        self.assertIn("repeating itself", logicbench.score(row, chat("repetition")).reason)
        self.assertIn("at the token limit", logicbench.score(row, chat("length")).reason)

    def test_an_unknown_shape_gives_a_warning_on_every_route(self):
        row, metric = problem("latin_3"), logicbench.load_metric("default")
        columns = {name: [value] for name, value in row.items()}
        for reply, words in [({"words": "yes"}, "keys 'words'"), (object(), "type object")]:
            with self.assertWarnsRegex(UserWarning, words):
                logicbench.score(row, reply)
            with self.assertWarnsRegex(UserWarning, words):
                logicbench.reward([reply], **columns)
            with self.assertWarnsRegex(UserWarning, words):
                metric.compute(predictions=[reply], references=[row])
        with warnings.catch_warnings(action="error"):
            for reply in (None, "hm", {}, {"r1c1": "9"}, {"content": "hm"}, chat()):
                self.assertFalse(logicbench.score(row, reply).correct)

    def test_a_run_takes_what_a_local_engine_returns(self):
        rows = [problem("latin_3")]
        for returned, tokens in [
            ([vllm("length", token_ids=[1] * 9, prompt_token_ids=[1] * 7000)], (7000, 9)),
            (sglang("length", prompt_tokens=7000, completion_tokens=9), (7000, 9)),
        ]:
            summary = logicbench.run(lambda _, r=returned: r, rows=rows, out=self.folder()).summary
            used = summary["tokens"]["solver"]
            self.assertEqual((summary["n_truncated"], used["input"], used["output"]), (1, *tokens))

        def pipeline(messages):
            return [{"generated_text": [*messages, MESSAGE | {"content": gold(rows[0])}]}]

        result = logicbench.run(pipeline, rows=rows, out=self.folder())
        self.assertEqual(result.summary["accuracy"], 1)

    def test_a_completed_response_that_used_every_token_is_truncated(self):
        body = responses(usage={"output_tokens": 9})
        statuses = [read_response(body, limit)[0].status for limit in (None, 10, 9)]
        self.assertEqual(statuses, [None, None, "truncated"])

    def test_an_answer_is_no_wrapper_whatever_its_variables_are_called(self):
        for answer in [
            {"content": "red"},
            {"role": "user", "content": "red"},
            {"role": "assistant", "content": "red", "office": "north"},
            {"message": "red", "response": "blue", "error": "green"},
            {"error": "red"},
            {"error": ["a", "b"], "output": ["c"], "choices": ["d"]},
            {"response": {"a": "red"}},
            {"text": "red"},
            {"done": True, "response": False},
            {"answer": "true", "proof": ["E1"]},
            ["camera", "compass"],
            [{"variable": "a", "value": "red"}],
            [[1, 2], [2, 1]],
            [],
            True,
        ]:
            with self.subTest(answer=answer):
                self.assertEqual(essentials(read_replies(answer)), [Reply(answer)])

    def test_an_endpoint_must_send_a_response(self):
        for body in ["yes", None, {}, {"choices": []}, {"error": "busy"}, {"answer": "true"}]:
            self.assertEqual([output.status for output in read_response(body)], ["failed"])

    def test_no_damage_to_a_wrapper_raises(self):
        rng = random.Random(15)

        def damaged(value):
            if rng.random() < 0.15:
                return rng.choice([None, 3, "x", [], {}, [None], [[]], {"type": []}, True])
            if isinstance(value, dict):
                return {key: damaged(item) for key, item in value.items() if rng.random() < 0.9}
            return [damaged(item) for item in value] if isinstance(value, list) else value

        wrappers = WHOLE + [given for table in STATUSES.values() for given in table]
        for given in map(damaged, wrappers * 60):
            for outputs in (read_replies(given, 5), read_response(given, 5)):
                self.assertEqual({type(output) for output in outputs}, {Reply})
