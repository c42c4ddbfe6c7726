import json
import shutil

from support import LADDERS, OUTSIDE, ROOT, Case, ladder, needs_outside, problems, read_lines

import datasets

import logicbench
from hub import few_rows
from logicbench.hub.ownership import update_folder


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


class Package(Case):
    def build(self, source, out, *options, cwd=ROOT, status=0, **env):
        return self.python(
            "-B", *options, "build_hf.py", source, out, cwd=cwd, status=status, env=env
        )

    def published(self, files):
        source = self.folder()
        (source / "benchmark/problems").mkdir(parents=True)
        for path in files:
            shutil.copy(path, source / "benchmark/problems")
        (source / "LICENSE").write_text("MIT License\n\nThe source's own notice\n")
        return source

    def test_the_checkout_is_fresh(self):
        out = self.folder()
        self.build(".", out)
        built = contents(out)
        for name in ("README.md", "data/instances.jsonl"):
            self.assertEqual(
                built[name], (ROOT / name).read_bytes(), "run `python3 build_hf.py . .`"
            )
        self.assertEqual(list(datasets.load_dataset(str(ROOT), split="train")), problems())
        for name, length in [
            ("logic-skeleton", "short"),
            ("logic-skeleton-medium", "medium"),
            ("logic-skeleton-long", "long"),
        ]:
            rows = list(logicbench.generate_worlds(length=length))
            for folder in (ROOT, out):
                self.assertTrue(
                    list(datasets.load_dataset(str(folder), name, split="train")) == rows,
                    "run `python3 build_hf.py . .`",
                )
        for name in LADDERS:
            self.assertLess(len(built[f"data/{name}.parquet"]), 5_000_000)
            for folder in (ROOT, out):
                rows = list(datasets.load_dataset(str(folder), name, split="test"))
                self.assertTrue(rows == ladder(name), "run `python3 build_hf.py . .`")

    def test_two_builds_are_identical_and_a_refresh_mends_only_what_is_stale(self):
        first, second = self.folder(), self.folder()
        self.build(".", first, few_rows.__file__, PYTHONHASHSEED="1")
        self.build(".", second, few_rows.__file__, PYTHONHASHSEED="2")
        built = contents(first)
        self.assertTrue(built == contents(second))

        (first / "data/instances.jsonl").write_text("stale")
        (first / "README.md").write_bytes(built["README.md"].replace(b"| 77 |", b"| 7 |"))
        self.assertEqual(
            self.build(".", ".", few_rows.__file__, cwd=first),
            "refreshed data/instances.jsonl, README.md\n",
        )
        self.assertTrue(contents(first) == built)

    def test_with_only_the_standard_library_parquet_is_skipped_aloud(self):
        out = self.folder()
        self.assertIn("skipped the Parquet files", self.build(".", out, "-S"))
        self.assertEqual(datasets.get_dataset_config_names(str(out)), ["default"])
        self.assertEqual(read_lines(out / "data/instances.jsonl"), problems())
        self.assertIn(
            '"checks"', self.python("-S", "-m", "logicbench", "generate", "--count", 1, cwd=out)
        )

    def check_published(self, files):
        source, out = self.published(files), self.folder()
        self.build(source, out, "-S")
        ids = sorted(json.loads(path.read_text())["id"] for path in files)
        self.assertEqual(sorted(datasets.load_dataset(str(out), split="train")["id"]), ids)
        self.assertEqual(sorted(path.stem for path in out.glob("raw/benchmark/problems/*")), ids)
        script = "import logicbench.configs as c; print(*sorted(r['id'] for r in c.open_config('default', {}).rows()))"
        self.assertEqual(self.python("-S", "-c", script, cwd=out).split(), ids)
        self.assertRegex(
            (out / "README.md").read_text(), rf"(?s)Dipankar Sarkar.*`default` \| {len(ids)} \|"
        )
        for name in ("LICENSE", "raw/LICENSE"):
            self.assertIn("The source's own notice", (out / name).read_text())
        return source

    def test_another_sources_problems_licence_and_credit_never_replace_ours(self):
        source = self.check_published(sorted(ROOT.glob("raw/benchmark/problems/*"))[:3])
        ours = self.folder()
        self.build(".", ours, "-S")
        before = contents(ours)
        self.assertIn("may not replace them", self.build(source, ours, "-S", status=2))
        self.assertTrue(contents(ours) == before)
        self.assertIn("would overwrite: LICENSE", self.build(source, source, "-S", status=2))
        self.assertIn(
            "neither a logicbench checkout", self.build(self.folder(), self.folder(), status=2)
        )

    @needs_outside
    def test_the_published_problems(self):
        self.check_published(sorted((OUTSIDE / "published").glob("*.json")))


class Ownership(Case):
    def test_only_files_that_a_build_wrote_and_nobody_edited_are_touched(self):
        folder, elsewhere = self.folder(), self.folder()
        (folder / "notes").write_text("mine")
        (folder / "linked").symlink_to(elsewhere)
        update_folder(folder, {"a/stale": b"1", "edited": b"1", "kept": b"1"}, "logicbench")
        (folder / "edited").write_text("mine")
        for name in ("notes", "edited", "notes/inner", "linked/file"):
            with self.refused("would overwrite", name):
                update_folder(folder, {"kept": b"2", name: b"2"}, "logicbench")
            self.assertEqual((folder / "kept").read_text(), "1")
        update_folder(folder, {"kept": b"2"}, "logicbench")
        self.assertEqual(
            {n: c for n, c in contents(folder).items() if n[0] != "."},
            {"notes": b"mine", "edited": b"mine", "kept": b"2"},
        )
