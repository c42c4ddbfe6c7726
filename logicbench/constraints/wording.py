"""The words in which each domain speaks of its variables, values and constraints."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DomainWords:
    task: str
    variables: str  # plural noun
    values: str  # plural noun
    take: str  # verb phrase that a value follows
    differ: str
    agree: str
    worth: str = "score"


GENERAL = DomainWords(
    "Give each variable exactly one value.",
    "variables", "values", "take the value", "take different values", "take the same value",
)  # fmt: skip

BY_DOMAIN = {
    "graph_coloring": DomainWords(
        "Paint each node of a network in exactly one colour.",
        "nodes", "colours", "be painted", "have different colours", "have the same colour",
    ),
    "scheduling": DomainWords(
        "Draw up a rota. A shift is named after a worker and a day, "
        "and each shift gets exactly one status.",
        "shifts", "statuses", "be", "have different statuses", "have the same status",
    ),
    "knapsack": DomainWords(
        "Pack for an expedition. Each item gets exactly one status.",
        "items", "statuses", "be", "have different statuses", "have the same status", worth="worth",
    ),
    "team_assignment": DomainWords(
        "Put each player on exactly one team.",
        "players", "teams", "play for", "play for different teams", "play for the same team",
    ),
    "seating": DomainWords(
        "Find each dinner guest a place at exactly one table.",
        "guests", "tables", "sit at", "sit at different tables", "sit at the same table",
    ),
    "timetabling": DomainWords(
        "Hold each exam in exactly one slot.",
        "exams", "slots", "be held on", "be held in different slots", "be held in the same slot",
    ),
    "latin_square": DomainWords(
        "Complete a square grid with exactly one number in each cell. "
        "A cell is named after its row and its column.",
        "cells", "numbers", "hold", "hold different numbers", "hold the same number",
    ),
}  # fmt: skip
