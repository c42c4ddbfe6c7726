"""The reasoning behind an answer, in words: a worked solution, and what each step establishes.

People fine-tune on solutions. So each is the record of a procedure that a reader of the prompt
could follow, and no line rests on anything that is found later.
"""

import json
from collections.abc import Mapping

from logicbench.worlds.queries import QUERIES, UNKNOWN, owners
from logicbench.worlds.reading import Record
from logicbench.worlds.solutions.search import Search
from logicbench.worlds.solutions.trace import Trace

__all__ = ["findings", "worked_solution"]


def worked_solution(
    record: Record, names: Mapping[str, str], sentences: Mapping[str, str], answer: str
) -> str:
    """`sentences` has the prompt's line for each id, and `answer` is as a reply gives it."""
    trace, search = _stages(record, names)
    stages = []
    if trace:
        stages.append(trace.tell(sentences))
    if search:
        stages.append(search.tell())
    paragraphs = []
    for told in stages:
        ending = f", so the answer is {answer}." if told is stages[-1] else "."
        paragraphs += [*told.paragraphs, told.result + ending]
    # An unknown route has no proof, although both places were traced.
    steps = [] if answer == UNKNOWN else [step for told in stages for step in told.steps]
    reply = json.dumps({"answer": answer, "proof": record.ids_in_order(steps)})
    return "\n\n".join([*paragraphs, reply])


def findings(record: Record, names: Mapping[str, str]) -> dict[str, str]:
    """What is known after each step of the gold proof, by id."""
    gold = record.gold
    if gold.label == UNKNOWN:
        return {}
    trace, search = _stages(record, names)
    found = trace.findings() if trace else {}
    if search:
        found |= search.findings([step for step in gold.steps if step not in found])
    return {record.id_of(step): finding for step, finding in found.items()}


def _stages(record: Record, names: Mapping[str, str]) -> tuple[Trace | None, Search | None]:
    """A query takes a trace of values, a search through facts, or one and then the other."""
    form, ends = QUERIES[record.query.op], record.query.args
    trace = search = None
    if form.cell:
        values = [record.history.cells[form.cell][owner] for owner in owners(record.query)]
        trace = Trace(record, names, values)
        ends = tuple(content for content, _, _ in values)
    if form.walk:
        start, *goals = ends
        search = Search(record, names, form.walk, start, goals)
    return trace, search
