from support import Case, gold, ladder, problem, worlds

import logicbench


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

    def test_a_thought_that_the_prompt_opened_must_be_closed(self):
        [row] = ladder("world-ladder", depth=2, count=1)
        draft = f"Perhaps {gold(row)} but let me check"
        replies = [draft, gold(row), f"{draft}</think>{gold(row)}"]
        user = {"role": "user", "content": "Think in <think> tags."}
        for prompt in [
            "<|im_start|>assistant\n<think>\n",
            "Assistant: <think>Okay,",
            "<|start|>assistant<|channel|>analysis<|message|>",
            [user, {"role": "assistant", "content": "<think>"}],
        ]:
            self.assertEqual(rewards([row] * 3, replies, prompt=prompt), [0, 0, 1], prompt)
        for prompt in ["<think>\n\n</think>\n\n", "<think> tags.<|im_start|>assistant\n", [user]]:
            self.assertEqual(rewards([row], [gold(row)], prompt=prompt), [1], prompt)

        chats = [[{"role": "assistant", "content": reply}] for reply in replies]
        chats.append([{"role": "assistant", "reasoning_content": draft, "content": gold(row)}])
        thinking = logicbench.make_reward(thinking=True)
        self.assertEqual(rewards([row] * 4, chats, thinking, [user]), [0, 0, 1, 1])
        with self.assertWarnsRegex(UserWarning, "thinking=True"):
            rewards([row] * 4, chats, prompt=[user])
        with self.refused("thinking must be True or False"):
            logicbench.make_reward(thinking="no")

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
