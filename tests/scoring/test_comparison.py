from support import Case, gold, ladder

from logicbench.configs import KINDS
from logicbench.replies.messages import Output
from logicbench.results.grading import grade, outcome
from logicbench.scoring.comparison import compare_outcomes
from logicbench.scoring.scores import SKIPPED


def climbed_to(depth):
    outcomes = []
    for row in ladder("world-ladder", depth=(1, 2, 4)):
        said = Output(gold(row), None) if row["depth"] <= depth else Output(None, SKIPPED)
        outcomes.append(outcome(row, grade(row, said)))
    return outcomes


class Skipping(Case):
    def test_who_stopped_first_shows_in_solved_and_not_in_accuracy(self):
        result = compare_outcomes(KINDS["world_ladder"], climbed_to(1), climbed_to(2))
        self.assertEqual([result["solved"][key] for key in ("n", "only_b")], [60, 20])
        self.assertEqual(
            [result["accuracy"][key] for key in ("n", "only_b", "p_value")], [20, 0, 1]
        )
