"""The problems of the `default` config: the catalogue, unless a Hub package bundled others."""

import json
from pathlib import Path
from typing import Any

from logicbench.constraints import catalogue
from logicbench.constraints.labels import WITNESS, labelled

BUNDLE = Path(__file__).with_name("bundled.json")


def all_instances() -> list[dict[str, Any]]:
    """The specs without their labels."""
    if not BUNDLE.exists():
        return catalogue.all_instances()
    labels = ("feasible", "optimal_value", WITNESS)
    return [
        {key: value for key, value in spec.items() if key not in labels}
        for spec in labelled_instances()
    ]


def labelled_instances() -> list[dict[str, Any]]:
    if BUNDLE.exists():
        return list(json.loads(BUNDLE.read_bytes()))
    return [labelled(spec) for spec in catalogue.all_instances()]
