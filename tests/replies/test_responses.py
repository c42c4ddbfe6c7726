import enum
import random

from support import Case

import numpy

from logicbench.replies.responses import Output, read_outputs, read_response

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
    Output("yes"),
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
]
CAUSES = {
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
    ],
}


class Outputs(Case):
    def test_every_wrapper_gives_its_text(self):
        for given in WHOLE:
            with self.subTest(given=given):
                self.assertEqual(read_outputs(given), [Output("yes")])

    def test_causes_are_kept_apart(self):
        for cause, table in CAUSES.items():
            for given in table:
                with self.subTest(given=given):
                    [output] = read_outputs(given)
                    self.assertEqual(output.cause, cause)
                    self.assertTrue(output.detail)

    def test_reasoning_is_kept_apart(self):
        summary = {"type": "reasoning", "summary": [{"type": "summary_text", "text": "hm"}]}
        aloud = {"type": "message", "phase": "commentary", "content": [{**TEXT, "text": "hm"}]}
        for given in [
            chat(reasoning="hm"),
            chat(reasoning_content="hm"),
            [THOUGHT, TEXT],
            {"output": [summary, *responses()["output"]]},
            {"output": [aloud, *responses()["output"]]},
            anthropic(content=[THOUGHT, TEXT]),
            gemini(parts=[{"text": "hm", "thought": True}, {"text": "yes"}]),
            ollama(response="yes", thinking="hm"),
        ]:
            with self.subTest(given=given):
                self.assertEqual(read_outputs(given), [Output("yes", reasoning="hm")])

    def test_each_choice_is_a_sample_and_tokens_count_once(self):
        choices = chat()["choices"] + chat("length", content="no")["choices"]
        body = {"choices": choices, "usage": {"prompt_tokens": 7, "completion_tokens": 9}}
        cut = Output("no", "truncated", "length")
        self.assertEqual(read_response(body), [Output("yes", None, None, None, 7, 9), cut])
        self.assertEqual(
            read_outputs([[MESSAGE], "maybe", chat("length", content="no")]),
            [Output("yes"), Output("maybe"), cut],
        )

    def test_tokens(self):
        usage = {"promptTokenCount": 7, "candidatesTokenCount": 4, "thoughtsTokenCount": 5}
        for body in [
            {**gemini(), "usageMetadata": usage},
            {**anthropic(), "usage": {"input_tokens": 7, "output_tokens": 9}},
            {**ollama(), "prompt_eval_count": 7, "eval_count": 9},
        ]:
            [output] = read_response(body)
            self.assertEqual((output.input_tokens, output.output_tokens), (7, 9))

    def test_a_completed_response_that_used_every_token_is_truncated(self):
        body = responses(usage={"output_tokens": 9})
        causes = [read_response(body, limit)[0].cause for limit in (None, 10, 9)]
        self.assertEqual(causes, [None, None, "truncated"])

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
            None,
        ]:
            with self.subTest(answer=answer):
                self.assertEqual(read_outputs(answer), [Output(answer)])

    def test_an_endpoint_must_send_a_response(self):
        for body in ["yes", None, {}, {"choices": []}, {"error": "busy"}, {"answer": "true"}]:
            self.assertEqual([output.cause for output in read_response(body)], ["failed"])

    def test_no_damage_to_a_wrapper_raises(self):
        rng = random.Random(15)

        def damaged(value):
            if rng.random() < 0.15:
                return rng.choice([None, 3, "x", [], {}, [None], [[]], {"type": []}, True])
            if isinstance(value, dict):
                return {key: damaged(item) for key, item in value.items() if rng.random() < 0.9}
            return [damaged(item) for item in value] if isinstance(value, list) else value

        wrappers = WHOLE + [given for table in CAUSES.values() for given in table]
        for given in map(damaged, wrappers * 60):
            for outputs in (read_outputs(given, 5), read_response(given, 5)):
                self.assertEqual({type(output) for output in outputs}, {Output})
