"""The ladder's sentences. `{0}`, `{1}` and so on stand for the arguments.

The sentences of one operator differ by one token at most, so that a world's size is known
closely before its wording is drawn.
"""

from logicbench.worlds.english import Wording

_OBSERVATIONS = {
    "move": ("{0} is at {1}.", "{0} starts at {1}."),
    "set": ("{0} has {1}.", "{0} owns {1}."),
    "turn": ("The {0} is lit.",),
    "turn-": ("The {0} is dark.",),
}

_EVENTS = {
    "move": ("{0} is now at {1}.", "{0} turns up at {1}."),
    "follow": ("{0} goes to where {1} is.", "{0} walks to where {1} is."),
    "swap": ("{0} and {1} trade places.", "{0} trades places with {1}."),
    "add": ("{0} earns {1}.", "{0} finds {1}."),
    "add-": ("{0} spends {1}.", "{0} loses {1}."),
    "give": ("{0} gives {1} to {2}.", "{0} hands {1} to {2}.", "{2} receives {1} from {0}."),
    "copy": ("{0}'s purse is set to match {1}'s.",),
    "add_if": ("If the {2} is lit, {0} earns {1}.", "{0} is paid {1} if the {2} is lit."),
    "toggle": ("The {0} is flipped.", "The {0} gets flipped."),
    "match": ("The {0} is set to match the {1}.",),
    "oppose": ("The {0} is set to the opposite of the {1}.",),
    "toggle_if": ("If {1} is at {2}, the {0} is flipped.", "The {0} is flipped if {1} is at {2}."),
    "link": ("A passage opens between {0} and {1}.", "A passage now joins {0} and {1}."),
    "unlink": (
        "The passage between {0} and {1} closes.",
        "The passage joining {0} and {1} closes.",
    ),
    "above": ("A record puts the {0} above the {1}.", "The {0} is recorded as above the {1}."),
    "below": ("A record puts the {0} below the {1}.", "The {0} is recorded as below the {1}."),
    "unfix": (
        "The record comparing the {0} and the {1} is withdrawn.",
        "The record comparing the {0} with the {1} is withdrawn.",
    ),
}

_QUESTIONS = {
    "where": "At the end, where is {0}?",
    "count": "At the end, how many coins does {0} have?",
    "joined": "At the end, which one of these places is joined to {0} by a route: {1}, {2}, {3} or {4}?",
    "under": (
        "At the end, which one of these lights do the records in force put below the {0}: "
        "the {1}, the {2}, the {3} or the {4}?"
    ),
}

WORDING = Wording(_OBSERVATIONS, _EVENTS, _QUESTIONS)
