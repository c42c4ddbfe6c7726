"""Writes `data/instances.jsonl` from the problem files in `raw/`."""

from pathlib import Path

from logicbench.constraints.folder import read_folder
from logicbench.constraints.rows import to_row
from logicbench.core.files import json_line, write_whole

if __name__ == "__main__":
    root = Path(__file__).parent
    write_whole(root / "data/instances.jsonl", (json_line(to_row(spec)) for spec in read_folder(root, solve=False)))
