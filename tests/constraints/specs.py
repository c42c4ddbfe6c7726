"""Random small specs, and a brute-force judge that shares nothing with the library."""

import itertools
from fractions import Fraction

import pytest

allows_empty_vars = pytest.mark.filterwarnings("ignore:.*means all variables")

NAMES = [
    "a",
    "B",
    "two words",
    'q"uote',
    "back\\slash",
    "é",
    "not",
    "x).",
    "1",
    "new\nline",
    "%c",
    "#show",
]
TYPES = """not_equal equal all_different capacity min_count exact_count parity
weighted_capacity forbidden required""".split()


def random_spec(rng, types=TYPES):
    variables = rng.sample(NAMES, rng.randint(2, 5))
    values = rng.sample([*NAMES[:8], 2, -3], rng.randint(2, 3))
    narrow = rng.choice([0, 0.3])
    domains = {
        v: rng.sample(values, rng.randint(1, len(values))) if rng.random() < narrow else values
        for v in variables
    }
    values = list(dict.fromkeys(value for domain in domains.values() for value in domain))
    whole = rng.random() < 0.5

    def weight():
        return rng.randint(-4, 9) if whole else rng.randint(-40, 90) / rng.choice([10, 4])

    def constraint(kind):
        some, value, n = (
            rng.sample(variables, rng.randint(2, len(variables))),
            rng.choice(values),
            rng.randint(0, 3),
        )
        scope = rng.choice([{}, {"vars": []}, {"vars": some}, {"vars": some}])
        return {"type": kind} | {
            "not_equal": {"a": some[0], "b": some[1]},
            "equal": {"a": some[0], "b": some[1]},
            "all_different": {"vars": some},
            "capacity": {"value": value, "max": n} | scope,
            "min_count": {"value": value, "min": n} | scope,
            "exact_count": {"value": value, "count": n} | scope,
            "parity": {"value": value, "odd": n % 2 == 1} | scope,
            "weighted_capacity": {
                "weights": {v: weight() for v in some},
                "selected_value": value,
                "bound": weight(),
            },
            "forbidden": {"var": some[0], "value": value},
            "required": {"var": some[0], "value": value},
        }[kind]

    weights = {
        v: {str(value): weight() for value in domains[v] if rng.random() < 0.7} for v in variables
    }
    return {
        "variables": variables,
        "domains": domains,
        "constraints": [
            constraint(rng.choice(types)) for _ in range(rng.choice([1, 1, 2, 3, 5, 7]))
        ],
        "objective": rng.choice([None, {"sense": rng.choice(["max", "min"]), "weights": weights}]),
    }


def holds(c, given):
    kind, value = c["type"], str(c.get("value"))
    taken = [given[v] for v in c.get("vars") or given]
    if kind in ("equal", "not_equal"):
        return (given[c["a"]] == given[c["b"]]) == (kind == "equal")
    if kind in ("required", "forbidden"):
        return (given[c["var"]] == value) == (kind == "required")
    if kind == "all_different":
        return len(set(taken)) == len(taken)
    if kind == "parity":
        return taken.count(value) % 2 == c["odd"]
    if kind == "weighted_capacity":
        chosen = [w for v, w in c["weights"].items() if given[v] == str(c["selected_value"])]
        return sum(Fraction(str(w)) for w in chosen) <= Fraction(str(c["bound"]))
    return c.get("min", c.get("count", 0)) <= taken.count(value) <= c.get("max", c.get("count", 99))


def assignments(spec):
    for values in itertools.product(*(spec["domains"][v] for v in spec["variables"])):
        yield dict(zip(spec["variables"], map(str, values), strict=True))


def solutions(spec, indexes=None):
    constraints = (
        spec["constraints"] if indexes is None else [spec["constraints"][i] for i in indexes]
    )
    return [given for given in assignments(spec) if all(holds(c, given) for c in constraints)]


def worth(spec, given):
    return sum(
        Fraction(str(spec["objective"]["weights"][v].get(value, 0))) for v, value in given.items()
    )
