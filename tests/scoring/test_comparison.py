from support import Case, gold, ladder

from logicbench.configs import KINDS
from logicbench.results.grading import samples_of
from logicbench.scoring.comparison import compare_rows

ROWS = ladder("world-ladder", depth=(1, 2, 4))


def solving_up_to(depth, otherwise):
    return [samples_of(row, gold(row) if row["depth"] <= depth else otherwise) for row in ROWS]


class UnknownRows(Case):
    def test_a_lead_counts_only_if_it_holds_however_they_would_have_gone(self):
        for otherwise, ahead in [("No idea.", "b"), (None, None)]:
            a, b = solving_up_to(1, otherwise), solving_up_to(2, "No idea.")
            test = compare_rows(KINDS["world_ladder"], a, b)["solved"]
            self.assertEqual((test["n"], test["only_b"], test["ahead"]), (60, 20, ahead))
            self.assertEqual(test["p_value"] < 0.05, bool(ahead))
