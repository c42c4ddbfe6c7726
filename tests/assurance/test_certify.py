import json
import random
import re

from support import TINY, Case, cases, problem, problems, worlds, write_lines

import pyarrow
import pyarrow.parquet

import logicbench
from constraints import specs
from logicbench.assurance.certificate import Certificate
from logicbench.assurance.certify import certify_row
from logicbench.assurance.derivation import Derivation
from logicbench.assurance.worlds import certify_world
from logicbench.constraints.catalogue.builders import finished
from logicbench.constraints.labels import labelled
from logicbench.constraints.rows import to_row
from logicbench.constraints.wording import BY_DOMAIN
from logicbench.worlds.proofs import prove
from logicbench.worlds.reading import read_record
from logicbench.worlds.vocabulary import VOCABULARY


def faults(row):
    return "; ".join(certify_row(row).faults)


def one_of_each_family():
    return {row["family"]: row for row in worlds() if row["proof"]}.values()


def written(*statements):
    return [{"id": f"E{n}", "op": op, "args": args} for n, (op, *args) in enumerate(statements, 1)]


class Worlds(Case):
    def test_a_seeded_sample_of_every_length(self):
        for length in range(3, 11):
            out = self.command(
                "certify",
                "--seed",
                length,
                "--count",
                16,
                "--length",
                length,
                "--unknown-fraction",
                0.3,
            )
            self.assertEqual(out, "16 of 16 rows certified\n")

    def test_clingo_agrees_with_the_cases(self):
        for case in cases("worlds"):
            for size, beaten in [
                (case["shortest"] or 0, False),
                ((case["shortest"] or 0) + 1, bool(case["shortest"])),
            ]:
                derivation = Derivation(VOCABULARY, case["statements"], case["query"], size)
                self.assertEqual(derivation.labels() or ["unknown"], [case["answer"]], case["name"])
                self.assertEqual(derivation.shorter_proof() is not None, beaten, case["name"])

    def test_clingo_and_the_scorer_agree_on_arbitrary_questions_and_citations(self):
        rng, verdicts = random.Random(6), set()
        for row in logicbench.generate_worlds(
            seed=6, count=16, entity_count=16, simulation_steps=100
        ):
            statements, query = json.loads(row["statements"]), json.loads(row["query"])
            sort_mates = [
                s["args"][0]
                for s in statements
                if s["op"] in {t["op"] for t in statements if t["args"][0] == query["args"][0]}
            ]
            for subject in [query["args"][0], *rng.sample(sort_mates, min(2, len(sort_mates)))]:
                asked = query | {"args": [subject, *query["args"][1:]]}
                if len(set(asked["args"])) < len(asked["args"]):
                    continue
                record = read_record({"statements": statements, "query": asked})
                proof = prove(record.history, record.query)
                derivation = Derivation(VOCABULARY, statements, asked, len(proof.statements))
                self.assertEqual(
                    (derivation.labels() or ["unknown"], derivation.shorter_proof()),
                    ([proof.label], None),
                )
                for share in (0.7, 0.9) * (proof.label != "unknown"):
                    cited = [s["id"] for s in statements if rng.random() < share]
                    reply = {"answer": proof.label, "proof": cited}
                    reason = logicbench.score(
                        {"answer": proof.label, "statements": statements, "query": asked}, reply
                    ).reason
                    verdicts.add(accepted := derivation.accepts(cited))
                    self.assertEqual(accepted, reason is None or "padded" in reason)
        self.assertEqual(verdicts, {True, False})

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
            self.assertIn(words, faults(row)) if words else self.assertEqual(faults(row), "")


class Problems(Case):
    def test_the_77_and_a_generated_sample(self):
        self.assertEqual(self.command("certify", "default"), "77 of 77 rows certified\n")
        self.assertEqual(
            self.command("certify", "--count", 28, "--infeasible-fraction", 0.4),
            "28 of 28 rows certified\n",
        )

    def test_the_english_of_random_specs_reads_back(self):
        rng, read = random.Random(7), 0
        for _ in range(150):
            spec = specs.random_spec(rng) | {"domain": rng.choice([*BY_DOMAIN, "other"]), "size": 1}
            certificate = certify_row(to_row(labelled(finished("x", "stress", spec))))
            self.assertEqual(certificate.faults, [], spec)
            read += not certificate.skipped
        self.assertGreater(read, 75)

    def test_wrong_labels_are_caught(self):
        sack = problem("knapsack_4")
        light = json.dumps(dict.fromkeys(sack["variables"], "left"))
        for row, words in [
            (problem("latin_3") | {"feasible": False}, "feasible is False"),
            (problem("teams_hub") | {"feasible": True}, "feasible is True"),
            (sack | {"optimal_value": 30.0}, "optimal_value is 30.0"),
            (sack | {"reference_witness": light}, "the witness's value is 0.0"),
            (sack | {"reference_witness": None}, "not a solution"),
            (sack | {"n_variables": 5}, "n_variables"),
        ]:
            self.assertIn(words, faults(row))

    def test_any_dropped_line_or_changed_number_is_caught(self):
        for row in map(
            problem, ["knapsack_4", "rota_3x3", "latin_3", "teams_ring", "timetable_prism"]
        ):
            text = row["nl_description"]
            edits = [
                text.replace(line, "", 1)
                for line in text.split("\n")
                if line not in ("", "The rules:")
            ]
            edits += [
                f"{text[: m.start()]}77{text[m.end() :]}" for m in re.finditer(r"\b\d+\b", text)
            ]
            edits += [f"{text}\nIt has a solution.", text.replace("Ada and Cleo", "Cleo and Ada")]
            for edited in set(edits) - {text}:
                self.assertIn("English", faults(row | {"nl_description": edited}), edited)


class Files(Case):
    def test_json_lines_and_parquet_name_each_row_that_fails(self):
        folder, rows = self.folder(), list(logicbench.generate_worlds(count=3, **TINY))
        rows[1]["answer"] = "unknown"
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), folder / "rows.parquet")
        for path, flags in [
            (write_lines(folder / "rows.jsonl", rows), []),
            (folder / "rows.parquet", ["--workers", 2]),
        ]:
            out = self.command("certify", path, *flags, status=1)
            self.assertEqual(set(re.findall(r"FAIL (\S+):", out)), {rows[1]["id"]})
            self.assertIn("2 of 3 rows certified, 1 failed", out)

    def test_other_wording_is_skipped_aloud(self):
        world = worlds()[0] | {"prompt": re.sub(r"\] ", "] Legend has it: ", worlds()[0]["prompt"])}
        rows = [world, problems()[0] | {"nl_description": "Colour the map.\nUse few inks."}]
        out = self.command("certify", write_lines(self.folder() / "rows.jsonl", rows))
        self.assertIn("skipped for 2 of 2 rows", out)

    def test_nothing_to_certify_is_an_error(self):
        path = write_lines(self.folder() / "rows.jsonl", [])
        self.assertIn("no rows", self.command("certify", path, status=2))
        self.assertIn("--seed does not apply", self.command("certify", path, "--seed", 1, status=2))
