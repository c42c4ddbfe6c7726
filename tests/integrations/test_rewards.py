from support import Case, gold, problem, worlds

import logicbench


def rewards(rows, completions):
    names = {name for row in rows for name in row} - {"prompt"}
    columns = {name: [row.get(name) for row in rows] for name in names}
    return logicbench.reward(
        completions=completions, prompts=[""] * len(rows), trainer_state=object(), **columns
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

    def test_missing_or_short_columns(self):
        with self.refused("remove_unused_columns"):
            logicbench.reward(["true"], prompts=["x"])
        with self.refused("one value for each of 2"):
            rewards(worlds()[:1], ["true", "true"])
