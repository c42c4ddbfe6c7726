"""The status of a sample. Every part of the library uses these words and no others."""

from enum import StrEnum


class Status(StrEnum):
    SOLVED = "solved"  # fully right, with a valid proof where one is asked for
    WRONG = "wrong"  # an answer was read, and it or its proof is wrong
    UNREADABLE = "unreadable"  # the model replied, but no answer could be read
    REFUSED = "refused"  # the model or its provider's content filter declined
    TRUNCATED = "truncated"  # the reply hit a token limit
    FAILED = "failed"  # the request failed
    MISSING = "missing"  # the row was not asked, or a file has no line for it

    @property
    def is_unknown(self) -> bool:
        """There is no reply, so the model may or may not have solved the row."""
        return self in (Status.FAILED, Status.MISSING)
