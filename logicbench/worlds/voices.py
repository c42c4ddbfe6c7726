"""The words of a worked solution: those of the town, and what a style may put in their place."""

from collections.abc import Mapping
from typing import NamedTuple

from logicbench.worlds.queries import FALSE, TRUE
from logicbench.worlds.writing import Layout, ValueWords


class CellPhrases(NamedTuple):
    """How a cell is spoken of. `{0}` is its owner and `{1}` its content."""

    name: str
    present: str
    past: str
    changed: str
    unchanged: str


class ChainPhrases(NamedTuple):
    """How one kind of chain is spoken of. `{0}` is its start, and `{1}` where it has got to."""

    openings: Mapping[str, str]  # for each phase in which a search sets out
    findings: Mapping[str, str]  # for each phase
    start: str
    entity: str
    withdrew: str


class Voice(NamedTuple):
    """How a row's prompt tells its statements, and how its solution speaks of them."""

    cells: Mapping[str, CellPhrases]
    chains: Mapping[str, ChainPhrases]  # by the first relation of a walk
    values: ValueWords = ValueWords()
    layout: Layout = Layout()
    is_terse: bool = False  # then a solution has no prose, and the phrases serve only a report


_PLACE = CellPhrases(
    "{0}'s place", "{0} is at {1}", "{0} was at {1}", "{0} is now at {1}", "{0} stays at {1}"
)
_COUNT = CellPhrases(
    "{0}'s coins", "{0} has {1}", "{0} had {1}", "{0} now has {1}", "{0} still has {1}"
)
_SWITCH = CellPhrases(
    "the {0}", "the {0} is {1}", "the {0} was {1}", "the {0} is now {1}", "the {0} stays {1}"
)

TOWN = Voice(
    cells={"place": _PLACE, "count": _COUNT, "switch": _SWITCH},
    chains={
        "above": ChainPhrases(
            openings={
                TRUE: "Search downwards from {0}, through the records in force.",
                FALSE: "Search upwards from {0}, through the records in force.",
            },
            findings={TRUE: "{1} is below {0}", FALSE: "{1} is above {0}"},
            start="the {0}",
            entity="the {0}",
            withdrew="withdrew",
        ),
        "member": ChainPhrases(
            openings={TRUE: "Search from {0} through the groups, by the statements in force."},
            findings={TRUE: "{0} is in {1}", FALSE: "{0} is not in {1}"},
            start="{0}",
            entity="the {0}",
            withdrew="withdrew",
        ),
        "link": ChainPhrases(
            openings={
                TRUE: "Search outwards from {0}, along the passages that are open at the end."
            },
            findings={TRUE: "{1} is joined to {0}", FALSE: "{1} is cut off from {0}"},
            start="{0}",
            entity="{0}",
            withdrew="closed",
        ),
    },
)

_ANY_CHAIN = ChainPhrases({TRUE: ""}, {TRUE: "the chain reaches {1}"}, "{0}", "{0}", "")

TERSE = Voice(
    cells=TOWN.cells,
    chains={"above": _ANY_CHAIN, "link": _ANY_CHAIN},
    values=ValueWords(unit=(), states=("on", "off")),
    is_terse=True,
)
