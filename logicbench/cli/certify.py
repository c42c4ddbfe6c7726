"""Check every label, proof and prompt independently of the generators. Exits 1 if any row fails."""

import argparse
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from logicbench.certify.batches import certify_records, certify_source
from logicbench.certify.certificate import Certificate
from logicbench.cli import options
from logicbench.cli.options import Parser, add_config_or_file, config_or_file
from logicbench.configs import open_config
from logicbench.core.errors import InputError, LogicbenchError, printable, require
from logicbench.core.records import read_records
from logicbench.core.terminal import counted, progress

_FAULTS_SHOWN = 5  # of one row: a single wrong statement can spoil thousands of later ones


@dataclass
class _Totals:
    checked: int = 0
    failed: int = 0
    skipped: Counter[str] = field(default_factory=Counter)  # by reason

    def add(self, certificate: Certificate) -> None:
        self.checked += 1
        if certificate.faults:
            self.failed += 1
        if certificate.skipped:
            self.skipped[certificate.skipped] += 1


def configure(parser: Parser) -> None:
    add_config_or_file(parser)
    options.add_worker_flags(parser)
    options.add_generation_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    require("clingo")
    totals = _Totals()
    try:
        certificates, total = _certificates(arguments)
        with progress("certified", total) as advance:
            for certificate in counted(certificates, advance):
                totals.add(certificate)
                _print_faults(certificate)
    except MemoryError:
        raise LogicbenchError(
            f"ran out of memory after {totals.checked:,} rows; try smaller rows, or fewer --workers"
        ) from None
    if not totals.checked:
        raise InputError(f"{arguments.rows} holds no rows")
    _print_summary(totals)
    return 1 if totals.failed else 0


def _certificates(arguments: argparse.Namespace) -> tuple[Iterator[Certificate], int | None]:
    """The certificates, and their number if it is known."""
    origin = config_or_file(arguments)
    if isinstance(origin, str):
        source = open_config(origin, options.generation_parameters(arguments))
        return certify_source(source, arguments.workers, arguments.scheduler), source.count
    return certify_records(read_records(origin), arguments.workers, arguments.scheduler), None


def _print_faults(certificate: Certificate) -> None:
    faults = certificate.faults[:_FAULTS_SHOWN]
    if more := len(certificate.faults) - len(faults):
        faults.append(f"and {more:,} more")
    for fault in faults:
        print(printable(f"FAIL {certificate.id}: {fault}"), flush=True)


def _print_summary(totals: _Totals) -> None:
    for reason, rows in totals.skipped.items():
        print(f"The read-back check was skipped for {rows:,} of {totals.checked:,} rows: {reason}.")
    summary = f"{totals.checked - totals.failed:,} of {totals.checked:,} rows certified"
    if totals.failed:
        summary += f", {totals.failed:,} failed"
    print(summary)
