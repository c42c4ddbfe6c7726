import json

from support import Case, write_lines

import logicbench
from logicbench.configs import open_config

SMALL = {"entity_count": 24, "simulation_steps": 100}


class Audit(Case):
    def leaks(self, rows):
        path = write_lines(self.folder() / "rows.jsonl", rows)
        return {
            finding["guesser"]
            for finding in json.loads(self.command("audit", path, "--json", status=1))
            if finding["leaks"]
        }

    def test_a_seeded_sample_has_no_leak(self):
        flags = (
            "--count 120 --entity-count 32 --simulation-steps 200 "
            "--families order,conditional --unknown-fraction 0.3"
        )
        out = self.command("audit", *flags.split())
        self.assertIn("0 of 22 guessers", out)
        self.assertIn("unknown or not", out)

    def test_each_guesser_finds_the_leak_that_it_is_for(self):
        rows = list(logicbench.generate_worlds(count=200, families="conditional", **SMALL))
        lamps = [row for row in rows if '"on"' in row["query"]]

        def ending(row, *statements):
            [lamp] = json.loads(row["query"])["args"]
            added = [
                {"id": f"E{9000 + n}", "op": op, "args": [lamp, *rest]}
                for n, (op, *rest) in enumerate(statements)
            ]
            return row | {"statements": json.dumps(json.loads(row["statements"]) + added)}

        def told(row, column):
            return row | {column: row[column] + " surely" * (row["answer"] == "true")}

        self.assertIn(
            "majority",
            self.leaks(
                [row for n, row in enumerate(rows) if row["answer"] == "true" or n % 9 == 0]
            ),
        )
        self.assertEqual(self.leaks([told(row, "question") for row in rows]), {"question words"})
        hinted = [
            row
            | {"prompt": row["prompt"] + " " + " ".join(row["answer"] + c for c in "abcdefghij")}
            for row in rows
        ]
        self.assertEqual(self.leaks(hinted), {"bag of words"})
        stated = self.leaks([ending(row, ("turn", row["answer"] == "true")) for row in lamps])
        self.assertLessEqual(
            {"last statement", "last stated value", "boosted trees", "blind replay"}, stated
        )
        flipped = self.leaks(
            [
                ending(row, ("turn", True), *[("toggle",)] * (1 + (row["answer"] == "true")))
                for row in lamps
            ]
        )
        self.assertIn("parity of writes", flipped)
        self.assertNotIn("last stated value", flipped)

    def test_infeasible_problems_that_stand_out_are_flagged(self):
        def rows(size, fraction):
            given = {
                "count": 60,
                "size": size,
                "domains": "graph_coloring",
                "infeasible_fraction": fraction,
            }
            return list(open_config("generated-constraints", given).rows())

        self.assertEqual(
            self.leaks(rows(12, 0) + rows(18, 1)),
            {"constraint count", "bag of words", "boosted trees"},
        )

    def test_too_few_rows_is_an_error(self):
        self.assertIn("too few rows", self.command("audit", "default", status=2))
