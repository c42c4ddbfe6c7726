"""Puts the page together from its templates, its style and its script."""

import base64
import hashlib
import json
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import islice
from pathlib import Path

import jinja2

from logicbench.core.files import write_whole
from logicbench.report.charts import charts_of
from logicbench.report.failures import Failures
from logicbench.report.grids import rung_grids
from logicbench.report.listing import link, listing, menus
from logicbench.results import tables
from logicbench.results.leaderboard import Leaderboard
from logicbench.results.result import Result
from logicbench.scoring import wording

_TOKENS_IN_A_PIECE = 200
_SCRIPTS = ("failure.js", "list.js")


def write_page(results: Sequence[Result], path: Path) -> None:
    """An earlier page stays until the new one is whole."""
    write_whole(path, _pieces(Leaderboard(results)))


def _pieces(board: Leaderboard) -> Iterator[bytes]:
    template = _environment().get_template("page.html")
    failures = Failures(board)
    script = "\n".join(_asset(name) for name in _SCRIPTS)
    pieces = template.generate(
        board=board,
        failures=failures,
        charts=list(charts_of(board)),
        rates=list(dict.fromkeys(rate for result in board.results for rate in result.rates)),
        groups={group for result in board.results for group in result.groups},
        menus=menus(board, failures),
        listing=_for_a_script_element(listing(board, failures)),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        style=_asset("page.css"),
    )
    # A reply may hold half a surrogate pair. Its escape is also how JSON spells it.
    return (piece.encode(errors="backslashreplace") for piece in pieces)


@cache
def _environment() -> jinja2.Environment:
    """Kept, as it holds the compiled templates."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        tables=tables, link=link, rung_grids=rung_grids, set_up_counts=wording.set_up_counts
    )
    environment.filters.update(
        counts=wording.describe_counts,
        difference=wording.describe_difference,
        horizon=wording.describe_horizon,
        p_value=wording.describe_p_value,
        percent=lambda share: f"{100 * share:.1f}",
        plural=wording.plural,
        rate=wording.describe_rate,
        ratio=wording.describe_ratio,
        thousands=wording.with_commas,
    )
    return environment


def _asset(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text("utf-8")


def _for_a_script_element(data: object) -> Iterator[str]:
    """JSON in pieces, as it is most of the page. With no "<" in it, no reply can end the element."""
    encoder = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))
    tokens = encoder.iterencode(data)
    while piece := "".join(islice(tokens, _TOKENS_IN_A_PIECE)):
        yield piece.replace("<", "\\u003c")
