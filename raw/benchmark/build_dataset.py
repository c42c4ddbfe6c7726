"""`python -m benchmark.build_dataset` labels every spec with clingo, and rewrites `benchmark/problems/`."""

import sys
from pathlib import Path

from benchmark.generators import all_instances
from logicbench.constraints.folder import write_folder
from logicbench.core.errors import LogicbenchError


def main() -> None:
    folder = Path(__file__).parent / "problems"
    try:
        print(f"wrote {write_folder(folder, all_instances())} problems to {folder}")
    except LogicbenchError as error:
        sys.exit(f"nothing was written: {error}")


if __name__ == "__main__":
    main()
