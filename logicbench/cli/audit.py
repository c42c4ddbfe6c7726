"""Try to earn points without reasoning, and print how each method does. Exits 1 on a leak."""

import argparse
import json
from collections.abc import Iterator
from dataclasses import asdict

from logicbench.audit import features, heuristics, sampling
from logicbench.audit.evidence import audit
from logicbench.audit.findings import Finding
from logicbench.cli import options
from logicbench.cli.options import Parser, add_config_or_file, config_or_file
from logicbench.core.errors import InputError, printable, require
from logicbench.core.records import read_records
from logicbench.core.terminal import table

_LABEL_TASKS = {task.name: task for task in features.TASKS}


def configure(parser: Parser) -> None:
    add_config_or_file(parser)
    parser.add_argument("--json", action="store_true", help="print the findings as JSON")
    parser.add_argument(
        "--workers", type=int, metavar="N", help="processes that generate rows (default: 1)"
    )
    count = (
        f"rows for each family, domain or cell (default: {sampling.DEFAULT_COUNT}, and fewer on a "
        "ladder); as many of the next seed are fitted on"
    )
    options.add_generation_flags(parser, count=count)


def run(arguments: argparse.Namespace) -> int:
    require("sklearn", extra="audit")
    origin = config_or_file(arguments)
    if isinstance(origin, str):
        parameters = options.generation_parameters(arguments)
        samples = sampling.generated(origin, parameters, arguments.workers)
    else:
        samples = iter([sampling.halved(read_records(origin))])
    findings = [finding for sample in samples for finding in audit(sample)]
    if not findings:
        raise InputError(
            "too few rows to audit: a family or domain needs about 30 with each of two labels, "
            "and a cell of a ladder about 50"
        )
    if arguments.json:
        print(json.dumps([asdict(finding) for finding in findings]))
    else:
        print("\n\n".join(_paragraphs(findings)))
    return 1 if any(finding.leaks for finding in findings) else 0


def _paragraphs(findings: list[Finding]) -> Iterator[str]:
    of_labels, of_answers, of_methods = [], [], []
    for finding in findings:
        if finding.task in _LABEL_TASKS:
            of_labels.append(finding)
        elif finding.task == heuristics.TASK:
            of_answers.append(finding)
        else:
            of_methods.append(finding)
    if of_labels:
        yield from _on_labels(of_labels)
    if of_answers:
        yield _table(of_answers, "guesser")
        yield _verdict(of_answers, f"guessers beat chance by {100 * heuristics.MARGIN:g} points")
    if of_methods:
        yield _table(of_methods, "method")
        yield _verdict(of_methods, "lazy methods reach their limit")


def _on_labels(findings: list[Finding]) -> Iterator[str]:
    rows = [["group", "task", "guesser", "n", "accuracy", "95% interval", ""]]
    for finding in findings:
        names = [printable(finding.group), finding.task, finding.guesser]
        rows.append([*names, *_figures(finding), "LEAK" if finding.leaks else ""])
    yield table(rows, left=3)

    low, high = features.BAND
    leaks = sum(finding.leaks for finding in findings)
    verdict = (
        f"{leaks} of {len(findings)} guessers are outside {low:.0%} to {high:.0%}, beyond chance."
    )
    if any(_LABEL_TASKS[finding.task].balanced for finding in findings):
        verdict += '\nAccuracy is balanced over the two labels, except for "true or false".'
    yield verdict


def _table(findings: list[Finding], who: str) -> str:
    rows = [["group", "task", who, "n", "accuracy", "95% interval", "chance", "limit", ""]]
    for finding in findings:
        name = f"{finding.guesser} ({finding.setting})" if finding.setting else finding.guesser
        rows.append(
            [
                _cell(finding),
                finding.task,
                name,
                *_figures(finding),
                _percent(finding.chance),
                _percent(finding.limit),
                "LEAK" if finding.leaks else "",
            ]
        )
    filled = [column for column in zip(*rows, strict=True) if any(column[1:])]
    return table(list(zip(*filled, strict=True)), left=3)


def _verdict(findings: list[Finding], fault: str) -> str:
    judged = [finding for finding in findings if finding.limit is not None]
    lines = []
    if judged:
        leaks = sum(finding.leaks for finding in judged)
        lines.append(f"{leaks} of {len(judged)} {fault}, by more than luck.")
    if len(judged) < len(findings):
        lines.append(
            f"{len(findings) - len(judged)} have no limit, as their config makes no promise for "
            "those rows. They show what it is open to, and never fail the audit."
        )
    return "\n".join(lines)


def _cell(finding: Finding) -> str:
    """As in "number 16" or "number 16, context 8,000, style brief"."""
    cell = printable(finding.group)
    if finding.rung is not None:
        cell += f" {finding.rung:,}"
    if finding.context is not None:
        cell += f", context {finding.context:,}"
    if finding.style is not None:
        cell += f", style {printable(finding.style)}"
    return cell


def _figures(finding: Finding) -> list[str]:
    return [f"{finding.n:,}", f"{finding.accuracy:.1%}", f"{finding.low:.1%} to {finding.high:.1%}"]


def _percent(share: float | None) -> str:
    return "" if share is None else f"{share:.1%}"
