"""A task's requests as a file for a provider's batch API. `score` reads what comes back."""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from logicbench.configs.ladder import Ladder
from logicbench.core.errors import InputError
from logicbench.models.base import Messages
from logicbench.models.endpoint import SOLVER
from logicbench.results.predictions import batch_id
from logicbench.runs.solver import first_messages
from logicbench.runs.tasks import ASP, TEMPLATE, Task

Body = dict[str, Any]
Question = tuple[str, Messages]
"""A row's id, and what to send."""

# A file's size is foreseen from its first rows, but refused on that only if it is well over.
_ROWS_TO_FORESEE = 100
_WELL_OVER = 1.25


def _openai_request(id_: str, body: Body) -> Body:
    if "max_tokens" in body:  # reasoning models refuse that name, and a batch has no second try
        body["max_completion_tokens"] = body.pop("max_tokens")
    return {"custom_id": id_, "method": "POST", "url": "/v1/chat/completions", "body": body}


def _anthropic_request(id_: str, body: Body) -> Body:
    if "max_tokens" not in body:
        raise InputError("Anthropic needs a limit for each reply; give --max-tokens")
    if body.get("temperature", 0) > 1:
        raise InputError(f"Anthropic takes a temperature from 0 to 1; got {body['temperature']}")
    first, *others = body["messages"]
    if first["role"] == "system":
        body |= {"system": first["content"], "messages": others}
    if "reasoning_effort" in body:
        body["output_config"] = {"effort": body.pop("reasoning_effort")}
    return {"custom_id": id_, "params": body}


class BatchFormat(NamedTuple):
    provider: str
    request: Callable[[str, Body], Body]  # from its id, and a body in the chat style
    most_requests: int
    most_bytes: int
    opening: str = ""
    separator: str = "\n"
    closing: str = "\n"


BATCH_FORMATS = {
    "openai-batch": BatchFormat("OpenAI", _openai_request, 50_000, 200 * 10**6),
    "anthropic-batch": BatchFormat(
        "Anthropic",
        _anthropic_request,
        100_000,
        256 * 10**6,
        opening='{"requests": [\n',
        separator=",\n",
        closing="\n]}\n",
    ),
}


def question_at(task: Task, position: int) -> Question:
    row = task.source.row(position)
    return row["id"], first_messages(row, task)


def check_batch(task: Task, form: BatchFormat) -> None:
    """All that can be refused before any row is made."""
    if task.mode == ASP or task.renderer != TEMPLATE or task.chooses_rungs:
        raise InputError(
            "a batch holds fixed requests whose replies are answers; for the asp mode, a model "
            "as the renderer, a precision or a budget, use `logicbench run`"
        )
    rows = task.source.count or 0
    if (requests := rows * task.samples) > form.most_requests:
        limit = f"{form.most_requests:,} requests, and this has {requests:,}"
        raise _too_large(form, limit, form.most_requests // task.samples)


def batch_pieces(
    task: Task, form: BatchFormat, model: str, questions: Iterable[Question]
) -> Iterator[str]:
    """The text of the file. It is ASCII, so a character is a byte."""
    source = task.source
    # A ladder's rows grow from cell to cell, so only whole rounds of them are typical.
    typical = len(source.cells) if isinstance(source, Ladder) else _ROWS_TO_FORESEE
    size, lead = len(form.closing), form.opening
    for done, (row_id, messages) in enumerate(questions, 1):
        for sample in range(task.samples):
            fields = task.sampling[SOLVER].chat_fields(sample)
            body = {"model": model, "messages": messages, **fields}
            piece = lead + json.dumps(form.request(batch_id(row_id, sample), body))
            size, lead = size + len(piece), form.separator
            yield piece
        foreseen = size * (source.count or 0) // done
        if size > form.most_bytes or (
            done % typical == 0 and foreseen > _WELL_OVER * form.most_bytes
        ):
            limit = (
                f"{form.most_bytes // 10**6} MB, and this would have about {foreseen // 10**6:,}"
            )
            raise _too_large(form, limit, done * form.most_bytes // size)
    yield form.closing


def _too_large(form: BatchFormat, limit: str, rows_that_fit: int) -> InputError:
    return InputError(
        f"a batch for {form.provider} may have {limit}; lower --count to under "
        f"{rows_that_fit + 1:,}, lower --samples, or write a file for each rung or family, "
        "and give `score` all of their outputs"
    )
