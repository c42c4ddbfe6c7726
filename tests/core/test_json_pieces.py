"""A JSON column that is parsed in pieces gives what it gives whole."""

import json
import random

from support import Case

from logicbench.core.columns import json_column
from logicbench.core.errors import InputError
from logicbench.core.json_pieces import json_pieces

# Texts that look like the places where a column is cut.
TEXTS = ["e1", "", "}, {", '", "', '"}, {"', "]", "\\", "é", '{"a": 1}, {"b": 2}']


def entry(rng, depth=0):
    if depth == 2 or rng.random() < 0.3:
        return rng.choice(TEXTS)
    if rng.random() < 0.3:
        return [entry(rng, depth + 1) for _ in range(rng.randrange(4))]
    return {f"{rng.choice(TEXTS)}{n}": entry(rng, depth + 1) for n in range(rng.randrange(4))}


def content(rng):
    entries = [entry(rng) for _ in range(rng.randrange(12))]
    return entries if rng.random() < 0.5 else {f"e{n}": item for n, item in enumerate(entries)}


def joined(text, length):
    whole, *rest = json_pieces({"column": text}, "column", length)
    for piece in rest:
        whole = whole | piece if isinstance(whole, dict) else whole + piece
    return whole


def outcome(parse, *arguments):
    try:
        return json.dumps(parse(*arguments))
    except InputError as error:
        return f"refused: {error}"


class Pieces(Case):
    def test_a_long_column_comes_in_short_pieces(self):
        for whole in ([{"id": n} for n in range(9000)], {f"e{n}": "Ana" for n in range(9000)}):
            sizes = [len(piece) for piece in json_pieces({"column": json.dumps(whole)}, "column")]
            self.assertEqual(sum(sizes), 9000)
            self.assertLess(max(sizes), 1000)

    def test_other_content_comes_whole(self):
        for stored, expected in (([1, 2], [1, 2]), (" [1]", [1]), ("7", 7), (float("nan"), None)):
            self.assertEqual(list(json_pieces({"column": stored}, "column", 0)), [expected])

    def test_the_pieces_hold_every_entry_in_order(self):
        rng = random.Random(1)
        for _ in range(2000):
            text = json.dumps(content(rng))
            self.assertEqual(json.dumps(joined(text, rng.randrange(30))), text)

    def test_damaged_text_gets_the_error_that_it_gets_whole(self):
        rng, refused = random.Random(2), 0
        for _ in range(2000):
            text = json.dumps(content(rng))
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(["", *'"[]{},']) + text[at + rng.choice([0, 1, 999]) :]
            expected = outcome(json_column, {"column": text}, "column")
            self.assertEqual(outcome(joined, text, rng.randrange(30)), expected, text)
            refused += expected.startswith("refused")
        self.assertGreater(refused, 1000)
