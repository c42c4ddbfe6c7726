"""The built-in styles: the same questions, in other words."""

import json
import re
from functools import cache

from support import Case, gold, ladder, write_lines

import logicbench
from logicbench.certify.batches import certify_row
from logicbench.configs import kind_of, open_config
from logicbench.configs.world_ladder.families import FAMILIES
from logicbench.configs.world_ladder.style import BUILT_IN, built_in
from logicbench.configs.world_ladder.style_checks import check_covers, check_definition

HELD_OUT = ("railway", "theatre")
TOWN_WORDS = re.compile(r"\b(coins?|lit|dark|passages?|records?|purse|place)\b")


@cache
def rows(style):
    return ladder("world-ladder", depth="1,2,24", count=15, style=style)


class Rows(Case):
    def test_plain_is_the_released_row_with_a_style(self):
        for released, plain in zip(rows(None), rows("plain"), strict=True):
            self.assertEqual(plain | {"id": released["id"]}, released | {"style": "plain"})

    def test_every_style_asks_the_same_questions(self):
        for style in BUILT_IN[1:]:
            for plain, row in zip(rows("plain"), rows(style), strict=True):
                for column in ("statements", "query", "proof"):
                    self.assertEqual(row[column], plain[column])
                self.assertNotEqual(row["question"], plain["question"])

    def test_a_row_is_the_same_beside_other_styles(self):
        both = ladder("world-ladder", depth=1, count=10, style="theatre, brief")
        self.assertEqual(both, rows("brief")[:5] + rows("theatre")[:5])

    def test_each_passes_the_checks_of_a_users_style(self):
        for style in map(built_in, BUILT_IN):
            check_definition(style.definition)
            for family in FAMILIES:
                check_covers(style, family)

    def test_they_certify_and_a_changed_sentence_does_not(self):
        for style in BUILT_IN:
            for row in [
                *rows(style),
                *ladder("world-ladder", depth=3, context=2500, count=5, style=style),
            ]:
                certificate = certify_row(row)
                self.assertEqual((certificate.faults, certificate.skipped), ([], None), row["id"])
            row = rows(style)[0]
            names, [first, *_] = json.loads(row["names"]), json.loads(row["statements"])
            changed = row["prompt"].replace(names[first["args"][0]], "Nobody", 1)
            self.assertIn(
                "O1 does not say", " ".join(certify_row(row | {"prompt": changed}).faults)
            )

    def test_a_held_out_style_shares_no_five_words(self):
        def runs(style):
            found = set()
            for row in rows(style):
                names = {name.split()[0] for name in json.loads(row["names"]).values()}
                words = re.findall(r"[\w']+", row["prompt"].partition("You may reason first")[0])
                words = [
                    "_" if word in names or word[-1].isdigit() else word.lower() for word in words
                ]
                found.update(zip(*(words[start:] for start in range(5)), strict=False))
            return found

        by_style = {style: runs(style) for style in BUILT_IN}
        for held_out in HELD_OUT:
            for other in set(BUILT_IN) - {held_out}:
                self.assertEqual(by_style[held_out] & by_style[other], set(), (held_out, other))

    def test_an_unknown_style(self):
        with self.refused("'theater'", "did you mean 'theatre'", "TOML"):
            open_config("world-ladder", {"style": "theater"})
        for style in ([], "", 3, "brief,"):
            with self.refused("style", "plain, brief"):
                open_config("world-ladder", {"style": style})


class Replies(Case):
    def test_a_solution_scores_full_marks_and_the_prompt_none(self):
        for style in BUILT_IN:
            for row in rows(style):
                score = logicbench.score(row, logicbench.solution(row))
                self.assertTrue(score.solved and score.well_formed, row["id"])
                self.assertIsNone(logicbench.score(row, row["prompt"]).answer, row["id"])

    def test_solutions_and_explanations_are_in_the_rows_own_words(self):
        for style in BUILT_IN[2:]:
            for row in rows(style):
                wrong = logicbench.score(row, {"answer": row["answer"], "proof": ["E1"]})
                explanation = kind_of(row).explain(row, wrong)
                self.assertCountEqual([id_ for id_, _ in explanation["gold"]], row["proof"])
                for id_, sentence in explanation["gold"]:
                    self.assertIn(built_in(style).layout.told(id_, sentence), row["prompt"])
                said = " ".join([logicbench.solution(row), *explanation["notes"].values()])
                self.assertNotRegex(said, TOWN_WORDS)

    def test_a_brief_solution_quotes_the_trace(self):
        self.assertEqual(
            logicbench.solution(rows("brief")[5]).splitlines(),
            [
                " Sam switches with Kim E15",
                " Ben switches with Sam E5",
                " Ben at farm O3",
                '{"answer": "farm", "proof": ["E15", "E5", "O3"]}',
            ],
        )

    def test_a_name_needs_no_noun(self):
        for style in BUILT_IN:
            for row in rows(style):
                reply = {"answer": row["answer"].split()[0].upper(), "proof": row["proof"]}
                self.assertTrue(logicbench.score(row, json.dumps(reply)).solved, row["id"])

    def test_a_released_row_may_have_a_style_column_of_its_users_own(self):
        row = rows(None)[0]
        self.assertEqual(logicbench.solution(row | {"style": "formal"}), logicbench.solution(row))
        self.assertEqual(certify_row(row | {"style": "formal"}).faults, [])

    def test_scores_pair_with_plain(self):
        def scored(*styles):
            told = [row for style in styles for row in rows(style)]
            replies = [
                {"id": row["id"], "reply": "?" if row.get("style") == "theatre" else gold(row)}
                for row in told
            ]
            folder = self.folder()
            write_lines(folder / "replies.jsonl", replies)
            write_lines(folder / "rows.jsonl", told)
            words = ["score", folder / "replies.jsonl", "--rows", folder / "rows.jsonl", "--json"]
            return json.loads(self.command(*words))

        summary = scored("brief", "plain", "theatre")
        for style, difference in [("theatre", -1), ("brief", 0)]:
            paired = summary["paired_by_style"][style]
            self.assertEqual((paired["against"], paired["solved"]["n"]), ("plain", 15))
            self.assertEqual(paired["solved"]["difference"], difference)
        self.assertIn("|style:brief,plain,theatre|", summary["signature"])
        self.assertNotIn("style", scored(None)["signature"])


class HeldOut(Case):
    def test_no_route_trains_on_it(self):
        for style in HELD_OUT:
            given = {"style": ["brief", style], "depth": 1}
            for route in (
                lambda given: logicbench.load_dataset("world-ladder", split="train", **given),
                lambda given: logicbench.load_dataset("world-ladder", split="test+train", **given),
                lambda given: logicbench.load_dataset(
                    "world-ladder", count=None, streaming=True, **given
                ),
                lambda given: logicbench.Curriculum(**given),
            ):
                with self.refused(style, "held out"):
                    route(given)
            flags = ["--style", style, "--format", "messages"]
            self.assertIn("held out", self.command("generate", *flags, status=2))

    def test_with_no_split_named_it_has_the_other_two(self):
        loaded = logicbench.load_dataset("world-ladder", style="railway", depth=1, count=5)
        self.assertEqual(list(loaded), ["test", "validation"])
        self.assertEqual(list(loaded["test"]), rows("railway")[:5])

    def test_a_stored_train_row_does_not_certify(self):
        faults = certify_row(rows("theatre")[0] | {"split": "train"}).faults
        self.assertIn("the style theatre is held out of train", faults)
