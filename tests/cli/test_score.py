import json
import tracemalloc

from support import TINY, Case, gold, ladder, problems, read_lines, worlds, write_lines

import logicbench

FLAGS = ["--seed", 7, "--count", 48, "--unknown-fraction", 0.3]


class Scored(Case):
    def setUp(self):
        self.here = self.folder()
        self.rows = write_lines(self.here / "rows.jsonl", worlds())

    def predictions(self, replies, name="model.jsonl", rows=None):
        records = [
            {"id": row["id"], "reply": reply}
            for row, reply in zip(rows or worlds(), replies, strict=False)
        ]
        return write_lines(self.here / name, records[::-1])


class Score(Scored):
    def test_json_is_the_metrics_dict_by_either_route(self):
        replies = [gold(row) if n % 3 else "true" for n, row in enumerate(worlds())]
        expected = logicbench.load_metric("logic_skeleton").compute(
            predictions=replies, references=worlds()
        )
        for flags in (["--rows", self.rows], FLAGS):
            self.assertEqual(
                json.loads(self.command("score", self.predictions(replies), "--json", *flags)),
                expected,
            )
        self.assertRegex(
            expected["signature"],
            r"reader:4\|grader:1\|generator_version:1\|seed:7\|length:4\|.*\|n:48\|rows:\w{12}$",
        )

    def test_a_missing_id_is_unknown_and_reported(self):
        path = self.predictions(map(gold, worlds()[:36]))
        out = self.command("score", path, "--rows", self.rows, "--out", self.here / "out")
        self.assertRegex(out, r"solved +between 61.2% and 100.0% \(12 rows have no reply\)")
        self.assertIn("12 of 48 replies are missing", out)
        self.assertEqual(
            [line["status"] for line in read_lines(self.here / "out/results.jsonl")],
            ["solved"] * 36 + ["missing"] * 12,
        )

    def test_a_runs_own_results_give_its_figures(self):
        parameters = {"depth": "1,2,4,8,16,32", "families": "number", "count": 24}
        rows = {row["prompt"]: row for row in ladder("world-ladder", **parameters)}

        def model(messages):
            row = rows[messages[-1]["content"]]
            if row["depth"] > 1:
                return {"text": gold(row), "finish_reason": "length"} if row["index"] else "hm"
            return gold(row) if row["index"] else None

        ran = logicbench.run(model, "world-ladder", out=self.here / "run", **parameters)
        flags = [f"--{name}={value}" for name, value in parameters.items()]
        words = ["score", ran.folder / "results.jsonl", *flags]
        scored = json.loads(self.command(*words, "--json"))
        self.assertTrue(ran.summary["signature"].startswith(scored.pop("signature")))
        del scored["tokens"]  # only the run knows which counts are estimates
        self.assertEqual(scored, {key: ran.summary[key] for key in scored})
        self.assertEqual((scored["n_truncated"], scored["n_failed"]), (15, 1))

    def test_a_retry_replaces_a_failure_in_another_file_in_either_order(self):
        files = [
            self.predictions([{"error": {"message": "busy"}}] * 48, "failed.jsonl"),
            self.predictions(map(gold, worlds()), "retried.jsonl"),
        ]
        for ordered in (files, files[::-1]):
            summary = json.loads(self.command("score", *ordered, "--rows", self.rows, "--json"))
            self.assertEqual((summary["accuracy"], summary["n_failed"]), (1, 0))

    def test_the_ids_tell_the_split_and_an_earlier_defaults_domains(self):
        for name, told in [
            ("logic-skeleton", {"split": "test"}),
            ("logic-skeleton", {"split": "validation"}),
            ("generated-constraints", {"split": "test"}),
            ("constraint-ladder-explain", {"domains": "timetabling,scheduling"}),
        ]:
            rows = ladder(name, count=2, **told)
            path, flags = (
                self.predictions(map(gold, rows), rows=rows),
                ["--name", name, "--count", 2],
            )
            self.assertEqual(
                json.loads(self.command("score", path, *flags, "--json"))["accuracy"], 1
            )
            self.assertIn(rows[0]["id"], self.command("show", rows[0]["id"], *flags))

    def test_an_unknown_id_names_its_line_and_writes_nothing(self):
        path = self.predictions(map(gold, worlds()))
        fewer = write_lines(self.here / "fewer.jsonl", worlds()[1:])
        for flags, line in [
            (["--rows", fewer], 48),
            (["--seed", 8], 1),
            (FLAGS[:4], 48),
            (["--name", "default"], 1),
        ]:
            error = self.command("score", path, "--out", self.here / "out", *flags, status=2)
            self.assertIn(f"model.jsonl:{line}: no row has the id", error)
        self.assertEqual(list(self.here.glob("out/*")), [])

    def test_only_its_own_results_are_overwritten(self):
        words = ["score", self.predictions(["true"]), "--rows", self.rows, "--out"]
        self.assertEqual(
            self.command(*words, self.here / "out"), self.command(*words, self.here / "out")
        )
        (self.here / "results.jsonl").write_text("mine")
        self.assertIn("must not be overwritten", self.command(*words, self.here, status=2))

    def test_the_signature_follows_the_rows_but_not_their_order(self):
        def signature(rows):
            return logicbench.load_metric("default").compute(
                predictions=[""] * len(rows), references=rows
            )["signature"]

        first, *rest = problems()[:3]
        self.assertEqual(signature([first, *rest]), signature([*rest, first]))
        for change in ({"nl_description": "other"}, {"feasible": not first["feasible"]}):
            self.assertNotEqual(signature([first, *rest]), signature([first | change, *rest]))

    def test_rows_are_let_go_as_they_are_scored(self):
        row = next(logicbench.generate_worlds(**TINY))
        rows = [row | {"id": str(n)} for n in range(200)]
        words = [
            "score",
            self.predictions(["true"] * 200, rows=rows),
            "--rows",
            write_lines(self.rows, rows),
        ]
        self.command(*words)
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        self.command(*words)
        self.assertLess(tracemalloc.get_traced_memory()[1], self.rows.stat().st_size / 3)


class Compare(Scored):
    def test_files_and_folders_give_the_same_exact_test(self):
        a = self.predictions(
            [gold(row) if n > 7 else "" for n, row in enumerate(worlds())], "a.jsonl"
        )
        b = self.predictions(
            [gold(row) if n != 20 else "" for n, row in enumerate(worlds())], "b.jsonl"
        )
        result = json.loads(self.command("compare", a, b, "--rows", self.rows, "--json"))
        self.assertEqual(
            [result["accuracy"][key] for key in ("only_a", "only_b", "p_value")], [1, 8, 20 / 512]
        )
        for path in (a, b):
            self.command("score", path, "--rows", self.rows, "--out", self.here / path.stem)
        self.assertEqual(
            json.loads(self.command("compare", self.here / "a", self.here / "b", "--json")), result
        )
        self.assertRegex(
            self.command("compare", self.here / "a", self.here / "b"),
            r"(?s)b beats a by more than chance \(p = 0.039\).*\+14.6 ",
        )

    def test_different_rows_are_refused(self):
        path = self.predictions(["true"])
        self.command("score", path, "--rows", self.rows, "--out", self.here / "a")
        self.command(
            "score", path, "--rows", write_lines(self.rows, worlds()[:5]), "--out", self.here / "b"
        )
        self.assertIn(
            "43 differ", self.command("compare", self.here / "a", self.here / "b", status=2)
        )


class Show(Scored):
    def test_a_world_by_position_or_id(self):
        row = next(row for row in worlds() if row["proof"])
        out = self.command("show", row["index"], *FLAGS)
        self.assertEqual(out, self.command("show", row["id"], "--rows", self.rows))
        proof = [line.strip() for line in out.split("Proof:\n")[1].split("\n\n")[0].splitlines()]
        self.assertEqual([line[1:].partition("]")[0] for line in proof], row["proof"])
        self.assertLessEqual(set(proof), set(row["prompt"].split("\n")))
        self.assertIn(logicbench.solution(row), out)
        self.assertIn("flags that made it", self.command("show", row["id"], status=2))

    def test_a_problem_with_no_solution_shows_its_core(self):
        self.assertIn("cannot all be kept", self.command("show", "teams_hub", "--name", "default"))
