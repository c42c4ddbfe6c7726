"""Fixed graphs, and how such a structure becomes a spec in each of the seven domains."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any, TypeVar

from logicbench.constraints.english import describe
from logicbench.constraints.problem import read_problem

T = TypeVar("T")
Edge = tuple[int, int]
Draft = dict[str, Any]
"""A spec that still lacks its id, its variant and its English."""

COLOURS = ["amber", "blue", "coral", "green", "lilac", "red", "teal", "white"]
TEAMS = ["Falcons", "Herons", "Otters", "Pumas", "Ravens", "Wolves"]
TABLES = ["Ash", "Birch", "Cedar", "Elm", "Maple", "Oak"]
SLOTS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
PEOPLE = """Ada Ben Cleo Dev Eli Fay Gus Hana Ivo Jun Kit Lena Milo Nia Omar Pia Quin Rosa Sam
Tara Uma Vic Wren Xia Yara Zed Aldo Bea Cyd Dina Emil Flor Gita Hugo Isla Joel Kira Liam Mona
Nils""".split()
SUBJECTS = """Algebra Anatomy Art Astronomy Biology Botany Calculus Chemistry Civics Dance
Design Drama Ecology Economics Ethics French Genetics Geography Geology German Greek History Italian
Latin Law Logic Mechanics Music Optics Physics Poetry Politics Rhetoric Spanish Statistics
Zoology""".split()
ITEMS = """axe blanket camera compass flask hammock kettle lantern map medkit net paddle radio
rope saw shovel stove tarp telescope tent""".split()


@dataclass(frozen=True)
class Graph:
    order: int
    edges: tuple[Edge, ...]


def from_edges(order: int, edges: Iterable[Edge]) -> Graph:
    return Graph(order, tuple(sorted({(min(edge), max(edge)) for edge in edges})))


def _where(points: Sequence[T], joined: Callable[[T, T], bool]) -> Graph:
    every_pair = combinations(range(len(points)), 2)
    return from_edges(len(points), ((a, b) for a, b in every_pair if joined(points[a], points[b])))


def _board(rows: int, columns: int, attacks: Callable[[int, int], bool]) -> Graph:
    def joined(one: tuple[int, int], other: tuple[int, int]) -> bool:
        down, across = (abs(a - b) for a, b in zip(one, other, strict=True))
        return attacks(down, across)

    return _where(list(product(range(rows), range(columns))), joined)


def circulant(order: int, *steps: int) -> Graph:
    return from_edges(order, ((i, (i + step) % order) for i in range(order) for step in steps))


def band(order: int, *steps: int) -> Graph:
    return from_edges(order, ((i, i + step) for step in steps for i in range(order - step)))


def wheel(rim: int) -> Graph:
    return from_edges(rim + 1, [*circulant(rim, 1).edges, *((i, rim) for i in range(rim))])


def petersen(n: int, step: int) -> Graph:
    """The generalised Petersen graph: a ring and a star polygon, joined by spokes."""
    star = ((n + a, n + b) for a, b in circulant(n, step).edges)
    return from_edges(2 * n, [*circulant(n, 1).edges, *star, *((i, n + i) for i in range(n))])


def mycielski(graph: Graph) -> Graph:
    """A graph that needs one colour more than `graph`, and has no new triangle."""
    n = graph.order
    shadows = (edge for a, b in graph.edges for edge in ((a, n + b), (b, n + a)))
    return from_edges(2 * n + 1, [*graph.edges, *shadows, *((n + i, 2 * n) for i in range(n))])


def moser_spindle() -> Graph:
    return from_edges(
        7, [(0, 1), (0, 2), (1, 2), (1, 3), (2, 3), (0, 4), (0, 5), (4, 5), (4, 6), (5, 6), (3, 6)]
    )


def pairs(n: int, *, shared: int) -> Graph:
    """The pairs from n things, joined when they have `shared` things in common."""
    return _where(list(combinations(range(n), 2)), lambda a, b: len({*a} & {*b}) == shared)


def king(rows: int, columns: int) -> Graph:
    return _board(rows, columns, lambda down, across: max(down, across) == 1)


def knight(rows: int, columns: int) -> Graph:
    return _board(rows, columns, lambda down, across: down * across == 2)


def rook(rows: int, columns: int) -> Graph:
    return _board(rows, columns, lambda down, across: down * across == 0)


def queen(rows: int, columns: int) -> Graph:
    return _board(rows, columns, lambda down, across: down * across == 0 or down == across)


def numbered(words: Sequence[str], count: int) -> list[str]:
    """`count` names: the words, then the words again with a 2, and so on."""
    names = []
    for number in range(count):
        lap, position = divmod(number, len(words))
        names.append(f"{words[position]}{lap + 1}" if lap else words[position])
    return names


def coloring(graph: Graph, colours: int) -> Draft:
    nodes = [f"n{vertex + 1}" for vertex in range(graph.order)]
    return _separation("graph_coloring", nodes, COLOURS[:colours], graph)


def teams(graph: Graph, sizes: Sequence[int], together: Sequence[Edge] = ()) -> Draft:
    players = numbered(PEOPLE, graph.order)
    return _separation("team_assignment", players, TEAMS[: len(sizes)], graph, sizes, together)


def seating(graph: Graph, seats: Sequence[int], together: Sequence[Edge] = ()) -> Draft:
    guests = numbered(PEOPLE[::-1], graph.order)
    return _separation("seating", guests, TABLES[: len(seats)], graph, seats, together)


def timetable(graph: Graph, slots: int, barred: Sequence[tuple[str, str]] = ()) -> Draft:
    draft = _separation("timetabling", numbered(SUBJECTS, graph.order), SLOTS[:slots], graph)
    draft["constraints"] += [
        {"type": "forbidden", "var": exam, "value": slot} for exam, slot in barred
    ]
    return draft


def rota(
    limits: Sequence[int], needs: Sequence[int], away: Iterable[tuple[int, int]] = ()
) -> Draft:
    """Worker w works at most `limits[w]` days, and day d needs `needs[d]` workers.

    `away` holds the pairs (w, d) that cannot be worked.
    """
    shifts = [
        [f"{worker}_day{day + 1}" for day in range(len(needs))] for worker in PEOPLE[: len(limits)]
    ]
    domains = {shift: ["worked", "free"] for row in shifts for shift in row}
    domains |= {shifts[worker][day]: ["free"] for worker, day in away}
    cover = [
        {"type": "min_count", "value": "worked", "min": need, "vars": [row[day] for row in shifts]}
        for day, need in enumerate(needs)
    ]
    rest = [
        {"type": "capacity", "value": "worked", "max": limit, "vars": row}
        for limit, row in zip(limits, shifts, strict=True)
    ]
    return _draft("scheduling", domains, cover + rest)


def knapsack(bound: int, weights: Sequence[int], worths: Sequence[int]) -> Draft:
    items = numbered(ITEMS, len(weights))
    limit = {
        "type": "weighted_capacity",
        "weights": dict(zip(items, weights, strict=True)),
        "selected_value": "packed",
        "bound": bound,
    }
    gains = {item: {"packed": worth} for item, worth in zip(items, worths, strict=True)}
    draft = _draft("knapsack", {item: ["packed", "left"] for item in items}, [limit])
    return draft | {"objective": {"sense": "max", "weights": gains}}


def latin_square(clues: str) -> Draft:
    """`clues` has a word for each row: a dot is an empty cell, and X is ten."""
    rows = clues.split()
    side = len(rows)
    cells = [[f"r{row + 1}c{column + 1}" for column in range(side)] for row in range(side)]
    numbers = [str(n + 1) for n in range(side)]
    domains = {
        cell: list(numbers) if clue == "." else [clue.replace("X", "10")]
        for line, row in zip(cells, rows, strict=True)
        for cell, clue in zip(line, row, strict=True)
    }
    lines = [
        {"type": "all_different", "vars": list(line)}
        for line in [*cells, *zip(*cells, strict=True)]
    ]
    return _draft("latin_square", domains, lines) | {"size": side}


def finished(name: str, variant: str, draft: Draft) -> dict[str, Any]:
    """The unlabelled spec, with its keys in the order of a problem file."""
    return {
        "id": name,
        "domain": draft["domain"],
        "size": draft["size"],
        "variant": variant,
        "nl_description": describe(read_problem(draft), draft["domain"]),
    } | draft


def _separation(
    domain: str,
    names: Sequence[str],
    values: Sequence[str],
    graph: Graph,
    capacities: Sequence[int] = (),
    together: Sequence[Edge] = (),
) -> Draft:
    """Neighbours in `graph` take different values, and each pair in `together` the same one."""
    # A modular power scrambles the vertices, so that dealing the values out in turn fails.
    ranked = sorted(range(graph.order), key=lambda vertex: pow(29, vertex + 1, 127))
    place = {vertex: rank for rank, vertex in enumerate(ranked)}

    def related(kind: str, edges: Iterable[Edge]) -> list[dict[str, Any]]:
        renamed = sorted(sorted((place[a], place[b])) for a, b in edges)
        return [{"type": kind, "a": names[a], "b": names[b]} for a, b in renamed]

    limits = [
        {"type": "capacity", "value": values[i], "max": most} for i, most in enumerate(capacities)
    ]
    domains = {names[i]: list(values) for i in range(graph.order)}
    return _draft(
        domain, domains, limits + related("equal", together) + related("not_equal", graph.edges)
    )


def _draft(
    domain: str, domains: Mapping[str, list[str]], constraints: Sequence[Mapping[str, Any]]
) -> Draft:
    return {
        "domain": domain,
        "size": len(domains),
        "variables": list(domains),
        "domains": domains,
        "constraints": constraints,
        "objective": None,
    }
