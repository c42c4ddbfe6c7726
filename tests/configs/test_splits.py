"""The splits of `logic-skeleton` and `generated-constraints`."""

from itertools import combinations

from support import TINY, Case, ladder

import logicbench
from logicbench.certify.batches import certify_row

SPLITS = ("test", "validation", "train")
MIN_SIZE = {"logic-skeleton": TINY, "generated-constraints": {"size": 10}}


class Splits(Case):
    def test_they_differ_in_their_rows_and_not_in_their_columns(self):
        for name, parameters in MIN_SIZE.items():
            splits = logicbench.load_dataset(name, count=7, **parameters)
            self.assertEqual(tuple(splits), SPLITS)
            for one, other in combinations(splits.values(), 2):
                self.assertEqual(one.features, other.features)
                self.assertFalse({*map(logicbench.prompt, one)} & {*map(logicbench.prompt, other)})
            for split, rows in splits.items():
                self.assertEqual(list(rows), ladder(name, count=7, split=split, **parameters))
                self.assertEqual([fault for row in rows for fault in certify_row(row).faults], [])
            self.assertEqual(list(splits["train"]), ladder(name, count=7, **parameters))

    def test_a_square_that_two_splits_draw_is_never_the_same_row(self):
        """All squares of one side have the same rules, so those alone tell the splits apart."""
        rules = []
        for split in SPLITS:
            rows = ladder(
                "generated-constraints", size=10, count=5, domains="latin_square", split=split
            )
            [text] = {row["nl_description"].partition("The rules:")[2] for row in rows}
            rules.append(text)
        self.assertEqual(len(set(rules)), 3)

    def test_a_run_asks_for_test_rows_and_is_not_compared_with_one_on_train(self):
        for name, parameters in MIN_SIZE.items():
            test, train = (
                logicbench.run(
                    lambda chat: "?", name, count=2, out=self.folder(), **parameters, **split
                )
                for split in ({}, {"split": "train"})
            )
            self.assertIn("|split:test|", test.summary["signature"])
            with self.refused("train split"):
                logicbench.compare(test, train)
