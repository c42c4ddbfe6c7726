import json
import random
import re
from unittest import mock

from support import ROOT, TINY, Case, ladder, problem, problems, worlds, write_lines

import pyarrow
import pyarrow.parquet

import logicbench
from constraints import specs
from logicbench.audit.sampling import EXAMINERS
from logicbench.certify import batches as certify
from logicbench.certify.batches import CERTIFIERS, certify_row
from logicbench.configs import KINDS
from logicbench.configs.problems.builders import finished
from logicbench.configs.world_ladder.config import WorldLadderSource
from logicbench.constraints.constraint_types import CONSTRAINT_TYPES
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
        rng, read, types = random.Random(7), 0, set()
        for _ in range(150):
            spec = specs.random_spec(rng) | {"domain": rng.choice([*BY_DOMAIN, "other"]), "size": 1}
            certificate = certify_row(to_row(labelled(finished("x", "stress", spec))))
            self.assertEqual(certificate.faults, [], spec)
            if not certificate.skipped:
                read += 1
                types.update(constraint["type"] for constraint in spec["constraints"])
        self.assertGreater(read, 75)
        self.assertEqual(types, set(CONSTRAINT_TYPES))

    def test_huge_weights_read_back(self):
        limit = {"type": "weighted_capacity", "selected_value": "in", "bound": 2e23}
        spec = {
            "variables": ["axe", "map"],
            "domains": {"axe": ["in", "out"], "map": ["in", "out"]},
            "constraints": [limit | {"weights": {"axe": 1e23, "map": 2e23}}],
            "objective": {"sense": "max", "weights": {"axe": {"in": 6.666666666666666e19}}},
            "domain": "other",
            "size": 1,
        }
        certificate = certify_row(to_row(labelled(finished("x", "stress", spec))))
        self.assertEqual((certificate.faults, certificate.skipped), ([], None))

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


class Ladders(Case):
    def test_both_ladders_certify_by_name(self):
        for flags, rows in [
            ("world-ladder --depth 1,8 --count 10", 10),
            ("--depth 2 --context 2k --split train --count 5", 5),
            ("constraint-ladder --size 10 --count 3", 3),
            ("constraint-ladder --task explain --size 10 --count 3", 3),
        ]:
            out = self.command("certify", *flags.split())
            self.assertEqual(out, f"{rows} of {rows} rows certified\n")

    def test_every_kind_of_row_has_its_independent_checks(self):
        self.assertEqual(set(CERTIFIERS), set(KINDS))
        self.assertEqual(set(EXAMINERS), set(KINDS))

    def test_the_world_certifier_takes_only_definitions_from_the_generator_and_grader(self):
        sources = [path.read_text() for path in (ROOT / "logicbench/certify/worlds").glob("*.py")]
        imported = set(re.findall(r"(?:from|import) logicbench\.([\w.]+)", "".join(sources)))
        foreign = {name for name in imported if not name.startswith(("certify", "core"))}
        styles = {"configs.world_ladder.style", "configs.world_ladder.style_files"}
        self.assertEqual(foreign, {"configs.ladder", "worlds.ir", "worlds.vocabulary", *styles})

    def test_the_world_certifier_takes_only_the_data_of_a_style(self):
        sources = [path.read_text() for path in ROOT.glob("logicbench/certify/worlds/*.py")]
        used = set(re.findall(r"(?<!world_ladder\.)\bstyle\.(\w+)", "".join(sources)))
        self.assertEqual(used, {"name", "is_built_in", "definition"})


JUNK = [None, "", "\ud800", -1, 1.5, 10**30, True, [], [None], {}, {"op": []}, "[{}]", "e1"]


def spoilt(value, rng):
    """The value with one part of it, at any depth, replaced by junk."""
    if isinstance(value, str) and value.startswith(("[", "{")):
        return json.dumps(spoilt(json.loads(value), rng))
    if isinstance(value, list | dict) and value and rng.random() < 0.85:
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        changed = value.copy()
        changed[key] = spoilt(value[key], rng)
        return changed
    return rng.choice([junk for junk in JUNK if junk != value])


class Trouble(Case):
    def test_a_spoilt_column_is_a_fault_and_no_crash(self):
        rng = random.Random(8)
        [world] = logicbench.generate_worlds(count=1, entity_count=16, simulation_steps=100)
        for row in [world, *ladder("world-ladder", depth=1, count=5)]:
            for column in ["statements", "query", "answer", "proof", "family"] * 6:
                value = spoilt(row[column], rng)
                self.assertNotEqual(faults(row | {column: value}), "", (column, value))

    def test_a_row_with_many_faults_shows_a_few(self):
        toggles = [{"id": f"E{n}", "op": "toggle", "args": ["x"]} for n in range(1, 9)]
        query = {"op": "on", "args": ["x"]}
        row = {"statements": toggles, "query": query, "answer": "unknown", "proof": []}
        out = self.command("certify", write_lines(self.folder() / "rows.jsonl", [row]), status=1)
        self.assertEqual(out.count("reads a value that was never stated"), 5)
        self.assertIn(": and 3 more\n", out)

    def test_a_row_that_takes_too_much_memory_fails_alone(self):
        hungry = mock.Mock(side_effect=[MemoryError, None])
        with mock.patch.dict(CERTIFIERS, world_ladder=hungry):
            out = self.command("certify", "--depth", 1, "--count", 2, status=1)
        self.assertIn("not enough memory to check it\n1 of 2 rows certified, 1 failed", out)

    def test_running_out_of_memory_while_making_a_row_is_a_message(self):
        with mock.patch.object(WorldLadderSource, "row_in", side_effect=MemoryError):
            self.assertIn("ran out of memory", self.command("certify", "world-ladder", status=2))

    def test_large_rows_go_in_small_batches(self):
        small, large = ("", {"prompt": "."}), ("", {"prompt": "." * 10**6})
        batches = certify._batches_by_size([small] * 10 + [large] * 3 + [small])
        self.assertEqual([len(batch) for batch in batches], [8, 3, 1, 1, 1])

    def test_a_process_is_replaced_once_it_has_checked_enough(self):
        rows = ladder("world-ladder", depth=1, count=5) * 2
        path = write_lines(self.folder() / "rows.jsonl", rows)
        here = self.enterContext(mock.patch.object(certify, "certify_row", wraps=certify_row))
        with mock.patch.object(certify, "_SIZE_FOR_A_PROCESS", certify._BATCH_SIZE):
            self.assertEqual(self.command("certify", path), "10 of 10 rows certified\n")
        self.assertEqual(here.call_count, 8)
