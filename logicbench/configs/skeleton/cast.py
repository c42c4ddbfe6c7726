"""How a world's entities are shared out among people, lights, places and groups."""

from collections.abc import Mapping
from math import fsum

from logicbench.worlds.ir import Pool
from logicbench.worlds.vocabulary import GROUP, PERSON, PLACE, SORTS, THING

_USUAL_SHARES = {PERSON: 0.34, THING: 0.24, PLACE: 0.24, GROUP: 0.18}
_FEWEST = 2  # of any sort: a statement relates two


def cast(wanted: Mapping[str, int], entity_count: int) -> dict[str, Pool]:
    """All the entities of each sort. The `wanted` sorts come first when entities are few."""
    pools, first = {}, 0
    for sort, size in sorted(_sizes(wanted, entity_count).items()):
        pools[sort] = Pool(sort, sort, first, size)
        first += size
    return pools


def _sizes(wanted: Mapping[str, int], entity_count: int) -> dict[str, int]:
    others = [sort for sort in SORTS if sort not in wanted]
    room = entity_count - _FEWEST * len(others)

    wishes = {
        sort: max(size, int(entity_count * _USUAL_SHARES[sort])) for sort, size in wanted.items()
    }
    wished = sum(wishes.values())
    granted = min(room, wished)
    sizes = {sort: wish * granted // wished for sort, wish in wishes.items()}

    spare = room - sum(sizes.values())
    shares_of_others = fsum(_USUAL_SHARES[sort] for sort in others)
    for sort in others:
        sizes[sort] = _FEWEST + int(spare * _USUAL_SHARES[sort] / shares_of_others)

    main_sort = next(iter(wanted))
    sizes[main_sort] += entity_count - sum(sizes.values())  # what rounding down left over
    return sizes
