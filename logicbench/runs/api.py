"""`logicbench.run`, which the command of that name wraps."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from logicbench.core.checks import integer, shown
from logicbench.core.errors import InputError
from logicbench.models.endpoint import Endpoint
from logicbench.runs.evaluation import Evaluation, Function
from logicbench.runs.result import AnyPath

OneOrMore = int | str | Sequence[int | str | None]


def run(
    model: Function | Endpoint,
    config: AnyPath | None = None,
    *,
    # Which rows
    seed: int | None = None,
    count: int | None = None,
    split: str | None = None,
    depth: OneOrMore | None = None,
    size: OneOrMore | None = None,
    context: OneOrMore | None = None,
    style: AnyPath | Sequence[AnyPath] | None = None,
    families: str | Sequence[str] | None = None,
    domains: str | Sequence[str] | None = None,
    rows: Any = None,
    # When to stop
    precision: float | str | None = None,
    budget: int | str | None = None,
    price: str | Sequence[float] | None = None,
    # How to ask
    system: str | None = None,
    shots: int | None = None,
    samples: int | None = None,
    mode: str | None = None,
    max_tokens: int | None = None,
    temperature: float | None = None,
    reasoning_effort: str | None = None,
    extra_body: Mapping[str, Any] | None = None,
    protocol: str | None = None,
    # How to run
    out: AnyPath | None = None,
    label: str | None = None,
    resume: bool = False,
    concurrency: int | None = None,
    batch_size: int | None = None,
    dry_run: bool = False,
    **settings: Any,
) -> Any:
    """Ask a model about a config's rows, and score it. On a ladder, this finds its horizon.

    `model` is an `Endpoint`, or a function from a list of chat messages to a reply. The function may
    be `async`. With `batch_size`, it takes a list of up to that many chats, and returns their replies.

    `config` is "suite", a config's name or a task file; or else `rows` is a dataset. A ladder is
    searched to a `precision` of 20%, unless `depth`, `size` or `count` gives a fixed grid. A `budget`
    is in tokens ("2m"), or with a `price` in dollars ("5usd"). `settings` takes a task's other keys.

    The run goes on from what the folder `out` holds, and takes from there any setting that is not
    given. A function needs `resume=True` for that, since its weights may have changed.

    It returns a `RunResult`, or with `dry_run` a `Forecast` of what it would cost.
    """
    keywords = {
        "seed": seed,
        "count": count,
        "split": split,
        "depth": depth,
        "size": size,
        "context": context,
        "style": style,
        "families": families,
        "domains": domains,
        "precision": precision,
        "budget": budget,
        "price": price,
        "protocol": protocol,
        "system": system,
        "shots": shots,
        "samples": samples,
        "mode": mode,
        "max_tokens": max_tokens,
        "temperature": temperature,
        "extra_body": extra_body,
        "reasoning_effort": reasoning_effort,
        **settings,
    }
    keywords = {key: value for key, value in keywords.items() if value is not None}
    _check_model(model, label, batch_size)
    rendered_from = keywords.pop("rendered_from", None)
    named = config or keywords.pop("name", None)
    evaluation = Evaluation(model, named, keywords, rows, _path(out), label, _path(rendered_from))
    if dry_run:
        return evaluation.forecast()
    if callable(model) and not resume and evaluation.has_replies:
        raise InputError(
            f"{out} already holds replies; if they are from this function with the same "
            "weights, pass resume=True, and otherwise choose another out"
        )
    return evaluation.run(batch_size, concurrency)


def _path(given: AnyPath | None) -> Path | None:
    return None if given is None else Path(given).expanduser()


def _check_model(model: object, label: object, batch_size: object) -> None:
    if not isinstance(model, Endpoint) and not callable(model):
        raise InputError(
            "the model must be a function, or logicbench.Endpoint(name, base_url=...); "
            f"got {shown(model)}"
        )
    if label is not None and not (isinstance(label, str) and label.strip() and label.isprintable()):
        raise InputError(f"label must be text on one line; got {shown(label)}")
    if batch_size is not None:
        integer("batch_size", batch_size, 1, 100_000)
        if isinstance(model, Endpoint):
            raise InputError("batch_size is for a function; for an Endpoint, set concurrency")
