from support import Case

from scipy.stats import binomtest

from logicbench.scoring.statistics import mcnemar, paired_difference, wilson


def leads(only_a, only_b, n):
    return [-1] * only_a + [1] * only_b + [0] * (n - only_a - only_b)


class Statistics(Case):
    def test_against_scipy(self):
        for n in (1, 2, 7, 100, 5001):
            for k in {0, 1, n // 3, n // 2, n}:
                test = binomtest(k, n)
                self.assertAlmostEqual(mcnemar(k, n - k), test.pvalue)
                for ours, theirs in zip(
                    wilson(k / n, n), test.proportion_ci(method="wilson"), strict=True
                ):
                    self.assertAlmostEqual(ours, theirs)

    def test_no_disagreement(self):
        self.assertEqual(mcnemar(0, 0), 1)
        self.assertEqual(
            [round(end, 4) for end in paired_difference(leads(0, 0, 98))], [-0.0196, 0.0196]
        )
