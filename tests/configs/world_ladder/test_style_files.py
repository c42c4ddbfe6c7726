"""A user's own style. Most tests change the small one that the docs show."""

import json
import random
import re

from support import ROOT, Case, write_lines

import logicbench
from logicbench.certify.batches import certify_row
from logicbench.configs import open_config
from logicbench.configs.world_ladder.style import FOLDER

PAGE = (ROOT / "docs/world-ladder.md").read_text()
ZOO = re.search(r"```toml\n(.*?)```", PAGE, re.S)[1]
DEPOT = (FOLDER / "depot.toml").read_text()
SWAP = "{x} and {y} change pens."
FEW = {"families": "location", "depth": 2, "count": 3}


class StyleFile(Case):
    def saved(self, text, name="zoo.toml", encoding="utf-8"):
        path = self.folder() / name
        path.write_bytes(text.encode(encoding))
        return path

    def source(self, text=ZOO, **given):
        return open_config("world-ladder", FEW | {"style": self.saved(text)} | given)


class Accepted(StyleFile):
    def test_stored_rows_need_no_file_and_name_no_path(self):
        path = self.saved(ZOO)
        rows = list(open_config("world-ladder", FEW | {"style": path}).rows())
        path.unlink()
        self.assertNotIn(path.parent.name, json.dumps(rows))
        self.assertIn(f"`{rows[0]['style']}`", PAGE)
        stored = write_lines(self.folder() / "rows.jsonl", rows)
        self.assertEqual(self.command("certify", stored), "3 of 3 rows certified\n")
        self.assertRegex(self.command("show", "--rows", stored), r"\nO\d+\. \w+ wakes in the")
        for row in rows:
            self.assertTrue(logicbench.score(row, logicbench.solution(row)).solved)

    def test_without_its_definition_a_row_is_still_graded_and_explained(self):
        source = self.source()
        row = source.row(0)
        reply = logicbench.solution(row)
        del row["style_definition"]
        self.assertTrue(logicbench.score(row, reply).solved)
        explanation = source.kind.explain(row, logicbench.score(row, "No idea."))
        self.assertEqual([id_ for id_, _ in explanation["gold"]], row["proof"])
        with self.refused("keep the column style_definition"):
            logicbench.solution(row)

    def test_a_row_whose_definition_was_changed_does_not_certify(self):
        row = self.source().row(0)
        changed = row["style_definition"].replace('"name": "zoo"', '"name": "zoo", "paragraph": 1')
        self.assertIn("id is", " ".join(certify_row(row | {"style_definition": changed}).faults))

    def test_rows_follow_what_a_file_says_and_not_how_it_was_saved(self):
        row = self.source().row(0)
        for path in (
            self.saved(ZOO.replace("\n", "\r\n"), "Zoo, again.TOML", "utf-8-sig"),
            self.saved(f"# Mine.\n\n{ZOO}\n", "zoo.toml.txt", "utf-16"),
        ):
            self.assertEqual(open_config("world-ladder", FEW | {"style": str(path)}).row(0), row)
        self.assertNotEqual(self.source(ZOO.replace("diary", "log")).row(0)["style"], row["style"])

    def test_a_code_page_is_refused_and_never_guessed(self):
        path = self.saved(ZOO.replace("diary", "dziennik się"), "zoo.toml", "cp1250")
        with self.refused("zoo.toml is not utf-8 text", "save it as UTF-8"):
            open_config("world-ladder", FEW | {"style": str(path)})

    def test_push_keeps_it_private(self):
        words = ["push", "me/x", "--dry-run", "--style", self.saved(ZOO), "--families", "location"]
        self.assertIn("add --private", self.command(*words, status=2))

    def test_identity_and_files_make_the_same_rows_again(self):
        source, folder = self.source(style=["brief", self.saved(ZOO)]), self.folder()
        identity, files = json.loads(json.dumps(source.identity())), source.files()
        for name, content in files.items():
            (folder / name).write_bytes(content)
        identity["style"] = [folder / name if name in files else name for name in identity["style"]]
        again = open_config("world-ladder", identity)
        self.assertEqual(
            (again.identity(), list(again.rows())), (source.identity(), list(source.rows()))
        )
        self.assertNotIn("style", open_config("world-ladder", {}).identity())

    def test_a_cache_follows_the_file(self):
        path = self.saved(ZOO)
        for word in ("diary", "journal"):
            path.write_text(ZOO.replace("diary", word))
            loaded = logicbench.load_dataset(
                "world-ladder", split="test", style=["brief", path], **FEW
            )
            self.assertIn(f"zoo's {word}", loaded[1]["prompt"])
            self.assertEqual([certify_row(row).faults for row in loaded], [[]] * 3)

    def test_shards_of_a_style_mix_with_no_others(self):
        path = self.saved(ZOO)
        flags = ["generate", "--depth", 1, "--families", "location", "--format", "parquet"]
        flags += ["--out", self.folder()]
        self.command(*flags, "--style", path)
        self.assertIn(
            "0 were made now", self.command(*flags, "--style", self.saved(ZOO, "moved.toml"))
        )
        self.assertIn("style=", self.command(*flags, status=2))
        path.write_text(ZOO.replace("diary", "log"))
        self.assertIn("style=", self.command(*flags, "--style", path, status=2))

    def test_marks_in_its_text_stay_text(self):
        rng = random.Random(3)
        for _ in range(8):
            marks = ["".join(rng.choices("\\.*+?()[]<>|^$%#:é", k=3)) for _ in range(2)]
            text = ZOO.replace(f'"{SWAP}"', f"'{marks[0]} {SWAP}'")
            text = text.replace('"{id}. {sentence}"', f"'{{sentence}} {marks[1]} {{id}}'")
            row = self.source(text).row(0)
            self.assertIn(f"\n{marks[0]} ", row["prompt"])
            self.assertEqual(certify_row(row).faults, [], marks)
            self.assertTrue(logicbench.score(row, logicbench.solution(row)).solved, marks)


class Refused(StyleFile):
    def check(self, text, cases):
        for old, new, *words in cases:
            self.assertIn(old, text)
            with self.subTest(new), self.refused(*words):
                self.source(text.replace(old, new, 1))

    def test_an_ambiguous_style_with_both_sentences(self):
        led = "{x} is led to the pen of {y}."
        self.check(
            ZOO,
            [
                (SWAP, led, "zoo.toml", "events.follow", "events.swap", led),
                ("{y} gets a new pen mate, {x}.", "{y} is LED to the pen of {x}.", led, "is LED"),
                (SWAP, "{x} wakes in the {y} pen.", "observations.move", "events.swap"),
            ],
        )
        self.check(
            DEPOT,
            [
                (
                    "The {x} is toggled.",
                    "The {x} is stopped.",
                    "observations.turn",
                    "events.toggle",
                ),
                ("reported slower", "reported faster", "events.above", "events.below"),
                ("take {n} out of", "pack {n} into", "events.add", "events.subtract"),
                ('"stopped"]', '"running"]', "observations.turn"),
                ("Alpha Charlie", "Staff Charlie", "'Staff' of names.person is also a word"),
            ],
        )

    def test_a_missing_sentence(self):
        self.check(ZOO, [(f'swap = "{SWAP}"', "", "zoo-", "lacks events.swap", "family location")])
        with self.refused("observations.set", "events.subtract", "questions.count", "number"):
            self.source(families="all")

    def test_a_wrong_placeholder(self):
        self.check(
            ZOO,
            [
                (SWAP, "{0.__class__} {x} {y}", "events.swap", "unknown placeholder {0.__class__}"),
                (SWAP, "{x!r} and {y}", "{x!r}", "accepted: {x} {y}"),
                (SWAP, "{x} changes pens.", "each of these once: {x} {y}"),
                (SWAP, "{x} and {y} and {y}", "each of these once"),
                (SWAP, "{{x}} and {y}", "brace"),
                (SWAP, "{x}{y}", "a space or a mark"),
                ("{id}. ", "", "line", "{id} {sentence}"),
                ("diary", "{0.__class__}", "prompt", "{0.__class__}"),
                ("{events}", "{event}", "did you mean '{events}'"),
                ("{events}", "{if swap}{events}", "alone on its line"),
                ("This is", "{if swop}This is", "did you mean 'swap'"),
            ],
        )

    def test_a_wrong_key_or_value(self):
        self.check(
            ZOO,
            [
                ("[events]", "[Events]", "did you mean 'events'"),
                ("swap =", "swop =", "in [events]", "did you mean 'swap'"),
                ('name = "zoo"', "", "needs name"),
                ('"zoo"', '"../zoo"', "name must be"),
                ('"zoo"', "“zoo”", "not valid TOML", "line 1"),
                (f'"{SWAP}"', "[]", "events.swap must be"),
                (SWAP, "{x} and {y} change 2 pens.", "no digit"),
                (SWAP, "{x} and\\n{y}", "one line"),
                ("diary", "diary, such as E4", "taken for an id"),
                ('"proof"', '"because"', "must ask for JSON"),
                ('name = "zoo"', 'name = "zoo"\nparagraph = 4', "one full stop"),
                ("[nouns]", '[solution]\nlink = ["a", "b", "c", "d"]\n[nouns]', "lacks place"),
                ('"pen"\n', '"pen, cage"\n', "nouns.place", "spaces between"),
                ("[nouns]", '[names]\nperson = "Ada Bo"\n[nouns]', "from 10", "it gives 2"),
                ("[nouns]", '[names]\nplace = ["Ka Lo", "ma ni po ru"]\n[nouns]', "no factor"),
            ],
        )
        self.check(DEPOT, [("Ash Cedar", "ECHO Cedar", "'ECHO' a second time")])

    def test_a_file_that_is_too_large_or_missing(self):
        with self.refused("100,000"):
            self.source(ZOO + "#" * 100_000)
        with self.refused("not valid TOML"):
            self.source("name = " + "[" * 50_000)
        with self.refused("no style or file", "gone.toml"):
            self.source(style="gone.toml")

    def test_a_style_that_its_user_holds_out(self):
        with self.refused("zoo-", "held out"):
            self.source(f"held_out = true\n{ZOO}", split="train")
