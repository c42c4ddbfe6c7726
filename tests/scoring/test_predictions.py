import csv
import io
import json
import random

from support import Case

import pyarrow
import pyarrow.parquet

from logicbench.scoring.predictions import read_predictions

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


class Reading(Case):
    def read(self, name, content, encoding="utf-8"):
        path = self.folder() / name
        path.write_bytes(
            content if isinstance(content, bytes) else content.encode(encoding, "surrogatepass")
        )
        return {id_: prediction.reply for id_, prediction in read_predictions(path).items()}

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

    def test_random_replies_survive_a_round_trip(self):
        rng = random.Random(10)
        for _ in range(60):
            replies = {
                f"r{n}": "x" + "".join(rng.choices('a ,;\t"\n\r\u2028\x85\ud83d\0é{\\', k=12))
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

    def test_a_windows_code_page_and_a_long_cell(self):
        replies = {"a": "“true”", "b": "x" * 200_000}
        self.assertEqual(self.read("p.csv", sheet(replies=replies), "cp1252"), replies)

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
            ("p.json", json.dumps(RECORDS)[:-1], ["cut off"]),
            ("p.csv", sheet() + "d,true, or false\n", ["p.csv:6", "3 cells"]),
            ("p.csv", sheet() + 'd,"cut\noff', ["p.csv:6", "cut off"]),
            ("p.csv", sheet(("key", "text")), ["p.csv:1", "no header"]),
            ("p.csv", "id,reply\n", ["no predictions"]),
            ("p.xlsx", "PK\x03\x04", ["save it as CSV"]),
        ]:
            with self.subTest(text), self.refused(*words):
                self.read(name, text)
