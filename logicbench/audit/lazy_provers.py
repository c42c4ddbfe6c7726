"""Cites proofs without reasoning. Each prover is given the right answer for free."""

import sys
from bisect import bisect_left
from collections import defaultdict
from functools import cached_property, partial

from logicbench.audit.findings import LazyAttempt
from logicbench.worlds.grading import proof_among, proof_fault
from logicbench.worlds.history import Facts
from logicbench.worlds.ir import Statement
from logicbench.worlds.proofs import Chains, Proof, only, prove
from logicbench.worlds.queries import QUERIES, UNKNOWN, as_claim
from logicbench.worlds.reading import Record
from logicbench.worlds.vocabulary import OPERATORS

TASK = "lazy proof"

_PADDED = "ignoring withdrawals, padded"  # released mazes are open to it, so it has no limit
_MAX_DETOURS = 16  # each takes a search, and longer mazes have too many chains for it to pay

Citation = list[Statement]


class LazyProvers:
    """The lazy provers on one history."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self._history, self._query = record.history, record.query
        self._gold = record.gold

    def ids(self, citation: Citation) -> list[str]:
        return self._record.ids_in_order(citation)

    def attempts(self, limit: float | None) -> list[LazyAttempt]:
        """How each prover fares. A question whose answer is unknown has no proof to try."""
        if self._gold.label == UNKNOWN:
            return []
        attempts = [
            LazyAttempt(TASK, name, None if name == _PADDED else limit, self._is_valid(citation))
            for name, citation in self.fixed().items()
        ]
        for name, lines in self.tails().items():
            good_ks = self._good_ks(lines)
            attempts.append(LazyAttempt(TASK, name, limit, bool(good_ks), good_ks))
        return attempts

    def fixed(self) -> dict[str, Citation]:
        """What the provers with no parameter cite."""
        citations = {
            "everything": self._history.statements,
            "the asked domain": self._in_domain,
            "the last quarter": self._from_the_last_quarter(),
        }
        # Only chains can be withdrawn. For a slice, this prover would be the reasoning itself.
        if QUERIES[self._query.op].walk:
            citations["ignoring withdrawals"] = self._ignoring_withdrawals(self._history.ever)
            latest = _latest_tellings(self._history.ever)
            citations["ignoring withdrawals, latest telling"] = self._ignoring_withdrawals(latest)
            if QUERIES[self._query.op].claim:
                citations[_PADDED] = self._several_chains(latest)
        return citations

    def tails(self) -> dict[str, Citation]:
        """For each prover with a parameter k, the lines of which it cites the last k."""
        subject = self._query.args[0]

        def naming_subject(statements: Citation) -> Citation:
            return [(time, op, args) for time, op, args in statements if subject in args]

        return {
            "last k lines on the subject": naming_subject(self._history.statements),
            "last k lines on the subject, in its domain": naming_subject(self._in_domain),
            "last k lines of the asked domain": self._in_domain,
        }

    @cached_property
    def _in_domain(self) -> Citation:
        """The statements of every domain that the proof draws on."""
        asked = {OPERATORS[op].domain for _, op, _ in self._gold.steps}
        return [
            (time, op, args)
            for time, op, args in self._history.statements
            if OPERATORS[op].domain in asked
        ]

    def _from_the_last_quarter(self) -> Citation:
        """A proof that lies in the last quarter, or else the part of the right one that does."""
        statements = self._history.statements
        late = set(statements[len(statements) * 3 // 4 :])
        found = prove(self._history, self._query, only(self._history.in_force, late))
        proof = found if found.label == self._gold.label else self._gold
        return [statement for statement in proof.steps if statement in late]

    def _ignoring_withdrawals(self, facts: Facts) -> Citation:
        query = self._query
        if QUERIES[query.op].claim:
            query = as_claim(query, self._gold.label)
        return list(prove(self._history, query, facts).steps)

    def _several_chains(self, latest: Facts) -> Citation:
        """A chain that ignores withdrawals, and as many detours as a proof may be padded with."""
        claim = as_claim(self._query, self._gold.label)
        first = self._ignoring_withdrawals(latest)
        cited = set(first)
        for step in first[:_MAX_DETOURS]:
            others = only(latest, set(self._history.statements) - {step})
            nearest = partial(Chains.nearest_from, cited=cited)
            with_detour = cited | prove(self._history, claim, others, nearest).statements
            if len(with_detour) <= 2 * len(first):
                cited = with_detour
        return sorted(cited)

    def _good_ks(self, lines: Citation) -> range:
        """From the lowest to the highest k for which the last k of `lines` are a valid proof."""
        if not self._proof_in(lines):
            return range(0)
        ks = range(1, len(lines) + 1)
        first = bisect_left(ks, True, key=lambda k: bool(self._proof_in(lines[-k:])))
        proof = self._proof_in(lines[-ks[first] :])
        assert proof is not None
        # Over twice as many ids as the proof has steps are always padded.
        good = [k for k in ks[first : 2 * len(proof.steps)] if self._is_valid(lines[-k:])]
        if not good:
            return range(0)
        # A k beyond the number of lines cites them all.
        return range(good[0], good[-1] + 1 if good[-1] < len(lines) else sys.maxsize)

    def _proof_in(self, citation: Citation) -> Proof | None:
        return proof_among(self._record, self._gold.label, set(citation))

    def _is_valid(self, citation: Citation) -> bool:
        return proof_fault(self._record, self._gold.label, self.ids(citation)) is None


def _latest_tellings(facts: Facts) -> Facts:
    """Of a fact that was withdrawn and stated again, the latest statement is the one in force."""
    latest: Facts = defaultdict(dict)
    for relation, pairs in facts.items():
        latest[relation] = {pair: statements[-1:] for pair, statements in pairs.items()}
    return latest
