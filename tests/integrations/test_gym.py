import json

from support import Case, ladder

import reasoning_gym
from reasoning_gym.coaching.curriculum_config import (
    CurriculumAttributeConfig,
    CurriculumExperimentConfig,
)
from reasoning_gym.coaching.experiment import CurriculumExperiment

import logicbench


class Gym(Case):
    def setUp(self):
        logicbench.register_reasoning_gym()  # a second call does no harm

    def test_items_are_the_train_rows_and_only_our_scorer_pays(self):
        for name, given, ours in [
            ("world_ladder", {"min_depth": 2, "max_depth": 6}, {"depth": (2, 4, 6)}),
            ("world_ladder", {"max_depth": 1, "style": "brief"}, {"depth": 1, "style": "brief"}),
            ("constraint_ladder", {"max_size": 20}, {"size": (10, 20)}),
            (
                "constraint_ladder",
                {"max_size": 10, "task": "explain"},
                {"size": 10, "task": "explain"},
            ),
        ]:
            items = reasoning_gym.create_dataset(name, seed=7, size=15, **given)
            rows = ladder(name.replace("_", "-"), seed=7, count=15, split="train", **ours)
            score = reasoning_gym.get_score_answer_fn(name)
            for item, row in zip(items, rows, strict=True):
                item = json.loads(json.dumps(item))
                self.assertEqual(item["question"], row["prompt"])
                self.assertEqual(item["metadata"]["source_dataset"], name)
                replies = (item["answer"], None, "", row["prompt"])
                self.assertEqual([score(reply, item) for reply in replies], [1, 0, 0, 0])

    def test_partial_credit(self):
        items = reasoning_gym.create_dataset("world_ladder", seed=7, min_depth=16, partial=True)
        row = ladder("world-ladder", seed=7, depth=16, split="train", count=1)[0]
        reply = json.dumps({"answer": row["answer"], "proof": row["proof"][:-1]})
        self.assertTrue(0.1 < items.score_answer(reply, items[0]) < 1)

    def test_an_experiment_climbs_each_curriculum(self):
        for name, rung, levels in [
            ("world_ladder", "depth", [1, 2]),
            ("constraint_ladder", "size", [10, 20]),
        ]:
            curricula = {name: CurriculumAttributeConfig(attribute_levels={rung: 0})}
            experiment = CurriculumExperiment(
                "test", CurriculumExperimentConfig(curricula), size=10, seed=1
            )
            for reached in (levels[:1], levels):
                items = [experiment.get_dataset_entry(index) for index in range(10)]
                self.assertEqual(
                    sorted({item["metadata"]["difficulty"][rung] for item in items}), reached
                )
                last = items[-1]
                self.assertEqual(
                    experiment.score_answer_with_id(last["answer"], last["metadata"]["entry_id"]), 1
                )
                experiment.update_difficulty(name, "increment")

    def test_bad_parameters(self):
        for given, words in [
            ({"min_depth": 0}, "min_depth"),
            ({"min_depth": 32}, "max_depth"),
            ({"split": "dev"}, "split"),
        ]:
            with self.refused(words):
                reasoning_gym.create_dataset("world_ladder", **given)
