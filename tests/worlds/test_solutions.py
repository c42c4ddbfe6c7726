"""Worked solutions. What they state is checked by a replay that shares no code with the library."""

import json
import re
from collections import Counter

from support import ROOT, Case, worlds

import logicbench
from worlds.samples import case_rows, ladder_row, ladder_rows, written_row

ID = r"[OE]\d+"
NAME = r"(?:[Tt]he )?([A-Z]\w*(?: (?:[A-Z]\w+|lamp|lantern|beacon))?)"
RELATIONS = {"unfix": "above", "below": "above", "unlist": "member", "unlink": "link"}


class Replay:
    """The whole state before and after each statement, in the words of the prompt."""

    def __init__(self, row):
        names = json.loads(row["names"])
        self.said, self.before, self.after, self.undone_by = {}, {}, {}, {}
        state, standing = {}, {}
        for statement in json.loads(row["statements"]):
            id_, op = statement["id"], statement["op"]
            args = [names[a] if isinstance(a, str) else a for a in statement["args"]]
            self.said[id_] = op, args
            self.before[id_], state = state, state | self.changes(state, op, *args)
            self.after[id_] = state
            fact = RELATIONS.get(op, op), frozenset(args)
            if op.startswith("un"):
                self.undone_by |= dict.fromkeys(standing.pop(fact, []), id_)
            else:
                standing.setdefault(fact, []).append(id_)
        self.end = state

    @staticmethod
    def changes(now, op, x, y=None, z=None):
        match op:
            case "move":
                return {("at", x): y}
            case "follow":
                return {("at", x): now["at", y]}
            case "swap":
                return {("at", x): now["at", y], ("at", y): now["at", x]}
            case "set":
                return {("has", x): y}
            case "add":
                return {("has", x): now["has", x] + y}
            case "give":
                return {("has", x): now["has", x] - y, ("has", z): now["has", z] + y}
            case "copy":
                return {("has", x): now["has", y]}
            case "add_if" if now["lit", z]:
                return {("has", x): now["has", x] + y}
            case "turn":
                return {("lit", x): y}
            case "toggle":
                return {("lit", x): not now["lit", x]}
            case "match":
                return {("lit", x): now["lit", y]}
            case "oppose":
                return {("lit", x): not now["lit", y]}
            case "toggle_if" if now["at", y] == z:
                return {("lit", x): not now["lit", x]}
        return {}


def claims_hold(clause, before, after):
    """Whether one clause about a value is true. A clause of any other form fails."""
    if found := re.fullmatch(rf"{NAME} (was|is|is now) at {NAME}", clause):
        return (before if found[2] == "was" else after)["at", found[1]] == found[3]
    if found := re.fullmatch(rf"{NAME} (had|has|now has|still has) (\d+) coins?", clause):
        return (before if found[2] == "had" else after)["has", found[1]] == int(found[3])
    if found := re.fullmatch(rf"{NAME} now has (\d+) ([-+]) (\d+) = (\d+) coins?", clause):
        old, new = before["has", found[1]], after["has", found[1]]
        return (old, new - old, new) == (int(found[2]), int(found[3] + found[4]), int(found[5]))
    if found := re.fullmatch(rf"{NAME} (was|is|is now|stays) (lit|dark)", clause):
        return (before if found[2] == "was" else after)["lit", found[1]] == (found[3] == "lit")
    if found := re.fullmatch(rf"{NAME} goes from (lit|dark) to (lit|dark)", clause):
        states = before["lit", found[1]], after["lit", found[1]]
        return states == (found[2] == "lit", found[3] == "lit")
    return clause == ("the condition fails" if before == after else "the condition holds")


def follows(op, args, here, known):
    """What a fact in force adds to what is known of `here`: an entity, and its relation."""
    first, second = reversed(args) if op == "below" else args
    other = second if here == first else first
    match RELATIONS.get(op, op), known:
        case "above", "start" | "below" if here == first:
            return other, "below"
        case "above", "start" | "above" if here == second:
            return other, "above"
        case "link", "start" | "joined to":
            return other, "joined to"
        case ("link", "cut off from") | ("apart", "start" | "joined to"):
            return other, "cut off from"
        case ("member", "start") | ("subset", "in") if here == first:
            return other, "in"
        case "subset", "not in" if here == second:
            return other, "not in"
        case "disjoint", "in":
            return other, "not in"
    return None


class Solutions(Case):
    def rows(self):
        longer = [ladder_row(family, 8, context=8000) for family in ("conditional", "order")]
        return [*worlds(), *case_rows(), *ladder_rows((1, 2, 3, 8, 16, 64), count=2), *longer]

    def test_each_is_solved_by_a_shortest_proof(self):
        for row in self.rows():
            with self.subTest(row["id"]):
                text = logicbench.solution(row)
                score = logicbench.score(row, text)
                self.assertTrue(score.solved, score.reason)
                self.assertEqual(json.loads(text.splitlines()[-1])["proof"], score.proof)
                if "proof" in row:
                    self.assertEqual(len(score.proof), len(row["proof"]))
                if "depth" in row:
                    self.assertTrue(score.well_formed)

    def test_all_that_they_state_is_true_and_rests_on_what_came_before(self):
        self.seen = Counter()
        for row in self.rows():
            with self.subTest(row["id"]):
                self.check(row, logicbench.solution(row))
        for met in ("value", "lookup", "step", "withdrawal", "dead end"):
            self.assertGreater(self.seen[met], 20, met)

    def test_the_check_notices_a_false_statement(self):
        self.seen = Counter()
        for family, right, wrong in (
            ("number", r"= (\d+)", r"= 1\1"),
            ("conditional", "condition fails", "condition holds"),
            ("location", r"before E\d+", "before E1"),
            ("order", "is below", "is above"),
            ("connectivity", r"but E\d+", "but E1"),
        ):
            row = ladder_row(family, 16)
            with self.assertRaises(AssertionError):
                self.check(row, re.sub(right, wrong, logicbench.solution(row), count=1))

    def check(self, row, text):
        replay = Replay(row)
        *paragraphs, last = text.split("\n\n")
        for paragraph in paragraphs:
            heading, *lines = paragraph.splitlines()
            if heading.startswith("Trace back"):
                self.check_lookups(row, replay, lines)
            elif heading == "Now work forwards.":
                self.check_values(replay, lines)
            elif heading.startswith("Search"):
                self.check_search(replay, heading, lines)
            elif found := re.fullmatch(r"At the end (.*?)(?:, so .*|\.)", heading):
                for clause in found[1].split(" and "):
                    self.assertTrue(claims_hold(clause, None, replay.end), clause)
        for id_ in json.loads(last)["proof"]:
            self.assertRegex("\n".join(paragraphs), rf"(?m)^{id_}: |By {id_}, ")

    def check_lookups(self, row, replay, lines):
        """Each line quotes the last statement that could change a value that is already needed."""
        order, quoted = list(replay.said), set()
        for line in lines:
            found = re.fullmatch(rf"{NAME}('s place|'s coins|) (.*?): (\[({ID})\] .*)", line)
            name, cell, whens, quotation, id_ = found.groups()
            self.assertIn(quotation, row["prompt"].splitlines())
            for when in whens.split(" and "):
                reader = None if when == "at the end" else when.removeprefix("before ")
                self.assertIn(reader, {None, *quoted})
                earlier = order[: order.index(reader)] if reader else order
                writers = (i for i in reversed(earlier) if self.writes(*replay.said[i], name, cell))
                self.assertEqual(next(writers), id_, line)
            quoted.add(id_)
            self.seen["lookup"] += 1

    @staticmethod
    def writes(op, args, name, cell):
        ops = {
            "'s place": "move follow swap",
            "'s coins": "set add give copy add_if",
            "": "turn toggle match oppose toggle_if",
        }
        return op in ops[cell].split() and name in (args if op in ("swap", "give") else args[:1])

    def check_values(self, replay, lines):
        for line in lines:
            id_, said = line.removesuffix(".").split(": ")
            for clause in re.split(r"\. |, so | and ", said):
                self.assertTrue(claims_hold(clause, replay.before[id_], replay.after[id_]), line)
                self.seen["value"] += 1

    def check_search(self, replay, heading, lines):
        start = re.search(rf"from {NAME}", heading)[1]
        known = {start: "start"}
        for line in lines:
            here, said = re.fullmatch(rf"From {NAME}: (.*)\.", line).groups()
            self.assertIn(here, known)
            for sentence in said.split(". "):
                if found := re.fullmatch(rf"By ({ID}), {NAME} is ([a-z ]+?) {NAME}", sentence):
                    id_, one, relation, other = found.groups()
                    new, old = (other, one) if relation.endswith("in") else (one, other)
                    op, args = replay.said[id_]
                    self.assertEqual((old, set(args)), (start, {here, new}))
                    self.assertNotIn(id_, replay.undone_by)
                    self.assertEqual(follows(op, args, here, known[here]), (new, relation))
                    known[new] = relation
                    self.seen["step"] += 1
                elif found := re.match(rf"({ID}) would lead to {NAME}, but ({ID}) ", sentence):
                    self.assertEqual(set(replay.said[found[1]][1]), {here, found[2]})
                    self.assertEqual(replay.undone_by[found[1]], found[3])
                    self.seen["withdrawal"] += 1
                else:
                    self.assertIn("dead end", sentence)
                    self.check_dead_end(replay, here, known)
                    self.seen["dead end"] += 1

    def check_dead_end(self, replay, here, known):
        if known[here] == "start":
            return  # a search of heights goes only one way, and `follows` does not know which
        for id_, (op, args) in replay.said.items():
            in_force = id_ not in replay.undone_by and not op.startswith("un")
            if in_force and here in args and len(args) == 2:
                step = follows(op, args, here, known[here])
                self.assertTrue(step is None or step[0] in known, id_)

    def test_a_whole_solution(self):
        history = (
            "move ana p; move bo s; link p q; link p r; unlink p q; link p t; link r s; swap ana bo"
        )
        expected = """\
Trace back from the end, to the last statement that could change each value.
BO's place at the end: [E8] swap ana bo
ANA's place at the end: [E8] swap ana bo
BO's place before E8: [E2] move bo s
ANA's place before E8: [E1] move ana p

Now work forwards.
E1: ANA is at P.
E2: BO is at S.
E8: BO was at S, so ANA is now at S. ANA was at P, so BO is now at P.

At the end BO is at P and ANA is at S.

Search outwards from P, along the passages that are open at the end.
From P: E3 would lead to Q, but E5 closed it. By E4, R is joined to P. By E6, T is joined to P.
From R: By E7, S is joined to P.

S is joined to P, so the answer is true.

{"answer": "true", "proof": ["E1", "E2", "E8", "E4", "E7"]}"""
        row = written_row(history, "reach bo ana", "true")
        self.assertEqual(logicbench.solution(row), expected)

    def test_a_slice_of_thousands_of_steps_does_not_overflow_the_stack(self):
        row = ladder_row("number", 3000)
        self.assertTrue(logicbench.score(row, logicbench.solution(row)).solved)

    def test_a_damaged_row_gets_no_solution(self):
        row = written_row("link p q; link q r", "connected p r", "true")
        with self.refused("do not give its answer"):
            logicbench.solution(row | {"answer": "false"})
        with self.refused("prompt and names", "'p'"):
            logicbench.solution(row | {"names": "{}"})


class Manual(Case):
    def setUp(self):
        page = (ROOT / "docs/worlds.md").read_text()
        self.blocks = re.findall(r"^```text\n(.*?)\n```", page, re.S | re.M)

    def test_its_prompt_is_a_real_one(self):
        shown = self.command("show", 3, "--seed", 7, "--families", "location", "--prompt")
        for excerpt in self.blocks[0].split("\n...\n"):
            self.assertIn(excerpt, shown)

    def test_its_solutions_are_real_ones(self):
        _, history, traced, searched = self.blocks
        purse = written_row("set a 4; set b 10; add b 3; copy a b; add b -5", "holds a 12", "false")
        said = zip(json.loads(purse["statements"]), re.findall(ID, history), strict=True)
        purse |= {
            "statements": [statement | {"id": id_} for statement, id_ in said],
            "names": {"a": "Ana", "b": "Bo"},
            "prompt": history,
        }
        self.assertEqual(logicbench.solution(purse), traced)

        passages = "link e o; link e a; link e f; unlink e o; link f o"
        maze = written_row(passages, "connected e o", "true")
        maze["names"] = {"e": "Elm Yard", "o": "Oak Mill", "a": "Ash Cove", "f": "Fir Hall"}
        self.assertEqual(logicbench.solution(maze), searched)
