"""Results of real models. `measure.py` makes them, and `table.py` puts them in the README."""

from pathlib import Path

RUNS = Path(__file__).resolve().parent / "runs"
"""A folder for each run, with its `run.json` and its `solver-outputs.jsonl`."""
