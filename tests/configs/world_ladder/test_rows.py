"""What every row promises, on a seeded sample of depths, contexts, seeds and indexes."""

import json
import random
import statistics
from collections import Counter, defaultdict
from functools import cache
from itertools import pairwise

from support import Case

from logicbench.certify.worlds.ladder import confusable_names
from logicbench.configs.world_ladder.config import MAX_CONTEXT, MAX_DEPTH
from logicbench.configs.world_ladder.families import FAMILIES
from logicbench.configs.world_ladder.generator import COLUMNS, WorldCell, make_row
from logicbench.configs.world_ladder.style import BUILT_IN, built_in, first_words
from logicbench.core.parameters import SPLITS
from logicbench.core.randomness import stream
from logicbench.worlds.grading import proof_fault
from logicbench.worlds.proofs import prove
from logicbench.worlds.queries import TRUE, as_claim
from logicbench.worlds.vocabulary import OPERATORS
from worlds.samples import read_record

MAZES = ("connectivity", "order")
VALUES = ("location", "number", "conditional")
WITHDRAWALS = ("unlink", "unfix")


@cache
def sample():
    """Rows and their records. Small depths are many, as they have the most special cases."""
    rng = random.Random(11)
    depths = [*[1, 2, 3] * 6, *range(4, 34), 63, 257]
    pairs = []
    for family in FAMILIES:
        for depth in depths:
            for room in (None, rng.randrange(3000)):
                context = (
                    None if room is None else WorldCell(family, depth, None).min_context + room
                )
                cell = WorldCell(family, depth, context)
                row = make_row(cell, rng.getrandbits(63), rng.choice(SPLITS), rng.getrandbits(20))
                pairs.append((row, read_record(row)))
    return pairs


def rows_of(*families):
    return [(row, record) for row, record in sample() if row["family"] in families]


def proof_of(row, record):
    return [record.by_id[id_] for id_ in row["proof"]]


def sentences(row):
    return [line.split("] ")[1] for line in row["prompt"].splitlines() if line.startswith("[")]


class EveryRow(Case):
    def test_it_has_the_columns_and_one_line_for_each_statement(self):
        for row, record in sample():
            self.assertEqual(list(row), list(COLUMNS))
            self.assertEqual(row["proof_length"], len(row["proof"]))
            lines = [line for line in row["prompt"].splitlines() if line.startswith("[")]
            self.assertEqual([line[1:].split("]")[0] for line in lines], list(record.by_id))
            self.assertIn(f"\nQuestion\n{row['question']}\n", row["prompt"])

    def test_the_proof_search_finds_its_answer_and_its_proof(self):
        for row, record in sample():
            found = prove(record.history, record.query)
            answer = json.loads(row["names"]).get(found.label, found.label)
            self.assertEqual((answer, record.ids(found.steps)), (row["answer"], row["proof"]))
            self.assertIsNone(proof_fault(record, found.label, row["proof"]))

    def test_the_proof_has_depth_events_and_four_times_as_many_are_like_them(self):
        for row, record in sample():
            steps = [op for time, op, _ in proof_of(row, record) if time > 0]
            self.assertEqual(len(steps), row["depth"], row["id"])
            domains = {OPERATORS[op].domain for op in steps}
            alike = sum(
                time > 0 and OPERATORS[op].domain in domains
                for time, op, _ in record.history.statements
            )
            self.assertGreaterEqual(alike - len(steps), 4 * len(steps), row["id"])

    def test_the_last_event_does_not_name_the_subject(self):
        for row, record in sample():
            _, _, named = record.history.statements[-1]
            self.assertNotIn(record.query.args[0], named, row["id"])

    def test_from_depth_8_a_typical_proof_spans_over_half_of_the_prompt(self):
        for family in FAMILIES:
            for context in (None, 8000):
                spans = []
                for index in range(15):
                    row = make_row(WorldCell(family, 8, context), 1, "test", index)
                    first, *_, last = [row["prompt"].index(f"[{id_}]") for id_ in row["proof"]]
                    spans.append((last - first) / len(row["prompt"]))
                self.assertGreater(statistics.median(spans), 0.5, (family, context))


class Values(Case):
    def test_no_count_is_ever_negative_and_no_amount_is_zero(self):
        for row, record in rows_of("number", "conditional"):
            held = [count for _, (count, _, _) in record.history.logs["count"]]
            self.assertGreaterEqual(min(held), 0, row["id"])
            self.assertNotRegex(row["prompt"], r" 0 coins")

    def test_a_number_passes_from_purse_to_purse(self):
        for row, record in rows_of("number"):
            self.assertIn("copy", [op for _, op, _ in proof_of(row, record)], row["id"])

    def test_a_conditional_branches_through_lights_and_from_depth_8_through_places(self):
        for row, record in rows_of("conditional"):
            ops = {op for _, op, _ in proof_of(row, record)}
            self.assertLessEqual({"add_if", "turn"}, ops, row["id"])
            if row["depth"] >= 8:
                self.assertLessEqual({"toggle_if", "move"}, ops, row["id"])

    def test_a_conditional_opens_and_closes_with_steps_that_cannot_be_skipped(self):
        for row, record in rows_of("conditional"):
            steps = [op for time, op, _ in proof_of(row, record) if time > 0]
            if row["depth"] >= 3:
                self.assertEqual((steps[0], steps[-1]), ("add", "copy"), row["id"])

    def test_nobody_acts_on_themselves(self):
        for row, record in sample():
            for _, _, arguments in record.history.statements:
                symbols = [argument for argument in arguments if isinstance(argument, str)]
                self.assertEqual(len(set(symbols)), len(symbols), row["id"])


class Mazes(Case):
    def test_ignoring_withdrawals_every_candidate_is_depth_steps_away(self):
        for row, record in rows_of(*MAZES):
            candidates = record.query.args[1:]
            self.assertEqual(len(set(candidates)), 4)
            for candidate in candidates:
                claim = as_claim(record.query, candidate)
                blind = prove(record.history, claim, record.history.ever)
                self.assertEqual((blind.label, len(blind.steps)), (TRUE, row["depth"]), row["id"])

    def test_a_pair_is_stated_and_withdrawn_in_turn(self):
        """So "the last event that opened it" is the only one that the grader accepts."""
        for row, record in rows_of(*MAZES):
            for ops in ops_by_pair(record).values():
                withdrawn = [op in WITHDRAWALS for op in ops]
                self.assertEqual(withdrawn, [n % 2 == 1 for n in range(len(ops))], row["id"])

    def test_the_right_chain_has_restated_facts_withdrawals_beside_it_and_dead_ends(self):
        for row, record in rows_of(*MAZES):
            told = ops_by_pair(record)
            chain = {frozenset(pair) for _, _, pair in proof_of(row, record)}
            nodes = frozenset().union(*chain)
            endings = [ops[-1] for pair, ops in told.items() if pair & nodes and pair not in chain]
            self.assertTrue(any(len(told[pair]) == 3 for pair in chain), row["id"])
            self.assertTrue(any(op in WITHDRAWALS for op in endings), row["id"])
            if row["depth"] >= 8:
                self.assertTrue(any(op not in WITHDRAWALS for op in endings), row["id"])

    def test_the_answer_is_at_each_position_about_equally_often(self):
        for depth in (1, 2):
            worlds = [FAMILIES["order"].build(depth, stream(n)) for n in range(800)]
            positions = Counter(world.query.args.index(world.answer) for world in worlds)
            for position in (1, 2, 3, 4):
                self.assertAlmostEqual(positions[position], 200, delta=45)


def ops_by_pair(record):
    told = defaultdict(list)
    for _, op, pair in record.history.statements:
        told[frozenset(pair)].append(op)
    return told


class Contexts(Case):
    def test_a_larger_context_only_adds_lines_of_the_same_kinds(self):
        for family in FAMILIES:
            for depth in (1, 2, 8, 21):
                least = WorldCell(family, depth, None).min_context
                rows = [
                    make_row(WorldCell(family, depth, context), 3, "test", depth)
                    for context in (None, least + 200, least + 4000)
                ]
                for small, large in pairwise(rows):
                    for column in ("question", "answer", "proof_length"):
                        self.assertEqual(small[column], large[column])
                    self.assertLess(len(sentences(small)), len(sentences(large)))
                    remaining = iter(sentences(large))
                    self.assertTrue(all(line in remaining for line in sentences(small)))
                    self.assertEqual(rules(small), rules(large))

    def test_the_least_context_adds_nothing_and_one_token_less_is_refused(self):
        for family in FAMILIES:
            plain = make_row(WorldCell(family, 5, None), 3, "test", 0)
            tight = make_row(WorldCell(family, 5, plain["tokens"]), 3, "test", 0)
            self.assertEqual(tight["prompt"], plain["prompt"])
            with self.refused("needs a context of", f"{plain['tokens']:,}"):
                make_row(WorldCell(family, 5, plain["tokens"] - 1), 3, "test", 0)

    def test_a_deeper_row_needs_a_larger_context(self):
        """The error for a depth that cannot fit finds the greatest that does by bisection."""
        for family in FAMILIES:
            needs = [WorldCell(family, depth, None).min_context for depth in range(1, 70)]
            self.assertEqual(needs, sorted(set(needs)), family)


def rules(row):
    return [line for line in row["prompt"].splitlines() if line.startswith("- ")]


class Splits(Case):
    def test_from_depth_2_no_two_rows_have_the_same_statements(self):
        """Depth 2 has the fewest worlds, so it would be the first to repeat one."""
        for family in FAMILIES:
            rows = [
                make_row(WorldCell(family, 2, None), 20260922, split, index)
                for split in SPLITS
                for index in range(150)
            ]
            self.assertEqual(len({row["statements"] for row in rows}), len(rows), family)


MAZE_NAMES = 74_000  # the fewest that a style may have


class Names(Case):
    def test_no_two_names_of_a_style_are_one_letter_apart(self):
        for style in map(built_in, BUILT_IN):
            keys = {style.names_key("cast", sort) for sort in ("person", "place", "thing")}
            for used in [keys, {"maze"} & style.definition["names"].keys()]:
                names = [name for key in used for name in first_words(style.name_lists(key))]
                self.assertIsNone(confusable_names(names), style.name)

    def test_a_small_cast_shares_no_first_syllable(self):
        for row, _ in rows_of(*VALUES):
            cast = json.loads(row["names"]).values()
            self.assertEqual(len({name[:3] for name in cast}), len(cast), row["id"])

    def test_there_are_enough_for_the_largest_maze(self):
        self.assertLessEqual(len(FAMILIES["order"].build(MAX_DEPTH, stream(1)).sorts), MAZE_NAMES)

    def test_there_are_enough_for_the_largest_context(self):
        """No style's line is counted as less than two names, an id and a line break."""
        world, tokens, events = FAMILIES["order"].build(1, stream(1)), 0, 0
        names = len(world.sorts)
        while tokens < MAX_CONTEXT:
            filler = next(world.fillers)
            events += len(filler.events)
            tokens += len(filler.events) * (4 + len(str(events)))
            names += len(filler.newcomers)
        self.assertLess(names, MAZE_NAMES)
