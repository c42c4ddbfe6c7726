import warnings

from support import Case

from logicbench.configs.world_ladder.config import WorldLadderParameters
from logicbench.configs.world_ladder.generator import WorldCell


def min_context(family, depth):
    return WorldCell(family, depth, None).min_context


def read(**given):
    return WorldLadderParameters.read(given)


class Accepted(Case):
    def test_the_default_is_eleven_depths_of_five_families_lowest_first(self):
        cells = read().cells()
        self.assertEqual(len(cells), 55)
        self.assertEqual(cells[0], WorldCell("location", 1, None))
        self.assertEqual(cells[-1], WorldCell("order", 1024, None))

    def test_a_depth_is_one_value_or_a_list_in_any_order(self):
        for given, depths in [
            (7, (7,)),
            ("16384", (16384,)),
            ("64, 4,16", (4, 16, 64)),
            ([4, "4", 2], (2, 4)),
            (range(1, 4), (1, 2, 3)),
        ]:
            self.assertEqual(read(depth=given).depth, depths)

    def test_a_context_may_be_written_in_thousands_or_millions(self):
        for given, contexts in [
            (8000, (8000,)),
            ("8000", (8000,)),
            (" 8K ", (8000,)),
            ("1.5k", (1500,)),
            ("1m", (1_000_000,)),
            ("32k,8k,8000", (8000, 32_000)),
            ([4000, "2k"], (2000, 4000)),
            (None, None),
        ]:
            self.assertEqual(read(depth=1, context=given).context, contexts)

    def test_a_cell_has_a_label_and_a_rung(self):
        self.assertEqual(WorldCell("order", 4, None).label, "order-d4")
        cell = WorldCell("order", 4, 8000)
        self.assertEqual((cell.label, cell.rung), ("order-d4-c8000", 4))


class Refused(Case):
    def test_a_wrong_depth(self):
        for depth in (0, -1, 16_385, [], "", "deep", 2.5, True, [4, 0], {"a": 1}):
            with self.subTest(depth), self.refused("depth", "from 1 to 16,384"):
                read(depth=depth)

    def test_a_wrong_context(self):
        for context in (
            "lots",
            0,
            -8000,
            1_000_001,
            "2m",
            "1.0005k",
            "8kb",
            [],
            "",
            True,
        ):
            with self.subTest(context), self.refused("context", "1,000,000", '"8k"'):
                read(context=context)

    def test_a_thousands_separator_is_not_read_as_a_list(self):
        for name, value in (("context", "32,000"), ("depth", "1,024")):
            with self.refused(name, "comma"):
                read(**{name: value})

    def test_too_many_cells(self):
        with self.refused("81,920,000 cells", "100,000"):
            read(depth=range(1, 16_385), context=range(8000, 9000))
        with self.refused("context has over 100,000 values"):
            read(context=range(1, 10**12))

    def test_a_family_of_another_config(self):
        with self.refused("sets", "location", "order"):
            read(families=["sets"])

    def test_a_parameter_of_another_config(self):
        with self.refused("length", "depth", "context", "families"):
            read(length="long")


class Fitting(Case):
    def test_a_cell_that_cannot_fit_is_left_out_with_a_warning(self):
        with self.assertWarnsRegex(UserWarning, "left out 1 of 4 cells.*order-d64-c8000"):
            parameters = read(depth=[4, 64], context="8k", families=["location", "order"])
        labels = [cell.label for cell in parameters.cells()]
        self.assertEqual(labels, ["location-d4-c8000", "order-d4-c8000", "location-d64-c8000"])

    def test_there_is_no_warning_if_all_fit(self):
        with warnings.catch_warnings(action="error"):
            self.assertEqual(len(read(depth=1, context=600).cells()), 5)

    def test_if_none_fits_the_error_gives_a_context_and_a_depth_that_do(self):
        self.assertLessEqual(min_context("order", 35), 8000)
        self.assertGreater(min_context("order", 36), 8000)
        needed = f"a context of {min_context('order', 512):,} or more"
        with self.refused("depth 512 cannot fit a context of 8,000", needed, "at most 35"):
            read(depth=512, context="8k", families="order")

    def test_a_depth_that_fits_no_context_is_told_to_go_without(self):
        with self.refused("no context", "a depth of at most"):
            read(depth=16_384, context="1m")

    def test_a_context_that_fits_no_depth_is_offered_none(self):
        with self.assertRaisesRegex(ValueError, "a context of 503 or more$"):
            read(context=100)
