import pickle

from support import LADDERS, Case, cases, gold, ladder, problem, worlds

import logicbench
from logicbench.configs import open_config


def rewards(rows, completions, function=logicbench.reward, prompt=""):
    names = {name for row in rows for name in row} - {"prompt"}
    columns = {name: [row.get(name) for row in rows] for name in names}
    return function(
        completions=completions, prompts=[prompt] * len(rows), trainer_state=object(), **columns
    )


class Rewards(Case):
    def test_only_a_fully_right_answer_earns_one(self):
        proved, unknown = (
            next(row for row in worlds() if bool(row["proof"]) == has) for has in (True, False)
        )
        table = [
            (proved, gold(proved), 1),
            (proved, proved["answer"], 0.1),
            (proved, "unknown", 0),
            (proved, None, 0),
            (unknown, gold(unknown), 0.1),
            (problem("knapsack_4"), "camera, compass", 1),
            (problem("knapsack_4"), "camera", 0),
            (problem("teams_hub"), "unsatisfiable", 1),
        ]
        rows, replies, expected = map(list, zip(*table, strict=True))
        for wrap in (
            lambda text: text,
            lambda text: [{"role": "assistant", "content": text}],
            lambda text: [
                {"role": "assistant", "content": [{"type": "text", "text": text}]},
                {"role": "tool", "content": gold(proved)},
            ],
        ):
            self.assertEqual(rewards(rows, [wrap(reply) for reply in replies]), expected)

    def test_the_cases(self):
        for case in cases("rewards"):
            row = open_config(case["config"], case["parameters"] | {"split": "train"}).row(0)
            self.assertEqual(rewards([row], [case["completion"]]), [case["reward"]], case["kind"])

    def test_only_closing_markup_may_follow_the_answer_on_any_config(self):
        rows = [
            *(ladder(name, count=1)[0] for name in LADDERS),
            problem("latin_3"),
            problem("teams_hub"),
        ]
        for row in [*rows, next(row for row in worlds() if row["proof"])]:
            for form, paid in [
                ("Hm.</think>\n{}", 1),
                ("<answer>{}</answer><|im_end|>", 1),
                ("Final answer: **{}**.", 1),
                ("```json\n{}\n```\n", 1),
                ("Final answer: {}\nNow let me check that.", 0),
                ("Final answer: {}\n\nWait, the", 0),
                ("{}\n<think>That may be wrong.", 0),
            ]:
                completion = form.format(gold(row))
                for function in (logicbench.reward, logicbench.make_reward(partial=True)):
                    self.assertEqual(rewards([row], [completion], function), [paid], completion)

    def test_a_proof_in_prose_is_a_part_of_the_answer(self):
        [row] = ladder("world-ladder", depth=2, count=1)
        completion = f"Answer: {row['answer']}\nProof: {', '.join(row['proof'])}."
        self.assertEqual(rewards([row], [completion]), [1])

    def test_a_draft_that_the_limit_cut_at_its_very_end_is_known_by_its_last_token(self):
        [row] = ladder("world-ladder", depth=2, count=1)
        columns = {name: [value] * 4 for name, value in row.items()}
        token_ids = [[7, 2], [7, 8, 2], [7, 8, 9, 2], [7, 8, 9, 5]]
        paid = logicbench.reward([gold(row)] * 4, completion_ids=token_ids, **columns)
        self.assertEqual(paid, [1, 1, 1, 0])

    def test_a_reward_can_be_pickled_and_a_recording_says_why_it_cannot(self):
        self.assertEqual(pickle.loads(pickle.dumps(logicbench.make_reward())).__name__, "reward")
        with self.refused("the trainer's own process"):
            pickle.dumps(logicbench.Curriculum().recording())

    def test_another_tasks_row_gets_none_and_a_damaged_one_of_ours_is_an_error(self):
        ours = [*ladder("world-ladder", depth=2, count=1), problem("latin_3")]
        others = [{"answer": "42"}, {"id": "7", "benchmark": "gsm8k", "query": "6 times 7?"}, {}]
        replies = [*map(gold, ours), "42", "42", "42"]
        self.assertEqual(rewards(ours + others, replies), [1, 1, None, None, None])
        for row, column in [(ours[0], "statements"), (worlds()[0], "query"), (ours[1], "domains")]:
            with self.refused(column):
                rewards([row | {column: None}], [gold(row)])

    def test_a_curriculum_records_only_its_own_rows(self):
        curriculum = logicbench.Curriculum(depth=[1, 2], window=2)
        row, other = next(curriculum), {"answer": "42", "depth": 1, "split": "train"}
        for rung in (1, 2):
            paid = rewards([row, other], [gold(row), "42"], curriculum.recording())
            self.assertEqual((paid, curriculum.rung), ([1, None], rung))

    def test_a_curriculum_keeps_its_style(self):
        curriculum = logicbench.Curriculum(depth=[1, 2], style="brief")
        row = next(iter(curriculum.dataset()))
        self.assertEqual((row["style"], rewards([row], [gold(row)])), ("brief", [1]))
        with self.refused("style"):
            logicbench.Curriculum(depth=[1, 2], style="plain").load_state_dict(
                curriculum.state_dict()
            )

    def test_missing_or_short_columns(self):
        with self.refused("remove_unused_columns"):
            logicbench.reward(["true"], prompts=["x"])
        with self.refused("one value for each of 2"):
            rewards(worlds()[:1], ["true", "true"])
