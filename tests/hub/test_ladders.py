"""The ladders through every route that a config has."""

import json

from support import ROOT, Case, gold, ladder, read_lines, write_lines

import datasets
import evaluate

import logicbench

CASES = [
    ("world-ladder", {"depth": (1, 4), "context": ("2k", 3000), "count": 24}),
    ("world-ladder", {"depth": 2, "count": 7}),
    ("constraint-ladder", {"size": (10, 20), "count": 7}),
    ("constraint-ladder", {"size": (10, 20), "task": "explain", "count": 7}),
]


def flags(parameters):
    spelt = {
        key: ",".join(map(str, v)) if isinstance(v, tuple) else v for key, v in parameters.items()
    }
    return [f"--{key}={value}" for key, value in spelt.items()]


class Loading(Case):
    def test_every_route_gives_the_same_rows(self):
        logicbench.register()
        for name, given in CASES:
            rows, folder = ladder(name, **given), self.folder()
            self.command("generate", name, *flags(given), "--out", folder / "rows.jsonl")
            self.command("generate", *flags(given), "--format=parquet", "--out", folder / "shards")
            routes = {
                "plain": logicbench.load_dataset(name, split="test", **given),
                "stream": logicbench.load_dataset(name, split="test", streaming=True, **given),
                "stock": datasets.load_dataset("logicbench", name, split="test", **given),
                "lines": read_lines(folder / "rows.jsonl"),
                "shards": datasets.load_dataset(str(folder / "shards"), split="test"),
            }
            for route, loaded in routes.items():
                self.assertTrue(list(loaded) == rows, f"{name} {route}")

    def test_each_split_has_its_own_rows_also_on_two_processes(self):
        name, given = CASES[1]
        splits = logicbench.load_dataset(name, num_proc=2, cache_dir=self.folder(), **given)
        self.assertEqual(list(splits), ["test", "validation", "train"])
        for split, rows in splits.items():
            self.assertTrue(list(rows) == ladder(name, split=split, **given))
        self.assertEqual(len({prompt for rows in splits.values() for prompt in rows["prompt"]}), 21)
        mixed = logicbench.load_dataset(name, split="train[:2]+test[-1:]", **given)
        self.assertEqual(list(mixed["split"]), ["train", "train", "test"])

    def test_a_row_is_the_same_whichever_other_cells_are_chosen(self):
        few = ladder("world-ladder", depth=4, families="order", count=2)
        many = ladder("world-ladder", depth=(2, 4), count=20)
        self.assertEqual(
            few, [row for row in many if (row["depth"], row["family"]) == (4, "order")]
        )

    def test_only_train_is_endless(self):
        logicbench.register()
        given = {"depth": 2, "count": None, "streaming": True}
        for stream in (
            logicbench.load_dataset("world-ladder", split="train", **given),
            datasets.load_dataset("logicbench", "world-ladder", split="train", **given),
        ):
            self.assertEqual(
                list(stream.take(7)), ladder("world-ladder", split="train", **CASES[1][1])
            )
        with self.refused("only the train split"):
            logicbench.load_dataset("world-ladder", split="test", **given)

    def test_errors_say_what_is_accepted(self):
        for given, words in [
            ({"depth": 0}, "from 1 to 16,384"),
            ({"depth": "1,024"}, "write 1024"),
            ({"depth": []}, "one or more"),
            ({"context": "lots"}, '"8k"'),
            ({"depth": 1024, "context": "2k"}, "a depth of at most"),
            ({"length": "long"}, "depth, context, families"),
            ({"split": "dev"}, "test, validation, train"),
        ]:
            with self.refused(words):
                logicbench.load_dataset("world-ladder", **given)


class Scoring(Case):
    def test_the_metric_and_the_command_agree_on_a_horizon(self):
        for name, given in (CASES[0], *CASES[2:]):
            rows = logicbench.load_dataset(name, split="test", **given)
            rung = "depth" if "depth" in given else "size"
            low, high = given[rung]
            replies = [gold(row) if row[rung] == low else "No idea." for row in rows]
            result = logicbench.load_metric(name).compute(predictions=replies, references=rows)
            for track in result.get("by_context", {"all": result}).values():
                self.assertTrue(low < track["horizon"] < high)
            self.assertEqual([part["solved"] for part in result[f"by_{rung}"].values()], [1, 0])

            script = evaluate.load(str(ROOT / "evaluate" / name.replace("-", "_")))
            self.assertEqual(script.compute(predictions=replies, references=rows), result)
            lines = [
                {"id": id_, "reply": reply} for id_, reply in zip(rows["id"], replies, strict=True)
            ]
            file = write_lines(self.folder() / "replies.jsonl", lines)
            scored = json.loads(self.command("score", file, "--json", *flags(given)))
            self.assertEqual(scored, result | {"config": scored["config"]})
            self.assertIn(
                logicbench.solution(rows[3]), self.command("show", rows[3]["id"], *flags(given))
            )

    def test_a_question_at_several_contexts_is_one_piece_of_evidence(self):
        results = []
        for context, count in (("2k", 20), ("2k,3k,4k", 60)):
            given = {"depth": 2, "context": context, "count": count}
            files = []
            for most in (1, 3):
                lines = [
                    {"id": row["id"], "reply": gold(row) if row["index"] < most else ""}
                    for row in ladder("world-ladder", **given)
                ]
                files.append(write_lines(self.folder() / "replies.jsonl", lines))
            summary = json.loads(self.command("score", files[0], "--json", *flags(given)))
            paired = json.loads(self.command("compare", *files, "--json", *flags(given)))["solved"]
            self.assertEqual(paired.pop("n"), count)
            results.append((summary["solved_low"], summary["solved_high"], paired))
        self.assertEqual(*results)

    def test_rows_that_pandas_saved_in_another_layout_get_a_remedy(self):
        frame = logicbench.load_dataset("world-ladder", depth=1, split="test").to_pandas()
        folder = self.folder()
        frame.to_csv(folder / "rows.csv")
        frame.to_json(folder / "rows.json")
        for name, remedy in (
            ("rows.csv", "JSON Lines or Parquet"),
            ("rows.json", 'orient="records"'),
        ):
            self.assertIn(
                remedy, self.command("run", "--rows", folder / name, "--dry-run", status=2)
            )
