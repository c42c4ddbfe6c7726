"""Grading both tasks of the constraint ladder."""

import json
import re
from collections import Counter
from itertools import combinations, product
from random import Random
from unittest import mock

from support import Case

import logicbench
from logicbench.configs import kind_of
from logicbench.configs.constraint_ladder.config import DOMAINS, ConstraintCell, make_row
from logicbench.configs.constraint_ladder.puzzle import rule_id
from logicbench.constraints import cores
from logicbench.core.status import Status
from logicbench.integrations.rewards import columns_to_carry, reward_of, reward_terms
from logicbench.replies.reply import Reply
from logicbench.results.grading import grade, row_info

PARTIAL = reward_terms(partial=True)


def row_of(task, domain, size=20, index=0):
    return make_row(ConstraintCell(task, domain, size), 7, "test", index)


def rows_of(task, sizes, count=1):
    return [
        row_of(task, domain, size, index)
        for domain, size, index in product(DOMAINS[task], sizes, range(count))
    ]


def citing(ids):
    return json.dumps({"conflict": list(ids)})


def other_ids(row):
    return [id_ for id_ in map(rule_id, range(row["n_constraints"])) if id_ not in row["conflict"]]


def holds(rule, values):
    if rule["type"] == "not_equal":
        return values[rule["a"]] != values[rule["b"]]
    takers = sum(values[name] == rule["value"] for name in rule["vars"])
    if rule["type"] == "parity":
        return takers % 2 == rule["odd"]
    return rule.get("min", 0) <= takers <= rule.get("max", takers)


def broken_sets(row):
    """By brute force: for each assignment, the ids of the rules that it breaks."""
    domains, rules = json.loads(row["domains"]), json.loads(row["constraints"])
    assignments = (dict(zip(domains, values, strict=True)) for values in product(*domains.values()))
    return {
        frozenset(rule_id(n) for n, rule in enumerate(rules) if not holds(rule, values))
        for values in assignments
    }


def random_row(random):
    """Dense enough to hold many conflicts, unlike a generated row."""
    domains = {name: random.sample("xyz", random.choice((2, 2, 3))) for name in "abcde"}
    domains["a"] = list("xyz")
    rules = []
    for _ in range(14):
        a, b, c = random.sample(list(domains), 3)
        counted = {"value": random.choice("xyz"), "vars": [a, b, c]}
        options = [
            {"type": "not_equal", "a": a, "b": b},
            {"type": "min_count", "min": random.choice((1, 2)), **counted},
            {"type": "capacity", "max": 1, **counted},
        ]
        rules.append(random.choice(options))
    spec = {"domains": json.dumps(domains), "constraints": json.dumps(rules)}
    sizes = {"variables": list(domains), "n_constraints": len(rules), "most_rules": 9}
    return row_of("explain", "timetabling", 10) | spec | sizes


def random_parity_row(random):
    """Some have a variable with three values, so that a search judges them."""
    widths = random.choice([(1, 2, 2, 2), (2, 3)])
    domains = {name: random.sample("xyz", random.choice(widths)) for name in "abcde"}
    domains |= {"a": ["x", "y"], "b": ["z", "x"]}
    rules = [
        {
            "type": "parity",
            "vars": random.sample(list(domains), random.randint(1, 4)),
            "value": random.choice("xxyz"),
            "odd": random.random() < 0.5,
        }
        for _ in range(14)
    ]
    return random_row(random) | {"domains": json.dumps(domains), "constraints": json.dumps(rules)}


class BothTasks(Case):
    def test_the_solution_is_solved_and_earns_1(self):
        for row in rows_of("solve", (10, 40)) + rows_of("explain", (10, 40)):
            reply = f"Let me think about {{this}}.\n\n{logicbench.solution(row)}"
            score = logicbench.score(row, reply)
            self.assertTrue(score.solved and score.well_formed, row["id"])
            carried = {name: row[name] for name in columns_to_carry(kind_of(row))}
            self.assertEqual(reward_of(carried, reply, PARTIAL), 1)
            self.assertEqual(logicbench.prompt(row), row["prompt"])
            self.assertIn(row["nl_description"], kind_of(row).describe(row))

    def test_a_cut_off_reply_never_counts(self):
        for row in (row_of("solve", "history"), row_of("explain", "scheduling")):
            score = grade(row, Reply(logicbench.solution(row), Status.TRUNCATED))
            self.assertEqual((score.solved, score.failure_kind), (False, Status.TRUNCATED))

    def test_a_signature_names_the_task_and_the_split(self):
        for task in DOMAINS:
            row = row_of(task, "graph_coloring")
            found = row_info(row)
            self.assertEqual(found.groups, {"domain": "graph_coloring", "size": "20"})
            fields = {"metric": "constraint_ladder", "task": task, "split": "test", "seed": "7"}
            self.assertLessEqual(fields.items(), found.settings.items())


class Solving(Case):
    def test_any_valid_assignment_is_right(self):
        row = row_of("solve", "graph_coloring")
        rotated = {"red": "green", "green": "blue", "blue": "red"}
        witness = json.loads(row["reference_witness"])
        reply = {node: rotated[colour] for node, colour in witness.items()}
        self.assertTrue(logicbench.score(row, reply).solved)

    def test_failures(self):
        row = row_of("solve", "graph_coloring")
        for reply, failure in [
            (json.dumps(dict.fromkeys(row["variables"], "red")), "breaks a rule"),
            ("unsatisfiable", "false unsatisfiable"),
            ("I give up.", "unreadable"),
        ]:
            score = logicbench.score(row, reply)
            self.assertEqual((score.failure_kind, score.solved), (failure, False))

    def test_a_wrong_start_is_told_which_counts_it_misses(self):
        row, random = row_of("solve", "history", 40), Random(4)
        start = {light: random.choice(["lit", "dark"]) for light in row["variables"]}
        is_lit = {light: state == "lit" for light, state in start.items()}
        purses, counts, expected = Counter(), Counter(), []
        for line in row["nl_description"].split("\n\n")[2].split("\n"):
            match line.replace("'s", "").split():
                case [light, "is", "flipped."]:
                    is_lit[light] = not is_lit[light]
                case [person, "earns", coins, _, "if", light, *_] if is_lit[light]:
                    purses[person] += int(coins)
                case [person, "purse", *_, held, _]:
                    counts[person] += 1
                    if (found := purses.pop(person, 0)) != int(held):
                        count = f"count {counts[person]} of {person}'s purse"
                        expected.append(f"{count} is {held}, but this start makes it {found}")
        score = logicbench.score(row, start)
        self.assertEqual(kind_of(row).explain(row, score)["violations"], expected)
        self.assertEqual(score.reason, "; ".join([*expected[:3], f"and {len(expected) - 3} more"]))
        self.assertRegex(logicbench.score(row, start | {"L1": "dim"}).reason, "^L1 is 'dim'")

    def test_a_wrong_start_is_shown_the_lines_of_a_count_that_it_misses(self):
        row = row_of("solve", "history", 10)
        start = json.loads(row["reference_witness"])
        start["L1"] = "lit" if start["L1"] == "dark" else "dark"
        [(heading, text)] = kind_of(row).explain(row, logicbench.score(row, start))["sections"]
        *earnings, count = text.split("\n")
        person, held, total = re.search(r"of (\w+)'s purse is (\d+), .* (\d+)$", heading).groups()
        self.assertRegex(count, f"^{person}'s purse is counted and emptied: it held {held} ")
        self.assertEqual(sum(int(line.split("+")[1][:-1]) for line in earnings), int(total))
        self.assertIn(f"if L1 is lit.  (began {start['L1']}", text)
        self.assertEqual(len(earnings), 5)
        for line in earnings:
            self.assertIn(line.split("  (")[0], row["prompt"])

    def test_a_wrong_square_is_shown_with_its_own_cells_and_not_the_clues(self):
        row = row_of("solve", "latin_square", 320)
        filled = json.loads(logicbench.solution(row))
        first, second, *_ = filled
        filled[first] = filled[second]
        explanation = kind_of(row).explain(row, logicbench.score(row, filled))
        pairs = [f"{cell} = {number}" for cell, number in filled.items()]
        self.assertCountEqual(explanation["answered"].split(", "), pairs)
        grid = explanation["grid"]
        self.assertEqual([f"r{r + 1}c{c + 1}" for r, c in grid["filled"]], list(filled))
        self.assertEqual(len(grid["clashing"]), 3)
        self.assertEqual(grid["clash"], f"row 1 repeats {filled[first]}")

    def test_a_square_needs_only_its_empty_cells_and_keeps_its_clues(self):
        row = row_of("solve", "latin_square")
        filled, whole = json.loads(logicbench.solution(row)), json.loads(row["reference_witness"])
        self.assertEqual(len(filled), 20)
        self.assertTrue(logicbench.score(row, json.dumps(whole)).solved)
        self.assertFalse(logicbench.score(row, dict(list(filled.items())[1:])).solved)
        another_square = {cell: str(int(number) % 7 + 1) for cell, number in whole.items()}
        self.assertFalse(logicbench.score(row, another_square).solved)


class Explaining(Case):
    def test_grading_agrees_with_brute_force(self):
        random, seen = Random(1), set()
        rows = [random_row(random) for _ in range(25)]
        rows += [random_parity_row(random) for _ in range(25)]
        rows += [row_of("explain", name, 10) for name in ("timetabling", "scheduling", "parity")]
        for row in rows:
            broken = broken_sets(row)
            ids = list(map(rule_id, range(row["n_constraints"])))
            # Dropping rules while a conflict is left walks along the border between the verdicts.
            kept = set(random.sample(ids, row["most_rules"]))
            for dropped in [None, *sorted(kept)]:
                cited = kept - {dropped}
                is_conflict = all(cited & each for each in broken)
                is_minimal = all(any(cited & each == {id_} for each in broken) for id_ in cited)
                expected = (is_conflict, is_minimal if is_conflict else None)
                score = logicbench.score(row, citing(cited))
                self.assertEqual((score.solved, score.minimal), expected, (row, cited))
                seen.add(expected)
                if is_conflict:
                    kept = cited
        self.assertEqual(seen, {(True, True), (True, False), (False, None)})

    def test_a_conflict_that_shares_no_rule_with_the_gold_one_counts(self):
        row = row_of("explain", "graph_coloring", 40)
        rules = json.loads(row["constraints"])
        pairs = ["12", "13", "14", "23", "24", "34"]
        clique = [{"type": "not_equal", "a": f"N{a}", "b": f"N{b}"} for a, b in pairs]
        row["constraints"] = json.dumps(rules + clique)
        reply = citing(rule_id(len(rules) + n) for n in range(6))
        self.assertTrue(logicbench.score(row, reply).minimal)
        self.assertEqual(reward_of(row, reply, PARTIAL), 1)

    def test_any_four_parity_rules_count_just_if_they_conflict(self):
        others = 0
        for index in range(6):
            row = row_of("explain", "parity", 10, index)
            broken = broken_sets(row)
            for cited in combinations(row["conflict"] + other_ids(row), 4):
                is_conflict = all(each.intersection(cited) for each in broken)
                score = logicbench.score(row, citing(cited))
                self.assertEqual((score.solved, bool(score.minimal)), (is_conflict, is_conflict))
                others += is_conflict and set(cited) != set(row["conflict"])
        self.assertGreater(others, 0)

    def test_a_wrong_reply_is_shown_an_assignment_that_meets_its_rules(self):
        for row in rows_of("explain", (40,)):
            cited = row["conflict"][1:]
            score = logicbench.score(row, citing(cited))
            self.assertEqual(score.failure_kind, "no conflict")
            values = dict(pair.split(" = ") for pair in score.reason.split(": ")[1].split(", "))
            rules, domains = json.loads(row["constraints"]), json.loads(row["domains"])
            self.assertTrue(all(holds(rules[int(id_[1:]) - 1], values) for id_ in cited))
            self.assertTrue(all(value in domains[name] for name, value in values.items()))

    def test_the_limit_and_the_ids(self):
        row = row_of("explain", "graph_coloring", 80)
        gold, others = row["conflict"], other_ids(row)
        room = row["most_rules"] - len(gold)
        for cited, failure, minimal in [
            (gold * 3, None, True),
            (gold + others[:room], None, False),
            (gold + others[: room + 1], "too many rules", None),
            ([*gold, "R0"], "unknown id", None),
            ([*gold, rule_id(row["n_constraints"])], "unknown id", None),
            ([], "no conflict", None),
        ]:
            score = logicbench.score(row, citing(cited))
            self.assertEqual((score.failure_kind, score.minimal), (failure, minimal))
        for reply in ("unsatisfiable", '{"conflict": ["R1-R999999999"]}', None):
            self.assertFalse(logicbench.score(row, reply).solved)

    def test_a_list_of_ids_is_one_answer_and_a_list_of_replies_is_not(self):
        row = row_of("explain", "timetabling")
        self.assertTrue(logicbench.score(row, row["conflict"]).solved)
        self.assertIn("2 samples", logicbench.score(row, [citing(row["conflict"])] * 2).reason)

    def test_the_clock_has_no_say_and_a_search_gives_up_after_so_many_steps(self):
        row = row_of("explain", "graph_coloring", 160)
        with mock.patch("time.monotonic", side_effect=range(0, 10**12, 10**6)):
            self.assertTrue(logicbench.score(row, logicbench.solution(row)).minimal)
        with mock.patch.object(cores, "MAX_CONFLICTS", 1):
            score = logicbench.score(row, logicbench.solution(row))
        self.assertEqual((score.solved, score.failure_kind), (False, "undecided"))

    def test_an_explanation_quotes_the_prompt(self):
        row = row_of("explain", "scheduling")
        score = logicbench.score(row, citing([*row["conflict"][1:], "R999"]))
        explanation = kind_of(row).explain(row, score)
        self.assertEqual([id_ for id_, _ in explanation["gold"]], row["conflict"])
        self.assertEqual(explanation["cited"][0], ("R999", None))
        for id_, sentence in explanation["gold"]:
            self.assertIn(f"\n[{id_}] {sentence}\n", row["prompt"])

    def test_a_bad_row_is_refused(self):
        row = row_of("explain", "scheduling")
        with self.refused("most_rules", "None"):
            logicbench.score(row | {"most_rules": None}, "R1")
        with self.refused("conflict must be a list"):
            logicbench.solution(row | {"conflict": "R1"})
        from_pandas = row | {"most_rules": float(row["most_rules"])}
        self.assertTrue(logicbench.score(from_pandas, logicbench.solution(row)).solved)


class PartialRewardsForConflicts(Case):
    def test_mending_never_lowers_it_and_padding_never_raises_it(self):
        random = Random(2)
        for row in rows_of("explain", (10, 40), count=2):
            gold, others = row["conflict"], [*other_ids(row), "R9999"]
            for _ in range(8):
                missing = random.sample(gold, random.randint(0, 2))
                spare, *padding = random.sample(others, random.randint(1, 4))
                cited = [id_ for id_ in gold if id_ not in missing] + padding
                earned = reward_of(row, citing(cited), PARTIAL)
                self.assertEqual(earned == 1, bool(logicbench.score(row, citing(cited)).minimal))
                self.assertLess(reward_of(row, citing([*cited, spare]), PARTIAL), earned)
                if missing:
                    self.assertGreater(reward_of(row, citing(cited + missing[:1]), PARTIAL), earned)

    def test_guesses_earn_little(self):
        random = Random(3)
        for domain in DOMAINS["explain"]:
            guessed, everything = [], []
            for index in range(30):
                row = row_of("explain", domain, 10, index)
                ids = row["conflict"] + other_ids(row)
                guess = random.sample(ids, row["most_rules"])
                guessed.append(reward_of(row, citing(guess), PARTIAL))
                everything.append(reward_of(row, citing(ids), PARTIAL))
            self.assertLess(max(sum(guessed), sum(everything)) / 30, 0.15)

    def test_without_partial_any_right_conflict_earns_1_and_nothing_else_earns(self):
        row = row_of("explain", "timetabling", 80)
        replies = [row["conflict"] + other_ids(row)[:1], row["conflict"][1:]]
        self.assertEqual([reward_of(row, citing(ids), reward_terms()) for ids in replies], [1, 0])
