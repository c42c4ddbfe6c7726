"""The settings of a run, apart from those that choose its rows. Each is a key of a task file."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator

from logicbench.core.validation import NOT_BOOLEAN, Validated, whole_number
from logicbench.runs.budget import Budget, Price

DIRECT, REASONED, ASP = "direct", "reasoned", "asp"
TEMPLATE = "template"

Count = Annotated[int, NOT_BOOLEAN]
_Budget = Annotated[Budget, PlainValidator(Budget.read), PlainSerializer(lambda each: str(each))]
_Price = Annotated[
    Price, PlainValidator(Price.read), PlainSerializer(lambda p: [p.input, p.output])
]


def _share(given: object) -> object:
    text = str(given).strip()
    return float(text[:-1]) / 100 if text.endswith("%") else given


class RunSettings(Validated):
    mode: str = Field(DIRECT, description="the name of a mode")
    system: Annotated[str | None, BeforeValidator(lambda text: None if text == "" else text)] = (
        Field(None, description="text")
    )
    shots: Count = whole_number(0, 0, 64)
    samples: Count = whole_number(1, 1, 1024)
    protocol: str | None = Field(
        None,
        pattern=r"^[^\p{C}|]{1,200}$",
        description="up to 200 characters on one line, with no |",
    )
    precision: Annotated[float | None, NOT_BOOLEAN, BeforeValidator(_share)] = Field(
        None, gt=0, le=1, description='above 0 and at most 1, or a percentage: 0.2 or "20%"'
    )
    budget: _Budget | None = Field(
        None,
        description='a number of tokens, such as 500000 or "2m", or of dollars, such as "5usd"',
    )
    price: _Price | None = Field(
        None,
        description='the dollars for a million input and a million output tokens, such as "0.15,0.60"',
    )


class ProgramSettings(Validated):
    """For the `asp` mode."""

    repair_rounds: Count = whole_number(0, 0, 20)
    feedback: Literal["core", "generic"] = Field("core", description="core or generic")
    program_seconds: Count = whole_number(10, 1, 3600)
    program_megabytes: Count = whole_number(1024, 256, 1_000_000)


class RendererSettings(Validated):
    """For a config whose rows a model can retell."""

    renderer: str = Field(TEMPLATE, description="model or template")
    render_chunk_size: Count = whole_number(60, 1)
