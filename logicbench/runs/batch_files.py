"""A task's requests as a file for a provider's batch API. `score` reads what comes back."""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from logicbench.configs.ladder import Ladder
from logicbench.core.checks import one_of
from logicbench.core.errors import InputError
from logicbench.models.base import Request
from logicbench.results.predictions import batch_id
from logicbench.runs.modes import Mode
from logicbench.runs.settings import ASP
from logicbench.runs.tasks import Task

Body = dict[str, Any]
RowRequests = tuple[str, list[Request]]
"""A row's id, and the request of each sample."""

# A file's size is estimated from its first rows, but is refused on that only if it is well over.
_ROWS_TO_ESTIMATE_FROM = 100
_WELL_OVER = 1.25

_ANTHROPIC_EFFORTS = ("low", "medium", "high", "xhigh", "max")


def _openai_request(id_: str, body: Body) -> Body:
    if "max_tokens" in body:  # reasoning models refuse that name, and a batch has no second try
        body["max_completion_tokens"] = body.pop("max_tokens")
    return {"custom_id": id_, "method": "POST", "url": "/v1/chat/completions", "body": body}


def _anthropic_request(id_: str, body: Body) -> Body:
    if "max_tokens" not in body:
        raise InputError("Anthropic needs a limit for each reply; give --max-tokens")
    if (temperature := body.pop("temperature", 1)) != 1:
        raise InputError(
            f"Anthropic's current models reject any temperature but 1; got {temperature:g}; "
            "leave out --temperature"
        )
    first, *others = body["messages"]
    if first["role"] == "system":
        body |= {"system": first["content"], "messages": others}
    if "reasoning_effort" in body:
        effort = one_of("effort for Anthropic:", body.pop("reasoning_effort"), _ANTHROPIC_EFFORTS)
        body["output_config"] = {"effort": effort}
    return {"custom_id": id_, "params": body}


class BatchFormat(NamedTuple):
    provider: str
    request: Callable[[str, Body], Body]  # from its id, and a body in the chat style
    max_requests: int
    max_bytes: int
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


def requests_at(task: Task, mode: Mode, position: int) -> RowRequests:
    row = task.source.row(position)
    return row["id"], mode.requests(row)


def check_batch(task: Task, form: BatchFormat) -> None:
    """All that can be refused before any row is made."""
    if task.settings.mode == ASP:
        raise InputError(
            "a batch's replies must be answers; for the asp mode, use `logicbench run`"
        )
    rows, samples = task.source.count or 0, task.settings.samples
    if (requests := rows * samples) > form.max_requests:
        limit = f"{form.max_requests:,} requests, and this has {requests:,}"
        raise _too_large(form, limit, form.max_requests // samples)


def batch_pieces(
    task: Task, form: BatchFormat, model: str, rows: Iterable[RowRequests]
) -> Iterator[str]:
    """The text of the file. It is ASCII, so a character is a byte."""
    source = task.source
    # A ladder's rows grow from cell to cell, so only whole rounds of them are typical.
    typical = len(source.cells) if isinstance(source, Ladder) else _ROWS_TO_ESTIMATE_FROM
    size, lead = len(form.closing), form.opening
    for done, (row_id, requests) in enumerate(rows, 1):
        for sample, request in enumerate(requests):
            body = {"model": model, "messages": request.messages, **request.sampling.chat_fields()}
            piece = lead + json.dumps(form.request(batch_id(row_id, sample), body))
            size, lead = size + len(piece), form.separator
            yield piece
        estimate = size * (source.count or 0) // done
        if size > form.max_bytes or (
            done % typical == 0 and estimate > _WELL_OVER * form.max_bytes
        ):
            limit = f"{form.max_bytes // 10**6} MB, and this would have about {estimate // 10**6:,}"
            raise _too_large(form, limit, done * form.max_bytes // size)
    yield form.closing


def _too_large(form: BatchFormat, limit: str, rows_that_fit: int) -> InputError:
    return InputError(
        f"a batch for {form.provider} may have {limit}; lower --count to under "
        f"{rows_that_fit + 1:,}, lower --samples, or write a file for each rung or family, "
        "and give `score` all of their outputs"
    )
