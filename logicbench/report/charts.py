"""The charts, drawn with matplotlib: solved against rung, and horizon against context or cost."""

import base64
import io
import math
import re
import textwrap
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from logicbench.core.errors import printable
from logicbench.results.leaderboard import Entry, Leaderboard
from logicbench.results.result import Result
from logicbench.scoring.logistic import logistic
from logicbench.scoring.wording import describe_horizon, describe_track, set_up_counts

Axes = Any
Curves = Mapping[str, Result]
"""By the name that the legend gives them."""

INK = "#1c2330"  # the page's style sheet replaces this colour in the dark theme
_GRID = "#8b95a3"
# These stand out on both a white and a dark page.
_COLOURS = "#3b82d9 #e0701a #1a9e72 #b85cad #a38a00 #7d8896 #d94f5c #1fa3b8 #8a6fdf #9c6b4a".split()
_MARKERS = "os^DvP>"
_LINES = ("-", "--", ":", "-.")
_INCHES = (5.4, 3.2)
_LEGEND_WIDTH = 70  # characters
_MIN_FIT_WEIGHT = 0.2  # the local fit says little about rungs with less weight than this
_FIT_POINTS = 40
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "logicbench",
    "font.size": 10,
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), INK),
    "axes.edgecolor": _GRID,
    "axes.facecolor": "none",
}


class Look(NamedTuple):
    model: int  # a model keeps its colour in every chart
    variant: int = 0  # its context or style

    @property
    def style(self) -> dict[str, str]:
        marker = _MARKERS[(self.model + self.variant) % len(_MARKERS)]
        return {"color": _COLOURS[self.model % len(_COLOURS)], "marker": marker}

    @property
    def line(self) -> str:
        return _LINES[self.variant % len(_LINES)]


class Chart(NamedTuple):
    kind: str  # "curve", "context" or "cost"
    title: str
    svg: str
    note: str = ""

    @property
    def file_name(self) -> str:
        return re.sub(r"[^a-z0-9]+", "-", self.title.lower()).strip("-") + ".svg"

    @property
    def address(self) -> str:
        return "data:image/svg+xml;base64," + base64.b64encode(self.svg.encode()).decode()

    @property
    def element(self) -> str:
        """For a page, whose theme gives the colours of the text and the background."""
        drawing = re.sub(r"(?s)<style.*?</style>", "", self.svg[self.svg.index("<svg") :])
        return drawing.replace(INK, "currentColor").replace("#ffffff", "var(--paper)")


def charts_of(board: Leaderboard) -> Iterator[Chart]:
    ladders: dict[str, list[Entry]] = {}
    for benchmark in board.benchmarks:
        for entry in benchmark.entries:
            if entry.result.has_curve:
                config = entry.result.kind.config_name(entry.result.row_settings)
                ladders.setdefault(config, []).append(entry)
    for config, entries in ladders.items():
        entries.sort(key=lambda entry: board.models.index(entry.model))
        yield from _ladder_charts(config, entries, board)


def _ladder_charts(config: str, entries: Sequence[Entry], board: Leaderboard) -> Iterator[Chart]:
    benchmark_of = {entry: board.benchmark_of(entry).name for entry in entries}
    variants = list(dict.fromkeys(benchmark_of[entry] for entry in entries))
    curves, looks = {}, {}
    for entry in entries:
        detail = benchmark_of[entry].removeprefix(config) if len(variants) > 1 else ""
        name = entry.model + detail
        curves[name] = entry.result
        looks[name] = Look(board.models.index(entry.model), variants.index(benchmark_of[entry]))

    def chart(kind: str, what: str, draw: Callable[[Axes], None], note: str = "") -> Chart:
        title = f"{config}: {what}"
        return Chart(kind, title, _svg(title, draw), note)

    rung = entries[0].result.kind.rung
    yield chart("curve", f"rows solved by {rung}", partial(draw_curves, curves=curves, looks=looks))
    if lines := _context_lines(entries, board.models):
        yield chart("context", "horizon by context length", partial(_draw_contexts, lines=lines))
    for unit, measure in {"output": "output tokens", "cost": "dollars"}.items():
        usages = {name: result.usage_at_horizon for name, result in curves.items()}
        costs = {name: getattr(usage, unit, None) for name, usage in usages.items()}
        known = {name: cost for name, cost in costs.items() if cost is not None}
        if len(known) > 1:
            left_out = ", ".join(name for name in costs if name not in known)
            note = left_out and f"Not shown, for lack of a horizon or of its {measure}: {left_out}."
            draw = partial(_draw_costs, curves=curves, looks=looks, costs=known, measure=measure)
            yield chart("cost", f"horizon by {measure} per row", draw, note)


def curve_image(curves: Curves) -> str:
    """An HTML element, for a notebook."""
    title = "Rows solved at each rung"
    chart = Chart("curve", title, _svg(title, partial(draw_curves, curves=curves)))
    return f'<img alt="{title}" src="{chart.address}">'


def draw_curves(ax: Axes, curves: Curves, looks: Mapping[str, Look] | None = None) -> None:
    legend = {}
    for number, (name, result) in enumerate(curves.items()):
        look = looks[name] if looks else Look(number)
        parts = result.summary[f"by_{result.kind.rung}"]
        max_rows = max(part["n"] for part in parts.values())
        for rung, part in parts.items():
            if part["solved"] is not None:
                size = 3 + 5 * math.sqrt(part["n"] / max_rows)
                fill = "none" if set_up_counts(part) else look.style["color"]
                ends = part["solved_low"], part["solved_high"]
                ax.plot([int(rung)] * 2, ends, color=look.style["color"], alpha=0.3, linewidth=1)
                ax.plot(
                    int(rung), part["solved"], **look.style, markersize=size, markerfacecolor=fill
                )
        _draw_fit(ax, result, look)
        legend[f"{name}: horizon {describe_horizon(result.summary)}"] = look
    ax.axhline(0.5, color=_GRID, linewidth=0.8)
    ax.set_ylim(-0.03, 1.03)
    ax.set_yticks([0, 0.25, 0.5, 0.75, 1], ["0%", "25%", "50%", "75%", "100%"])
    rungs = dict.fromkeys(str(result.kind.rung) for result in curves.values())
    _finish(ax, " or ".join(rungs), "rows solved, with 95% intervals", legend)
    _log_axis(ax, "x")


def _draw_fit(ax: Axes, result: Result, look: Look) -> None:
    horizon, colour = result.horizon, look.style["color"]
    if horizon.value is None or horizon.slope is None:
        return
    rungs = [rung for rung, weight in horizon.weights.items() if weight >= _MIN_FIT_WEIGHT]
    first, last = min(*rungs, horizon.value), max(*rungs, horizon.value)
    xs = [first * (last / first) ** (step / _FIT_POINTS) for step in range(_FIT_POINTS + 1)]
    ys = [logistic(horizon.slope * math.log2(horizon.value / x)) for x in xs]
    ax.plot(xs, ys, color=colour, linestyle=look.line, gid="fit")
    ends = horizon.low or horizon.lowest_rung, horizon.high or horizon.highest_rung
    ax.plot(ends, [0.5, 0.5], color=colour, linewidth=5, alpha=0.4, solid_capstyle="butt")


_ContextLines = Mapping[str, tuple[Look, Mapping[int, Result]]]


def _context_lines(entries: Sequence[Entry], models: Sequence[str]) -> _ContextLines:
    """A line for each model and style that has horizons at two or more contexts."""
    lines: dict[str, tuple[Look, dict[int, Result]]] = {}
    for entry in entries:
        result = entry.result
        context = result.samples[0].row.groups.get("context", "")
        if context.isdecimal() and result.horizon.value_or_bound:
            others = {group: value for group, value in result.track.items() if group != "context"}
            name = ", ".join(filter(None, [entry.model, describe_track(others)]))
            model = models.index(entry.model)
            look = Look(model, sum(look.model == model for look, _ in lines.values()))
            lines.setdefault(name, (look, {}))[1][int(context)] = result
    return {name: line for name, line in lines.items() if len(line[1]) > 1}


def _draw_contexts(ax: Axes, lines: _ContextLines) -> None:
    contexts = sorted({context for _, results in lines.values() for context in results})
    for look, results in lines.values():
        xs = sorted(results)
        ys = [results[context].horizon.value_or_bound for context in xs]
        ax.plot(xs, ys, color=look.style["color"], linestyle=look.line)
        for context, result in results.items():
            _draw_horizon(ax, context, result, look)
    legend = {name: look for name, (look, _) in lines.items()}
    _finish(ax, "context length in tokens", "horizon (hollow if only a bound)", legend)
    _log_axis(ax, "x", contexts)
    _log_axis(ax, "y")


def _draw_costs(
    ax: Axes, curves: Curves, looks: Mapping[str, Look], costs: Mapping[str, float], measure: str
) -> None:
    for name, cost in costs.items():
        _draw_horizon(ax, cost, curves[name], looks[name])
    legend = {
        f"{name}: {float(f'{cost:.3g}'):,.10g} {measure}": looks[name]
        for name, cost in costs.items()
    }
    x_label = f"{measure} for one row at the model's horizon"
    _finish(ax, x_label, "horizon (hollow if only a bound)", legend)
    if min(costs.values()) > 0:  # a free model has no place on a logarithmic axis
        _log_axis(ax, "x")
    _log_axis(ax, "y")


def _draw_horizon(ax: Axes, x: float, result: Result, look: Look) -> None:
    horizon, colour = result.horizon, look.style["color"]
    y = horizon.value_or_bound
    ax.plot([x, x], [horizon.low or y, horizon.high or y], color=colour, alpha=0.5)
    ax.plot(x, y, **look.style, markersize=7, markerfacecolor=colour if horizon.value else "none")


def _finish(ax: Axes, x_label: str, y_label: str, legend: Mapping[str, Look]) -> None:
    from matplotlib.lines import Line2D

    ax.set(xlabel=x_label, ylabel=y_label)
    ax.grid(color=_GRID, alpha=0.25)
    ax.spines[["top", "right"]].set_visible(False)
    handles = [Line2D([], [], linestyle=look.line, **look.style) for look in legend.values()]  # type: ignore[arg-type]
    # The space keeps a name that starts with an underscore, which matplotlib would drop.
    labels = [" " + textwrap.fill(printable(name), _LEGEND_WIDTH) for name in legend]
    box = ax.legend(handles, labels, loc="upper left", bbox_to_anchor=(-0.12, -0.18), frameon=False)
    for text in box.get_texts():
        text.set_parse_math(False)  # a model's name may hold dollar signs


def _log_axis(ax: Axes, name: str, ticks: Sequence[int] = ()) -> None:
    from matplotlib import ticker

    ax.set(**{f"{name}scale": "log"})
    axis = getattr(ax, f"{name}axis")
    low, high = axis.get_view_interval()
    if ticks:
        axis.set_major_locator(ticker.FixedLocator(ticks))
    elif high < 8 * low:
        axis.set_major_locator(ticker.MaxNLocator(6, steps=[1, 2, 5, 10], integer=low >= 0.5))
    else:
        axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,)))
    axis.set_major_formatter(lambda value, _: f"{value:,.6f}".rstrip("0").rstrip("."))
    axis.set_minor_locator(ticker.NullLocator())


def _svg(title: str, draw: Callable[[Axes], None]) -> str:
    import matplotlib
    from matplotlib.figure import Figure

    # The reader's browser sets the text, so a glyph that matplotlib's font lacks is no fault.
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings(action="ignore"):
        figure = Figure(figsize=_INCHES)
        ax = figure.subplots()
        draw(ax)
        ax.set_title(title, loc="left", fontweight="bold", fontsize=11, parse_math=False)
        stream = io.StringIO()
        metadata = dict.fromkeys(("Creator", "Date", "Format", "Type")) | {"Title": title}
        figure.savefig(stream, format="svg", bbox_inches="tight", metadata=metadata)
    return stream.getvalue()
