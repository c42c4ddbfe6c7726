import json
import re
import shutil
from collections import Counter

from support import ROOT, Case, problems

import logicbench
from logicbench.constraints.folder import write_folder

TABLE = {
    "graph_coloring": [4, 4, 5, 3, 3],
    "scheduling": [4, 2, 2, 2, 2],
    "knapsack": [5, 4, 0, 2, 0],
    "team_assignment": [4, 2, 3, 1, 1],
    "seating": [3, 2, 2, 1, 1],
    "timetabling": [3, 2, 2, 1, 1],
    "latin_square": [2, 1, 0, 1, 2],
}
VARIANTS = ["feasible", "tight", "infeasible", "stress", "xl"]

RECOMPUTE = """
import json
from benchmark.generators import all_instances
from benchmark.reference import ground_truth, spec_to_asp
from benchmark.verify import objective_value, verify
from savanty.asp_runtime import parse_assign_atoms, run_clingo
labels = optima = witnesses = 0
for unlabelled in all_instances():
    spec = json.load(open(f"benchmark/problems/{unlabelled['id']}.json"))
    truth, witness = ground_truth(unlabelled), spec["_reference_witness"]
    plain = run_clingo(spec_to_asp(spec))
    labels += truth["feasible"] == spec["feasible"] == verify(spec, parse_assign_atoms(plain.symbols)).feasible
    optima += truth["optimal_value"] == spec["optimal_value"] == objective_value(spec, witness)
    witnesses += verify(spec, witness).feasible
print(labels, optima, witnesses)
"""


class Catalogue(Case):
    def test_the_table_and_the_totals(self):
        counts = Counter((row["domain"], row["variant"]) for row in problems())
        self.assertEqual(
            {domain: [counts[domain, variant] for variant in VARIANTS] for domain in TABLE}, TABLE
        )
        self.assertEqual(sum(row["n_variables"] for row in problems()), 1431)
        types = Counter(c["type"] for row in problems() for c in json.loads(row["constraints"]))
        totals = [2391, 131, 70, 62, 15, 11, 2]
        names = (
            "not_equal capacity all_different min_count equal weighted_capacity forbidden".split()
        )
        self.assertEqual(types, dict(zip(names, totals, strict=True)))

    def test_each_row(self):
        for row in problems():
            spec = logicbench.to_spec(row)
            low, high = {"stress": (12, 56), "xl": (20, 120)}.get(row["variant"], (4, 120))
            self.assertTrue(low <= row["n_variables"] <= high, row["id"])
            self.assertEqual(len(row), 18)
            self.assertEqual(row["feasible"], row["variant"] != "infeasible")
            self.assertEqual(row["has_objective"], row["domain"] == "knapsack")
            self.assertEqual(
                len({json.dumps(c) for c in spec["constraints"]}), row["n_constraints"]
            )
            self.assertIsNone(re.search("feasible|tight|stress|satisf", row["nl_description"]))
            self.assertTrue((ROOT / "raw" / row["file"]).is_file())

    def test_no_two_are_the_same_problem_renamed(self):
        def outline(row):
            """What renaming keeps: for each variable, its domain's size and spread, and the limits that it is under."""
            spec = logicbench.to_spec(row)
            sharing = Counter(map(tuple, spec["domains"].values()))
            marks = {
                name: [f"{len(domain)} {sharing[tuple(domain)]}"]
                for name, domain in spec["domains"].items()
            }
            for c in spec["constraints"]:
                scope = (
                    c.get("vars")
                    or c.get("weights")
                    or [c[key] for key in ("a", "b", "var") if key in c]
                    or marks
                )
                for variable in scope:
                    marks[variable].append(
                        f"{c['type']} {[c.get(key) for key in ('max', 'min', 'bound')]}"
                    )
            return str(sorted(map(sorted, marks.values())))

        self.assertEqual(len(set(map(outline, problems()))), 77)

    def test_greed_fails_on_most_knapsacks_and_the_cyclic_square_on_every_latin_one(self):
        fooled = 0
        for row in problems():
            spec = logicbench.to_spec(row)
            if row["domain"] == "latin_square":
                cyclic = {
                    cell: (n // row["size"] + n) % row["size"] + 1
                    for n, cell in enumerate(spec["variables"])
                }
                self.assertFalse(logicbench.verify(spec, cyclic).feasible)
            elif row["domain"] == "knapsack":
                [limit], packing = spec["constraints"], dict.fromkeys(spec["variables"], "left")
                density = {
                    item: spec["objective"]["weights"][item]["packed"] / w
                    for item, w in limit["weights"].items()
                }
                for item in sorted(density, key=density.get, reverse=True):
                    if logicbench.verify(spec, packing | {item: "packed"}).feasible:
                        packing[item] = "packed"
                fooled += not logicbench.score(row, packing).correct
        self.assertGreater(fooled, 11 / 2)

    def test_tight_problems_have_no_slack(self):
        for row in (row for row in problems() if row["variant"] == "tight"):
            spec, witness = logicbench.to_spec(row), json.loads(row["reference_witness"])
            if row["domain"] == "latin_square":
                for cell, value in witness.items():
                    other = [
                        *spec["constraints"],
                        {"type": "forbidden", "var": cell, "value": value},
                    ]
                    self.assertFalse(
                        logicbench.ground_truth(spec | {"constraints": other})["feasible"]
                    )
                continue
            if row["domain"] in ("graph_coloring", "timetabling"):
                spec["domains"] = {
                    variable: domain[:-1] for variable, domain in spec["domains"].items()
                }
            for constraint in spec["constraints"]:
                for key in {"max", "bound"} & set(constraint):
                    constraint[key] -= 1
            truth = logicbench.ground_truth(spec)
            self.assertTrue(
                truth["optimal_value"] < row["optimal_value"]
                if spec["objective"]
                else not truth["feasible"]
            )


class Raw(Case):
    def test_every_label_optimum_and_witness_recomputes(self):
        self.assertEqual(self.python("-c", RECOMPUTE, cwd=ROOT / "raw"), "77 77 63\n")

    def test_rebuilding_gives_the_same_files(self):
        copy = self.folder()
        shutil.copytree(ROOT / "logicbench", copy / "logicbench")
        shutil.copytree(ROOT / "raw", copy / "raw", ignore=shutil.ignore_patterns("*.json"))
        self.python("-m", "benchmark.build_dataset", cwd=copy / "raw")
        built, kept = (
            {p.name: p.read_bytes() for p in root.glob("raw/benchmark/problems/*")}
            for root in (copy, ROOT)
        )
        self.assertEqual(built, kept)

    def test_a_variant_that_disagrees_stops_the_build(self):
        first, second = (logicbench.to_spec(row) for row in problems()[:2])
        second |= {"variant": "infeasible" if second.pop("feasible") else "tight"}
        folder = self.folder()
        with self.refused(second["id"], "variant"):
            write_folder(folder, [first, second])
        self.assertEqual(list(folder.iterdir()), [])
