"""A failed reply to a world, as data and as an explanation."""

import json

from support import Case, worlds, write_lines

import logicbench
from logicbench.configs import kind_of
from logicbench.scoring.kind import MOST_LINES
from worlds.samples import case_rows, ladder_row, ladder_rows, other_answer, reply, written_row

# The route from p to s is E4, E1 and E6, in that order.
MAZE = written_row(
    "link q r; link p s; link r s; link p q; unlink s r; link r s; unlink p s",
    "connected p s",
    "true",
)
BROKEN = written_row("link p q; link q r; unlink r q", "connected p r", "unknown")
PURSE = written_row("set x 1; set y 5; add y 2; copy x y; add x -3", "holds x 4", "true")


def explained(row, answer, proof):
    return kind_of(row).explain(row, logicbench.score(row, reply(answer, proof)))


class Data(Case):
    def test_each_kind_of_failure(self):
        for row, answer, cited, *expected in (
            (MAZE, "true", "E4 E1 E6", None, [], [], None),
            (MAZE, "true", "E4 E1 E6 E3", None, [], ["E3"], None),
            (MAZE, "true", "E4 E1 E3", "withdrawn fact", ["E6"], ["E3"], 3),
            (MAZE, "true", "E6", "incomplete proof", ["E4", "E1"], [], 1),
            (MAZE, "true", "", "no proof", ["E4", "E1", "E6"], [], 1),
            (MAZE, "true", "E4 E6 E99", "invented id", ["E1"], [], 2),
            (MAZE, "true", "E1 E2 E3 E4 E5 E6 E7", "padded proof", [], ["E2", "E3"], None),
            (MAZE, "false", "E4 E2", "wrong label", ["E1", "E6"], ["E2"], 2),
            (MAZE, "false", "E4 E1 E6", "wrong label", [], [], None),
            (BROKEN, "true", "E1 E2", "wrong label", [], ["E2"], None),
            (BROKEN, "unknown", "", None, [], [], None),
            (PURSE, "true", "E1 E5", "incomplete proof", ["E2", "E3", "E4"], [], 1),
            (MAZE, "perhaps so", "E4", "unreadable", None, None, None),
        ):
            score = logicbench.score(row, reply(answer, cited.split()))
            found = score.missing_ids, score.withdrawn_ids, score.first_missed_step
            self.assertEqual([score.failure_kind, *found], expected, (answer, cited))

    def test_the_first_missed_step_counts_along_the_explanation(self):
        for row in (*ladder_rows([8]), *worlds()):
            gold = [id_ for id_, _ in explained(row, "", [])["gold"]]
            self.assertCountEqual(gold, row["proof"])
            for step, id_ in enumerate(gold, 1):
                cited = [other for other in gold if other != id_]
                score = logicbench.score(row, reply(other_answer(row), cited))
                self.assertEqual((score.missing_ids, score.first_missed_step), ([id_], step))


class Explanations(Case):
    def test_a_chain_is_in_order_and_a_withdrawn_fact_has_its_withdrawal(self):
        found = explained(MAZE, "true", ["E4", "E1", "E3", "E99"])
        self.assertEqual(found["answered"], "true, citing 4 ids")
        self.assertEqual(
            found["gold"], [("E4", "link p q"), ("E1", "link q r"), ("E6", "link r s")]
        )
        self.assertEqual(found["cited"][2:], [("E3", "link r s"), ("E99", None)])
        self.assertEqual(found["withdrawals"], [("E5", "unlink s r")])
        self.assertEqual(found["notes"]["E1"], "R is joined to P.")
        self.assertEqual(found["notes"]["E3"], "Withdrawn by E5.")

    def test_an_unknown_row_shows_the_withdrawal_whatever_is_cited(self):
        found = explained(BROKEN, "true", ["E1", "E2"])
        self.assertEqual(found["withdrawals"], [("E3", "unlink r q")])
        [(_, text)] = explained(BROKEN, "false", [])["sections"]
        self.assertEqual(text, "[E1] link p q\n[E2] link q r\n    but then [E3] unlink r q")

    def test_values_along_a_slice(self):
        self.assertEqual(
            explained(PURSE, "false", ["E1"])["notes"],
            {
                "E1": "Overwritten: the value at the end does not depend on it.",
                "E2": "Y has 5 coins.",
                "E3": "Y now has 5 + 2 = 7 coins.",
                "E4": "Y had 7 coins, so X now has 7 coins.",
                "E5": "X now has 7 - 3 = 4 coins.",
            },
        )

    def test_every_gold_step_has_a_note(self):
        for row in (*ladder_rows([1, 16]), *worlds(), *case_rows()):
            found = explained(row, other_answer(row), [])
            self.assertCountEqual(found["notes"], [id_ for id_, _ in found["gold"]])

    def test_a_deep_citation_is_kept_whole_unless_it_is_padded(self):
        row = ladder_row("connectivity", 64)
        found = explained(row, row["answer"], row["proof"][1:])
        self.assertEqual((len(found["gold"]), len(found["cited"]), found["more"]), (64, 63, 0))

        everything = [statement["id"] for statement in json.loads(row["statements"])]
        withdrawn = logicbench.score(row, reply(row["answer"], everything)).withdrawn_ids
        found = explained(row, row["answer"], everything)
        kept = {id_ for id_, _ in found["cited"]}
        self.assertEqual(len(kept), 2 * 64 + MOST_LINES)
        self.assertEqual(len(kept) + found["more"], len(everything))
        self.assertLess(set(row["proof"]), kept)
        self.assertEqual(len(found["withdrawals"]), len(kept.intersection(withdrawn)))

    def test_a_row_with_only_the_graded_columns_can_be_explained(self):
        bare = {column: MAZE[column] for column in ("answer", "statements", "query")}
        self.assertEqual(explained(bare, "true", ["E3"])["withdrawals"], [("E5", None)])

    def test_a_row_that_lacks_a_name_is_explained_without_values(self):
        self.assertEqual(explained(PURSE | {"names": "{}"}, "false", [])["notes"], {})

    def test_show(self):
        row = ladder_row("location", 64)
        shown = self.command("show", "--rows", write_lines(self.folder() / "rows.jsonl", [row]))
        for words in ("depth 64", row["question"], "and 25 more", logicbench.solution(row)):
            self.assertIn(words, shown)
