"""Finding a fair question in a finished history.

A finder is never told which label is wanted. It offers one question for each label, alike in all that a guesser
could count, and the generator takes the one that it needs. So neither the world nor the claim hints at the label.
"""

from collections.abc import Callable, Mapping

from logicbench.worlds.questions import chains, values
from logicbench.worlds.questions.search import Offer, Search

FINDERS: Mapping[str, Callable[[Search], Offer]] = {
    "order": chains.order,
    "sets": chains.sets,
    "connectivity": chains.connectivity,
    "route": chains.route,
    "location": values.location,
    "number": values.number,
    "switch": values.switch,
    "conditional": values.conditional,
}
