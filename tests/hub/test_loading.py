import json
import shutil
import unittest
from itertools import islice

from support import OUTSIDE, ROOT, TINY, Case, needs_outside, problems

import datasets

import logicbench

SMALL = {"seed": 7, "count": 9, **TINY}
EXPECTED = list(logicbench.generate_worlds(**SMALL))
SPEC = {
    "variables": ["a", "b"],
    "domains": {"a": [1, 2], "b": [1]},
    "constraints": [{"type": "equal", "a": "a", "b": "b"}],
}


def load(name="logic-skeleton", **options):
    return list(logicbench.load_dataset(name, split="train", **options))


class OurLoader(Case):
    def test_default_is_the_77_in_one_split(self):
        splits = logicbench.load_dataset()
        self.assertEqual((list(splits), list(splits["train"])), (["train"], problems()))
        self.assertEqual(splits["train"].column_names, list(problems()[0]))
        self.assertEqual(load("default", streaming=True), problems())

    def test_plain_streamed_and_parallel_loads_agree(self):
        for options in ({}, {"streaming": True}, {"num_proc": 2}):
            self.assertEqual(load(cache_dir=self.folder(), **SMALL, **options), EXPECTED)

    def test_an_endless_stream(self):
        endless = logicbench.load_dataset(
            "logic-skeleton", split="train", streaming=True, **SMALL | {"count": None}
        )
        self.assertEqual(list(islice(endless, 9)), EXPECTED)

    def test_one_cache_keeps_parameters_apart(self):
        cache = self.folder()
        for change in ({}, {"seed": 8}, {"count": 3}, {"length": 3}, {"families": ["order"]}, {}):
            self.assertEqual(
                load(cache_dir=cache, **SMALL | change),
                list(logicbench.generate_worlds(**SMALL | change)),
            )

    def test_a_changed_generator_is_not_served_old_rows(self):
        copy = self.folder()
        shutil.copytree(
            ROOT / "logicbench", copy / "logicbench", ignore=shutil.ignore_patterns("__pycache__")
        )
        script = "import logicbench; print(logicbench.load_dataset('logic-skeleton', count=1)['train'][0]['prompt'])"
        self.assertIn("fictional town", self.python("-c", script, cwd=copy))
        source = copy / "logicbench/configs/skeleton/prompt.py"
        source.write_text(source.read_text().replace("fictional town", "fictional village"))
        self.assertIn("fictional village", self.python("-c", script, cwd=copy))

    def test_errors_name_the_cause(self):
        hopeless = {
            "count": 2,
            "entity_count": 16,
            "simulation_steps": 100,
            "length": 10,
            "families": "sets",
        }
        for options, words in [
            ({"name": "logic_skeleton"}, ["did you mean 'logic-skeleton'"]),
            (
                {"name": "default", "seed": 7},
                ["takes no 'seed'", "logic-skeleton", "accepted: problems"],
            ),
            ({"seed": None}, ["seed must be an integer"]),
            ({"lenght": 4}, ["did you mean 'length'"]),
            ({"seed": 1, "count": None}, ["streaming=True"]),
            ({"config_id": "shared"}, ["takes no config_id"]),
            (hopeless, ["raise entity_count"]),
            (hopeless | {"num_proc": 2}, ["raise entity_count"]),
        ]:
            with self.subTest(options), self.refused(*words):
                load(**options)


class OwnProblems(Case):
    def test_a_bare_spec_is_labelled_and_described_and_edits_are_seen(self):
        path = self.folder() / "mine.json"
        for spec, feasible in [(SPEC, True), (SPEC | {"domains": {"a": [2], "b": [1]}}, False)]:
            path.write_text(json.dumps(spec), encoding="utf-16")
            [row] = load("default", problems=path.parent)
            self.assertEqual((row["id"], row["feasible"]), ("mine", feasible))
            self.assertIn("a and b must take the same value", row["nl_description"])

    def test_a_wrong_file_is_named(self):
        path = self.folder() / "mine.json"
        with self.refused("no *.json"):
            load("default", problems=path.parent)
        for text, words in [
            ("{", "not valid JSON"),
            (json.dumps(SPEC | {"feasible": False}), "clingo finds True"),
        ]:
            path.write_text(text)
            with self.refused("mine.json", words):
                load("default", problems=path.parent)

    @needs_outside
    def test_the_published_files(self):
        rows = load("default", problems=OUTSIDE / "published")
        self.assertEqual(len(rows), 14)
        for row in rows:
            self.assertTrue(
                logicbench.score(row, row["reference_witness"] or "unsatisfiable").correct
            )
            self.assertIsNone(
                logicbench.score(row, logicbench.prompt(row)).answer, row["nl_description"]
            )


class StockLoader(Case):
    def test_registered_names(self):
        folder = self.folder()
        logicbench.register()
        logicbench.register("me/my-hub-repo", folder)
        for path in ("logicbench", "me/my-hub-repo", str(folder), "minimal_core_benchmark.py"):
            self.assertEqual(
                list(datasets.load_dataset(path, name="logic-skeleton", split="train", **SMALL)),
                EXPECTED,
            )
            self.assertEqual(list(datasets.load_dataset(path, split="train")), problems())
        self.assertEqual(
            list(
                datasets.load_dataset("logic_skeleton_bench.py", streaming=True, **SMALL)["train"]
            ),
            EXPECTED,
        )
        self.assertEqual(
            datasets.get_dataset_config_names("logicbench")[:2], ["default", "logic-skeleton"]
        )

    def test_what_cannot_apply_is_refused(self):
        logicbench.register()
        for name, value in [("revision", "v1"), ("data_files", "x.json"), ("seed", None)]:
            with self.refused(name):
                datasets.load_dataset("logicbench", name="logic-skeleton", **{name: value})

    def test_the_static_config_passes_through(self):
        logicbench.register()
        self.assertEqual(list(datasets.load_dataset(str(ROOT), split="train")), problems())
        with self.refused("seed"):
            datasets.load_dataset(str(ROOT), seed=7)

    @unittest.skipUnless(
        datasets.__version__.startswith("3."), "datasets 4 and later refuse loading scripts"
    )
    def test_the_scripts_without_register(self):
        script = f"""
import datasets, json
def ids(script, **options):
    return list(datasets.load_dataset(script, split="train", trust_remote_code=True, **options)["id"])
print(json.dumps([
    ids("minimal_core_benchmark.py"),
    ids("minimal_core_benchmark.py", name="logic-skeleton", num_proc=2, **{SMALL}),
    ids("logic_skeleton_bench.py", **{SMALL}),
]))"""
        expected = [[row["id"] for row in rows] for rows in (problems(), EXPECTED, EXPECTED)]
        self.assertEqual(json.loads(self.python("-c", script)), expected)
