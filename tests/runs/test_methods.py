"""The ways to ask for an answer, and what a run says of rows with no fair reply."""

import json

from support import gold, ladder, problem

import logicbench
from runs.test_functions import SMALL, Notebook, reasoner


class Methods(Notebook):
    def test_a_reasoned_reply_is_well_formed_if_it_ends_so(self):
        for row in (problem("latin_3"), problem("teams_hub")):
            for reply, is_well_formed in [
                (f"Let me think.\n{gold(row)}", True),
                (f"{gold(row)}\nThat is all.", False),
            ]:

                def model(messages, row=row, reply=reply):
                    self.assertRegex(messages[0]["content"], "step by step")
                    self.assertIn(logicbench.prompt(row), messages[0]["content"])
                    return reply

                summary = logicbench.run(model, rows=[row], mode="reasoned").summary
                self.assertEqual(
                    (summary["accuracy"], summary["format_compliance"]), (1, is_well_formed)
                )
        with self.refused("accepted: direct"):
            self.climb(reasoner, mode="reasoned")

    def test_generic_feedback_says_only_that_there_is_no_answer_set(self):
        for feedback, shows_core in [("core", True), ("generic", False)]:
            said = []

            def model(messages, said=said):
                said.append(messages[-1]["content"])
                return (
                    "```\nassign(a, b).\n:- assign(a, b).\n```"
                    if len(said) == 1
                    else "unsatisfiable"
                )

            summary = logicbench.run(
                model, rows=[problem("teams_hub")], mode="asp", repair_rounds=2, feedback=feedback
            ).summary
            self.assertIn("has no answer set", said[1])
            self.assertEqual(":- assign(a, b)." in said[1], shows_core)
            self.assertEqual((summary["accuracy"], summary["mean_repairs"]), (1, 1))
            self.assertIn(f"feedback:{feedback}", summary["signature"])


class NoFairReply(Notebook):
    def perfect(self, rows, longest=None):
        by_prompt = {row["prompt"]: row for row in rows}

        def model(messages):
            if longest and len(messages[0]["content"]) > longest:
                raise ValueError("the prompt is too long")
            return gold(by_prompt[messages[0]["content"]])

        return logicbench.run(model, rows=rows)

    def test_a_verdict_says_what_it_rests_on(self):
        rows = ladder("world-ladder", **SMALL | {"depth": "1,2,4,8,16,32"})
        free, limited = self.perfect(rows), self.perfect(rows, longest=2000)
        result = logicbench.compare(free, limited)
        self.assertLess(result["solved"]["p_value"], 0.01)
        self.assertEqual(result["solved"]["fair"]["difference"], 0)
        self.assertEqual(sum(result["no_fair_reply"]["b"].values()), result["solved"]["only_a"])
        printed = self.command("compare", free.folder, limited.folder)
        self.assertRegex(printed, r"B had no fair reply in some samples: \d+ failed, \d+ skipped")
        self.assertEqual(printed.count(f"{limited.summary['accuracy']:.1%} ("), 2)

    def test_constraints_satisfied_is_over_the_rows_that_were_asked(self):
        rows = ladder("constraint-ladder", size="10,20,40,80", domains="graph_coloring", count=4)
        witnesses = {row["prompt"]: json.loads(row["reference_witness"]) for row in rows}
        result = logicbench.run(
            lambda chat: dict(list(witnesses[chat[0]["content"]].items())[1:]), rows=rows
        )
        asked = [result.summary["by_size"][size]["csr"] for size in ("10", "20")]
        self.assertEqual(
            (result.summary["n_skipped"], result.summary["by_size"]["80"]["csr"]), (2, None)
        )
        self.assertAlmostEqual(result.summary["csr"], sum(asked) / 2)

    def test_contexts_are_compared_on_the_questions_that_both_have(self):
        with self.assertWarnsRegex(UserWarning, "left out"):
            rows = logicbench.load_dataset(
                "world-ladder",
                depth=[2, 32],
                context="1k,8k",
                families="location",
                count=24,
                split="test",
            )
        for is_solved, difference in [
            (lambda row: row["depth"] == 2, 0),
            (lambda row: row["context"] == 1000, -1),
        ]:
            replies = {row["prompt"]: gold(row) if is_solved(row) else "Hmm." for row in rows}
            result = logicbench.run(
                lambda chat, replies=replies: replies[chat[0]["content"]], rows=rows
            )
            paired = result.summary["paired_by_context"]["8000"]
            self.assertEqual((paired["against"], paired["solved"]["n"]), ("1000", 8))
            self.assertEqual(paired["solved"]["difference"], difference)
            self.assertEqual(paired["solved"]["p_value"] < 0.01, bool(difference))
            self.assertIn("pool 2 contexts", str(result))
