"""Puts the page together from its templates, its style and its script."""

import base64
import hashlib
import json
import os
import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from logicbench.core.errors import InputError, require
from logicbench.core.files import write_whole
from logicbench.report.costs import cost_charts
from logicbench.report.curves import NARROW, WIDE, Chart, charted_together
from logicbench.report.failures import Failures
from logicbench.report.grids import rung_grids
from logicbench.report.listing import link, listing, menus
from logicbench.report.pairs import paired
from logicbench.results.folder import AnyPath
from logicbench.results.leaderboard import Leaderboard
from logicbench.results.scored import Scored, table_rates
from logicbench.scoring.horizon import describe_horizon, describe_ratio
from logicbench.scoring.tables import caveats, comparison_caveats, describe_counts, unfair_in

if TYPE_CHECKING:
    import jinja2

_TOKENS_IN_A_PIECE = 200
_SCRIPTS = ("failure.js", "list.js")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_report(folders: Sequence[AnyPath] | AnyPath, out: AnyPath = "report.html") -> Path:
    """Write one page for these runs or results folders. An earlier page stays until it is whole."""
    if isinstance(folders, str | os.PathLike):
        folders = [folders]
    runs, path = [Scored.open(folder) for folder in folders], Path(out).expanduser()
    if not runs:
        raise InputError("a report needs one or more runs or results folders")
    if path.suffix.lower() in (".json", ".jsonl"):
        raise InputError(
            f"the report is an HTML page, and would overwrite data at {path}; end its name in .html"
        )
    write_whole(path, _pieces(Leaderboard(runs)))
    return path


def curve_image(folder: Path) -> str:
    """An HTML element with the folder's curve, or nothing if it has none."""
    for runs in charted_together(Leaderboard([Scored.open(folder)])):
        macros: Any = _environment().get_template("curve.svg").module
        address = _svg_address(macros.curve(Chart(runs, WIDE)))
        return f'<img alt="The share of rows solved at each rung" src="{address}">'
    return ""


def _pieces(board: Leaderboard) -> Iterator[str]:
    template = _environment().get_template("page.html")
    failures = Failures(board.runs)
    script = "\n".join(_asset(name) for name in _SCRIPTS)
    pieces = template.generate(
        board=board,
        failures=failures,
        charts=[(Chart(runs, WIDE), Chart(runs, NARROW)) for runs in charted_together(board)],
        rates=list(dict.fromkeys(rate for run in board.runs for rate in run.rates)),
        groups={group for run in board.runs for group in run.groups},
        menus=menus(board, failures),
        listing=_for_a_script_element(listing(board, failures)),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        style=_asset("page.css"),
    )
    return (_encoded(piece).decode() for piece in pieces)


@cache
def _environment() -> "jinja2.Environment":
    """Kept, as it holds the compiled templates."""
    require("jinja2")
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers = (
        caveats,
        comparison_caveats,
        cost_charts,
        link,
        paired,
        rung_grids,
        table_rates,
        unfair_in,
    )
    environment.globals.update({helper.__name__: helper for helper in helpers})
    environment.filters.update(
        counts=describe_counts,
        horizon=describe_horizon,
        ratio=describe_ratio,
        percent=lambda share: f"{100 * share:.1f}",
        points=_points,
        thousands=_thousands,
        p_value=_p_value,
        svg_address=_svg_address,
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


def _encoded(text: str) -> bytes:
    """A reply may hold half a surrogate pair. Its escape is also how JSON spells it."""
    return text.encode(errors="backslashreplace")


def _svg_address(svg: str) -> str:
    content = _encoded(_NOT_IN_XML.sub("", svg).strip() + "\n")
    return "data:image/svg+xml;base64," + base64.b64encode(content).decode()


def _thousands(value: int | str) -> str:
    """A count, or a group's value, which may be a word."""
    return f"{int(value):,}" if str(value).isdecimal() else str(value)


def _points(difference: float) -> str:
    """In percentage points. A difference that rounds to nothing has no sign."""
    points = round(100 * difference, 1)
    return f"{points:+.1f}".replace("-", "\N{MINUS SIGN}") if points else "0.0"


def _p_value(p: float) -> str:
    if p < 1e-6:
        return "p < 0.000001"
    if p < 1e-4:
        return f"p = {p:.6f}"
    return f"p = {p:.2g}"
