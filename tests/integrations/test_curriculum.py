import json
from collections import Counter
from itertools import islice

from support import Case, gold, ladder

import logicbench
from logicbench import Curriculum

SMALL = {"depth": [1, 2, 4], "families": "number,order", "window": 8}


def take(curriculum, n):
    return list(islice(curriculum, n))


def train(curriculum, n, reward):
    rows = []
    for row in islice(curriculum, n):
        curriculum.record(row, reward(row))
        rows.append(row)
    return rows


class Climbing(Case):
    def test_it_climbs_to_the_first_rung_that_is_too_hard_and_keeps_easier_rows(self):
        curriculum = Curriculum(**SMALL | {"depth": [1, 2, 4, 8]}, easier=0.25)
        rows = train(curriculum, 450, lambda row: float(row["depth"] < 4))
        self.assertEqual(curriculum.rung, 4)
        self.assertEqual({row["depth"] for row in rows[:8]}, {1})
        depths = Counter(row["depth"] for row in rows[50:])
        self.assertEqual(set(depths), {1, 2, 4})
        self.assertAlmostEqual(depths[4] / 400, 0.75, delta=0.07)
        self.assertEqual(len({row["id"] for row in rows}), len(rows))
        self.assertEqual({row["split"] for row in rows}, {"train"})

    def test_it_needs_a_full_window_at_the_threshold(self):
        curriculum = Curriculum(**SMALL, threshold=0.75)
        row = next(curriculum)
        for reward in (0, 0, 0, 1, 1, 1, 1, 1):
            curriculum.record(row, reward)
            self.assertEqual(curriculum.rung, 1)
        curriculum.record(row, 1)
        self.assertEqual(curriculum.rung, 2)

    def test_the_top_rung_goes_on_for_ever(self):
        curriculum = Curriculum("constraint-ladder", size=[10, 12], window=2, easier=0)
        self.assertEqual(
            [row["size"] for row in train(curriculum, 8, lambda row: 1)], [10] * 2 + [12] * 6
        )

    def test_a_restored_one_goes_on_exactly_as_the_first(self):
        def reward(row):
            return float(row["index"] % 5 > 0)

        for stop in (0, 5, 13, 40):
            first, second = Curriculum(**SMALL), Curriculum(**SMALL)
            train(first, stop, reward)
            second.load_state_dict(json.loads(json.dumps(first.state_dict())))
            self.assertEqual(train(first, 30, reward), train(second, 30, reward))

    def test_a_state_that_does_not_fit_is_refused_and_changes_nothing(self):
        curriculum = Curriculum(**SMALL)
        state = curriculum.state_dict()
        for change, words in [
            ({"ladder": state["ladder"] | {"seed": 1}}, "seed=1"),
            ({"format_version": 2}, "newer"),
            ({"rung": 3}, "damaged"),
            ({"drawn": None}, "damaged"),
            ({"drawn": [1, -1, 1], "rung": 2}, "count"),
            ({"recent": ["high"], "rung": 2}, "finite number"),
        ]:
            with self.refused(words):
                curriculum.load_state_dict(state | change)
            self.assertEqual(curriculum.state_dict(), state)

    def test_bad_parameters(self):
        for parameters, words in [
            ({"name": "logic-skeleton"}, "needs a ladder"),
            ({"split": "test"}, "takes no split"),
            ({"count": 5}, "takes no count"),
            ({"threshold": 70}, "from 0 to 1"),
            ({"window": 0}, "window"),
            ({"easier": 1}, "below 1"),
            ({"depht": 4}, "did you mean 'depth'"),
        ]:
            with self.refused(words):
                Curriculum(**parameters)


class WithATrainer(Case):
    def test_the_dataset_follows_the_rewards_that_the_trainer_asks_for(self):
        curriculum = Curriculum(**SMALL, easier=0)
        reward = curriculum.recording(logicbench.make_reward(partial=True))
        self.assertEqual(reward.__name__, "partial_reward")
        depths = []
        for row in islice(curriculum.dataset(system="Be exact."), 20):
            self.assertEqual([message["role"] for message in row["prompt"]], ["system", "user"])
            completion = [{"role": "assistant", "content": gold(row)}]
            self.assertEqual(reward([completion], **{key: [row[key]] for key in row}), [1])
            depths.append(row["depth"])
        self.assertEqual(depths, [1] * 8 + [2] * 8 + [4] * 4)

    def test_evaluation_rows_do_not_move_it_and_other_processes_do(self):
        curriculum = Curriculum(**SMALL)
        rows = ladder("world-ladder", depth=1)
        columns = {key: [row[key] for row in rows] for key in rows[0]}
        curriculum.recording()(list(map(gold, rows)), **columns)
        self.assertEqual(curriculum.rung, 1)
        curriculum.recording(gather=lambda ours: [*ours, *[(1, 1.0)] * 8])(
            list(map(gold, rows)), **columns
        )
        self.assertEqual(curriculum.rung, 2)
