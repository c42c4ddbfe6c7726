"""Builds the Hugging Face Hub package: the dataset card, the data, the loading scripts, the metrics and the library."""

import argparse
import sys
from pathlib import Path

from logicbench.core.errors import LogicbenchError
from logicbench.hub.package import build


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "source",
        type=Path,
        help="a checkout of logicbench, or of the published Minimal-Core Benchmark",
    )
    parser.add_argument(
        "out",
        type=Path,
        help="the package's folder; the checkout itself refreshes its data/ and README",
    )
    arguments = parser.parse_args()
    try:
        print("\n".join(build(arguments.source, arguments.out)))
    except (LogicbenchError, OSError) as error:
        print(f"build_hf.py: {error}", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
