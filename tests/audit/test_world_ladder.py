import json
from functools import cache

from support import TINY, Case, write_lines

import logicbench
from logicbench.audit.findings import Group, Hits, LazyAttempt, attempt_findings, finding_of
from logicbench.audit.lazy_provers import LazyProvers
from logicbench.configs import open_config
from worlds.samples import read_record


@cache
def ladder(family, count=80, depth=8):
    given = {"families": family, "depth": depth, "count": count}
    return list(open_config("world-ladder", given).rows())


class World:
    """A row, opened so that a test can plant a leak in it."""

    def __init__(self, row):
        self.row, self.query = dict(row), json.loads(row["query"])
        self.statements, self.names = json.loads(row["statements"]), json.loads(row["names"])
        self.subject = self.query["args"][0]
        symbols = {name: symbol for symbol, name in self.names.items()}
        self.answer = symbols.get(row["answer"]) or int(row["answer"])

    def tell(self, op, *args):
        self.statements.append({"id": f"E{9000 + len(self.statements)}", "op": op, "args": args})

    def closed(self):
        return self.row | {
            "statements": json.dumps(self.statements),
            "query": json.dumps(self.query),
        }


class Leaks(Case):
    def leaks(self, family, plant):
        worlds = [World(row) for row in ladder(family)]
        for world in worlds:
            plant(world)
        path = write_lines(self.folder() / "rows.jsonl", [world.closed() for world in worlds])
        findings = json.loads(self.command("audit", path, "--json", status=1))
        return {finding["guesser"] for finding in findings if finding["leaks"]}

    def test_the_ladder_has_none(self):
        out = self.command("audit", "world-ladder", "--depth", 8, "--count", 40)
        self.assertRegex(out, r"\n0 of \d\d guessers beat chance by 5 points")
        self.assertRegex(out, r"\n0 of \d\d lazy methods reach their limit")
        self.assertRegex(out, r"order 8 +open answer +position")
        self.assertIn("\n2 have no limit", out)  # the padded chains of each maze

    def test_an_answer_that_is_always_the_third_candidate(self):
        def plant(world):
            world.query["args"].remove(world.answer)
            world.query["args"].insert(3, world.answer)

        self.assertEqual(self.leaks("order", plant), {"position", "boosted trees"})

    def test_an_answer_with_a_late_withdrawal_beside_it(self):
        def plant(world):
            for stranger in ("s1", "s2", "s3"):
                world.tell("link", world.answer, stranger)
                world.tell("unlink", world.answer, stranger)

        self.assertLessEqual(
            {"how often mentioned", "how late mentioned", "withdrawals near it"},
            self.leaks("connectivity", plant),
        )

    def test_withdrawals_that_decide_nothing(self):
        def plant(world):
            last = {frozenset(said["args"]): said for said in world.statements}
            world.statements = [said for said in last.values() if said["op"] == "link"]

        self.assertIn("ignoring withdrawals", self.leaks("connectivity", plant))

    def test_an_answer_that_is_stated_at_the_end(self):
        for family, op in (("location", "move"), ("conditional", "set")):
            leaks = self.leaks(family, lambda w, op=op: w.tell(op, w.subject, w.answer))
            expected = {"last stated value", "last k lines on the subject", "the last quarter"}
            self.assertLessEqual(expected, leaks)
            self.assertNotIn("first stated value", leaks)

    def test_a_count_that_always_ends_seven_above_its_start(self):
        def plant(world):
            world.statements = [said for said in world.statements if said["op"] == "set"]
            starts = dict(said["args"] for said in world.statements)
            world.tell("add", world.subject, 7)
            world.row["answer"] = str(starts[world.subject] + 7)

        self.assertIn("first stated value", self.leaks("number", plant))

    def test_a_history_that_is_all_proof(self):
        def plant(world):
            proof = world.row["proof"]
            world.statements = [said for said in world.statements if said["id"] in proof]

        self.assertLessEqual({"everything", "the asked domain"}, self.leaks("order", plant))

    def test_shallow_rungs_are_shown_and_never_fail(self):
        flags = ("--depth", 1, "--families", "location", "--count", 30, "--json")
        findings = json.loads(self.command("audit", "world-ladder", *flags))
        self.assertGreater(max(finding["accuracy"] for finding in findings), 0.9)
        self.assertEqual({finding["limit"] for finding in findings}, {None})

    def test_padding_with_further_chains_beats_one_chain(self):
        flags = ("--depth", 3, "--families", "order", "--count", 60, "--json")
        findings = {f["guesser"]: f for f in json.loads(self.command("audit", *flags))}
        padded, one = (
            findings[f"ignoring withdrawals, {how}"] for how in ("padded", "latest telling")
        )
        self.assertTrue(one["accuracy"] + 0.2 < padded["accuracy"])

    def test_each_style_is_judged_alone(self):
        flags = ("--depth", 1, "--families", "number", "--count", 20, "--style", "brief,theatre")
        findings = json.loads(self.command("audit", *flags, "--json"))
        self.assertEqual({f["style"] for f in findings}, {"brief", "theatre"})

    def test_a_damaged_row_is_named(self):
        row = ladder("number")[0]
        for change, words in (
            ({"answer": "-1"}, "do not give its answer"),
            ({"depth": "deep"}, "depth must be an integer"),
            ({"names": "[]"}, "names must be"),
        ):
            path = write_lines(self.folder() / "rows.jsonl", [row | change])
            self.assertIn(words, self.command("audit", path, status=2))


class Provers(Case):
    def test_their_verdicts_are_the_scorers(self):
        rows = list(logicbench.generate_worlds(count=16, **TINY))
        for family in ("location", "number", "conditional", "connectivity", "order"):
            rows += ladder(family, count=2, depth=2)
        verdicts = set()
        for row in rows:

            def is_solved(ids, row=row):
                return logicbench.score(row, {"answer": row["answer"], "proof": ids}).solved

            provers = LazyProvers(read_record(row))
            cited = {name: provers.ids(lines) for name, lines in provers.fixed().items()}
            for attempt in provers.attempts(None):
                verdicts.add(attempt.succeeded)
                if attempt.method in cited:
                    self.assertEqual(is_solved(cited[attempt.method]), attempt.succeeded)
                    continue
                lines = provers.ids(provers.tails()[attempt.method])
                for k in range(1, 13):
                    self.assertEqual(is_solved(lines[-k:]), k in attempt.good_ks, (row["id"], k))
        self.assertEqual(verdicts, {True, False})

    def test_the_limits_of_released_worlds_are_shown_and_never_fail(self):
        flags = "--families number --count 40 --entity-count 32 --simulation-steps 200 --json"
        findings = json.loads(self.command("audit", *flags.split()))
        best = max(f["accuracy"] for f in findings if f["task"] == "lazy proof")
        self.assertGreater(best, 0.3)

    def test_one_k_must_serve_every_row(self):
        spans = [range(2, 5)] * 8 + [range(4, 9)] * 7 + [range(20, 30)] * 10
        attempts = [LazyAttempt("lazy proof", "last k", 0.05, True, span) for span in spans]
        [finding] = attempt_findings(Group("number"), attempts)
        self.assertEqual((finding.setting, finding.accuracy), ("k = 4", 15 / 25))


class Verdicts(Case):
    def test_a_leak_reaches_the_limit_and_is_more_than_luck(self):
        for hits, n, limit, chance, leaks in [
            (49, 1000, 0.05, None, False),
            (50, 1000, 0.05, None, True),
            (2, 20, 0.05, None, False),
            (299, 1000, 0.30, 0.25, False),
            (300, 1000, 0.30, 0.25, True),
            (14, 40, 0.30, 0.25, False),
            (1000, 1000, None, 0.25, False),
        ]:
            finding = finding_of(Group("order"), "task", Hits("guesser", hits, n), limit, chance)
            self.assertEqual(finding.leaks, leaks, (hits, n))
