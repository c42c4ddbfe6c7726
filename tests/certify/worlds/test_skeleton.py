import json
import re
from unittest import mock

from support import Case, worlds

from certify.worlds.base import check_wording, faults, written
from logicbench.certify.certificate import Certificate
from logicbench.certify.worlds.skeleton import FAMILY_OF_QUERY, GRAMMAR, certify_world
from logicbench.configs.skeleton import prompt
from logicbench.configs.skeleton.parameters import FAMILIES
from logicbench.worlds.vocabulary import VOCABULARY


def one_of_each_family():
    return {row["family"]: row for row in worlds() if row["proof"]}.values()


class Worlds(Case):
    def test_a_seeded_sample_of_every_length(self):
        for length in range(3, 11):
            flags = f"--seed {length} --length {length} --count 16 --unknown-fraction 0.3"
            self.assertEqual(self.command("certify", *flags.split()), "16 of 16 rows certified\n")

    def test_wrong_labels_and_proofs_are_caught(self):
        for row in one_of_each_family():
            ids = [statement["id"] for statement in json.loads(row["statements"])]
            spare = next(id_ for id_ in ids if id_ not in row["proof"])
            padded = [id_ for id_ in ids if id_ in (*row["proof"], spare)]
            self.assertIn(
                "clingo derives",
                faults(row | {"answer": {"true": "false", "false": "true"}[row["answer"]]}),
            )
            self.assertIn(
                "not a shortest", faults(row | {"proof": padded, "proof_length": len(padded)})
            )
            self.assertIn("does not prove", faults(row | {"proof": row["proof"][1:]}))
        self.assertIn("clingo derives", faults(row | {"answer": "unknown", "proof": []}))
        self.assertIn("length is 9", faults(row | {"length": 9}))

    def test_wrong_english_is_caught(self):
        row = worlds()[0]
        line, a, b = re.search(r"\[E\d+\] (\w+) gives \d coins to (\w+)\.\n", row["prompt"]).group(
            0, 1, 2
        )
        for new, words in [
            ("", "the English lacks"),
            (line.replace(a, "@").replace(b, a).replace("@", b), "does not say"),
            (line.replace("gives", "never gives"), "does not say"),
            (line + "The answer is true.\n", "not just the rules"),
        ]:
            self.assertIn(words, faults(row | {"prompt": row["prompt"].replace(line, new)}))
        self.assertIn("does not ask", faults(row | {"question": worlds()[1]["question"]}))

    def test_changed_rules_are_caught_even_if_the_generator_wrote_them(self):
        rules = prompt._RULES.replace("run both ways", "run one way only")
        with mock.patch.object(prompt, "_RULES", rules):
            out = self.command("certify", "--count", 2, status=1)
        self.assertIn("0 of 2 rows certified", out)
        self.assertIn("run one way only", out)

    def test_every_line_around_the_history_is_checked(self):
        row = worlds()[0]
        for line in row["prompt"].split("\n"):
            if line and not line.startswith("["):
                edited = row["prompt"].replace(line, line[:-1])
                self.assertIn("not just the rules", faults(row | {"prompt": edited}), line)

    def test_a_wrong_family_is_caught(self):
        self.assertEqual({row["family"] for row in one_of_each_family()}, set(FAMILIES))
        for row in one_of_each_family():
            for family in {"number", "switch", "conditional"} - {row["family"]}:
                self.assertEqual(
                    faults(row | {"family": family}),
                    f"family is {family!r}, but should be {row['family']!r}",
                )

    def test_every_family_question_and_sentence_is_restated(self):
        self.assertEqual({*FAMILY_OF_QUERY.values(), "conditional"}, set(FAMILIES))
        self.assertEqual(set(FAMILY_OF_QUERY), set(prompt.WORDING.questions))
        check_wording(self, prompt.WORDING, GRAMMAR)

    def test_a_changed_law_disagrees(self):
        for row in one_of_each_family():
            if row["family"] in ("order", "sets", "connectivity", "route"):
                laws = tuple(
                    law
                    for law in VOCABULARY.laws
                    if law.head[0] not in [atom[0] for atom in law.body]
                )
                certify_world(row, certificate := Certificate(""), VOCABULARY._replace(laws=laws))
                self.assertIn("clingo derives unknown", certificate.faults[0])

    def test_impossible_histories(self):
        for statements, words in [
            ([("above", "a", "b"), ("below", "a", "b"), ("unfix", "a", "b")], "in a circle"),
            ([("link", "p", "q"), ("apart", "q", "p")], "apart"),
            (
                [("member", "x", "g"), ("member", "x", "h"), ("disjoint", "g", "h")],
                "two disjoint groups",
            ),
            ([("subset", "g", "h"), ("disjoint", "g", "h")], "provably empty"),
            ([("set", "x", 1), ("add", "x", -2)], "E2 makes a count negative"),
            ([("toggle", "s")], "E1 reads a value that was never stated"),
            (
                [("link", "p", "q"), ("unlink", "p", "q"), ("unlink", "p", "q")],
                "E3 withdraws a fact",
            ),
            ([("set", "x", 2**31)], "32-bit"),
            ([("move", "x", "x")], "both as a person and as a place"),
            (
                [
                    ("above", "a", "b"),
                    ("unfix", "a", "b"),
                    ("below", "a", "b"),
                    ("set", '"). #include', 1),
                ],
                None,
            ),
        ]:
            row = {
                "statements": written(*statements),
                "query": {"op": "on", "args": ["z"]},
                "answer": "unknown",
                "proof": [],
            }
            if words:
                self.assertIn(words, faults(row))
            else:
                self.assertEqual(faults(row), "")
