"""Each way in which an endpoint can fail, on a stand-in server."""

import itertools
import json
import os
import threading
import time
import tracemalloc
from collections import Counter
from unittest import mock

from support import Case, gold

from logicbench.models import http, served, streams
from logicbench.models.endpoint import Endpoint, EndpointSettings
from logicbench.models.errors import ErrorKind, blames_reply_limit, http_error
from logicbench.models.session import Session
from runs.base import ROWS, Runs, index_of, right_answer
from servers import Response, Said, error, event, events, streamed, whole_body

GOLD = gold(ROWS[0])
QUOTA = "You exceeded your current quota, please check your plan and billing details."
FLAGGED = 'This model requires moderation. Your input was flagged for "violence"'


def gemini_limit(delay):
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay}]
    return Response(429, [{"error": {"code": 429, "message": QUOTA, "details": details}}])


class Meanings(Case):
    def test_what_each_http_error_means(self):
        for status, message, kind in [
            (400, "This model's maximum context length is 8192 tokens.", ErrorKind.TOO_LONG),
            (
                400,
                "request (9001 tokens) exceeds the available context size",
                ErrorKind.TOO_LONG,
            ),
            (400, "prompt is too long: 210000 tokens > 200000 maximum", ErrorKind.TOO_LONG),
            (400, "The input token count (1200000) exceeds the maximum", ErrorKind.TOO_LONG),
            (400, "Range of input length should be [1, 30720]", ErrorKind.TOO_LONG),
            (413, "<html>", ErrorKind.TOO_LONG),
            (
                429,
                "Request too large for this model on tokens per min (TPM)",
                ErrorKind.TOO_LONG,
            ),
            (400, "Unrecognized request argument: enable_thinking", ErrorKind.REJECTED),
            (400, "content_filter", ErrorKind.MODERATED),
            (403, FLAGGED, ErrorKind.MODERATED),
            (403, "Forbidden", ErrorKind.FORBIDDEN),
            (403, "Key limit exceeded", ErrorKind.FATAL),
            (400, "API key not valid. Please pass a valid API key.", ErrorKind.FATAL),
            (402, "Insufficient Balance", ErrorKind.FATAL),
            (429, f"insufficient_quota {QUOTA}", ErrorKind.QUOTA),
            (429, "insufficient_quota Allocated quota exceeded", ErrorKind.RATE_LIMIT),
            (429, "slow down", ErrorKind.RATE_LIMIT),
            (502, "Bad gateway", ErrorKind.TRANSIENT),
            (408, "", ErrorKind.TRANSIENT),
        ]:
            with self.subTest(message):
                self.assertIs(http_error(status, message, {}).kind, kind)


class FailuresInA200(Runs):
    def test_a_draft_that_the_server_broke_off_is_asked_again_and_never_scored(self):
        for reason in ("abort", "error", "insufficient_system_resource", "network_error"):
            self.start_afresh()
            self.script(Said(GOLD, finish_reason=reason))
            self.go(count=1)
            self.assertEqual((len(self.solver.requests), self.results("status")), (2, ["solved"]))

        self.start_afresh()
        self.solve = lambda request: Said(GOLD, finish_reason="abort")
        self.assertIn("HTTP 200 with a failure", self.go(count=1, status=1))
        self.assertEqual((self.results("status"), self.summary()["accuracy"]), (["failed"], None))

    def test_so_is_an_error_in_a_body_a_choice_or_a_stream(self):
        failure = {"error": {"message": "Provider disconnected", "code": 502}}
        draft = {"choices": [{"index": 0, "delta": {"content": GOLD}}]}
        self.script(
            Response(200, failure),
            Response(200, {"choices": [{"message": {"content": GOLD}, **failure}]}),
            streamed([event(draft), event(failure)]),
        )
        self.go(count=1)
        self.assertEqual((len(self.solver.requests), self.results("status")), (4, ["solved"]))

    def test_one_that_an_earlier_release_saved_is_asked_again(self):
        self.go(count=1)
        [entry] = self.saved()
        aborted = {"choices": [{"message": {"content": GOLD}, "finish_reason": "abort"}]}
        (self.out / "solver-outputs.jsonl").write_text(json.dumps(entry | {"response": aborted}))
        self.go(count=1)
        self.assertEqual(len(self.solver.requests), 2)


class FailuresInA200OfResponses(FailuresInA200):
    style = "responses"


class Moderation(Runs):
    def test_one_prompts_moderation_refuses_that_row_for_good(self):
        moderated = {
            0: error(403, FLAGGED, 403),
            1: error(400, "The response was filtered due to the prompt", "content_filter"),
            2: Said(GOLD, finish_reason="sensitive"),
            3: Said(GOLD, finish_reason="content_filtered"),
            4: Response(200, {"error": {"code": "data_inspection_failed", "message": "No."}}),
        }
        self.solve = lambda request: moderated.get(index_of(request)) or right_answer(request)
        for _ in range(2):
            self.go("--concurrency", 1, count=6)
            self.assertEqual(self.results("status"), ["refused"] * 5 + ["solved"])
            self.assertEqual(len(self.solver.requests), 6)
        self.assertIn("flagged", self.results("reason")[0])

    def test_a_bare_403_blocks_no_other_row_unless_every_row_gets_one(self):
        self.script(error(403, "Forbidden"))
        self.go("--concurrency", 1, count=2, status=1)
        self.assertEqual(self.results("status"), ["failed", "solved"])

        self.start_afresh()
        self.solve = lambda request: error(403, "Forbidden")
        self.assertIn("HTTP 403", self.go("--concurrency", 1, status=2))
        self.assertEqual(len(self.solver.requests), 8)


class RateLimits(Runs):
    """On a clock that jumps, so that minutes pass at once."""

    def setUp(self):
        super().setUp()
        self.now, self.sent_at = 0, []

        async def sleep(session, seconds):
            self.now += seconds

        self.enterContext(mock.patch.object(Session, "sleep", sleep))
        self.enterContext(mock.patch.multiple(served, monotonic=lambda: self.now, FIRST_PAUSE=1))

    def limit(self, response, until, after=0):
        def solve(request):
            self.sent_at.append(self.now)
            is_limited = self.now < until and len(self.sent_at) > after
            return response if is_limited else right_answer(request)

        self.solve = solve

    def test_a_limit_gets_minutes_of_patience_in_few_requests(self):
        self.limit(error(429, "slow down"), until=300)
        self.assertIn("Pausing for", self.go(count=1))
        self.assertEqual(self.results("status"), ["solved"])
        self.assertLess(len(self.solver.requests), 15)

    def test_one_that_never_lifts_fails_the_row(self):
        self.limit(error(429, "slow down"), until=10_000)
        self.assertIn("slow down", self.go(count=1, status=1))
        self.assertTrue(600 <= self.now < 700, self.now)

    def test_the_wait_that_a_server_asks_for_is_honoured_with_jitter(self):
        waits = set()
        for response in (error(429, "wait", **{"Retry-After": "37"}), gemini_limit("37s")):
            self.start_afresh()
            self.now, self.sent_at = 0, []
            self.limit(response, until=1)
            self.go(count=1)
            self.assertTrue(37 < self.sent_at[1] < 47, self.sent_at)
            waits.add(self.sent_at[1])
        self.assertEqual(len(waits), 2)

    def test_a_wait_of_hours_stops_the_run(self):
        self.limit(gemini_limit("40000s"), until=1)
        self.assertIn("asks for 40,000 s", self.go(count=1, status=2))

    def test_dashscopes_limit_for_each_minute_is_waited_out(self):
        self.limit(error(429, "Allocated quota exceeded", "insufficient_quota"), until=60)
        self.go(count=1)
        self.start_afresh()
        self.now, self.sent_at = 0, []
        self.limit(error(429, QUOTA, "insufficient_quota"), until=60, after=1)  # OpenAI's words
        self.go("--concurrency", 1, count=2)

    def test_an_account_that_runs_empty_stops_the_run(self):
        self.limit(error(429, QUOTA, "insufficient_quota"), until=10_000, after=1)
        self.assertIn("your current quota", self.go("--concurrency", 1, status=2))
        self.assertLess(self.now, 200)
        self.assertEqual({index_of(request) for request in self.solver.requests}, {0, 1})


class SharedPause(Runs):
    def test_one_requests_limit_holds_back_the_others(self):
        pausing, arrivals = threading.Event(), []
        limited = served.RateLimiter.pause

        def noticed(pace, wait):
            pausing.set()
            return limited(pace, wait)

        def solve(request):
            arrivals.append(time.monotonic())
            if index_of(request) == 0 and not pausing.is_set():
                self.wait_for(lambda: len(arrivals) == 2)
                return error(429, "slow down", **{"Retry-After": "0.5"})
            pausing.wait()
            return right_answer(request)

        self.solve = solve
        with mock.patch.object(served.RateLimiter, "pause", noticed):
            self.go("--concurrency", 2, count=3)
        self.assertEqual(len(arrivals), 4)
        self.assertGreaterEqual(min(arrivals[2:]) - arrivals[1], 0.5)


class Streaming(Runs):
    def test_the_saved_response_is_what_a_plain_request_gets(self):
        said = Said(GOLD, reasoning="Let me see: é€")
        self.solve = lambda request: said
        for setting, is_streamed in [("", True), ("false", False)]:
            self.start_afresh()
            os.environ["SOLVER_STREAM"] = setting
            self.go(count=1)
            [request], [entry] = self.solver.requests, self.saved()
            self.assertEqual("stream" in request.body, is_streamed)
            self.assertEqual(entry["response"], whole_body(request, said))

    def test_a_server_that_cannot_stream_is_asked_plainly_from_then_on(self):
        self.solve = lambda request: (
            error(400, "Bad request") if "stream" in request.body else right_answer(request)
        )
        self.assertIn("cannot stream", self.go("--concurrency", 1, count=3))
        self.assertEqual(Counter(map(index_of, self.solver.requests))[2], 1)

    def test_so_is_one_whose_streams_never_say_how_a_reply_ended(self):
        draft = event({"choices": [{"index": 0, "delta": {"content": "true"}}]})
        self.script(streamed([draft, b"data: [DONE]\n\n"]))
        self.assertIn("cannot stream", self.go("--concurrency", 1, count=2))
        streaming = ["stream" in request.body for request in self.solver.requests]
        self.assertEqual((streaming, self.summary()["proof_accuracy"]), ([True, False, False], 1))

    def test_a_server_that_ignores_the_wish_to_stream(self):
        self.solve = lambda request: Response(200, whole_body(request, GOLD))
        self.go(count=1)
        self.assertEqual((len(self.solver.requests), self.results("status")), (1, ["solved"]))

    def test_a_stream_that_breaks_off_is_no_reply_though_its_text_looks_whole(self):
        ending = 3 if self.style == "chat_completions" else 1
        self.solve = lambda request: streamed(events(request, GOLD)[:-ending])
        self.assertIn("the stream broke off", self.go(count=1, status=1))
        self.assertEqual((len(self.solver.requests), self.results("status")), (4, ["failed"]))

    def test_silence_is_limited_and_the_whole_request_only_if_the_user_says_so(self):
        def slowly(request, keep_alives):
            for _ in range(keep_alives):
                yield b": keep-alive\n\n"
                time.sleep(0.05)
            yield from events(request, GOLD)

        def stalled(request):
            yield events(request, GOLD)[0]
            self.solver.hang()

        self.enterContext(mock.patch.object(http, "IDLE_TIMEOUT", 0.8))
        self.enterContext(mock.patch.object(served, "MAX_ATTEMPTS", 1))
        self.solve = lambda request: streamed(stalled(request))
        self.assertIn("silent for 0.8 s", self.go(count=1, status=1))
        self.solve = lambda request: streamed(slowly(request, keep_alives=10_000))
        with mock.patch.object(http, "STALL_TIMEOUT", 0.2):
            self.assertIn("only keep-alive lines for 0.2 s", self.go(count=1, status=1))
        os.environ["SOLVER_TIMEOUT_SECONDS"] = "0.1"
        self.assertIn("no whole response within 0.1 s", self.go(count=1, status=1))
        del os.environ["SOLVER_TIMEOUT_SECONDS"]
        self.solve = lambda request: streamed(slowly(request, keep_alives=30))
        self.go(count=1)

    def test_an_endless_body_gets_a_clear_stop(self):
        words = "again " * 1000
        chunk = event({"choices": [{"index": 0, "delta": {"content": words}}]})
        delta = event({"type": "response.output_text.delta", "delta": words})
        for status, piece, message in [
            (200, chunk if self.style == "chat_completions" else delta, "seems endless"),
            (200, words.encode(), "seems endless"),
            (500, words.encode(), "HTTP 500: again"),
        ]:
            self.solve = lambda request, status=status, piece=piece: Response(
                status, itertools.repeat(piece)
            )
            with mock.patch.object(streams, "MAX_BODY_BYTES", 50_000):
                self.assertIn(message, self.go(count=1, status=1))


class StreamingResponses(Streaming):
    style = "responses"


class Warnings(Runs):
    def assert_warns(self, words, printed):
        early, _, closing = printed.partition("result (95% interval)")
        self.assertEqual((early.count(words), closing.count(words)), (1, 1), printed)
        self.assertEqual(sum(words in warning for warning in self.summary()["warnings"]), 1)

    def test_a_sound_run_has_none(self):
        os.environ["SOLVER_ENABLE_THINKING"] = "false"
        self.solve = lambda request: f"<think>\n\n</think>\n\n{right_answer(request)}"
        for _ in range(2):
            self.assertNotIn("Warning", self.go(count=2))
        self.assertEqual(self.summary()["warnings"], [])

    def test_the_server_dropped_most_of_the_prompt(self):
        self.solve = lambda request: Said(right_answer(request), input_tokens=256)
        self.assert_warns("far fewer prompt tokens", self.go(count=2))
        self.assertIn("in 2 of the solver's 2 responses", self.summary()["warnings"][0])

    def test_the_answer_is_only_in_the_reasoning_field(self):
        self.script(Said("", reasoning=GOLD))
        self.assert_warns("in the reasoning field", self.go(count=1))
        self.assertEqual(self.results("status"), ["unreadable"])
        self.assertEqual(self.results("reasoning"), [GOLD])

    def test_reasoning_comes_although_it_is_switched_off(self):
        os.environ["SOLVER_ENABLE_THINKING"] = "false"
        for said in (Said(GOLD, reasoning="Hmm."), f"<think>{'Hmm. ' * 50}</think>{GOLD}"):
            self.start_afresh()
            self.script(said)
            self.assert_warns("although it is switched off", self.go(count=1))

    def test_a_resumed_run_has_another_address(self):
        self.go(count=1)
        self.render = right_answer
        printed = self.go("--base-url", f"{self.renderer.url}/v1", count=2)
        self.assert_warns("has been served at", printed)


class Memory(Runs):
    def test_replies_are_not_kept(self):
        self.go(count=1)  # the imports are not measured
        self.solve = lambda request: f"<think>{'x' * 500_000}</think>{right_answer(request)}"
        peaks = []
        for count in (2, 8):
            self.start_afresh()
            tracemalloc.start()
            self.command("run", self.task(count=count), "--out", self.out, "--concurrency", 1)
            peaks.append(tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()
        self.assertLess(peaks[1] - peaks[0], 1_500_000)  # the six further replies have 3 MB


class Providers(Runs):
    def test_an_abnormal_ending_sticks(self):
        def ending(reason, **delta):
            return event({"choices": [{"index": 0, "delta": delta, "finish_reason": reason}]})

        self.script(streamed([ending("length", content=f"So far {GOLD}"), ending("stop")]))
        self.go(count=1, max_tokens=50)
        self.assertEqual(self.results("status"), ["truncated"])

    def test_each_sample_has_a_seed_of_its_own(self):
        self.go("--samples", 3, count=1, extra_body={"seed": 7})
        self.assertCountEqual([request.body["seed"] for request in self.solver.requests], [7, 8, 9])

    def test_a_server_that_ignores_n_gets_a_warning(self):
        self.go(count=1, extra_body={"n": 4})
        self.assertIn("fewer replies came than n", self.summary()["warnings"][0])

    def test_which_refusals_blame_the_limit_of_a_reply(self):
        vllm = "This model's maximum context length is 4096 tokens. However, you requested"
        for message, prompt, is_blamed in [
            (f"{vllm} 5000 tokens (1000 in the messages, 4000 in the completion).", 1000, True),
            (f"{vllm} 9000 tokens (5000 in the messages, 4000 in the completion).", 5000, False),
            (f"{vllm} 5000 tokens in the messages.", 1000, False),
            ("input length and `max_tokens` exceed context limit: 900 + 4000 > 4,096", 900, True),
            ("input length and `max_tokens` exceed context limit: 5000 + 4000 > 4096", 5000, False),
            (
                "`max_tokens` must be at most `2048`, which is less than the `context_window`",
                9,
                True,
            ),
        ]:
            refused = http_error(400, message, {})
            self.assertIs(refused.kind, ErrorKind.TOO_LONG)
            self.assertEqual(blames_reply_limit(refused, 4000, prompt), is_blamed, message)

    def test_such_a_limit_is_named_and_can_be_lowered_if_no_reply_would_change(self):
        def solve(request):
            limit = request.body["max_tokens"]
            if index_of(request) and limit > 100:
                return error(
                    400, f"maximum context length is 90000, and you requested {limit} more"
                )
            return right_answer(request)

        self.solve = solve
        self.assertIn("max_tokens left no room", self.go(count=2, max_tokens=89_000, status=1))
        for limit in (3, 89_500):  # the saved reply has three tokens
            self.assertIn("max_tokens was 89000", self.go(count=2, max_tokens=limit, status=2))
        self.go(count=2, max_tokens=100)
        self.assertEqual((len(self.solver.requests), self.results("status")), (3, ["solved"] * 2))

    def test_a_query_in_the_address_stays_a_query(self):
        self.solve = lambda request: Response(200, whole_body(request, GOLD))
        self.go("--base-url", f"{self.solver.url}/openai/deployments/m?api-version=2025", count=1)
        self.assertEqual(
            self.solver.requests[0].path, "/openai/deployments/m/chat/completions?api-version=2025"
        )

    def test_no_proxy_captures_loopback(self):
        os.environ.update(
            NO_PROXY="", no_proxy="", HTTP_PROXY=self.renderer.url, ALL_PROXY="socks4://127.0.0.1"
        )
        self.go(count=1)
        self.assertEqual((len(self.solver.requests), self.renderer.requests), (1, []))

    def test_a_proxy_or_certificates_that_cannot_be_used_are_named(self):
        """Only the client is set up; nothing is sent."""
        settings = EndpointSettings.read("solver", Endpoint("m", "https://host.invalid/v1"))
        for name, value in [
            ("ALL_PROXY", "socks4://127.0.0.1"),
            ("SSL_CERT_FILE", str(self.here / "gone")),
        ]:
            with (
                mock.patch.dict(os.environ, {name: value, "NO_PROXY": "", "no_proxy": ""}),
                self.refused(name),
            ):
                http.HttpClient(settings, print)

    def test_a_saved_line_with_no_id_is_named(self):
        self.go(count=1)
        (self.out / "solver-outputs.jsonl").write_text('{"format_version": 1}\n')
        self.assertIn("solver-outputs.jsonl:1: this line is damaged", self.go(count=1, status=2))
