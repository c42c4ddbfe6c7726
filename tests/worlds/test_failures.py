"""A failed reply to a world, as data and as an explanation."""

import json
import random
from collections import Counter
from unittest import mock

from support import ROOT, Case, worlds, write_lines

import logicbench
from logicbench.configs import kind_of
from logicbench.results.result import Result
from logicbench.worlds.grading import find_slip, required_steps, review
from logicbench.worlds.history import facts_stated, replay
from logicbench.worlds.proofs import prove
from logicbench.worlds.queries import QUERIES, owners
from logicbench.worlds.slices import slice_of
from worlds.samples import (
    case_rows,
    ladder_row,
    ladder_rows,
    other_answer,
    read_record,
    reply,
    required_ids,
    written_row,
)

# The route from p to s is E4, E1 and E6, in that order.
MAZE = written_row(
    "link q r; link p s; link r s; link p q; unlink s r; link r s; unlink p s",
    "connected p s",
    "true",
)
BROKEN = written_row("link p q; link q r; unlink r q", "connected p r", "unknown")
PURSE = written_row("set x 1; set y 5; add y 2; copy x y; add x -3", "holds x 4", "true")
RETURN = written_row("set x 1; copy y x; add y 2; copy x y", "holds x 3", "true")
DETOUR = written_row(
    "link p q; link q r; link r s; link p a; link a b; link b q", "connected p s", "true"
)
ROUTE = written_row(
    "move x p; move y q; move z r; follow y z; link p r; link p q", "reach x y", "true"
)


def explained(row, answer, proof):
    return kind_of(row).explain(row, logicbench.score(row, reply(answer, proof)))


class Data(Case):
    def test_each_kind_of_failure(self):
        for row, answer, cited, *expected in (
            (MAZE, "true", "E4 E1 E6", None, [], [], None),
            (MAZE, "true", "E4 E1 E6 E3", None, [], ["E3"], None),
            (MAZE, "true", "E4 E1 E3", "withdrawn fact", ["E6"], ["E3"], 3),
            (MAZE, "true", "E6", "incomplete proof", ["E4", "E1"], [], 1),
            (MAZE, "true", "", "no proof", ["E4", "E1", "E6"], [], 1),
            (MAZE, "true", "E4 E6 E99", "invented id", ["E1"], [], 2),
            (MAZE, "true", "E1 E2 E3 E4 E5 E6 E7", "padded proof", [], ["E2", "E3"], None),
            (MAZE, "false", "E4 E2", "wrong label", ["E1", "E6"], ["E2"], 2),
            (MAZE, "false", "E4 E1 E6", "wrong label", [], [], None),
            (BROKEN, "true", "E1 E2", "wrong label", [], ["E2"], None),
            (BROKEN, "unknown", "", None, [], [], None),
            (PURSE, "true", "E1 E5", "incomplete proof", ["E2", "E3", "E4"], [], 1),
            (MAZE, "perhaps so", "E4", "unreadable", None, None, None),
        ):
            score = logicbench.score(row, reply(answer, cited.split()))
            found = score.missing_ids, score.withdrawn_ids, score.first_missed_step
            self.assertEqual([score.failure_kind, *found], expected, (answer, cited))

    def test_the_first_missed_step_counts_along_the_explanation(self):
        for row in (*ladder_rows([8]), *worlds()):
            gold = [id_ for id_, _ in explained(row, "", [])["gold"]]
            self.assertCountEqual(gold, row["proof"])
            for step, id_ in enumerate(gold, 1):
                cited = [other for other in gold if other != id_]
                score = logicbench.score(row, reply(other_answer(row), cited))
                expected = ([id_], step) if id_ in required_ids(row) else ([], None)
                self.assertEqual((score.missing_ids, score.first_missed_step), expected)


def leaves_out(record, step, rng):
    return record.gold.statements - {step}


def overlooks(record, step, rng):
    """Traces the values back without fault, in a history that lacks one event."""
    cell = QUERIES[record.query.op].cell
    if not cell or facts_stated(step) or step[0] <= 0:
        return None
    history = replay(other for other in record.history.statements if other != step)
    slices = [slice_of(history.cells[cell][owner]) for owner in owners(record.query)]
    return prove(history, record.query).statements.union(*slices)


def changes_lane(record, step, rng):
    """Works a value forwards, and from `step` on follows someone else's."""
    definition, steps = QUERIES[record.query.op], record.gold.steps
    if definition.walk:
        return None
    values = record.history.cells[definition.cell]
    lane = slice_of(values[rng.choice(sorted(values.keys() - owners(record.query)))])
    return {*steps[: steps.index(step)], *(other for other in lane if other > step)}


def turns_wrong(record, step, rng, backwards=False):
    """Takes another fact than `step`, withdrawn or not, and wanders until it meets the chain again."""
    chain = [other for other in record.gold.steps if facts_stated(other)]
    if step not in chain or len(chain) < 2:
        return None
    if backwards:
        chain.reverse()
    [start] = set(chain[0][2]) - set(chain[1][2])
    nodes = [start]
    for _, _, pair in chain:
        nodes += set(pair) - {nodes[-1]}
    relations = QUERIES[record.query.op].walk.relations
    facts = [
        said for name in relations for same in record.history.ever[name].values() for said in same
    ]
    at = chain.index(step)
    cited, visited = record.gold.statements - set(chain[at:]), nodes[: at + 1]
    for _ in chain[at:]:
        ways = [way for way in facts if set(way[2]) & set(visited) == {visited[-1]} and way != step]
        if not ways:
            break
        cited |= {way := rng.choice(ways)}
        visited += set(way[2]) - {visited[-1]}
        if visited[-1] in nodes:
            return cited.union(chain[nodes.index(visited[-1]) :])
    return cited


def turns_wrong_from_the_far_end(record, step, rng):
    return turns_wrong(record, step, rng, backwards=True)


def slips_named(rows, simulate):
    """Counts the verdicts on replies with a slip at each step in turn, if they still share a step."""
    verdicts, rng = Counter(), random.Random(7)
    for row in rows:
        record = read_record(row)
        gold = record.gold.statements
        for step in required_steps(record, record.gold):
            cited = simulate(record, step, rng)
            if cited and step not in cited and cited & gold:
                ids = record.ids(cited)
                if review(record, record.gold.label, ids).missing:  # or it hit on another proof
                    verdicts[find_slip(record, ids) == record.id_of(step)] += 1
    return verdicts


class Slips(Case):
    def test_the_known_slip_of_a_simulated_reply_is_named(self):
        # A reply that strays and then meets the gold chain again could have come from either end.
        for rows in (ladder_rows([4, 32], count=2), worlds()):
            for simulate, least in (
                (leaves_out, 1),
                (overlooks, 1),
                (changes_lane, 0.85),
                (turns_wrong, 0.95),
                (turns_wrong_from_the_far_end, 0.7),
            ):
                verdicts = slips_named(rows, simulate)
                self.assertGreater(verdicts.total(), 40, simulate)
                self.assertGreaterEqual(verdicts[True] / verdicts.total(), least, simulate)

    def test_it_is_the_first_step_missed_from_where_the_reply_set_out(self):
        for row, cited, slip in (
            (PURSE, "E1 E5", "E4"),
            (PURSE, "E2", "E3"),
            (PURSE, "E2 E5", "E4"),
            (RETURN, "E1", "E4"),  # it arrives at x, by a statement that is also the origin
            (MAZE, "E4", "E1"),
            (MAZE, "E6", "E1"),
            (MAZE, "E2 E6", "E4"),
            (ROUTE, "E1 E2 E6", "E4"),  # the wrong path only follows from the wrong place
            (ROUTE, "E1 E3 E4", "E5"),
            (DETOUR, "E4 E5 E6 E2", "E3"),
            (PURSE, "", None),
            (PURSE, "E1 E99", None),
            (MAZE, "E4 E1 E6", None),
            (BROKEN, "E1", None),
        ):
            score = logicbench.score(row, reply("false", cited.split()))
            self.assertEqual(score.slip_id, slip, cited)
        self.assertEqual(explained(PURSE, "true", ["E1", "E5"])["slip"], ("E4", "copy x y"))

    def test_a_reply_that_works_forwards_and_stops_slips_at_its_next_step(self):
        for row in ladder_rows([32], count=3):
            required = required_ids(row)
            for count in range(1, len(required) * 2 // 3):
                score = logicbench.score(row, reply(other_answer(row), required[:count]))
                self.assertEqual(score.slip_id, required[count])

    def test_whatever_is_cited_it_is_a_missing_id_or_none(self):
        rng = random.Random(7)
        for row in case_rows():
            ids = list(read_record(row).by_id)
            for _ in range(10):
                cited = rng.sample(ids, rng.randint(0, len(ids)))
                score = logicbench.score(row, reply("true", cited))
                self.assertIn(score.slip_id, [*score.missing_ids, None])

    def test_it_is_in_the_working_only_if_the_proof_is_valid(self):
        for cited, is_valid in (
            ("E4 E1 E6", True),
            ("E4 E1", False),
            ("E1 E2 E3 E4 E5 E6 E7", False),
        ):
            reason = logicbench.score(MAZE, reply("false", cited.split())).reason
            self.assertEqual("the slip is in the working" in reason, is_valid, cited)

    def test_released_results_name_none(self):
        for release in ("v1", "v2"):
            stored = Result.read(ROOT / "tests/release" / release / "world-results")
            self.assertEqual({sample.score.slip_id for sample in stored.samples}, {None})


class Explanations(Case):
    def test_a_chain_is_in_order_and_a_withdrawn_fact_has_its_withdrawal(self):
        found = explained(MAZE, "true", ["E4", "E1", "E3", "E99"])
        self.assertEqual(found["answered"], "true, citing 4 ids")
        self.assertEqual(
            found["gold"], [("E4", "link p q"), ("E1", "link q r"), ("E6", "link r s")]
        )
        self.assertEqual(found["cited"][2:], [("E3", "link r s"), ("E99", None)])
        self.assertEqual(found["withdrawals"], [("E5", "unlink s r")])
        self.assertEqual(found["notes"]["E1"], "R is joined to P.")
        self.assertEqual(found["notes"]["E3"], "Withdrawn by E5.")

    def test_an_unknown_row_shows_the_withdrawal_whatever_is_cited(self):
        found = explained(BROKEN, "true", ["E1", "E2"])
        self.assertEqual(found["withdrawals"], [("E3", "unlink r q")])
        [(_, text)] = explained(BROKEN, "false", [])["sections"]
        opening, chain, ending = text.split("\n\n")
        self.assertIn("would prove that the answer is true", opening)
        self.assertEqual(chain, "[E1] link p q\n[E2] link q r\n    but then [E3] unlink r q")
        self.assertIn("does not prove the opposite", ending)

    def test_a_broken_chain_may_be_of_a_no_and_is_not_broken_at_a_restated_fact(self):
        history = "above q p; unfix p q; above q p; above r q; unfix q r"
        [(_, text)] = explained(written_row(history, "above p r", "unknown"), "true", [])[
            "sections"
        ]
        opening, chain, _ = text.split("\n\n")
        self.assertIn("would prove that the answer is false", opening)
        self.assertEqual(chain, "[E3] above q p\n[E4] above r q\n    but then [E5] unfix q r")

    def test_values_along_a_slice(self):
        self.assertEqual(
            explained(PURSE, "false", ["E1"])["notes"],
            {
                "E1": "Overwritten: the value at the end does not depend on it.",
                "E2": "Y has 5 coins.",
                "E3": "Y now has 5 + 2 = 7 coins.",
                "E4": "Y had 7 coins, so X now has 7 coins.",
                "E5": "X now has 7 - 3 = 4 coins.",
            },
        )

    def test_every_gold_step_has_a_note(self):
        for row in (*ladder_rows([1, 16]), *worlds(), *case_rows()):
            found = explained(row, other_answer(row), [])
            self.assertCountEqual(found["notes"], [id_ for id_, _ in found["gold"]])

    def test_a_deep_citation_is_kept_whole_unless_it_is_padded(self):
        row = ladder_row("connectivity", 64)
        found = explained(row, row["answer"], row["proof"][1:])
        self.assertEqual((len(found["gold"]), len(found["cited"]), found["more"]), (64, 63, 0))

        everything = [statement["id"] for statement in json.loads(row["statements"])]
        withdrawn = logicbench.score(row, reply(row["answer"], everything)).withdrawn_ids
        with mock.patch("logicbench.configs.proved.MAX_LINES", 40):
            found = explained(row, row["answer"], everything)
        kept = {id_ for id_, _ in found["cited"]}
        self.assertEqual(len(kept), 2 * 64 + 40)
        self.assertEqual(len(kept) + found["more"], len(everything))
        self.assertLess(set(row["proof"]), kept)
        self.assertEqual(len(found["withdrawals"]), len(kept.intersection(withdrawn)))

    def test_a_row_with_only_the_graded_columns_can_be_explained(self):
        bare = {column: MAZE[column] for column in ("answer", "statements", "query")}
        self.assertEqual(explained(bare, "true", ["E3"])["withdrawals"], [("E5", None)])

    def test_a_row_that_lacks_a_name_is_explained_without_values(self):
        self.assertEqual(explained(PURSE | {"names": "{}"}, "false", [])["notes"], {})

    def test_show(self):
        row = ladder_row("location", 64)
        shown = self.command("show", "--rows", write_lines(self.folder() / "rows.jsonl", [row]))
        for words in ("depth 64", row["question"], "and 25 more", logicbench.solution(row)):
            self.assertIn(words, shown)
