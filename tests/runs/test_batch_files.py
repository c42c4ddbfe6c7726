import json
import random
from unittest import mock

from support import Case, gold, ladder, read_lines, write_lines

from logicbench.runs.batch_files import BATCH_FORMATS, requests_at
from servers import endpoint

CELLS = {"size": 10, "count": 6}
FLAGS = ["--name", "constraint-ladder", "--size", 10, "--count", 6]
ASKING = ["--model", "m", "--samples", 2, "--system", "Be brief.", "--max-tokens", 900]
ASKING += ["--temperature", 1, "--reasoning-effort", "low"]
ROWS = {row["prompt"]: row for row in ladder("constraint-ladder", **CELLS)}


def reply_to(body):
    return gold(ROWS[body["messages"][-1]["content"]])


def from_openai(request):
    choice = {"message": {"content": reply_to(request["body"])}, "finish_reason": "stop"}
    body = {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}
    return {"custom_id": request["custom_id"], "response": {"status_code": 200, "body": body}}


def from_anthropic(request):
    message = {
        "content": [{"type": "text", "text": reply_to(request["params"])}],
        "stop_reason": "end_turn",
        "usage": {"input_tokens": 100, "output_tokens": 10},
    }
    return {"custom_id": request["custom_id"], "result": {"type": "succeeded", "message": message}}


class BatchFiles(Case):
    def setUp(self):
        self.here = self.folder()
        self.out = self.here / "requests"

    def generate(self, form, *flags, status=0):
        return self.command("generate", "--format", form, "--out", self.out, *flags, status=status)

    def assert_one_of_12_failed(self, requests, *files):
        ids = {request["custom_id"] for request in requests}
        self.assertEqual(len(ids), 12)
        for id_ in ids:
            self.assertRegex(id_, r"^[a-zA-Z0-9_-]{1,64}$")
        printed = self.command("score", *files, *FLAGS, "--out", self.here / "scored")
        self.assertIn("1 of 12 requests failed", printed)
        self.assertIn("1,100 input and 110 output tokens in 11 responses", printed)
        summary = json.loads((self.here / "scored/summary.json").read_text())
        self.assertEqual((summary["n_samples"], summary["n_failed"]), (12, 1))
        self.assertAlmostEqual(summary["solved"], 11 / 12)
        self.assertEqual(
            summary["tokens"], {"solver": {"responses": 11, "input": 1100, "output": 110}}
        )

    def test_openai_there_and_back(self):
        self.generate("openai-batch", *FLAGS, *ASKING)
        requests = read_lines(self.out)
        self.assertEqual(
            {(r["method"], r["url"]) for r in requests}, {("POST", "/v1/chat/completions")}
        )
        random.Random(1).shuffle(requests)
        expired = {"response": None, "error": {"code": "batch_expired", "message": "Too late."}}
        files = [
            write_lines(self.here / "output.jsonl", map(from_openai, requests[1:])),
            write_lines(self.here / "errors.jsonl", [from_openai(requests[0]) | expired]),
        ]
        self.assert_one_of_12_failed(requests, *files)
        self.assertIn("1 row has fewer than 2", self.command("score", files[0], *FLAGS))
        retry = write_lines(self.here / "retry.jsonl", [from_openai(requests[0])])
        summary = json.loads(self.command("score", *files, retry, *FLAGS, "--json"))
        self.assertEqual((summary["n_samples"], summary["solved"]), (12, 1))
        error = self.command("score", *files, *FLAGS, "--seed", 8, status=2)
        self.assertRegex(error, r"output.jsonl:\d+: no row has the id")
        self.assertIn("input file", self.command("score", self.out, *FLAGS, status=2))

    def test_anthropic_there_and_back(self):
        self.generate("anthropic-batch", *FLAGS, *ASKING)
        requests = json.loads(self.out.read_text())["requests"]
        self.assertEqual(
            requests[0]["params"],
            {
                "model": "m",
                "system": "Be brief.",
                "messages": [{"role": "user", "content": next(iter(ROWS))}],
                "max_tokens": 900,
                "output_config": {"effort": "low"},
            },
        )
        random.Random(1).shuffle(requests)
        results = list(map(from_anthropic, requests))
        results[3]["result"] = {"type": "expired"}
        self.assert_one_of_12_failed(requests, write_lines(self.here / "results.jsonl", results))
        self.assertIn("input file", self.command("score", self.out, *FLAGS, status=2))

    def test_a_request_is_the_one_that_a_run_sends(self):
        flags = ["generated-constraints", "--count", 2, *ASKING, "--mode", "reasoned"]
        self.generate("openai-batch", *flags)
        server = endpoint(self, lambda request: "unsatisfiable")
        self.command("run", *flags, "--base-url", f"{server.url}/v1", "--out", self.here / "run")
        sent = [request.body for request in server.requests]
        for body in sent:
            del body["stream"], body["stream_options"]
            body["max_completion_tokens"] = body.pop("max_tokens")
        self.assertCountEqual([line["body"] for line in read_lines(self.out)], sent)

    def test_a_batch_has_test_rows_and_score_finds_their_split(self):
        flags = ["--name", "generated-constraints", "--count", 2, "--size", 10]
        for split, given in [("test", []), ("train", ["--split", "train"])]:
            self.generate("openai-batch", *flags, *given, "--model", "m")
            failed = [
                {"custom_id": line["custom_id"], "reply": "?"} for line in read_lines(self.out)
            ]
            scored = self.command("score", write_lines(self.here / "replies.jsonl", failed), *flags)
            self.assertIn(f"split:{split}", scored)

    def test_too_large_a_batch_is_refused_after_a_few_rows(self):
        for form, flags, words, max_rows in [
            ("openai-batch", ["--count", 25_001], "50,000 requests", 0),
            ("anthropic-batch", ["--count", 50_001], "--count to under 50,001", 0),
            ("openai-batch", ["--count", 20_000, "--depth", "1,64"], "200 MB", 10),
        ]:
            with mock.patch("logicbench.runs.batch_files.requests_at", wraps=requests_at) as made:
                error = self.generate(form, "world-ladder", *flags, *ASKING, status=2)
            self.assertIn(words, error)
            self.assertEqual((made.call_count, self.out.exists()), (max_rows, False))

    def test_the_limit_on_bytes_is_exact(self):
        self.generate("anthropic-batch", *FLAGS, *ASKING)
        size = self.out.stat().st_size
        for most, status in [(size, 0), (size - 1, 2)]:
            form = BATCH_FORMATS["anthropic-batch"]._replace(max_bytes=most)
            with mock.patch.dict(BATCH_FORMATS, {"anthropic-batch": form}):
                self.generate("anthropic-batch", *FLAGS, *ASKING, status=status)

    def test_what_a_batch_cannot_hold_is_explained(self):
        for form, flags, words in [
            ("openai-batch", [], "--model NAME"),
            ("openai-batch", ["--model", "m", "--mode", "asp"], "use `logicbench run`"),
            ("anthropic-batch", ["--model", "m"], "--max-tokens"),
            ("anthropic-batch", [*ASKING, "--temperature", 0.5], "any temperature but 1"),
            ("anthropic-batch", [*ASKING, "--reasoning-effort", "minimal"], "xhigh, max"),
            ("jsonl", ["--system", "Hi."], "--system shapes a request"),
        ]:
            self.assertIn(words, self.generate(form, "default", *flags, status=2))
        self.assertFalse(self.out.exists())
