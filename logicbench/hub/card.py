"""The dataset card: front matter that names the static configs, and a table that is counted from their rows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from logicbench.core.errors import InputError
from logicbench.core.parameters import TRAIN

_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.S)
_TABLE = re.compile(
    r"(?<=<!-- configs: written by build_hf.py -->\n).*?(?=<!-- end of configs -->)", re.S
)
_LABELS = ("true", "false", "unknown", "feasible", "infeasible")

PUBLISHED_CARD = """\
# The Minimal-Core Benchmark, with logicbench

The `default` config holds problems of the Minimal-Core Benchmark, by Dipankar Sarkar
(`skelfresearch/minimal-core-benchmark`, arXiv 2608.14771). They are not logicbench's own, and scores on the two sets
are not comparable. Their licence and citation are in [`raw/`](raw), and logicbench's licence is in [LICENSE](LICENSE).

logicbench generated the other configs: fictional worlds, in which the model answers a question and cites a proof, and
a ladder of constraint problems.

<!-- configs: written by build_hf.py -->
<!-- end of configs -->

`datasets.load_dataset(REPO_ID, CONFIG)` loads each of them. To score replies or to generate other worlds, download
this repository, run `pip install .` in it, and see [Loading](docs/loading.md) and [Scoring](docs/scoring.md).
"""


@dataclass
class StaticConfig:
    """One split of a config whose rows are files in the package."""

    name: str
    columns: Mapping[str, str]
    parameters: Mapping[str, Any] = field(default_factory=dict)
    file: str | None = None
    split: str = TRAIN
    rungs: str | None = None  # of a ladder, such as "depth 1 to 1,024"
    totals: Counter[str] = field(default_factory=Counter)

    @property
    def path(self) -> str:
        return self.file or f"data/{self.name}.parquet"

    def count(self, row: Mapping[str, Any]) -> None:
        self.totals["rows"] += 1
        if not self.rungs:
            label = row.get("answer") or ("feasible" if row["feasible"] else "infeasible")
            self.totals[label] += 1
            self.totals.update({name: n for name, n in row.items() if name.startswith("n_")})

    def counting(self, rows: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        for row in rows:
            self.count(row)
            yield row


def write_card(readme: str, configs: Sequence[StaticConfig], licence: str | None = None) -> str:
    """The README with new front matter and a new table. By default it keeps its licence."""
    body = _FRONT_MATTER.sub("", readme).lstrip("\n")
    if not _TABLE.search(body):
        raise InputError(
            "README.md has lost the two comments between which build_hf.py writes the table of configs"
        )
    header = "| Static config | Rows per split | Splits | Labels | Size | Parameters |\n|---|---|---|---|---|---|\n"
    body = _TABLE.sub(lambda _: header + "".join(map(_line, _by_name(configs))), body)
    if licence is None:
        stated = re.search(r"^license: (.+)$", readme, re.M)
        licence = stated[1] if stated else "mit"
    return f"---\n{_front_matter(configs, licence)}\n---\n\n{body}"


def _by_name(configs: Sequence[StaticConfig]) -> list[list[StaticConfig]]:
    """The splits of each config."""
    return [list(splits) for _, splits in groupby(configs, key=lambda config: config.name)]


def _front_matter(configs: Sequence[StaticConfig], licence: str) -> str:
    lines = [
        "pretty_name: logicbench",
        f"license: {licence}",
        "language: [en]",
        "task_categories: [question-answering]",
        "tags: [reasoning, logic, constraint-satisfaction, synthetic]",
        "configs:",
    ]
    for splits in _by_name(configs):
        files = ", ".join(f"{{split: {each.split}, path: {each.path}}}" for each in splits)
        lines.append(f"- {{config_name: {splits[0].name}, data_files: [{files}]}}")
    for config in configs:
        if config.path.endswith(".jsonl"):  # JSON carries no types, so they are spelt out
            lines += ["dataset_info:", f"- config_name: {config.name}", "  features:"]
            for name, kind in config.columns.items():
                typed = "sequence: string" if kind == "list" else f"dtype: {kind}"
                lines.append(f"  - {{name: {name}, {typed}}}")
    return "\n".join(lines)


def _line(splits: Sequence[StaticConfig]) -> str:
    """A config's line in the table. It describes the first split, as the others are alike."""
    config, names = splits[0], ", ".join(each.split for each in splits)
    totals = config.totals
    labels = ", ".join(f"{totals[label]:,} {label}" for label in _LABELS if totals[label])
    if config.rungs:
        labels, size = "open answers", config.rungs
    elif "n_events" in totals:
        size = f"{totals['n_events'] / totals['rows']:,.0f} events on average"
    else:
        size = f"{totals['n_variables']:,} variables, {totals['n_constraints']:,} constraints"
    parameters = ", ".join(f"`{name}={value!r}`" for name, value in config.parameters.items())
    cells = [f"`{config.name}`", f"{totals['rows']:,}", names, labels, size, parameters]
    return f"| {' | '.join(cells)} |\n"
