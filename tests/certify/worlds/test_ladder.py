# `keeping` calls its function at once, so a loop variable in it is safe.
# ruff: noqa: B023

import json
import random
import re
from functools import cache

from support import Case, worlds, write_lines

import pandas

import logicbench
from certify.worlds.base import check_wording, faults
from logicbench.certify.batches import certify_row
from logicbench.certify.worlds import ladder
from logicbench.certify.worlds.derivation import Derivation
from logicbench.certify.worlds.ladder import confusable_names
from logicbench.certify.worlds.ladder_english import reader_of
from logicbench.configs.world_ladder import generator
from logicbench.configs.world_ladder.families import FAMILIES
from logicbench.configs.world_ladder.style import BUILT_IN, Style, built_in
from logicbench.worlds.vocabulary import VOCABULARY
from worlds.samples import required_ids

MAZES = ("connectivity", "order")
WITHDRAWALS = ("unlink", "unfix")


@cache
def row_of(family, depth=8, context=None):
    return generator.make_row(generator.WorldCell(family, depth, context), 7, "test", 0)


def one_of_each_family(depth=8):
    return [row_of(family, depth) for family in FAMILIES]


def with_proof(row, ids):
    proof = [s["id"] for s in json.loads(row["statements"]) if s["id"] in ids]
    return row | {"proof": proof, "proof_length": len(proof)}


def keeping(row, keep):
    """The row with fewer events. Its English and its ids follow, so only its logic is wrong."""
    kept, new_id = [], {}
    for statement in json.loads(row["statements"]):
        if statement["id"].startswith("O") or keep(statement):
            letter = statement["id"][0]
            new_id[statement["id"]] = f"{letter}{1 + sum(s['id'][0] == letter for s in kept)}"
            kept.append(statement | {"id": new_id[statement["id"]]})

    def renumbered(line):
        return f"[{new_id[line[1]]}] {line[2]}" if line[1] in new_id else ""

    proof = [new_id[id_] for id_ in row["proof"] if id_ in new_id]
    text = re.sub(r"(?m)^\[(\w+)\] (.*\n)", renumbered, row["prompt"])
    return with_proof(row | {"statements": json.dumps(kept), "prompt": text}, proof)


def pair_of(statement):
    return frozenset(statement["args"])


class Maze:
    """The parts of a `connectivity` or `order` row."""

    def __init__(self, row):
        statements = json.loads(row["statements"])
        last_word = {pair_of(s): s for s in statements}
        self.closings = [s for s in last_word.values() if s["op"] in WITHDRAWALS]
        self.withdrawn = {pair_of(s) for s in self.closings}
        self.chain = {pair_of(s) for s in statements if s["id"] in row["proof"]}
        self.on_chain = frozenset().union(*self.chain)


class RightRows(Case):
    def test_random_cells(self):
        rng = random.Random(11)
        for family in FAMILIES:
            for depth in [*range(1, 11), *rng.sample(range(11, 70), 2)]:
                cell = generator.WorldCell(family, depth, None)
                split = rng.choice(["test", "validation", "train"])
                row = generator.make_row(cell, rng.getrandbits(63), split, rng.randrange(10**6))
                certificate = certify_row(row)
                self.assertEqual((certificate.faults, certificate.skipped), ([], None), row["id"])

    def test_random_contexts(self):
        rng = random.Random(12)
        for family in FAMILIES:
            for depth in (1, 3, 9):
                context = row_of(family, depth)["tokens"] + rng.choice([0, 30, 500, 3000])
                self.assertEqual(faults(row_of(family, depth, context)), "")

    def test_values_as_pandas_reads_them(self):
        row = row_of("number", 2, 2000)
        self.assertEqual(faults(row | {"context": 2000.0, "answer": int(row["answer"])}), "")
        self.assertEqual(faults(row_of("number", 2) | {"context": float("nan")}), "")

    def test_a_table_that_mixes_configs(self):
        rows = [row_of("order", 2), row_of("number", 2, 2000), worlds()[0]]
        path = self.folder() / "rows.jsonl"
        pandas.DataFrame(rows).to_json(path, orient="records", lines=True)
        self.assertEqual(self.command("certify", path), "3 of 3 rows certified\n")

    def test_the_command_names_the_row_that_fails(self):
        rows = one_of_each_family(2)
        rows[1] = rows[1] | {"answer": "1000"}
        out = self.command("certify", write_lines(self.folder() / "rows.jsonl", rows), status=1)
        right = row_of("number", 2)["answer"]
        self.assertEqual(
            out.splitlines(),
            [
                f"FAIL {rows[1]['id']}: the answer is 1000, but clingo derives {right}",
                "4 of 5 rows certified, 1 failed",
            ],
        )


class Answers(Case):
    def test_any_other_answer_is_caught(self):
        for row in one_of_each_family(2):
            if row["answer"].isdigit():
                others = [str(int(row["answer"]) + 1), f"{row['answer']} coins", "true"]
            else:
                names = list(json.loads(row["names"]).values())
                others = [*names, row["answer"].lower(), row["answer"].split()[0]]
            for other in set(others) - {row["answer"]}:
                self.assertEqual(
                    faults(row | {"answer": other}),
                    f"the answer is {other}, but clingo derives {row['answer']}",
                )

    def test_a_withdrawal_dropped_from_the_english_is_caught(self):
        for row in map(row_of, MAZES):
            id_ = Maze(row).closings[0]["id"]
            edited = re.sub(rf"\[{id_}\] .*\n", "", row["prompt"])
            self.assertIn(f"the English lacks {id_}", faults(row | {"prompt": edited}))

    def test_a_withdrawal_dropped_from_the_whole_row_gives_a_second_answer(self):
        for row in map(row_of, MAZES):
            maze, verdicts = Maze(row), []
            for closing in maze.closings:
                if pair_of(closing) & maze.on_chain:
                    edited = keeping(row, lambda statement: statement != closing)
                    verdicts.append(bool(re.search(r"derives [\w ]+ and ", faults(edited))))
            # A passage runs both ways, but a record that leads into the chain opens no way out.
            self.assertEqual(sum(verdicts), {"connectivity": 16, "order": 8}[row["family"]])

    def test_a_broken_chain_leaves_no_answer(self):
        for row in map(row_of, MAZES):
            lost = min(Maze(row).chain, key=sorted)
            edited = keeping(row, lambda statement: pair_of(statement) != lost)
            self.assertIn("clingo derives none", faults(edited))

    def test_an_impossible_history_is_caught(self):
        row = row_of("number")
        statements = json.loads(row["statements"])
        next(s for s in statements if s["op"] == "give")["args"][1] = 10_000
        self.assertIn("makes a count negative", faults(row | {"statements": statements}))

        row = row_of("order")
        statements = json.loads(row["statements"])
        cited = next(s for s in statements if s["id"] in row["proof"])
        statements.append(cited | {"id": f"E{len(statements) + 1}", "args": cited["args"][::-1]})
        self.assertIn("runs in a circle", faults(row | {"statements": statements}))


class Proofs(Case):
    def test_a_proof_that_lacks_any_step_is_caught(self):
        for row in one_of_each_family(4):
            for id_ in row["proof"]:
                broken = with_proof(row, set(row["proof"]) - {id_})
                self.assertEqual(faults(broken), "the proof does not prove the answer")

    def test_a_padded_proof_is_caught(self):
        for row in one_of_each_family():
            spare = next(f"E{n}" for n in range(1, 99) if f"E{n}" not in row["proof"])
            self.assertIn("not a shortest one", faults(with_proof(row, [*row["proof"], spare])))

    def test_citing_a_fact_from_before_its_withdrawal_is_caught(self):
        for row in map(row_of, MAZES):
            first_word = {pair_of(s): s["id"] for s in reversed(json.loads(row["statements"]))}
            stale = with_proof(row, [first_word[pair] for pair in Maze(row).chain])
            self.assertEqual(faults(stale), "the proof does not prove the answer")

    def test_ids_that_are_invented_repeated_or_out_of_order(self):
        row = row_of("location")
        for proof in (["E9999", *row["proof"]], row["proof"] * 2, row["proof"][::-1]):
            self.assertIn("once each and in history order", faults(row | {"proof": proof}))

    def test_the_scorer_agrees_on_random_citations(self):
        rng, verdicts = random.Random(13), set()
        for row in one_of_each_family(5):
            statements, query = json.loads(row["statements"]), json.loads(row["query"])
            for _ in range(8):
                # There is too little beside the proof to count as padding.
                cited = [id_ for id_ in row["proof"] if rng.random() < 0.88]
                cited += [statement["id"] for statement in rng.sample(statements, 3)]
                score = logicbench.score(row, {"answer": row["answer"], "proof": cited})
                whole = [*cited, *(set(row["proof"]) - set(required_ids(row)))]
                derivation = Derivation(VOCABULARY, statements, query, whole)
                self.assertEqual(derivation.cited_is_proof(), score.proof_valid, cited)
                verdicts.add(score.proof_valid)
        self.assertEqual(verdicts, {True, False})


class Promises(Case):
    def test_the_proof_holds_from_depth_to_a_tenth_more_events(self):
        row = row_of("location", 22)
        for depth, is_wrong in [(19, True), (20, False), (22, False), (23, True)]:
            self.assertEqual("but depth is" in faults(row | {"depth": depth}), is_wrong, depth)

    def test_a_proof_with_too_little_beside_it(self):
        for row in one_of_each_family():
            bare = keeping(row, lambda statement: statement["id"] in row["proof"])
            self.assertIn("the proof's 8 events hide among only 8", faults(bare))

    def test_a_last_event_that_names_the_subject(self):
        row = row_of("location")
        last = int(row["proof"][-1][1:])
        edited = keeping(row, lambda statement: int(statement["id"][1:]) <= last)
        self.assertIn("the last event names the subject", faults(edited))

    def test_a_count_that_stays_in_one_purse(self):
        edited = keeping(row_of("number"), lambda statement: statement["op"] == "add")
        self.assertIn("never passes from one purse to another", faults(edited))

    def test_conditions_that_never_ask_about_places(self):
        row = keeping(row_of("conditional"), lambda statement: statement["op"] != "toggle_if")
        self.assertIn("does not branch through both lights and places", faults(row))

    def test_a_maze_in_which_withdrawals_do_not_decide(self):
        for row in map(row_of, MAZES):
            maze = Maze(row)
            edited = keeping(row, lambda statement: pair_of(statement) not in maze.withdrawn)
            self.assertIn("only 1 of the candidates can be reached", faults(edited))
            self.assertIn("nothing beside the right chain is withdrawn", faults(edited))

    def test_a_withdrawn_short_cut_to_one_candidate(self):
        row = row_of("connectivity")
        statements, pair = json.loads(row["statements"]), json.loads(row["query"])["args"][:2]
        for op in ("link", "unlink"):
            statements.append({"id": f"E{len(statements) + 1}", "op": op, "args": pair})
        self.assertIn("differ in length: [1, ", faults(row | {"statements": statements}))

    def test_a_chain_in_which_nothing_is_stated_again(self):
        for row in map(row_of, MAZES):
            maze = Maze(row)
            edited = keeping(row, lambda s: pair_of(s) not in maze.chain or s["id"] in row["proof"])
            self.assertIn("no fact of the right chain was withdrawn and stated", faults(edited))

    def test_a_chain_with_no_dead_end(self):
        for row in map(row_of, MAZES):
            wanted = Maze(row).chain | Maze(row).withdrawn
            edited = keeping(row, lambda statement: pair_of(statement) in wanted)
            self.assertIn("no dead end", faults(edited))

    def test_a_repeated_candidate(self):
        row = row_of("order")
        query, names = json.loads(row["query"]), json.loads(row["names"])
        wrong = [symbol for symbol in query["args"][1:] if names[symbol] != row["answer"]]
        query["args"][query["args"].index(wrong[0])] = wrong[1]
        self.assertIn("does not offer 4 different candidates", faults(row | {"query": query}))


class Columns(Case):
    def test_a_wrong_family_is_caught(self):
        for row in one_of_each_family(1):
            for family in set(FAMILIES) - {row["family"]}:
                self.assertIn(
                    f"family is {family!r}, but should be {row['family']!r}",
                    faults(row | {"family": family}),
                )

    def test_wrong_values_are_caught(self):
        row = row_of("number", 2, 2000)
        for column, value, words in [
            ("proof_length", 9, "proof_length is 9"),
            ("context", 1500, "over the context of 1500"),
            ("context", 4000, "under 80% of the context"),
            ("context", 2001, "id is"),
            ("context", None, "id is"),
            ("context", "2k", "context must be an integer"),
            ("tokens", 1200, "words, digits and marks"),
            ("depth", 0, "depth must be an integer from 1"),
            ("seed", 8, "id is"),
            ("index", 1, "id is"),
            ("split", "train", "id is"),
            ("split", "dev", "unknown split"),
            ("generator_version", 2, "certifies only version 1"),
            ("names", "{}", "names lacks"),
        ]:
            self.assertIn(words, faults(row | {column: value}), (column, value))
        self.assertIn("at most 600", faults(row_of("number", 1) | {"tokens": 601}))

    def test_a_missing_column_is_named(self):
        row = row_of("number", 1)
        for column in set(row) - {"benchmark"}:
            rest = {name: value for name, value in row.items() if name != column}
            self.assertIn(f"lacks {column};", faults(rest))


class English(Case):
    def test_any_line_that_is_dropped_or_cut_short_is_caught(self):
        for row in [*one_of_each_family(1), row_of("conditional", 20)]:
            lines = row["prompt"].split("\n")
            told = [number for number, line in enumerate(lines) if line.startswith("[")]
            for number in set(range(len(lines))) - set(told[1:-1]):
                for new in ([], [lines[number][:-1]]) if lines[number] else ([],):
                    edited = "\n".join([*lines[:number], *new, *lines[number + 1 :]])
                    found = faults(row | {"prompt": edited})
                    self.assertRegex(found, "the English|not just the rules", lines[number])

    def test_a_changed_name_or_number_in_any_sentence_is_caught(self):
        rng = random.Random(14)
        for row in one_of_each_family(16):
            words = [name.split()[0] for name in json.loads(row["names"]).values()]
            arguments = rf"\b(?:{'|'.join(words)}|\d+(?= coins))\b"
            history = row["prompt"].partition("\n\nQuestion")[0]
            for found in rng.sample(list(re.finditer(arguments, history)), 6):
                other = rng.choice([word for word in words if word != found[0]])
                new = f"{found[0]}0" if found[0].isdigit() else other
                edited = row["prompt"][: found.start()] + new + row["prompt"][found.end() :]
                self.assertIn("does not say", faults(row | {"prompt": edited}))

    def test_changed_rules_are_caught_even_if_the_generator_wrote_them(self):
        plain = built_in("plain").definition
        changed = plain | {"prompt": plain["prompt"].replace("runs both ways", "runs one way only")}
        cell = generator.WorldCell("connectivity", 8, None, Style("changed", changed))
        row = generator.make_row(cell, 7, "test", 0) | {"style": "plain"}
        self.assertRegex(faults(row), "not just the rules.*runs one way only")

    def test_a_rule_that_the_row_does_not_need_is_caught(self):
        row = row_of("number")
        edited = keeping(row, lambda statement: statement["op"] != "give")
        self.assertRegex(faults(edited), "not just the rules.*gives or receives coins")

    def test_an_event_that_no_rule_explains_is_caught(self):
        row = row_of("number")
        statements = json.loads(row["statements"])
        next(s for s in statements if s["op"] == "add" and s["args"][1] > 0)["op"] = "set"
        self.assertIn("explains the events set", faults(row | {"statements": statements}))

    def test_another_question_is_caught(self):
        for row in one_of_each_family(1):
            other = row_of(row["family"], 2)["question"]
            edited = row["prompt"].replace(row["question"], other)
            self.assertIn("not just the rules", faults(row | {"prompt": edited}))
            self.assertIn("does not ask", faults(row | {"prompt": edited, "question": other}))

    def test_other_sentences_pass_only_if_a_model_retold_them(self):
        row = row_of("connectivity")
        row = row | {"prompt": row["prompt"].replace("] ", "] Legend has it: ")}
        self.assertIn("does not say", faults(row))

        retold = row | {"renderer": "some-model"}
        self.assertEqual(faults(retold), "")
        self.assertIn("not in logicbench's own wording", certify_row(retold).skipped)
        one_way = retold["prompt"].replace("runs both ways", "runs one way only")
        self.assertIn("runs one way only", faults(retold | {"prompt": one_way}))

    def test_names_that_are_too_much_alike(self):
        for pair in [
            ("Toruba Yard", "Toruba Mill"),
            ("Toruba", "Toroba lamp"),
            ("Toruba", "Torubas"),
            ("Storuba", "Toruba"),
        ]:
            self.assertEqual(confusable_names(["Balada", *pair]), pair)
        self.assertIsNone(confusable_names(["Toruba Yard", "Tobura Yard", "Toru", "Anna"]))

        row = row_of("location")
        first, second, *_ = json.loads(row["names"]).values()
        twin = first.split()[0] + "n"
        renamed = json.loads(json.dumps(row).replace(second.split()[0], twin))
        self.assertIn("too much alike", faults(renamed))


class NothingIsForgotten(Case):
    def test_every_family_question_and_sentence_is_restated(self):
        self.assertEqual(set(ladder.FAMILIES), set(FAMILIES))
        for style in map(built_in, BUILT_IN):
            queries = {query for query, _ in ladder.FAMILIES.values()}
            self.assertEqual(queries, set(style.wording.questions))
            nouns = {sort: style.nouns(sort)[0] for sort in ("person", "place", "thing")}
            check_wording(self, style.wording, reader_of(style).grammar, nouns)

    def test_every_column_and_the_version_are_restated(self):
        self.assertEqual(set(ladder.NEEDED_COLUMNS), set(generator.COLUMNS))
        self.assertEqual(ladder.VERSION, generator.VERSION)
