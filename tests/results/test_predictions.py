import csv
import io
import json
import random
import warnings
from unittest import mock

from support import ROOT, TINY, Case, gold, ladder, problem, read_lines, write_lines

import pandas
import pyarrow
import pyarrow.parquet

import logicbench
from logicbench.results.folder import RESULTS
from logicbench.results.grading import grade
from logicbench.results.predictions import read_predictions

REPLIES = {
    "a": '{"answer": "true", "proof": ["E1"]}',
    "b": "Two\nlines; a, comma\u2028é\ttab",
    "c": "TRUE",
}
RECORDS = [{"id": id_, "reply": reply} for id_, reply in REPLIES.items()]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


def sheet(header=("id", "reply"), replies=REPLIES, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows([header, *replies.items()])
    return out.getvalue()


def message(text):
    return {"role": "assistant", "content": text}


class Reading(Case):
    def read(self, name, content, encoding="utf-8"):
        path = self.folder() / name
        path.write_bytes(
            content if isinstance(content, bytes) else content.encode(encoding, "surrogatepass")
        )
        return {id_: records[0].replies[0].text for id_, records in read_predictions(path).items()}

    def test_every_format_in_every_encoding(self):
        for name, text in [
            ("p.jsonl", LINES),
            (
                "p.jsonl",
                "\n"
                + LINES.replace("\n", "\r\n\r\n")
                .replace('"reply"', '"Completion"')
                .replace('"id"', '"ID"'),
            ),
            ("p.json", LINES),
            ("p.json", json.dumps(RECORDS)),
            ("p.json", json.dumps(RECORDS, indent=2)),
            ("p.json", json.dumps({"model": "m", "predictions": RECORDS}, indent=2)),
            ("p.csv", sheet()),
            ("p.csv", "sep=;\r\n" + sheet((" Id", "PREDICTION "), delimiter=";") + ";\r\n\r\n"),
            (
                "p.csv",
                'My "best" run, final\n,\n' + sheet(("id", "output", ""), quoting=csv.QUOTE_ALL),
            ),
            ("p.csv", sheet(("Custom ID", "response"))),
            ("p.tsv", sheet(("id", "response"), delimiter="\t")),
            ("p.txt", sheet(delimiter="\t")),
        ]:
            for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"):
                with self.subTest(text=text, encoding=encoding):
                    self.assertEqual(self.read(name, text, encoding), REPLIES)

    def test_parquet(self):
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(RECORDS), out := io.BytesIO())
        self.assertEqual(self.read("p.parquet", out.getvalue()), REPLIES)
        with self.refused("not a whole Parquet file"):
            self.read("p.parquet", out.getvalue()[:-9])

    def test_every_layout_of_one_json_object(self):
        frame = pandas.DataFrame(RECORDS).assign(seconds=1.5)
        as_messages = {id_: [message(reply)] for id_, reply in REPLIES.items()}
        for text in [
            json.dumps(REPLIES),
            json.dumps(REPLIES, indent=2),
            json.dumps(REPLIES).replace('", "b"', '",\n "b"'),
            json.dumps(as_messages),
            json.dumps({"a": as_messages["a"]} | {id_: REPLIES[id_] for id_ in "bc"}),
            "\n".join(json.dumps({id_: reply}) for id_, reply in REPLIES.items()),
            json.dumps(frame.to_dict("list")),
            frame.to_json(),
            frame.iloc[::-1].to_json(indent=1),
            *(frame.to_json(orient=name) for name in ("index", "split", "table", "records")),
            *(frame.set_index("id").to_json(orient=name) for name in ("columns", "index")),
        ]:
            with self.subTest(text):
                self.assertEqual(self.read("p.json", text), REPLIES)

    def test_messages_in_a_sheet(self):
        for printed in (json.dumps, str):
            cells = {id_: printed([message(reply)]) for id_, reply in REPLIES.items()}
            self.assertEqual(self.read("p.csv", sheet(replies=cells)), REPLIES)
        own_words = {"a": "{'answer': 'true', 'type': 'label'}", "b": "[{'role': open('x')}]"}
        self.assertEqual(self.read("p.csv", sheet(replies=own_words)), own_words)

    def test_random_replies_survive_a_round_trip(self):
        rng = random.Random(10)
        for _ in range(60):
            replies = {
                f"r{n}": "x" + "".join(rng.choices('a ,;\t"\n\r\u2028\x85\0é{\\', k=12))
                for n in range(4)
            }
            encoding = rng.choice(["utf-8", "utf-16"])
            lines = "\n".join(
                json.dumps({"id": i, "reply": r}, ensure_ascii=rng.random() < 0.5)
                for i, r in replies.items()
            )
            self.assertEqual(self.read("p.jsonl", lines, encoding), replies)
            self.assertEqual(
                self.read("p.csv", sheet(replies=replies, delimiter=rng.choice(",;\t")), encoding),
                replies,
            )

    def test_a_long_cell(self):
        replies = {"a": "“true”", "b": "x" * 200_000}
        self.assertEqual(self.read("p.csv", sheet(replies=replies)), replies)

    def test_symbols_in_unicode_are_not_taken_for_a_code_page(self):
        for reply in ("∀x∈S: ¬p ∧ q ⇒ r", "┌─┬─┐\n│1│2│\n└─┴─┘", "Ответ: да"):
            replies = {"logic-skeleton-42-0": reply}
            for encoding in ("utf-8", "utf-16-le", "utf-32"):
                self.assertEqual(self.read("p.csv", sheet(replies=replies), encoding), replies)

    def test_json_in_a_code_page_is_refused(self):
        with self.refused("p.jsonl is not utf-8 text", "save it as UTF-8"):
            self.read("p.jsonl", '{"id": "a", "reply": "Müller"}', "cp1252")

    def test_openai_batch_output(self):
        chat = {"choices": [{"message": {"content": "true"}}]}
        responses = {
            "output": [
                {"type": "reasoning"},
                {"type": "message", "content": [{"type": "output_text", "text": "no"}]},
            ]
        }
        lines = [
            {
                "id": "batch_1",
                "custom_id": "a",
                "response": {"status_code": 200, "body": chat},
                "error": None,
            },
            {
                "id": "batch_2",
                "custom_id": "b",
                "response": {"status_code": 200, "body": responses},
                "error": None,
            },
            {
                "id": "batch_3",
                "custom_id": "c",
                "response": {"status_code": 500, "body": {"error": {"message": "true"}}},
            },
            {
                "id": "batch_4",
                "custom_id": "d",
                "response": None,
                "error": {"code": "batch_expired"},
            },
        ]
        self.assertEqual(
            self.read("p.jsonl", "\n".join(map(json.dumps, lines))),
            {"a": "true", "b": "no", "c": None, "d": None},
        )

    def test_an_error_names_the_file_and_line(self):
        for name, text, words in [
            ("p.jsonl", LINES[:-8], ["p.jsonl:3", "not valid JSON"]),
            (
                "p.jsonl",
                LINES + '{"id": "d", "text": "x"}',
                ["p.jsonl:4", "one of reply", "'text'"],
            ),
            ("p.jsonl", LINES + '{"id": null, "reply": "x"}', ["p.jsonl:4", "the id must be"]),
            (
                "p.jsonl",
                '{"id": "a", "output": "x", "response": "y"}',
                ["p.jsonl:1", "different replies"],
            ),
            ("p.jsonl", '{"id": "a", "reply": "x", "reply": "y"}', ["p.jsonl:1", "two values"]),
            ("p.json", json.dumps([*RECORDS, {"id": "d"}], indent=1), ["p.json:14"]),
            ("p.json", '{"id": ["a", "b"], "reply": ["x"]}', ["p.json:1", "one entry for each"]),
            ("p.json", '{"a": "x", "a": "y"}', ["p.json:1", "two values"]),
            ("p.jsonl", '{"custom_id": "a", "body": {}}', ["p.jsonl:1", "input file"]),
            ("p.json", json.dumps(RECORDS)[:-1], ["cut off"]),
            ("p.csv", sheet() + "d,true, or false\n", ["p.csv:6", "3 cells"]),
            ("p.csv", sheet() + 'd,"cut\noff', ["p.csv:6", "cut off"]),
            ("p.csv", sheet(("key", "text")), ["p.csv:1", "no header"]),
            ("p.csv", "id,reply\n", ["no predictions"]),
            ("p.eval", "PK\x03\x04", ["not a whole log of Inspect"]),
            ("p.xlsx", "PK\x03\x04", ["save it as CSV"]),
        ]:
            with self.subTest(text), self.refused(*words):
                self.read(name, text)


class Scoring(Case):
    def statuses(self, row, *records, status=0):
        """How `score` marks the samples of one row, or its error."""
        folder = self.folder()
        lines = [
            record if "custom_id" in record else {"id": row["id"]} | record for record in records
        ]
        replies, rows = (
            write_lines(folder / "p.jsonl", lines),
            write_lines(folder / "r.jsonl", [row]),
        )
        printed = self.command("score", replies, "--rows", rows, "--out", folder, status=status)
        return printed if status else [line["status"] for line in read_lines(folder / RESULTS)]

    def test_each_case_file_gives_the_result_in_its_name(self):
        files = sorted((ROOT / "tests/cases/reply_files").iterdir())
        self.assertEqual(len(files), 10)
        for path in files:
            with self.subTest(path.name):
                summary = json.loads(self.command("score", path, "--count", 2, "--json"))
                share = {"all": 1, "none": 0}[path.name.partition("_")[0]]
                self.assertEqual(
                    (summary["n"], summary["accuracy"], summary["proof_accuracy"]),
                    (2, share, share),
                )

    def test_score_the_reward_and_the_metric_unwrap_as_a_file_does(self):
        rows, metric = (
            list(logicbench.generate_worlds(count=2)),
            logicbench.load_metric("logic_skeleton"),
        )
        columns = {name: [row[name] for row in rows] for name in rows[0]}
        for path in sorted((ROOT / "tests/cases/reply_files").glob("*.jsonl")):
            lines, share = read_lines(path), int(path.name.startswith("all"))
            replies = [line if "custom_id" in line else [*line.values()][1] for line in lines]
            with self.subTest(path.name):
                solved = [score.solved for score in map(logicbench.score, rows, replies)]
                self.assertEqual(solved, [share, share])
                self.assertEqual(logicbench.reward(replies, **columns), [share, share])
                summary = metric.compute(predictions=replies, references=rows)
                self.assertEqual(summary["accuracy"], share)

    def test_a_cut_off_is_seen_wherever_it_is_written(self):
        row = problem("latin_3")
        draft = f"Perhaps this:\n{gold(row)}\nLet me check"
        item = {"type": "message", "content": [{"type": "output_text", "text": draft}]}
        cut_off = [
            {"reply": draft, "finish_reason": "length"},
            {"reply": draft, "status": "truncated"},
            {"reply": draft, "Status": "Incomplete"},
            *({"reply": draft, name: "length"} for name in ("finishReason", "STOP-REASON")),
            {"reply": message(draft) | {"finish_reason": "length"}},
            {"reply": [message(draft) | {"finish_reason": "length"}]},
            {"reply": {"text": draft, "finish_reason": "length"}},
            {"model": "m", "response": draft, "done": True, "done_reason": "length"},
            {"output": [item], "status": "incomplete"},
            {"choices": [{"message": message(draft), "finish_reason": "length"}]},
        ]
        self.assertEqual(set(self.statuses(row, *cut_off)), {"truncated"})
        whole = [
            {"reply": draft, "finish_reason": "stop"},
            {"output": [item]},
            {"output": [{"type": "text", "text": draft}]},
            {"reply": {"content": draft}},
        ]
        self.assertEqual(set(self.statuses(row, *whole)), {"solved"})

    def test_a_cell_that_a_spreadsheet_cut_is_not_graded_on_its_draft(self):
        row, path = problem("latin_3"), self.folder() / "p.csv"
        draft = f"Perhaps this:\n{gold(row)}\n"
        for text, cause in [
            (draft.ljust(32_767, "x"), "truncated"),
            (draft.ljust(32_767, "x").replace("\n", "\r\n"), "truncated"),
            (f"\U0001f914{draft}".ljust(32_766, "x"), "truncated"),
            (draft.ljust(40_000, "x"), "solved"),
        ]:
            path.write_bytes(sheet(replies={"a": text}).encode())
            with warnings.catch_warnings(record=True, action="always") as said:
                verdict = grade(row, read_predictions(path)["a"][0].replies[0])
            self.assertEqual((verdict.status, len(said)), (cause, int(cause == "truncated")))
            self.assertEqual("spreadsheet" in str(verdict.reason), cause == "truncated")

    def test_a_sheet_from_excel_scores_the_same_or_names_its_encoding(self):
        rows, path = ladder("world-ladder", depth=1, count=3), self.folder() / "p.csv"
        replies = [f"Voilà — “fini”:\n{gold(rows[0])}", "I can\u2019t say.", "Answer: 123456 €"]

        def scored(encoding, status=0):
            cells = {row["id"]: reply for row, reply in zip(rows, replies, strict=True)}
            path.write_bytes(f"Résultats\r\n{sheet(replies=cells, delimiter=';')}".encode(encoding))
            printed = self.command("score", path, "--json", status=status)
            return printed if status else json.loads(printed)["counts"]

        for encoding in ("utf-8-sig", "cp1252", "utf-16"):
            self.assertEqual(scored(encoding), scored("utf-8"))
        self.assertEqual(scored("cp1252")["solved"], 1)
        replies[0] = f"Answer: “{rows[0]['answer']}”"
        self.assertIn('save the file as "CSV UTF-8"', scored("cp1252", status=2))

    def test_a_failed_request_is_not_the_models_fault(self):
        failed = [{"error": "busy"}, {"reply": "", "error": "busy"}, {"reply": {"error": "busy"}}]
        vertex = {"status": "Bad Request: no such model", "response": {}}
        failed += [vertex, vertex | {"custom_id": "latin_3"}, {"reply": "", "status": "timeout"}]
        self.assertEqual(set(self.statuses(problem("latin_3"), *failed)), {"failed"})

    def test_an_unknown_shape_is_an_error(self):
        for row in (problem("latin_3"), next(logicbench.generate_worlds(**TINY))):
            unknown = {"generations": [{"words": gold(row)}]}
            for record in [
                {"reply": unknown},
                {"reply": [unknown]},
                {"reply": {"role": "user", "content": gold(row)}},
                {"custom_id": row["id"], "response": unknown},
                {"custom_id": row["id"], "response": {"status_code": 200, "body": unknown}},
            ]:
                with self.subTest(record):
                    error = self.statuses(row, {"reply": gold(row)}, record, status=2)
                    self.assertIn("p.jsonl:2: expected text", error)

    def test_among_parsed_answers_one_that_says_nothing_is_unreadable(self):
        row = problem("latin_3")
        records = [{"reply": reply} for reply in ({"oh": "dear"}, {}, json.loads(gold(row)))]
        self.assertEqual(self.statuses(row, *records), ["unreadable", "unreadable", "solved"])

    def test_each_sample_is_graded_once(self):
        row = problem("latin_3")
        records = [{"reply": {"oh": "dear"}}, {"reply": json.loads(gold(row))}, {"reply": "hm"}]
        with mock.patch("logicbench.results.predictions.grade", wraps=grade) as counted:
            self.statuses(row, *records)
        self.assertEqual(counted.call_count, 3)

    def test_a_list_of_texts_and_a_repeated_id_are_samples(self):
        row = problem("knapsack_4")
        replies = [[gold(row), "hm"], ["camera", "compass"], gold(row)]
        self.assertEqual(
            self.statuses(row, *({"reply": reply} for reply in replies)),
            ["solved", "unreadable", "solved", "solved"],
        )
