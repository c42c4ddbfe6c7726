import json
import random
import re

from support import TINY, Case, problem, problems, worlds, write_lines

import pyarrow
import pyarrow.parquet

import logicbench
from constraints import specs
from logicbench.assurance.certify import certify_row
from logicbench.constraints.catalogue.builders import finished
from logicbench.constraints.labels import labelled
from logicbench.constraints.rows import to_row
from logicbench.constraints.wording import BY_DOMAIN


def faults(row):
    return "; ".join(certify_row(row).faults)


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
