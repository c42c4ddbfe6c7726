"""The dataset card: front matter that names the static configs, and a table that is counted from their rows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from logicbench.core.errors import InputError

_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.S)
_TABLE = re.compile(
    r"(?<=<!-- configs: written by build_hf.py -->\n).*?(?=<!-- end of configs -->)", re.S
)

PUBLISHED_CARD = """\
# The Minimal-Core Benchmark, with logicbench

The `default` config holds problems of the Minimal-Core Benchmark, by Dipankar Sarkar
(`skelfresearch/minimal-core-benchmark`, arXiv 2608.14771). They are not logicbench's own, and scores on the two sets
are not comparable. Their licence and citation are in [`raw/`](raw), and logicbench's licence is in [LICENSE](LICENSE).

The other configs are fictional worlds that logicbench generated: the model answers a question and cites a proof.

<!-- configs: written by build_hf.py -->
<!-- end of configs -->

`datasets.load_dataset(REPO_ID, CONFIG)` loads each of them. To score replies or to generate other worlds, download
this repository, run `pip install .` in it, and see [Loading](docs/loading.md) and [Scoring](docs/scoring.md).
"""


@dataclass
class StaticConfig:
    name: str
    columns: Mapping[str, str]
    parameters: Mapping[str, Any] = field(default_factory=dict)
    file: str | None = None
    totals: Counter[str] = field(default_factory=Counter)

    @property
    def path(self) -> str:
        return self.file or f"data/{self.name}.parquet"

    def counting(self, rows: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        for row in rows:
            label = row.get("answer") or ("feasible" if row["feasible"] else "infeasible")
            self.totals.update(
                {"rows": 1, label: 1}
                | {name: n for name, n in row.items() if name.startswith("n_")}
            )
            yield row


def write_card(readme: str, configs: Sequence[StaticConfig], licence: str | None = None) -> str:
    """Without `licence`, the card keeps the one that it has."""
    body = _FRONT_MATTER.sub("", readme).lstrip("\n")
    if not _TABLE.search(body):
        raise InputError(
            "README.md has lost the two comments between which build_hf.py writes the table of configs"
        )
    header = "| Static config | Rows | Labels | Size | Parameters |\n|---|---|---|---|---|\n"
    body = _TABLE.sub(lambda _: header + "".join(map(_line, configs)), body)
    stated = re.search(r"^license: (.+)$", readme, re.M)
    return (
        f"---\n{_front_matter(configs, licence or (stated[1] if stated else 'mit'))}\n---\n\n{body}"
    )


def _front_matter(configs: Sequence[StaticConfig], licence: str) -> str:
    lines = [
        "pretty_name: logicbench",
        f"license: {licence}",
        "language: [en]",
        "task_categories: [question-answering]",
    ]
    lines += ["tags: [reasoning, logic, constraint-satisfaction, synthetic]", "configs:"]
    lines += [
        f"- {{config_name: {c.name}, data_files: [{{split: train, path: {c.path}}}]}}"
        for c in configs
    ]
    # JSON carries no types, so those of its columns are spelt out.
    for config in (config for config in configs if config.path.endswith(".jsonl")):
        lines += ["dataset_info:", f"- config_name: {config.name}", "  features:"]
        lines += [
            f"  - {{name: {name}, {'sequence: string' if kind == 'list' else f'dtype: {kind}'}}}"
            for name, kind in config.columns.items()
        ]
    return "\n".join(lines)


def _line(config: StaticConfig) -> str:
    totals = config.totals
    labels = ", ".join(
        f"{totals[name]:,} {name}"
        for name in ("true", "false", "unknown", "feasible", "infeasible")
        if totals[name]
    )
    if "n_events" in totals:
        size = f"{totals['n_events'] / totals['rows']:,.0f} events on average"
    else:
        size = f"{totals['n_variables']:,} variables, {totals['n_constraints']:,} constraints"
    parameters = ", ".join(f"`{name}={value!r}`" for name, value in config.parameters.items())
    return f"| `{config.name}` | {totals['rows']:,} | {labels} | {size} | {parameters} |\n"
