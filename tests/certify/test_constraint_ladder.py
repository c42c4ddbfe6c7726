import hashlib
import json
import re
from random import Random

from support import Case

import logicbench
from logicbench.certify.batches import certify_row
from logicbench.configs.constraint_ladder.config import (
    DOMAINS,
    PARAMETERS,
    ConstraintCell,
    make_row,
)

TRACKS = [(task, domain) for task in DOMAINS for domain in DOMAINS[task]]


def row_of(task, domain, size=20, index=0):
    return make_row(ConstraintCell(task, domain, size), 7, "test", index)


def reworded(row, prompt):
    """The description and the id follow the prompt, so that only reading it can find the fault."""
    digest = hashlib.sha256(prompt.encode()).hexdigest()[:12]
    description = prompt.rpartition("\n\n")[0]
    return row | {"prompt": prompt, "nl_description": description, "id": row["id"][:-12] + digest}


def with_limit(row, most_rules):
    prompt = row["prompt"].replace(f"at most {row['most_rules']} ", f"at most {most_rules} ")
    return reworded(row, prompt) | {"most_rules": most_rules}


class Certifying(Case):
    def assert_caught(self, row, words=""):
        faults = certify_row(row).faults
        self.assertTrue(any(words in fault for fault in faults), faults)

    def test_1000_rows_over_all_cells(self):
        sizes = [*PARAMETERS["size"].default, 1000, *(10 + n % 40 for n in range(160))]
        rows = [row_of(*track, size, n) for track in TRACKS for n, size in enumerate(sizes)]
        self.assertGreaterEqual(len(rows), 1000)
        for row in rows:
            certificate = certify_row(row)
            self.assertEqual((certificate.faults, certificate.skipped), ([], None), row["id"])

    def test_a_change_to_any_word_or_line_of_a_prompt_is_caught(self):
        random = Random(1)
        for track in TRACKS:
            row = row_of(*track, 12)
            prompt = row["prompt"]
            self.assertEqual(certify_row(reworded(row, prompt)).faults, [])
            for word in random.sample(list(re.finditer(r"\w+", prompt)), 60):
                changed = re.sub(r"\d+", lambda n: str(int(n[0]) % 5 + 1), word[0], count=1)
                if changed == word[0]:
                    changed = f"not {changed}"
                self.assert_caught(
                    reworded(row, prompt[: word.start()] + changed + prompt[word.end() :])
                )
            lines = prompt.split("\n")
            for dropped in range(len(lines)):
                self.assert_caught(reworded(row, "\n".join(lines[:dropped] + lines[dropped + 1 :])))

    def test_a_flip_on_the_wrong_side_of_an_earning_is_caught(self):
        row = row_of("solve", "history")
        swapped = re.sub(r"(L\d+ is flipped.\n)(.*\n)", r"\2\1", row["prompt"], count=1)
        self.assert_caught(reworded(row, swapped), "but the English says")

    def test_a_changed_column_is_caught(self):
        for track in TRACKS:
            row = row_of(*track)
            constraints, domains = json.loads(row["constraints"]), json.loads(row["domains"])
            first = row["variables"][0]
            for change, words in [
                ({"size": 21}, "size"),
                ({"feasible": not row["feasible"]}, "feasible"),
                ({"variant": "tight"}, "variant"),
                ({"n_constraints": 1}, "n_constraints"),
                ({"split": "train"}, "id"),
                ({"domain": "seating"}, "domain"),
                ({"optimal_value": 1.0}, "optimal_value"),
                ({"most_rules": 99}, "most_rules"),
                ({"nl_description": "Solve it."}, "nl_description"),
                ({"constraints": json.dumps(constraints[:-1])}, "the English says"),
                (
                    {"domains": json.dumps(domains | {first: ["other"]})},
                    "other variables or values",
                ),
            ]:
                with self.subTest(track=track, change=list(change)):
                    self.assert_caught(row | change, words)

    def test_a_wrong_witness_is_caught(self):
        for domain in DOMAINS["solve"]:
            row = row_of("solve", domain)
            witness = json.loads(row["reference_witness"])
            uniform = dict.fromkeys(witness, next(iter(witness.values())))
            for wrong in (json.dumps(uniform), "{}", None):
                self.assert_caught(row | {"reference_witness": wrong}, "witness is not a solution")

    def test_a_wrong_gold_conflict_is_caught(self):
        for domain in DOMAINS["explain"]:
            row = row_of("explain", domain, 80)
            gold = row["conflict"]
            others = [f"R{n}" for n in range(1, row["n_constraints"]) if f"R{n}" not in gold]
            for wrong, words in [
                (gold[1:], "not shown to conflict"),
                ([], "not shown to conflict"),
                ([*gold, gold[0]], "twice"),
                ([*gold, "R0"], "which the prompt lacks"),
                (gold + others, "and most_rules is"),
                (None, "must be a list"),
            ]:
                self.assert_caught(row | {"conflict": wrong}, words)
            padded = with_limit(row, len(gold) + 1) | {"conflict": [*gold, others[0]]}
            self.assert_caught(padded, f"not shown to need {others[0]}")

    def test_parity_rules_are_judged_as_the_grader_judges_them(self):
        random, seen = Random(2), set()
        for index in range(40):
            row = with_limit(row_of("explain", "parity", 12, index), 7)
            ids = [f"R{n + 1}" for n in range(row["n_constraints"])]
            for kept in (0, 3, 4):
                cited = sorted(
                    {*row["conflict"][:kept], *random.sample(ids, random.randint(0, 7 - kept))}
                )
                score = logicbench.score(row, {"conflict": cited})
                faults = "".join(certify_row(row | {"conflict": cited}).faults)
                verdict = "to conflict" not in faults, not faults
                self.assertEqual(verdict, (score.solved, bool(score.minimal)), (row["id"], cited))
                seen.add(verdict)
        self.assertEqual(len(seen), 3)

    def test_too_loose_a_limit_is_caught(self):
        row = row_of("explain", "graph_coloring", 40)
        self.assert_caught(with_limit(row, row["n_constraints"] // 4 + 1), "over 1/4")
