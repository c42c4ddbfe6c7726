"""What both kinds of world share: a short answer, proved by citing statements."""

import json
import re
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple

from logicbench.core.checks import shown
from logicbench.core.collector import collector_paused
from logicbench.core.columns import Row, describe, need_columns
from logicbench.core.errors import InputError
from logicbench.replies import Reading
from logicbench.scoring.kind import MAX_LINES, Explanation, Kind, RewardTerms
from logicbench.scoring.rates import Rate
from logicbench.scoring.scores import Score
from logicbench.worlds.grading import ProofFault, closeness, find_slip, overwritten, review
from logicbench.worlds.history import withdrawals
from logicbench.worlds.proofs import prove
from logicbench.worlds.queries import UNKNOWN
from logicbench.worlds.reading import Record, read_names, read_record
from logicbench.worlds.solutions import findings, worked_solution
from logicbench.worlds.voices import TERSE, TOWN, Voice

PROOF_ACCURACY = Rate(
    "proof_accuracy",
    "proof accuracy",
    "The answer is right, and the cited statements prove it. "
    "Over the rows whose answer is not unknown.",
)

# How much of its proof's closeness a reply earns, unless it is solved. A solved reply's closeness
# is at least a half, so it earns more than any other. A wrong answer still earns something, or a
# slip in the last sum would undo a long proof, but so little that guessing does not pay.
_UNSOLVED_SHARE, _WRONG_SHARE = 1 / 2, 1 / 4

_SHOWN_STEPS = 40  # of a proof, in a terminal
_NEITHER = "the statements in force prove neither yes nor no"


class AnswerKey(NamedTuple):
    """What a row tells and asks, and its answer."""

    record: Record
    answer: str  # as a reply gives it
    label: str  # as `prove` gives it, so with a symbol in place of a name
    choices: Sequence[str] = ()  # the names that a reply may give, where a name is asked for


class ProvedKind(Kind):
    version: ClassVar[int]  # the newest `generator_version` of its rows
    answer_noun: ClassVar[str] = "answer"

    @abstractmethod
    def key(self, row: Row) -> AnswerKey: ...

    @abstractmethod
    def read(self, key: AnswerKey, reply: object) -> Reading: ...

    def record(self, row: Row) -> Record:
        return read_record(row, self.version)

    def voice(self, row: Row) -> Voice:
        return TOWN

    @collector_paused()
    def grade(self, row: Row, reply: object) -> Score:
        key = self.key(row)
        reading = self.read(key, reply)
        needs_proof = key.label != UNKNOWN
        if reading.answer is None:
            return Score(
                None,
                reading.well_formed,
                correct=False,
                reason=f"the reply is unreadable: {reading.fault}",
                proof=reading.proof,
                proof_valid=False if needs_proof else None,
            )

        # The proof of a wrong answer is reviewed too, as it shows where the chain broke.
        cited = reading.proof or []
        found = review(key.record, key.label, cited)
        correct = reading.answer == key.answer
        if correct:
            fault = found.fault if needs_proof else None
        else:
            reason = f"the {self.answer_noun} is {key.answer}, not {reading.answer}"
            if not needs_proof:
                reason += f": {_NEITHER}"
            elif found.fault is None:
                reason += ": every required step is cited, so the slip is in the working"
            fault = ProofFault(f"wrong {self.answer_noun}", reason)
        slip = find_slip(key.record, cited) if found.missing else None
        gold_ids = key.record.ids_in_order(key.record.gold.steps) if slip else []
        return Score(
            reading.answer,
            reading.well_formed,
            correct=correct,
            reason=fault.reason if fault else None,
            proof=reading.proof,
            proof_valid=fault is None if needs_proof else None,
            failure_kind=fault.kind if fault else None,
            missing_ids=found.missing,
            withdrawn_ids=found.withdrawn,
            first_missed_step=found.first_missed_step,
            slip_id=slip,
            slip_step=gold_ids.index(slip) + 1 if slip else None,
            ending=reading.ending.value,
        )

    def values(self, row: Row, score: Score) -> Mapping[str, float | None]:
        return {PROOF_ACCURACY.key: score.proof_valid}

    def truth(self, row: Row) -> str:
        need_columns(row, ("answer", "statements", "query"))
        columns = (row["query"], row["statements"])
        texts = (column if isinstance(column, str) else json.dumps(column) for column in columns)
        return "".join([self.target(row), *texts])

    @collector_paused()
    def explain(self, row: Row, score: Score) -> Explanation:
        explanation: Explanation = {"question": row.get("question")}
        if score.answer is not None:
            explanation["answered"] = _answered(score)
        try:
            voice = self.voice(row)
        except InputError:  # a row can be scored without the definition of its style
            voice = TERSE
        if score.slip_id:
            [explanation["slip"]] = sentences(row, [score.slip_id], voice)
        return explanation | _explain_proof(row, self.record(row), score.proof or [], voice)

    @collector_paused()
    def solution(self, row: Row) -> str:
        need_columns(row, ("prompt", "names"))
        key, names, voice = self.key(row), read_names(row), self.voice(row)
        lines = voice.layout.sentences_in(str(row["prompt"]))
        if key.record.gold.label != key.label:
            raise InputError(
                f"{describe(row)}: its statements do not give its answer, {key.answer}"
            )
        try:
            return worked_solution(key.record, names, lines, key.answer, voice)
        except KeyError as error:
            raise InputError(
                f"{describe(row)}: its prompt and names must be as logicbench wrote them, "
                f"but they lack {shown(error.args[0])}"
            ) from None

    @collector_paused()
    def reward(self, row: Row, score: Score, terms: RewardTerms) -> float:
        if score.correct and score.proof_valid is None:  # a right "unknown", which has no proof
            padding = len(set(score.proof or [])) if terms.partial else 0
            return terms.unknown / (1 + padding)
        for_the_answer = terms.label_only if score.correct else 0.0
        if not terms.partial:
            return 1.0 if score.solved else for_the_answer
        if score.answer is None or not score.proof:
            return for_the_answer

        earned = closeness(self.record(row), score.proof)
        if not score.solved:
            earned *= _UNSOLVED_SHARE if score.correct else _WRONG_SHARE
        if earned == 1:
            return 1.0  # the sum below can be off in its last digit
        return for_the_answer + (1 - terms.label_only) * earned


def _answered(score: Score) -> str:
    cited = len(set(score.proof or []))
    if cited == 0:
        return f"{score.answer}, citing nothing"
    return f"{score.answer}, citing {cited:,} {'id' if cited == 1 else 'ids'}"


def proof_paragraph(row: Row, ids: Sequence[str], voice: Voice = TOWN) -> str:
    if not ids:
        return f"{_NEITHER.capitalize()}."
    lines = [f"  [{id_}] {text}" for id_, text in sentences(row, ids[:_SHOWN_STEPS], voice)]
    if len(ids) > _SHOWN_STEPS:
        lines.append(f"  and {len(ids) - _SHOWN_STEPS:,} more")
    return "\n".join(["Proof:", *lines])


def _explain_proof(row: Row, record: Record, cited: Sequence[str], voice: Voice) -> Explanation:
    gold = record.gold
    gold_ids, cited = record.ids_in_order(gold.steps), list(dict.fromkeys(cited))
    withdrawn_by = {
        record.id_of(fact): record.id_of(withdrawal)
        for fact, withdrawal in withdrawals(record.history).items()
    }
    kept = _most_telling(cited, set(gold_ids), set(withdrawn_by))

    notes = _findings(row, record, voice)
    for id_ in overwritten(record, record.statements(kept) - gold.statements):
        notes[id_] = "Overwritten: the value at the end does not depend on it."
    withdrawn = [id_ for id_ in kept if id_ in withdrawn_by]
    for id_ in withdrawn:
        notes[id_] = f"Withdrawn by {withdrawn_by[id_]}."
        notes[withdrawn_by[id_]] = f"It withdraws {id_}."

    undoing = list(dict.fromkeys(withdrawn_by[id_] for id_ in withdrawn))
    explanation: Explanation = {
        "gold": sentences(row, gold_ids, voice),
        "cited": sentences(row, kept, voice),
        "more": len(cited) - len(kept),
        "notes": notes,
        "withdrawals": sentences(row, undoing, voice),
    }
    if gold.label == UNKNOWN and (near_miss := _near_miss(row, record, withdrawn_by)):
        explanation["sections"] = [("Why neither answer is proved", near_miss)]
    return explanation


def _most_telling(cited: list[str], gold: set[str], withdrawn: set[str]) -> list[str]:
    """All of them, in their order. Very many are cut, sparing the gold and then the withdrawn."""
    ranked = sorted(cited, key=lambda id_: (id_ not in gold, id_ not in withdrawn))
    kept = set(ranked[: 2 * len(gold) + MAX_LINES])
    return [id_ for id_ in cited if id_ in kept]


def _findings(row: Row, record: Record, voice: Voice) -> dict[str, str]:
    try:
        return findings(record, read_names(row), voice)
    except (InputError, KeyError):
        # A `logic-skeleton` row can be scored without its names, or with only some of them.
        return {}


def _near_miss(row: Row, record: Record, withdrawn_by: dict[str, str]) -> str | None:
    """The proof that there would be with no withdrawals, and under each withdrawn fact, its own."""
    history = record.history
    # A fact that was stated again is no break in the chain, so it goes by its later statement.
    facts = {name: pairs | history.in_force[name] for name, pairs in history.ever.items()}
    proof = prove(history, record.query, facts)
    steps = record.ids_in_order(proof.steps)
    if not steps:
        return None
    undoing = [withdrawn_by[id_] for id_ in steps if id_ in withdrawn_by]
    said = {id_: f"[{id_}] {text or ''}".strip() for id_, text in sentences(row, steps + undoing)}
    lines = []
    for id_ in steps:
        lines.append(said[id_])
        if id_ in withdrawn_by:
            lines.append(f"    but then {said[withdrawn_by[id_]]}")
    chain = "\n".join(lines)
    return (
        f"With nothing withdrawn, this chain would prove that the answer is {proof.label}:\n\n"
        f"{chain}\n\n"
        "A withdrawal breaks the chain, but does not prove the opposite: "
        "the same may still hold in a way that is never mentioned."
    )


STATEMENT_LINE = re.compile(r"^\[([OE]\d+)\] (.*)", re.M)
"""An id and its sentence, in a prompt of `logic-skeleton`."""


def sentences(row: Row, ids: Sequence[str], voice: Voice = TOWN) -> list[tuple[str, str | None]]:
    """Each id with its line in the prompt, or with None if it has none."""
    lines = voice.layout.sentences_in(str(row.get("prompt"))) if ids else {}
    return [(id_[:40], lines.get(id_)) for id_ in ids]
