"""Check every label, proof and description independently of the generators. Exits 1 if any row fails."""

import argparse
from collections import Counter

from logicbench.assurance.certify import certify_records, certify_source
from logicbench.cli import options
from logicbench.cli.rows import add_config_or_file, config_or_file
from logicbench.cli.tables import printable
from logicbench.configs import open_config
from logicbench.core.errors import InputError, require
from logicbench.core.progress import progress
from logicbench.core.records import read_records


def configure(parser: argparse.ArgumentParser) -> None:
    add_config_or_file(parser)
    options.add_worker_flags(parser)
    options.add_generation_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    require("clingo")
    if isinstance(origin := config_or_file(arguments), str):
        source = open_config(origin, options.generation_parameters(arguments))
        total, certificates = (
            source.count,
            certify_source(source, arguments.workers, arguments.scheduler),
        )
    else:
        records = read_records(origin)
        total, certificates = None, certify_records(records, arguments.workers, arguments.scheduler)

    checked, failed, skipped = 0, 0, Counter[str]()
    with progress("certified", total) as advance:
        for certificate in certificates:
            advance(1)
            checked += 1
            failed += bool(certificate.faults)
            skipped.update([certificate.skipped] if certificate.skipped else [])
            for fault in certificate.faults[:5]:
                print(printable(f"FAIL {certificate.id}: {fault}"), flush=True)
    if not checked:
        raise InputError(f"{arguments.rows} holds no rows")
    for reason, n in skipped.items():
        print(f"The read-back check was skipped for {n:,} of {checked:,} rows: {reason}.")
    print(
        f"{checked - failed:,} of {checked:,} rows certified"
        + (f", {failed:,} failed" if failed else "")
    )
    return 1 if failed else 0
