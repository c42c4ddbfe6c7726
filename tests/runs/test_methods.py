"""The ways to ask for an answer: modes, shots and base models."""

import json

from support import LADDERS, gold, ladder, problem

import logicbench
from runs.test_functions import ROWS, Notebook, reasoner
from servers import event, streamed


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
            self.run_grid(reasoner, mode="reasoned")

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


class Contexts(Notebook):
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
            self.assertIsNone(result.summary["horizon"])


class Shots(Notebook):
    def test_each_family_gets_its_own_solved_train_rows_as_chat_turns(self):
        chats = []
        result = self.run_grid(lambda chat: chats.append(chat) or reasoner(chat), shots=3)
        self.assertEqual(result.summary["solved"], 10 / 24)
        self.assertIn("shots:3", result.summary["signature"])
        prefixes = {(ROWS[chat[-1]["content"]]["family"], json.dumps(chat[:-1])) for chat in chats}
        self.assertEqual((len(prefixes), len({text for _, text in prefixes})), (2, 2))
        for family, text in prefixes:
            train = ladder(
                "world-ladder", families=family, depth="1,2", split="train", seed=1_000_003
            )
            by_prompt, turns = {row["prompt"]: row for row in train}, json.loads(text)
            self.assertEqual([turn["role"] for turn in turns], ["user", "assistant"] * 3)
            for asked, said in zip(turns[::2], turns[1::2], strict=True):
                self.assertTrue(
                    logicbench.score(by_prompt[asked["content"]], said["content"]).solved
                )

    def test_every_config_takes_them(self):
        for name in ("default", "generated-constraints", "logic-skeleton", *LADDERS):
            chats, few = [], {} if name == "default" else {"count": 1}
            logicbench.run(
                lambda chat, seen=chats: seen.append(chat) or "Hmm.", name, shots=1, **few
            )
            self.assertEqual({len(chat) for chat in chats}, {3})

    def test_a_base_model_continues_a_document_and_is_stopped_at_the_next_problem(self):
        def complete(request):
            problems = request.body["prompt"].split("### Problem\n")
            asked = problems[-1].removesuffix("\n\n### Solution\n")
            choice = {"index": 0, "text": reasoner([{"content": asked}]), "finish_reason": "stop"}
            return streamed([event({"choices": [choice]}), b"data: [DONE]\n\n"])

        self.solve = complete
        model = logicbench.Endpoint("base", api_style="completions")
        result = self.run_grid(model, shots=2)
        self.assertEqual(result.summary["solved"], 10 / 24)
        self.assertIn("api_style:completions", result.summary["signature"])
        for request in self.solver.requests:
            self.assertEqual(request.path, "/v1/completions")
            self.assertEqual(request.body["prompt"].count("### Solution"), 3)
            self.assertIn("\n### Problem", request.body["stop"])
            self.assertGreater(request.body["max_tokens"], 256)
