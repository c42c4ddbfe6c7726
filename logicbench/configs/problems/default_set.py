"""The problems of the `default` config: the catalogue, unless a Hub package bundled others."""

import json
from typing import Any

from logicbench.configs.problems import catalogue
from logicbench.constraints.labels import WITNESS, labelled
from logicbench.core.version import LIBRARY

BUNDLE = LIBRARY / "constraints/bundled.json"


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
