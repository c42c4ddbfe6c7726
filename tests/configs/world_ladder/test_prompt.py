"""A prompt gives the rules that its row needs, and they lead to the proof that is graded."""

import json

from support import Case

from configs.world_ladder.test_rows import VALUES, rows_of, rules, sample
from logicbench.configs.world_ladder.generator import WorldCell, make_row

# Words that occur in the rules if, and only if, the history has an event with that operator.
TOPICS = {
    "follow": "goes to where another is",
    "swap": "trade places",
    "move": "named place",
    "add": "gains or loses",
    "copy": "A purse that is set to match",
    "add_if": '"if"',
    "toggle": "Flipping",
    "oppose": "opposite",
    "unlink": "passage",
    "unfix": "record",
}

STUMBLING = (
    "does not use",
    "fixed above",
    "fixed below",
    "just now",
    "at dawn",
    "is not in",
    "if one does not exist",
)


def trace(statements, subject, cell):
    """Cites ids as the prompt tells a reader to, with one branch for each of its rules."""
    traced, cited = {(cell, subject)}, []

    def instead(kind, owner, other):
        traced.remove((kind, owner))
        traced.add((kind, other))

    for statement in reversed(statements):
        op, (first, *rest) = statement["op"], statement["args"]
        if op == "swap" and ("place", first) not in traced:
            first, rest = rest[0], [first]
        if op == "give" and ("purse", first) not in traced:
            first = rest[1]
        if op in ("move", "follow", "swap"):
            kind = "place"
        elif op in ("set", "add", "give", "copy", "add_if"):
            kind = "purse"
        else:
            kind = "light"
        if (kind, first) not in traced:
            continue
        cited.append(statement["id"])
        if op in ("move", "set", "turn"):
            traced.remove((kind, first))
        elif op in ("follow", "swap", "copy", "match", "oppose"):
            instead(kind, first, rest[0])
        elif op == "add_if":
            traced.add(("light", rest[1]))
        elif op == "toggle_if":
            traced.add(("place", rest[0]))
    return cited[::-1]


class Rules(Case):
    def test_a_rule_is_given_exactly_when_its_events_occur(self):
        for row, record in sample():
            ops = {op for time, op, _ in record.history.statements if time > 0}
            text = "\n".join(rules(row))
            for op, words in TOPICS.items():
                self.assertEqual(words in text, op in ops, (row["id"], op))

    def test_tracing_as_the_rules_say_gives_the_gold_proof(self):
        for row, record in rows_of(*VALUES):
            cell = "place" if row["family"] == "location" else "purse"
            cited = trace(json.loads(row["statements"]), record.query.args[0], cell)
            self.assertEqual(cited, row["proof"], row["id"])

    def test_no_phrase_that_readers_stumbled_on(self):
        for row, _ in sample():
            prompt = row["prompt"].lower()
            self.assertEqual([phrase for phrase in STUMBLING if phrase in prompt], [])

    def test_the_form_of_the_reply_holds_only_placeholders(self):
        prompt = make_row(WorldCell("order", 2, None), 1, "test", 0)["prompt"]
        self.assertEqual(
            prompt.splitlines()[-2:],
            [
                "You may reason first. End your reply with one JSON object in this form:",
                '{"answer": "<light>", "proof": ["<id>", "<id>"]}',
            ],
        )
