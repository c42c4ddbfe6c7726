import json
import math
import random

from support import Case

from benchmarks.horizon import coverage, ratio_coverage
from logicbench.scoring.horizon import Point, estimate_horizon
from logicbench.scoring.ratio import compare_horizons
from logicbench.scoring.wording import describe_horizon, describe_ratio

FIGURES = ("horizon", "horizon_low", "horizon_high", "horizon_80")
DEPTHS = [2**power for power in range(11)]


def rows(solved, of=20, rungs=DEPTHS):
    """`solved` has the number of rows solved on each rung."""
    return [
        (rung, float(n < count))
        for rung, count in zip(rungs, solved, strict=False)
        for n in range(of)
    ]


def horizon(points):
    return estimate_horizon(Point(*point) for point in points).as_summary()


def exact(chance, of=20):
    return [(rung, chance(rung)) for rung in DEPTHS for _ in range(of)]


class Horizon(Case):
    def test_it_recovers_a_logistic_curve(self):
        summary = horizon(exact(lambda rung: 1 / (1 + (rung / 50) ** 2), of=1000))
        self.assertAlmostEqual(summary["horizon"], 50, delta=0.05)
        self.assertAlmostEqual(summary["horizon_80"], 25, delta=0.05)
        self.assertAlmostEqual(summary["horizon_slope"], 2 * math.log(2), delta=0.001)

    def test_lopsided_curves_come_out_near_their_own_half_way_point(self):
        constant_error = horizon(exact(lambda rung: 0.5 ** (rung / 50)))
        self.assertAlmostEqual(constant_error["horizon"], 50, delta=5)
        # With equal weights, the slips on easy rungs would put this under 64.
        self.assertTrue(64 < horizon(rows([17] * 7 + [0] * 4))["horizon"] < 128)

    def test_these_give_no_figure(self):
        for points, words in [
            ([], "no result (no replies)"),
            (rows([20] * 11), "above 1,024"),
            (rows([1] * 11, of=1), "above 1,024"),
            (rows([0] * 11), "below 1"),
            (rows([10]), "none (one rung)"),
            (rows([20]), "none (one rung)"),
            (rows([20] * 10 + [17]), "above 1,024"),
            (rows([3, 1] + [0] * 9), "below 1"),
            (rows([18] * 11), "above 1,024"),
            (rows([2] * 11), "below 1"),
            (rows([10] * 11), "none (no clear fall)"),
            (rows([11, 10, 11, 9, 10, 11, 10, 9, 10, 10, 9]), "none (no clear fall)"),
            (rows([11] * 3), "none (no clear fall)"),
            (rows(range(0, 21, 2)), "none (no clear fall)"),
            (rows([0] * 5 + [20] * 6), "none (no clear fall)"),
            (rows([0] * 10 + [20]), "none (no clear fall)"),
        ]:
            with self.subTest(words=words, points=points[::20]):
                summary = horizon(points)
                self.assertEqual(describe_horizon(summary), words)
                self.assertEqual([summary[key] for key in FIGURES], [None] * 4)

    def test_a_bound_says_when_it_is_in_doubt(self):
        above = describe_horizon(horizon(rows([20] * 9 + [17, 12])))
        self.assertRegex(above, r"^above 1,024 \(perhaps as low as \d{3}\)$")
        below = describe_horizon(horizon(rows([8, 3] + [0] * 9)))
        self.assertRegex(below, r"^below 1 \(perhaps as high as 1\.\d\)$")

    def test_an_end_beyond_the_rungs_is_stated_as_a_bound(self):
        high = horizon(rows([20] * 8 + [17, 13, 8]))
        self.assertRegex(describe_horizon(high), r"^\d{3} \(\d{3} to above 1,024\)$")
        low = horizon(rows([12, 7, 3] + [0] * 8))
        self.assertRegex(describe_horizon(low), r"^1\.\d \(below 1 to 2(\.\d)?\)$")
        self.assertEqual([high["horizon_high"], low["horizon_low"], low["horizon_80"]], [None] * 3)

    def test_a_clean_step_lies_between_its_two_rungs(self):
        self.assertEqual(describe_horizon(horizon(rows([20] * 5 + [0] * 6))), "23 (16 to 32)")
        for rungs in (DEPTHS, [4, 1024], [18, 19, 20, 21], [1, 1000, 1001], [1, 2, 16384]):
            for of in (1, 4, 1000):
                for cut in range(1, len(rungs)):
                    summary = horizon(rows([of] * cut + [0] * 11, of, rungs))
                    below, above = rungs[cut - 1], rungs[cut]
                    self.assertTrue(below < summary["horizon_80"] < summary["horizon"] < above)
                    self.assertLessEqual(summary["horizon_low"] or 0, below)
                    self.assertGreaterEqual(summary["horizon_high"] or math.inf, above)

    def test_more_samples_of_a_row_are_not_more_rows(self):
        solved = [20, 20, 20, 15, 10, 5, 0, 0, 0, 0, 0]
        shares = [(rung, n / 20) for rung, n in zip(DEPTHS, solved, strict=True)] * 20
        self.assertEqual(horizon(shares), horizon(rows(solved)))

    def test_any_rows_give_ordered_figures_within_the_rungs(self):
        rng = random.Random(1)
        for _ in range(400):
            rungs = sorted(rng.sample([*DEPTHS, 3, 5, 1000, 1001, 16384], rng.randint(2, 7)))
            shares = [rng.choice([0, 1, 0.5, rng.random()]) for _ in rungs]
            if rng.random() < 0.5:
                shares.sort(reverse=True)
            points = [
                point
                for point in zip(rungs, shares, strict=True)
                for _ in range(rng.choice([1, 4, 300]))
            ]
            summary = horizon(points)
            json.dumps(summary, allow_nan=False)
            self.assertEqual(summary, horizon(reversed(points)))
            self.assertNotIn("e+", describe_horizon(summary))
            for keys in (("horizon_low", "horizon", "horizon_high"), ("horizon_80", "horizon")):
                figures = [summary[key] for key in keys if summary[key] is not None]
                in_order = [rungs[0], *figures, rungs[-1]]
                self.assertEqual(in_order, sorted(in_order), (rungs, shares))

    def test_rows_that_rise_across_a_half_give_no_figure(self):
        for solved, of, words in [
            ([20, 20, 20, 20, 20, 0, 0, 0, 0, 20, 20], 20, "from 32 to 512"),
            ([0, 0, 0, 0, 20, 20, 20, 0, 0, 0, 0], 20, "from 1 to 16"),
            ([0, 0, 0, 0, 4, 4, 4, 0, 0, 0, 0], 4, "from 4 to 64"),
        ]:
            summary = horizon(rows(solved, of))
            self.assertEqual(describe_horizon(summary), f"none (the curve rises {words})")
            self.assertEqual({summary[key] for key in (*FIGURES, "horizon_below")}, {None})
        slow_start = horizon(rows([14, 20, 20, 18, 10, 2, 0, 0, 0, 0, 0]))
        self.assertAlmostEqual(slow_start["horizon"], 15, delta=2)

    def test_the_interval_covers_the_truth_at_the_default_count(self):
        for design, widest in [("grid", 2.6), ("50%", 2.6)]:
            for shape in ("logistic", "constant error"):
                with self.subTest(shape, design=design):
                    result = coverage(design, shape, 300)
                    self.assertGreaterEqual(result.covered * (1 - result.silent), 0.9)
                    self.assertLess(result.width, widest)

    def test_it_does_so_on_close_rungs_and_after_stopping_at_a_precision(self):
        for design in ("close rungs", "20%"):
            self.assertGreaterEqual(coverage(design, "constant error", 100).covered, 0.9, design)


def ratio_of(a, b):
    return compare_horizons(*({n: Point(*each) for n, each in enumerate(side)} for side in (a, b)))


class Ratio(Case):
    def test_pairing_narrows_the_interval(self):
        a = rows([20, 20, 18, 14, 10, 6, 2, 0, 0, 0, 0])
        b = rows([20, 20, 19, 16, 12, 8, 4, 1, 0, 0, 0])
        shuffled = sorted(random.Random(0).sample(b, len(b)), key=lambda point: point[0])
        paired, unpaired = (ratio_of(a, other) for other in (b, shuffled))
        self.assertEqual(paired["ratio"], horizon(b)["horizon"] / horizon(a)["horizon"])
        self.assertEqual(paired["ratio"], unpaired["ratio"])
        self.assertTrue(unpaired["ratio_low"] < 1 < paired["ratio_low"])
        self.assertRegex(describe_ratio(paired), r"^1\.\d\d \(1\.\d\d to 1\.\d\d\)$")

    def test_equal_replies_do_not_prove_equal_horizons(self):
        points = rows([20, 20, 18, 14, 10, 6, 2, 0, 0, 0, 0])
        result = ratio_of(points, points)
        self.assertTrue(result["ratio_low"] < result["ratio"] == 1 < result["ratio_high"])

    def test_it_needs_two_horizons(self):
        result = ratio_of(rows([20] * 5 + [0] * 6), rows([20] * 11))
        self.assertEqual(result["ahead"], "b")
        self.assertEqual((result["ratio"], result["b"]["horizon_above"]), (None, 1024))
        self.assertIn("needs two horizons", describe_ratio(result))

    def test_the_interval_covers_the_truth(self):
        for shared in (0, 0.9):
            result = ratio_coverage("grid", shared, 150)
            self.assertGreaterEqual(result.covered, 0.9)
