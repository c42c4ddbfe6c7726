import json

from support import Case, gold, problem, read_lines, worlds, write_lines

import logicbench

ROWS = [row for row in worlds() if row["proof"]][:4]


def measured(predictions, references=ROWS, name="logic-skeleton"):
    return logicbench.load_metric(name).compute(predictions=predictions, references=references)


def wrong(row):
    return "false" if row["answer"] == "true" else "true"


def mixed():
    """Right in 3, 2, 1 and 0 of three samples. The last row's label is right twice, with no proof."""
    a, b, c, d = ROWS
    return [
        [gold(a)] * 3,
        [gold(b), wrong(b), gold(b)],
        [wrong(c), wrong(c), gold(c)],
        [d["answer"], d["answer"], ""],
    ]


class Samples(Case):
    def test_the_mean_pass_at_k_and_the_majority(self):
        result = measured(mixed())
        expected = {"n": 4, "n_samples": 12, "pass_at_3": 3 / 4, "majority_accuracy": 3 / 4}
        self.assertEqual({key: result[key] for key in expected}, expected)
        self.assertAlmostEqual(result["accuracy"], 8 / 12)
        self.assertAlmostEqual(result["proof_accuracy"], 6 / 12)

    def test_a_row_given_again_is_a_sample_and_no_new_evidence(self):
        flat = [reply for replies in mixed() for reply in replies]
        self.assertEqual(measured(flat, [row for row in ROWS for _ in range(3)]), measured(mixed()))
        once = measured([gold(row) for row in ROWS])
        often = measured([gold(row) for row in ROWS] * 5, ROWS * 5)
        self.assertEqual((often["n"], often["accuracy_low"]), (4, once["accuracy_low"]))
        self.assertNotIn("pass_at_1", once)

    def test_uneven_samples_weigh_rows_alike_and_ties_share_the_point(self):
        a, b = ROWS[:2]
        with self.assertWarnsRegex(UserWarning, "1 row has fewer than 4 samples"):
            result = measured([[gold(a), wrong(a)], [gold(b), *[wrong(b)] * 3]], [a, b])
        self.assertEqual((result["accuracy"], result["majority_accuracy"]), (3 / 8, 1 / 4))
        self.assertEqual(result["pass_at_2"], (1 + 1 / 2) / 2)

    def test_each_doubling_has_a_pass_rate_and_a_short_row_changes_no_k(self):
        replies = [[gold(row), *[wrong(row)] * 7] for row in ROWS]
        result = measured(replies)
        self.assertEqual([result[f"pass_at_{k}"] for k in "1248"], [1 / 8, 1 / 4, 1 / 2, 1])
        replies[0] = [wrong(ROWS[0])]
        with self.assertWarnsRegex(UserWarning, "1 row has fewer than 8 samples"):
            result = measured(replies)
        self.assertEqual((result["pass_at_8"], result["n_short"]), (3 / 4, 1))

    def test_every_choice_of_a_response_is_a_sample(self):
        row = ROWS[0]
        choices = [{"message": {"content": gold(row)}}, {"message": {"content": wrong(row)}}]
        self.assertEqual(measured([{"choices": choices}], [row])["accuracy"], 0.5)

    def test_a_list_that_is_one_answer_stays_one(self):
        knapsack, square = problem("knapsack_4"), problem("latin_3")
        witness = json.loads(square["reference_witness"])
        values = list(witness.values())
        for row, reply, samples, accuracy in [
            (knapsack, ["camera", "compass"], 1, 1),
            (knapsack, ["camera", "compas"], 1, 0),
            (knapsack, ["I take camera, compass", "I take axe"], 2, 0.5),
            (square, [values[:3], values[3:6], values[6:]], 1, 1),
            (square, [{"cell": cell, "value": value} for cell, value in witness.items()], 1, 1),
            (square, [witness, dict.fromkeys(witness, values[0])], 2, 0.5),
        ]:
            result = measured([reply], [row], "default")
            self.assertEqual(
                (result.get("n_samples", 1), result["accuracy"]), (samples, accuracy), reply
            )

    def test_one_score_cannot_stand_for_several_samples(self):
        row = ROWS[0]
        self.assertTrue(logicbench.score(row, [gold(row)]).solved)
        self.assertIn("holds 2 samples", logicbench.score(row, [gold(row), wrong(row)]).reason)

    def test_files_folders_and_comparisons(self):
        here = self.folder()
        rows = write_lines(here / "rows.jsonl", ROWS)
        pairs = list(zip(ROWS, mixed(), strict=True))
        write_lines(
            here / "a.jsonl", [{"id": row["id"], "reply": r} for row, rs in pairs for r in rs]
        )
        write_lines(here / "b.jsonl", [{"id": row["id"], "reply": gold(row)} for row in ROWS])
        printed = self.command("score", here / "a.jsonl", "--rows", rows, "--out", here / "a")
        self.assertRegex(printed, r"solved +50.0% \(.*\) +4\n")
        samples = [line["sample"] for line in read_lines(here / "a/results.jsonl")]
        self.assertEqual(samples, [0, 1, 2] * 4)
        result = json.loads(
            self.command("compare", here / "a", here / "b.jsonl", "--rows", rows, "--json")
        )
        paired = result["proof_accuracy"]
        self.assertEqual((paired["n"], paired["only_b"], paired["p_value"]), (4, 3, 0.25))
        self.assertAlmostEqual(paired["difference"], 0.5)


class CutOff(Case):
    def test_every_route_gives_the_same_verdict(self):
        row = ROWS[0]
        for text, finish, status in [
            (f"A draft: {gold(row)} But", "length", "truncated"),
            (gold(row), "length", "solved"),
            (gold(row), "abort", "failed"),
            (gold(row), "content_filter", "refused"),
        ]:
            body = {"choices": [{"message": {"content": text}, "finish_reason": finish}]}
            point = float(status == "solved")
            self.assertEqual(logicbench.score(row, body).status, status)
            self.assertEqual(measured([body], [row])["counts"][status], 1)
            self.assertEqual(logicbench.reward([body], **{k: [v] for k, v in row.items()}), [point])
