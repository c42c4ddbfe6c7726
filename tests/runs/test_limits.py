"""A server's token limit, a budget and a broken set-up must not decide the score or the bill."""

import json
import os
import time

from support import reply_to, rows_by_prompt

from runs.base import KEYS, ROWS, Runs, right_answer
from servers import Response, Said, error, event, streamed, whole_body

PRICE = ["--price", "1,10"]


def using(request, said, **usage):
    body = whole_body(request, said)
    return Response(200, body | {"usage": {"prompt_tokens": request.tokens, **usage}})


class TokenLimits(Runs):
    def serve(self, default, highest=10**6):
        """Each reply needs 5,000 tokens."""

        def solve(request):
            limit = request.body.get("max_tokens", default)
            if limit > highest:
                return error(400, f"max_tokens must be at most {highest}")
            said = right_answer(request) if limit >= 5000 else Said("Let me", truncated=True)
            return using(request, said, completion_tokens=min(limit, 5000))

        self.solve = solve

    def limits(self):
        return [request.body.get("max_tokens") for request in self.solver.requests]

    def test_a_low_default_is_raised_once_it_truncates_a_reply(self):
        self.serve(default=2048)
        self.assertNotIn("Warning", self.go("--concurrency", 1, count=3))
        self.assertEqual(self.limits(), [None, 32768, 32768, 32768])
        self.assertEqual(self.summary()["solved"], 1)
        self.assertEqual(self.summary()["tokens"]["solver"]["output"], 2048 + 3 * 5000)
        self.assertIn("agree", self.command("rescore", self.out))
        self.go(count=3)
        self.assertEqual(len(self.limits()), 4)

    def test_it_is_raised_as_far_as_the_server_allows(self):
        self.serve(default=2048, highest=8192)
        self.go("--concurrency", 1, count=2)
        self.assertEqual(self.limits(), [None, 32768, 16384, 8192, 8192])
        self.assertEqual(self.summary()["solved"], 1)

    def test_the_headline_names_a_limit_that_cannot_be_raised(self):
        self.serve(default=2048, highest=2048)
        self.assertIn("3 of 3 replies were truncated at a limit of 2,048", self.go(count=3))

    def test_the_users_own_limit_stands(self):
        self.serve(default=10**5)
        self.assertIn("at a limit of 100 tokens", self.go(count=2, max_tokens=100))
        self.assertEqual(self.limits(), [100, 100])


class Budgets(Runs):
    def setUp(self):
        super().setUp()
        self.rows, self.bills = self.enterContext(rows_by_prompt()), []

    def serve(self, tokens, surcharge=None):
        def solve(request):
            cost = (request.tokens + 10 * tokens) / 1e6 * (surcharge or 1)
            self.bills.append(cost)
            said = reply_to(self.rows[request.messages[0]], horizon=8)
            own = {"cost": cost} if surcharge else {}
            return using(request, said, completion_tokens=tokens, **own)

        self.solve = solve

    def test_requests_in_flight_never_pass_a_budget(self):
        for limit in (["--max-tokens", 30_000], []):
            self.start_afresh()
            self.bills.clear()
            self.serve(tokens=30_000)
            self.run_with("world-ladder", "--budget", "5usd", *PRICE, "--concurrency", 16, *limit)
            self.assertTrue(4.5 < sum(self.bills) <= 5, sum(self.bills))
            self.assertEqual(self.summary()["ended_by"], "budget")
            self.assertAlmostEqual(self.summary()["cost_usd"], sum(self.bills))

    def test_a_budget_that_covers_no_reply_sends_nothing(self):
        printed = self.run_with("world-ladder", "--budget", "0.1usd", *PRICE, status=2)
        self.assertIn("the budget is too small", printed)
        self.assertEqual(self.solver.requests, [])

    def test_a_providers_own_cost_counts(self):
        self.serve(tokens=1000, surcharge=3)
        self.run_with("world-ladder", "--budget", "1usd", *PRICE, "--max-tokens", 1000)
        self.assertTrue(0.8 < sum(self.bills) <= 1, sum(self.bills))
        self.assertAlmostEqual(self.summary()["cost_usd"], sum(self.bills))

    def test_so_does_the_cost_of_the_first_requests_and_of_failures(self):
        def solve(request):
            self.bills.append(0.02)
            said = Said("Hmm.", finish_reason="error" if len(self.bills) % 2 else "stop")
            return using(request, said, completion_tokens=1000, cost=0.02)

        self.solve = solve
        flags = ["--budget", "0.15usd", "--price", "1,4", "--max-tokens", 1000, "--concurrency", 16]
        self.run_with("world-ladder", *flags, status=None)
        self.assertTrue(0.1 < sum(self.bills) <= 0.15, sum(self.bills))
        self.assertAlmostEqual(self.summary()["cost_usd"], sum(self.bills))

    def test_an_endless_stream_is_cut_off_at_the_budget(self):
        words = event({"choices": [{"index": 0, "delta": {"content": "word " * 100}}]})

        def paced():
            for _ in range(5000):
                time.sleep(0.0002)  # so that the text does not arrive in a few huge pieces
                yield words

        self.solve = lambda request: streamed(paced())
        printed = self.run_with("world-ladder", "--budget", 150_000, status=1)
        self.assertIn("longer than the budget covers", printed)
        self.assertLess(self.summary()["tokens"]["solver"]["output"], 250_000)

    def test_text_that_was_streamed_before_a_failure_counts(self):
        words = event({"choices": [{"index": 0, "delta": {"content": "word " * 1000}}]})
        self.solve = lambda request: streamed([words] * 20)
        self.run_with("world-ladder", "--budget", 150_000, status=1)
        self.assertTrue(0 < 20_000 * len(self.solver.requests) <= 150_000)


class BrokenSetUps(Runs):
    def test_first_requests_that_all_fail_alike_stop_the_run(self):
        call = {"content": None, "tool_calls": [{"function": {"name": "python"}}]}
        for response, words in [
            (None, "no chat template"),
            (
                Response(200, {"choices": [{"message": call, "finish_reason": "tool_calls"}]}),
                "tool call",
            ),
        ]:
            self.start_afresh()
            self.solve = lambda request, response=response: (
                response or error(400, f"no chat template for {request.messages[0][-400:]}")
            )
            self.assertIn(words, self.run_with("world-ladder", "--count", 300, status=2))
            self.assertLess(len(self.solver.requests), 30)

    def test_mostly_unreadable_replies_are_named_beside_the_headline(self):
        self.solve = lambda request: "Bonjour !"
        printed = self.go(count=2)
        self.assertIn(
            "no answer could be read in 2 of 2 finished replies, such as 'Bonjour !'", printed
        )


class Secrets(Runs):
    def test_no_part_of_the_base_url_that_a_server_quotes_is_saved_or_printed(self):
        host = self.solver.url.removeprefix("http://")
        os.environ["SOLVER_BASE_URL"] = f"http://me:pa55word@{host}/tokeninpath/v1?key=t0ken"

        def quoting(request):
            quoted = json.dumps([request.path, request.headers, os.environ["SOLVER_BASE_URL"]])
            return error(400, f"cannot serve {quoted}")

        self.solve = quoting
        printed = self.go(count=len(ROWS) - 1, status=1)
        self.assertIn("cannot serve", printed)
        everything = printed + "".join(path.read_text() for path in self.out.iterdir())
        self.assertNotRegex(
            everything, f"pa55word|t0ken|tokeninpath|bWU6cGE1NXdvcmQ|{KEYS['SOLVER']}"
        )
