"""The certifier's reasoning, against the cases, the scorer, and the laws grounded in full."""

import json
import random
from collections import Counter

from support import Case, cases

import clingo

import logicbench
from certify.worlds.base import written
from logicbench.certify.worlds.derivation import CLASHES, Derivation
from logicbench.certify.worlds.encoding import QUERIES, Encoder, atoms, grounded, roles, source
from logicbench.certify.worlds.walks import compile_walk
from logicbench.worlds import queries
from logicbench.worlds.history import replay
from logicbench.worlds.ir import Law, Operator, State, Withdraw, Write, subterms
from logicbench.worlds.proofs import prove
from logicbench.worlds.vocabulary import OPERATORS, VOCABULARY
from worlds.samples import read_record


def derive(statements, op, *args, vocabulary=VOCABULARY):
    return Derivation(vocabulary, written(*statements), {"op": op, "args": list(args)})


def with_law(head, *body):
    law = Law(tuple(head.split()), (), tuple(tuple(atom.split()) for atom in body))
    return VOCABULARY._replace(laws=(*VOCABULARY.laws, law))


class Meaning(Case):
    def test_the_cases(self):
        for case in cases("worlds"):
            derivation = Derivation(VOCABULARY, case["statements"], case["query"])
            self.assertEqual(derivation.answers() or ["unknown"], [case["answer"]], case["name"])
            if case["shortest"]:
                shortest = derivation.shortest_proof(case["answer"])
                self.assertEqual(len(shortest), case["shortest"], case["name"])

    def test_open_queries(self):
        history = [
            *[("move", "x", "p"), ("move", "y", "q"), ("swap", "x", "y")],
            *[("set", "y", 7), ("copy", "x", "y"), ("give", "x", 2, "y")],
            *[("link", "p", "q"), ("link", "r", "q"), ("link", "p", "s"), ("unlink", "s", "p")],
            *[("above", "a", "b"), ("below", "c", "b"), ("above", "d", "a")],
        ]
        for query, answer, proof in [
            (("where", "x"), "q", ["E2", "E3"]),
            (("count", "x"), "5", ["E4", "E5", "E6"]),
            (("joined", "p", "s", "r", "t", "u"), "r", ["E7", "E8"]),
            (("under", "a", "d", "e", "f", "c"), "c", ["E11", "E12"]),
        ]:
            derivation = derive(history, *query)
            self.assertEqual(derivation.answers(), [answer])
            self.assertEqual(derivation.shortest_proof(answer), proof)
        joined = derive(history, "joined", "p", "s", "r", "t", "u")
        self.assertEqual(joined.lengths_ignoring_withdrawals(), {"r": 2, "s": 1})

    def test_the_scorer_agrees_on_arbitrary_questions_and_citations(self):
        rng, verdicts = random.Random(6), set()
        rows = logicbench.generate_worlds(seed=6, count=16, entity_count=16, simulation_steps=100)
        for row in rows:
            statements, query = json.loads(row["statements"]), json.loads(row["query"])
            asked_of, *others = query["args"]
            ops = {s["op"] for s in statements if s["args"][0] == asked_of}
            alike = {s["args"][0] for s in statements if s["op"] in ops} - {*others}
            for subject in [asked_of, *rng.sample(sorted(alike), min(2, len(alike)))]:
                world = {"statements": statements, "query": query | {"args": [subject, *others]}}
                record = read_record(world)
                proof = prove(record.history, record.query)
                cited = [s["id"] for s in statements if rng.random() < 0.85]
                derivation = Derivation(VOCABULARY, statements, world["query"], cited)
                self.assertEqual(derivation.answers() or ["unknown"], [proof.label])
                if proof.label == "unknown":
                    continue
                self.assertEqual(len(derivation.shortest_proof(proof.label)), len(proof.statements))
                reply = {"answer": proof.label, "proof": cited}
                reason = logicbench.score(world | {"answer": proof.label}, reply).reason
                self.assertEqual(derivation.cited_is_proof(), reason is None or "padded" in reason)
                verdicts.add(derivation.cited_is_proof())
        self.assertEqual(verdicts, {True, False})

    def test_a_clash_counts_only_if_its_facts_are_in_force_together(self):
        turned = [("above", "a", "b"), ("unfix", "a", "b"), ("above", "b", "a")]
        many = [*turned, ("unfix", "b", "a")] * 20
        self.assertEqual(derive(many, "on", "a").faults(), [])
        briefly = [*many, ("above", "a", "b"), ("above", "b", "a"), ("unfix", "a", "b"), *many]
        self.assertEqual(
            derive(briefly, "on", "a").faults(),
            ["the history is inconsistent: an ordering runs in a circle"],
        )

    def test_a_chain_longer_than_the_recursion_limit(self):
        chain = [("link", f"p{n}", f"p{n + 1}") for n in range(1500)]
        derivation = derive([*chain, ("apart", "p0", "p1500")], "connected", "p0", "p1500")
        self.assertEqual(len(derivation.shortest_proof("true")), 1500)
        self.assertIn("places that are apart", derivation.faults()[0])


class Laws(Case):
    CHAIN = (("above", "a", "b"), ("above", "b", "c"), ("above", "c", "d"))

    def test_an_added_law_is_followed(self):
        self.assertEqual(derive(self.CHAIN, "above", "d", "a").answers(), ["false"])
        both_ways = derive(
            self.CHAIN, "above", "d", "a", vocabulary=with_law("over x y", "above y x")
        )
        self.assertIn("in a circle", both_ways.faults()[0])

    def test_recursion_at_either_end_means_the_same(self):
        for body in (["over x y", "above y z"], ["over y z", "over x y"]):
            changed = with_law("over x z", *body)
            laws = tuple(law for law in changed.laws if law != VOCABULARY.laws[1])
            derivation = derive(
                self.CHAIN, "above", "a", "d", vocabulary=changed._replace(laws=laws)
            )
            self.assertEqual(derivation.shortest_proof("true"), ["E1", "E2", "E3"])

    def test_a_law_that_cannot_be_followed_is_refused(self):
        for body, words in [
            (["above x z", "above x y"], "not a chain"),
            (["above x y"], "not a chain"),
            (["above x y", "over y w", "above w z"], "only at either end"),
        ]:
            with self.refused("over", words):
                derive(self.CHAIN, "above", "a", "d", vocabulary=with_law("over x z", *body))


# The laws and the contradictions as they are written, for every pair at every moment M.
IN_FULL = """
    clash("an ordering runs in a circle") :- over(M,X,X), M != cited.
    clash("someone is in two disjoint groups") :-
        inside(M,X,G), disjoint(M,G,H), inside(M,X,H), M != cited.
    clash("a group is provably empty") :- disjoint(M,G,H), within(M,K,G), within(M,K,H), M != cited.
    clash("a route joins two places that are apart") :- apart(M,P,Q), connected(M,P,Q), M != cited.
    moment(cited).
    #minimize { 1,I : cite(I) }.
    #show clash/1. #show cite/1. #show proves/1.
"""
PROVED_BY = {
    "above": ("over(M,{0},{1})", "over(M,{1},{0})"),
    "member": ("inside(M,{0},{1})", "outside(M,{0},{1})"),
    "connected": ("connected(M,{0},{1})", "separated(M,{0},{1})"),
}
RANDOM_OPS = {
    "above": ["above", "above", "below", "unfix", "unfix"],
    "member": ["member", "member", "unlist", "subset", "subset", "subset", "disjoint"],
    "connected": ["link", "link", "link", "unlink", "unlink", "apart"],
}


def in_full(statements, op, args):
    """The clashes, the labels, and the size of the smallest set of statements that proves one."""
    rules = [IN_FULL, *(f"entity({sort}{n})." for sort in VOCABULARY.sorts for n in range(6))]
    for law in VOCABULARY.laws:
        head, *body = (f"{r}(M,{x.upper()},{y.upper()})" for r, x, y in (law.head, *law.body))
        axiom = ["moment(M)", f"entity({law.head[1].upper()})"]
        rules.append(f"{head} :- {', '.join(body or axiom)}.")
    timed = [(time, name, tuple(rest)) for time, (name, *rest) in enumerate(statements, 1)]
    for moment in range(1, len(timed) + 1):
        rules.append(f"moment({moment}).")
        in_force = replay(timed[:moment]).in_force
        for relation in VOCABULARY.relations:
            for (x, y), sources in in_force[relation.name].items():
                for pair in [f"{x},{y}", f"{y},{x}"] if relation.symmetric else [f"{x},{y}"]:
                    rules.append(f"{relation.name}({moment},{pair}).")
                    if moment == len(timed):
                        cite = f"cite({sources[0][0]})"
                        rules.append(f"{{{cite}}}. {relation.name}(cited,{pair}) :- {cite}.")
    for label, atom in zip(("true", "false"), PROVED_BY[op], strict=True):
        rules.append(f"proves({label}) :- {atom.format(*args)}, M = {len(timed)}.")
        rules.append(f":- proves({label}), not {atom.format(*args)}, M = cited.")
    control = clingo.Control(["--warn=none"])
    control.add("base", [], "\n".join(rules))
    control.ground([("base", [])])
    with control.solve(yield_=True) as models:
        best = [model.symbols(shown=True) for model in models][-1]
    clashes = {atom.arguments[0].string for atom in best if atom.name == "clash"}
    labels = sorted(atom.arguments[0].name for atom in best if atom.name == "proves")
    return clashes, labels, sum(atom.name == "cite" for atom in best)


def random_history(rng, op):
    """It may contradict itself, but withdraws only what was stated."""
    statements = []
    for name in rng.choices(RANDOM_OPS[op], k=rng.randint(4, 12)):
        sorts = [sort for _, sort in OPERATORS[name].parameters]
        if name.startswith("un") and statements:
            _, *args = rng.choice(statements)
            if [arg[:-1] for arg in args] == sorts:
                statements.append((name, *args))
        else:
            statements.append((name, *random_entities(rng, sorts)))
    return statements


def random_entities(rng, sorts):
    first, second = rng.sample(range(6), 2)
    return f"{sorts[0]}{first % 2 if sorts[0] == 'person' else first}", f"{sorts[1]}{second}"


class RandomHistories(Case):
    def test_walks_give_what_the_laws_give_in_full(self):
        rng, seen = random.Random(11), Counter()
        for op in [*PROVED_BY] * 45:
            statements, args = random_history(rng, op), random_entities(rng, QUERIES[op].sorts)
            clashes, labels, smallest = in_full(statements, op, args)
            derivation = derive(statements, op, *args)
            found = {fault.partition("inconsistent: ")[2] for fault in derivation.faults()} - {""}
            self.assertEqual((found, derivation.answers()), (clashes, labels), statements)
            seen.update(clashes)
            if labels and not clashes:
                self.assertEqual(len(derivation.shortest_proof(labels[0])), smallest, statements)
                seen.update([(op, labels[0])])
        every_label = {(op, label) for op in PROVED_BY for label in ("true", "false")}
        self.assertEqual(set(seen), {*CLASHES, *every_label})


class NothingIsForgotten(Case):
    def test_each_statement_is_restated_with_the_effects_of_its_definition(self):
        symmetric = {relation.name for relation in VOCABULARY.relations if relation.symmetric}
        for operator in VOCABULARY.operators:
            defined = {"states": set(), "withdraws": set(), "writes": set(), "reads": set()}
            for effect in operator.effects:
                if isinstance(effect, Write):
                    written_cell = (effect.cell, effect.owner)
                    defined["writes"].add(written_cell)
                    cells = {cell.name for cell in VOCABULARY.cells}
                    read = [term for term in subterms(effect.value) if term[0] in cells]
                    defined["reads"] |= {(*written_cell, *term) for term in read}
                else:
                    relation, x, y = effect.fact
                    facts = defined[{State: "states", Withdraw: "withdraws"}[type(effect)]]
                    facts.add((relation, x, y))
                    if relation in symmetric:
                        facts.add((relation, y, x))
            arguments = [
                "1" if sort in ("number", "flag") else name for name, sort in operator.parameters
            ]
            control = grounded(
                source("statements.lp"), f"{operator.name}(0,{','.join(arguments)})."
            )
            restated = {
                name: {tuple(map(str, found[1:])) for found in atoms(control, name, arity)}
                for name, arity in [("states", 4), ("withdraws", 4), ("writes", 3), ("reads", 5)]
            }
            self.assertEqual(restated, defined, operator.name)
        self.assertEqual(roles(VOCABULARY).conditional, {"add_if", "toggle_if"})

    def test_each_statement_leaves_the_values_that_its_definition_does(self):
        rng = random.Random(3)
        choices = {
            "person": ["ana", "ben", "cy"],
            "thing": ["lamp", "beacon"],
            "place": ["mill", "yard"],
            "number": range(1, 50),
            "flag": [True, False],
        }
        resets = {op.writes[0].cell: op.name for op in VOCABULARY.operators if op.is_reset}
        for operator in [op for op in VOCABULARY.operators if op.writes] * 8:
            history = [
                (resets[cell.name], owner, rng.choice(choices[cell.holds]))
                for cell in VOCABULARY.cells
                for owner in choices[cell.owner]
            ]
            unused = {sort: rng.sample(values, len(values)) for sort, values in choices.items()}
            history.append(
                (operator.name, *(unused[sort].pop() for _, sort in operator.parameters))
            )

            encoder = Encoder(VOCABULARY)
            control = grounded(source("statements.lp"), encoder.statements(written(*history)))
            restated = {tuple(map(str, found)) for found in atoms(control, "final", 3)}
            number_of = {symbol: number for number, symbol in enumerate(encoder.symbols())}
            cells = replay((1, op, tuple(args)) for op, *args in history).cells
            defined = {
                (cell, str(number_of[owner]), str(int(number_of.get(content, content))))
                for cell, values in cells.items()
                for owner, (content, _, _) in values.items()
            }
            self.assertEqual(restated, defined, history)

    def test_a_statement_that_is_not_restated_is_refused(self):
        parameters = (("p", "place"), ("q", "place"))
        bridge = Operator("bridge", "connectivity", parameters, (State(("link", "p", "q")),))
        grown = VOCABULARY._replace(operators=(*VOCABULARY.operators, bridge))
        with self.refused("does not say what the statement bridge means"):
            derive([("bridge", "p", "q")], "connected", "p", "q", vocabulary=grown)

    def test_each_query_is_restated(self):
        self.assertEqual(
            {op: len(query.sorts) for op, query in QUERIES.items()},
            {op: form.arity for op, form in queries.QUERIES.items()},
        )

    def test_each_stated_relation_can_take_part_in_a_contradiction(self):
        automata = [compile_walk(VOCABULARY, *hops) for hops in CLASHES.values()]
        used = {hop.relation for a in automata for hops in a.moves.values() for hop in hops}
        self.assertEqual(used, {relation.name for relation in VOCABULARY.relations})
