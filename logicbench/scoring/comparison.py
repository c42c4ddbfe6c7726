"""Whether two sets of replies to the same rows differ by more than chance."""

from collections.abc import Mapping, Sequence
from typing import Any

from logicbench.core.errors import InputError
from logicbench.scoring.outcomes import Outcome
from logicbench.scoring.statistics import mcnemar, paired_difference, proportion
from logicbench.scoring.summary import signature


def compare(a: Mapping[str, Outcome], b: Mapping[str, Outcome]) -> dict[str, Any]:
    """For accuracy, and proof accuracy where there is one: both rates, B minus A, and an exact paired test."""
    if odd := sorted(a.keys() ^ b.keys()) or [
        id_ for id_ in a if a[id_].truth_hash != b[id_].truth_hash
    ]:
        raise InputError(
            f"a paired test needs the same rows on both sides, but {len(odd)} differ, such as {odd[0]!r}"
        )
    pairs = [(a[id_], b[id_]) for id_ in a]
    result: dict[str, Any] = {"accuracy": _paired([(x.correct, y.correct) for x, y in pairs])}
    if proofs := [
        (x.proof_valid, bool(y.proof_valid)) for x, y in pairs if x.proof_valid is not None
    ]:
        result["proof_accuracy"] = _paired(proofs)
    return result | {
        "signature_a": signature(list(a.values())),
        "signature_b": signature(list(b.values())),
    }


def _paired(pairs: Sequence[tuple[bool, bool]]) -> dict[str, Any]:
    only_a, only_b = pairs.count((True, False)), pairs.count((False, True))
    low, high = paired_difference(only_a, only_b, len(pairs))
    return {
        "n": len(pairs),
        **proportion("a", [first for first, _ in pairs]),
        **proportion("b", [second for _, second in pairs]),
        "only_a": only_a,
        "only_b": only_b,
        "difference": (only_b - only_a) / len(pairs),
        "difference_low": low,
        "difference_high": high,
        "p_value": mcnemar(only_a, only_b),
    }
