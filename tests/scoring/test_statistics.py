from support import Case

from scipy.stats import binomtest

from logicbench.scoring.statistics import holm, mcnemar, p_from_margin, paired_difference, wilson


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

    def test_holm_steps_down_and_keeps_the_order(self):
        corrected = holm([0.04, 0.005, 0.6, 0.03, 0.01])
        self.assertEqual([round(p, 6) for p in corrected], [0.09, 0.025, 0.6, 0.09, 0.04])
        self.assertEqual(holm([0.7, 0.8]), [1, 1])

    def test_an_interval_that_ends_at_no_lead_has_p_of_five_percent(self):
        self.assertAlmostEqual(p_from_margin(0.3, 0.3), 0.05)
        self.assertEqual(p_from_margin(-0.3, 0.1), 1)
