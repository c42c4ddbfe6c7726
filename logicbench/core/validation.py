"""Checks settings with pydantic, and words its errors like all our others."""

from collections.abc import Callable, Mapping
from typing import Any, Self

import pydantic

from logicbench.core.checks import shown
from logicbench.core.errors import InputError


class Validated(pydantic.BaseModel):
    """A field's `description` says what it accepts. One with `repr=False` may hold a secret."""

    model_config = pydantic.ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def checked(cls, given: Mapping[str, Any], called: Callable[[str], str] = str) -> Self:
        """Names every wrong setting at once. `called` gives the name that the user knows it by."""
        try:
            return cls.model_validate(given)
        except pydantic.ValidationError as error:
            faults = {str(each["loc"][0]): each for each in error.errors()}

        messages = []
        for name, fault in faults.items():
            if isinstance(cause := fault.get("ctx", {}).get("error"), InputError):
                messages.append(str(cause))
            else:
                field = cls.model_fields[name]
                got = f"; got {shown(given[name])}" if field.repr else ""
                messages.append(f"{called(name)} must be {field.description}{got}")
        raise InputError("; ".join(messages))


def _refuse_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("a number is needed")
    return value


NOT_BOOLEAN = pydantic.BeforeValidator(_refuse_boolean)
"""pydantic would take `true` for 1."""


def whole_number(default: int | None, low: int, high: int | None = None) -> Any:
    accepted = f"of {low:,} or more" if high is None else f"from {low:,} to {high:,}"
    return pydantic.Field(default, ge=low, le=high, description=f"an integer {accepted}")
