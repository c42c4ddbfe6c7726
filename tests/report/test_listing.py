from unittest import mock

from playwright.sync_api import expect

from report.base import BrowserCase, stairs


class Listing(BrowserCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        rows = stairs(300, depths=(1, 2, 4))
        cls.score("a", rows, [f"Apple {n}" for n in range(300)])
        cls.score("b & c", rows, ["right" if n < 200 else f"Berry {n}" for n in range(300)])
        cls.both = cls.report("a", "b & c")

    def shows(self, count, **menus):
        expect(self.page.locator("#count")).to_have_text(f"showing {count}")
        self.assertEqual(self.page.locator("#list details").count(), int(count.split()[0]))
        chosen = self.page.evaluate("[...new FormData(document.forms.filters)]")
        self.assertEqual({name: value for name, value in chosen if value}, menus)

    def follow_own_address(self):
        # `page.url` hears of a new address a moment after the page has it.
        self.visit(self.both, self.page.evaluate("location.hash"))

    def test_the_address_holds_the_filters(self):
        self.visit(self.both)
        self.shows("50 of 400")
        self.page.select_option("[name=run]", "b & c")
        self.page.select_option("[name=group]", "odd")
        self.page.fill("[name=text]", "berry 291")
        self.follow_own_address()
        self.shows("1 of 1", run="b & c", group="odd", text="berry 291")
        self.page.click("#clear")
        self.shows("50 of 400")

    def test_the_address_holds_an_open_failure_of_the_second_folder_past_the_first_page(self):
        self.visit(self.both)
        self.page.click("#more")
        self.page.click("#more")
        link = self.opened(370).locator(".permalink").get_attribute("href")
        for arrive in (self.follow_own_address, lambda: self.visit(self.both, link)):
            arrive()
            reply = self.page.locator("#list [open] .reply")
            expect(reply).to_have_text("Berry 270")
            expect(reply).to_be_in_viewport()

    def test_back_restores_the_list_along_with_the_menus(self):
        self.visit(self.both)
        self.page.select_option("[name=group]", "odd")
        self.page.click("#more")
        self.opened(120)
        self.page.locator("[name=text]").press_sequentially("apple 11")
        self.shows("1 of 1", group="odd", text="apple 11")
        self.page.go_back()  # once for the whole search
        self.shows("200 of 200", group="odd")
        expect(self.page.locator("#list [open] .reply")).to_have_text("Apple 241")
        self.page.go_back()
        expect(self.page.locator("#list [open]")).to_have_count(0)
        self.page.go_back()
        self.shows("50 of 400")
        self.page.go_forward()
        self.shows("200 of 200", group="odd")

    def test_back_from_another_page(self):
        self.visit(self.both)
        self.page.select_option("[name=by_depth]", "4")
        self.page.goto("about:blank")
        self.page.go_back()
        self.shows("50 of 134", by_depth="4")

    def test_tables_link_to_their_failures_and_back_returns_to_the_table(self):
        self.visit(self.both)
        tile = self.page.locator("#run2 .by-family td a").last
        tile.click()
        self.shows("17 of 17", run="b & c", benchmark="stairs", group="odd", by_depth="4")
        expect(self.page.locator("#count")).to_be_in_viewport()
        self.page.go_back()
        self.shows("50 of 400")
        expect(tile).to_be_in_viewport()
        self.page.click("text=A's failures that B solved")
        self.shows("50 of 200", run="a", benchmark="stairs", solved_by="b & c")

    def test_a_link_to_failures_works_a_second_time(self):
        self.visit(self.both)
        for _ in range(2):
            self.page.evaluate("scrollTo(0, 0)")
            self.page.locator("#run1 .chips a").first.click()
            expect(self.page.locator("#count")).to_be_in_viewport()

    def test_a_link_to_a_section_keeps_the_filters(self):
        self.visit(self.both, "#group=odd")
        self.page.click("nav >> text=Definitions")
        expect(self.page.locator("#definitions")).to_be_in_viewport()
        self.shows("50 of 200", group="odd")

    def test_a_link_from_another_report_says_what_is_not_here(self):
        self.visit(self.both, "#group=order&open=z/s1")
        self.assertEqual(self.text("#count"), "none")
        self.assertEqual(self.page.input_value("[name=group]"), "order")
        self.assertIn("does not list the failure z/s1", self.text("#notice"))

    def test_search_reads_the_rows_and_not_the_headings(self):
        self.visit(self.both)
        self.opened()
        for heading in ("Model answered", "Expected", "Reply"):
            self.assertIn(heading, self.text("#list [open]"))
        self.page.fill("[name=text]", "expected")
        self.assertEqual(self.text("#count"), "none")
        for words in ("S299", "stair number 299."):
            self.page.fill("[name=text]", words)
            self.shows("2 of 2", text=words)
        for words, count in (("answer wrong", 400), ("odd, depth 4", 67), ("berry &", 100)):
            self.page.fill("[name=text]", words)
            self.shows(f"50 of {count}", text=words)

    def test_search_takes_each_word_by_itself_and_numbers_whole(self):
        rows = stairs(24, depths=(1, 16, 128, 1024))
        rows = [row | {"family": row["family"].replace("odd", "latin_square")} for row in rows]
        self.score("words", rows, [f"I counted 1 and then {n}." for n in range(100, 124)])
        self.visit(self.report("words"))
        for words, count in [
            ("latin square", 12),
            ("square depth 16 latin", 3),
            ("depth 1", 6),
            ("depth 1,024", 6),
            ("then 110", 1),
            ("then 10 (", 0),
        ]:
            self.page.fill("[name=text]", words)
            self.assertEqual(self.page.locator("#list details").count(), count, words)

    def test_the_keyboard_keeps_its_place(self):
        self.visit(self.both)
        self.page.press("#more", "Enter")
        summary = self.page.locator("#list summary").nth(50)
        expect(summary).to_be_focused()
        self.page.keyboard.press("Enter")
        expect(self.page.locator("#list [open] .reply")).to_have_text("Apple 50")
        expect(summary).to_be_focused()

    def test_failures_past_the_limit_are_counted_and_each_sort_has_examples(self):
        self.score("many", stairs(120), ["wrong"] * 110 + [None] * 10)
        with mock.patch("logicbench.report.failures.MAX_FAILURES", 60):
            self.visit(self.report("many"))
        self.shows("50 of 120")
        self.assertIn("holds 66 of these 120 failures", self.text("#notice"))
        self.page.select_option("[name=kind]", "missing")
        self.shows("6 of 10", kind="missing")

    def test_each_failed_sample_has_its_own_address(self):
        self.score("samples", stairs(2), [["first", "right", "third"], ["right"] * 3])
        page = self.report("samples")
        self.visit(page)
        self.shows("2 of 2")
        self.assertIn("Pass@3\n100.0%", self.text(".cards"))
        self.visit(page, self.opened(1).locator(".permalink").get_attribute("href"))
        self.assertEqual(self.text("#list [open] .reply"), "third")
