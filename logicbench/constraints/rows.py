"""Between labelled specs and dataset rows."""

import json
from typing import Any

from logicbench.constraints.labels import WITNESS
from logicbench.constraints.problem import Spec
from logicbench.core.checks import shown
from logicbench.core.columns import Row, as_row, json_column, need_columns, optional
from logicbench.core.errors import InputError

COLUMNS = {
    "id": "string",
    "domain": "string",
    "variant": "string",
    "size": "int64",
    "feasible": "bool",
    "optimal_value": "float64",
    "has_objective": "bool",
    "objective_sense": "string",
    "n_variables": "int64",
    "n_constraints": "int64",
    "constraint_types": "list",
    "nl_description": "string",
    "variables": "list",
    "domains": "string",
    "constraints": "string",
    "objective": "string",
    "reference_witness": "string",
    "file": "string",
}


def to_row(spec: Spec) -> dict[str, Any]:
    objective = spec.get("objective")
    optimum = spec.get("optimal_value")
    witness = spec.get(WITNESS)
    return {
        "id": spec["id"],
        "domain": spec["domain"],
        "variant": spec.get("variant") or ("feasible" if spec["feasible"] else "infeasible"),
        "size": spec["size"],
        "feasible": spec["feasible"],
        "optimal_value": None if optimum is None else float(optimum),
        "has_objective": objective is not None,
        "objective_sense": None if objective is None else objective["sense"],
        "n_variables": len(spec["variables"]),
        "n_constraints": len(spec["constraints"]),
        "constraint_types": sorted({constraint["type"] for constraint in spec["constraints"]}),
        "nl_description": spec["nl_description"],
        "variables": [str(variable) for variable in spec["variables"]],
        "domains": json.dumps(spec["domains"]),
        "constraints": json.dumps(spec["constraints"]),
        "objective": None if objective is None else json.dumps(objective),
        "reference_witness": None if witness is None else json.dumps(witness),
        "file": f"benchmark/problems/{spec['id']}.json",
    }


def to_spec(row: Row) -> dict[str, Any]:
    """The spec of a constraint row, as `verify` and `ground_truth` take it, with no witness."""
    row = as_row(row)
    need_columns(row, ("variables", "domains", "constraints"))
    if isinstance(row["variables"], str) or not hasattr(row["variables"], "__iter__"):
        raise InputError(f"the column variables must be a list; got {shown(row['variables'])}")
    descriptive = ("id", "domain", "size", "variant", "nl_description")
    return {
        **{key: row[key] for key in descriptive if key in row},
        "variables": list(row["variables"]),
        **{key: json_column(row, key) for key in ("domains", "constraints", "objective")},
        **{key: optional(row, key) for key in ("feasible", "optimal_value") if key in row},
    }
