"""Hunches about where someone ends, or with how many coins. None follows the whole slice."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from logicbench.audit.hunches import Amount, Choice
from logicbench.audit.mentions import Line, lines_by_symbol, measured, mention_hunches, timing
from logicbench.audit.skimming import Skimmer
from logicbench.worlds.reading import Record


def place_hunches(record: Record, answer: str, names: Mapping[str, str]) -> Choice:
    """The candidates are the places where anyone is ever put, as no other could be the answer."""
    naming = lines_by_symbol(record)
    arrivals: dict[str, list[Line]] = defaultdict(list)
    for symbol, lines in naming.items():
        for line in lines:
            if line.op == "move" and line.args[1] == symbol:
                arrivals[str(symbol)].append(line)
    places = list(arrivals)
    moves = [args for _, op, args in record.history.statements if op == "move"]
    stated: list[tuple[str, str]] = [(person, place) for person, place in moves]
    first_stated = Counter(dict(reversed(stated)).values())
    last_stated = Counter(dict(stated).values())
    subject = record.query.args[0]

    def crowd(place: str) -> dict[str, float]:
        return {
            "arrivals": len(arrivals[place]),
            "first stated there": first_stated[place],
            "last stated there": last_stated[place],
            **timing("arrival", [line.time for line in arrivals[place]]),
        }

    def visitors(place: str) -> dict[str, float]:
        """What the people who are put there do next."""
        measures: Counter[str] = Counter()
        for arrival in arrivals[place]:
            person = arrival.args[0]
            later = [line for line in naming[person] if line.time > arrival.time]
            measures["later lines"] += len(later)
            measures["later lines with the subject"] += sum(subject in line.args for line in later)
            measures["times followed"] += sum(
                line.op == "follow" and line.args[1] == person for line in later
            )
            # A place is lost if its holder moves on before anyone takes it from them.
            measures["passed on"] += any(_passes_on(line, person) for line in later[:1])
        return dict(measures)

    by_guesser = {
        **mention_hunches(places, naming, names),
        "who is put there": measured(places, crowd),
        "what they do next": measured(places, visitors),
    }
    for guesser, estimates in Skimmer(record).estimates().items():
        by_guesser[guesser] = {
            name: tuple(place == estimate for place in places)
            for name, estimate in estimates.items()
        }
    return Choice(len(places), places.index(answer), by_guesser)


def _passes_on(line: Line, person: object) -> bool:
    return line.op == "swap" or (line.op == "follow" and line.args[1] == person)


def count_hunches(record: Record, answer: int, *, conditional: bool) -> Amount:
    """Chance picks evenly between the lowest and the highest count that anyone ever holds."""
    held = [count for _, (count, _, _) in record.history.logs["count"]]
    stated = sorted(args[1] for _, op, args in record.history.statements if op == "set")
    skimmer = Skimmer(record)
    by_guesser = {
        # The constant that is added to an estimate makes this the commonest answer.
        "majority": {"0": 0},
        "a typical count": {
            "lowest stated": stated[0],
            "median stated": stated[len(stated) // 2],
            "highest stated": stated[-1],
        },
        **skimmer.estimates(),
    }
    # Elsewhere no condition bears on the answer, so this replay would be the reasoning itself.
    if conditional:
        by_guesser["blind replay"] = skimmer.blind_estimates()
    return Amount(answer, 1 / (max(held) - min(held) + 1), by_guesser)
