"""Brings results that an earlier release stored up to today's format. The files are left as they are."""

from typing import Any

from logicbench.scoring.outcomes import answer_hash

_GROUPS_IN_VERSION_1 = {
    "logic_skeleton": ("family", "length"),
    "minimal_core": ("domain", "variant"),
}


def from_version_1(line: dict[str, Any]) -> dict[str, Any]:
    """Version 1 had one outcome for two kinds of row, with exactly two groups and one sample."""
    old = line["outcome"]
    solved = old["correct"] and line["reason"] is None
    values = {
        "accuracy": old["correct"],
        "unreadable_rate": not old["readable"],
        "format_compliance": old["well_formed"],
        "proof_accuracy": old["proof_valid"],
        "optimality_gap": old["optimality_gap"],
    }
    if old["feasible"]:
        values |= {"csr": old["csr"], "false_unsat_rate": old["said_unsat"]}
    else:
        values["fabrication_rate"] = old["fabricated"]
    outcome = {
        "kind": old["benchmark"],
        "id": line["id"],
        "groups": dict(zip(_GROUPS_IN_VERSION_1[old["benchmark"]], old["groups"], strict=True)),
        "settings": old["settings"],
        "truth_hash": old["truth_hash"],
        "text_hash": old["text_hash"],
        "answer_hash": answer_hash(line["answer"]),
        "status": line["status"],
        "solved": solved,
        "values": {key: float(value) for key, value in values.items() if value is not None},
    }
    not_recorded = dict.fromkeys(("minimal", "missing_ids", "withdrawn_ids", "first_missed_step"))
    failure = None if solved else _failure_kind(line["status"], old)
    return {
        **line,
        **not_recorded,
        "sample": 0,
        "solved": solved,
        "failure_kind": failure,
        "outcome": outcome,
    }


def _failure_kind(status: str, old: dict[str, Any]) -> str:
    if not old["readable"]:
        return status
    if old["benchmark"] == "logic_skeleton":
        return "invalid proof" if old["correct"] else "wrong label"
    if old["fabricated"]:
        return "fabricated"
    if old["said_unsat"]:
        return "false unsatisfiable"
    return "not optimal" if old["optimality_gap"] else "breaks a rule"
