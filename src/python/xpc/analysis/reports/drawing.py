"""Draws charts with Matplotlib. Every figure is in cycles per iteration."""

import itertools
import math
import textwrap
import warnings
from collections.abc import Sequence
from functools import partial
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from xpc.analysis.figures.painting import STYLE, save
from xpc.analysis.reports import flames
from xpc.analysis.reports.charts import Chart
from xpc.base.progress import printable
from xpc.results import labels, spread
from xpc.results.rows import Row, lower_bound
from xpc.spec.params import Value

# Okabe and Ito's colours, which readers with any common colour vision can tell apart.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
_PARTS = dict(
    zip(
        ("trampoline", "instruction", "kernel", "tlb", "transfer", "capability"),
        _COLOURS,
        strict=True,
    )
)
_OTHER_PARTS = ("#999999", "#F0E442", "#444444", "#D9D9D9")
_HATCHED: dict[str, Any] = {
    "color": "white",
    "edgecolor": "black",
    "hatch": "////",
    "linewidth": 0.5,
}
_MARKERS = "os^Dv<>PX*hp"
_UNIT = "cycles per iteration"
_MAX_TICKS = 12


def _label(text: str) -> str:
    return textwrap.fill(printable(text)[:160], 48)


def _total(row: Row) -> float:
    return row["cycles"] / row["iterations"]


def _figure_text(cycles: float) -> str:
    return f"{cycles:,.1f}" if cycles < 1000 else f"{cycles:,.0f}"


def _bounds_text(chart: Chart, row: Row, between: str) -> str:
    bounds = (lower_bound(row, chart.catalog), _total(row))
    return between.join(dict.fromkeys(map(_figure_text, bounds)))


def _bars(figure: Figure, axes: Axes, chart: Chart) -> None:
    rows = [some[0] for some in chart.series.values()]
    names = [_label(name) for name in chart.series]
    lines = max(name.count("\n") for name in names) + 1
    figure.set_figheight(1.5 + len(rows) * (0.12 + 0.14 * lines))
    places, left = range(len(rows)), [0.0] * len(rows)
    spare = itertools.cycle(_OTHER_PARTS)
    for part in dict.fromkeys(part for row in rows for part in row["breakdown"]):
        widths = [row["breakdown"].get(part, 0) / row["iterations"] for row in rows]
        if any(widths):
            look = _HATCHED if part == "assumed" else {"color": _PARTS.get(part) or next(spare)}
            axes.barh(places, widths, left=left, label=printable(part), **look)
            left = [a + b for a, b in zip(left, widths, strict=True)]
    margins = [spread.margin(row) or 0 for row in rows]
    if any(margins):
        axes.errorbar(left, places, xerr=margins, fmt="none", color="black", lw=0.8, capsize=2)
    for place, (row, margin) in enumerate(zip(rows, margins, strict=True)):
        axes.annotate(
            _bounds_text(chart, row, " to ") + f" ± {_figure_text(margin)}" * bool(margin),
            (_total(row) + margin, place),
            (3, 0),
            "data",
            "offset points",
            va="center",
        )
    axes.set(
        xlim=(0, (max(*left, 1) + max(margins)) * (1.35 if any(margins) else 1.2)),
        ylim=(len(rows) - 0.4, -0.6),
        xlabel=_UNIT,
    )
    axes.set_yticks(places, names)
    if any(left):
        figure.legend(loc="outside lower center", ncols=7)


def _values(chart: Chart, name: str) -> list[Value]:
    found = {row["params"][name] for some in chart.series.values() for row in some}
    return sorted(found, key=lambda value: (isinstance(value, str), value))


def _ticks(
    chart: Chart, axis: Any, name: str, values: Sequence[Value], places: Sequence[float]
) -> None:
    every = math.ceil(len(values) / _MAX_TICKS)
    texts = [_label(labels.show(name, value, chart.catalog)) for value in values[::every]]
    axis.set_ticks(places[::every], texts)
    axis.set_ticks([], minor=True)
    axis.set_label_text(_label(name))


def _curve(figure: Figure, axes: Axes, chart: Chart) -> None:
    (name,) = chart.axes
    values = _values(chart, name)
    numeric = all(type(value) is int for value in values)
    place = {value: float(value) if numeric else index for index, value in enumerate(values)}
    positive = [at for at in place.values() if at > 0]
    if numeric and positive and positive[-1] >= 8 * positive[0] and len(values) < positive[-1] / 2:
        axes.set_xscale("symlog", base=2, linthresh=positive[0], linscale=0.6)
    handles, names, least = [], [], partial(lower_bound, catalog=chart.catalog)
    for index, (series, some) in enumerate(chart.series.items()):
        rows = sorted(some, key=lambda row: place[row["params"][name]])
        places = [place[row["params"][name]] for row in rows]
        look: dict[str, Any] = {"color": _COLOURS[index % len(_COLOURS)], "marker": _MARKERS[index]}
        handles += axes.plot(places, list(map(_total, rows)), "-" if numeric else "", **look)
        handles[-1].set_linestyle("-" if numeric else "none")
        if any(margins := [spread.margin(row) or 0 for row in rows]):
            totals = list(map(_total, rows))
            axes.errorbar(places, totals, margins, fmt="none", color=look["color"], capsize=2)
        assumed = any(row["assumed_cycles"] for row in rows)
        names.append(_label(series + ", with assumed" * assumed))
        if any(least(row) < _total(row) for row in rows):
            style = "--" if numeric else "none"
            handles += axes.plot(places, list(map(least, rows)), ls=style, mfc="white", **look)
            names.append(_label(f"{series}, lower bound"))
    _ticks(chart, axes.xaxis, name, values, list(place.values()))
    axes.margins(x=0.05 if numeric else 0.4)
    figures = [f(row) for some in chart.series.values() for row in some for f in (least, _total)]
    figures += [_total(r) + (spread.margin(r) or 0) for some in chart.series.values() for r in some]
    if min(figures) > 0 and max(figures) > 50 * min(figures):
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter("{x:,.0f}")
    else:
        axes.set_ylim(0, max(*figures, 1) * 1.08)
    axes.set_ylabel(_UNIT)
    axes.grid(axis="y", color="#e4e4e4")
    axes.legend(handles, names, loc="upper left", bbox_to_anchor=(1.01, 1))


def _heat(figure: Figure, axes: Axes, chart: Chart) -> None:
    across, up = chart.axes
    (rows,) = chart.series.values()
    xs, ys = _values(chart, across), _values(chart, up)
    cells = {(row["params"][across], row["params"][up]): row for row in rows}
    grid = [[_total(cells[x, y]) if (x, y) in cells else math.nan for x in xs] for y in ys]
    mesh = axes.pcolormesh(grid, cmap="viridis", rasterized=len(cells) > 2500)
    low, high = mesh.get_clim()
    figure.colorbar(mesh, label=_UNIT)
    for (x, y), row in cells.items() if len(xs) <= 10 and len(ys) <= 10 else ():
        axes.text(
            xs.index(x) + 0.5,
            ys.index(y) + 0.5,
            _bounds_text(chart, row, "\nto "),
            color="white" if _total(row) <= 0.4 * low + 0.6 * high else "black",
            ha="center",
            va="center",
        )
    _ticks(chart, axes.xaxis, across, xs, [index + 0.5 for index in range(len(xs))])
    _ticks(chart, axes.yaxis, up, ys, [index + 0.5 for index in range(len(ys))])


def _latencies(figure: Figure, axes: Axes, chart: Chart) -> None:
    """The CDF of each series' first row, or the tail of each row against its throughput."""
    handles = []
    for index, rows in enumerate(chart.series.values()):
        look: dict[str, Any] = {"color": _COLOURS[index % len(_COLOURS)], "marker": _MARKERS[index]}
        if chart.kind == "cdf":
            cycles, shares = zip(*rows[0]["latency"]["cdf"], strict=True)
            handles += axes.step(
                [cycles[0], *cycles], [0, *shares], where="post", markevery=[-1], **look
            )
        else:
            rows = sorted(rows, key=lambda row: row["params"][chart.axes[0]])
            tails = [row["latency"]["p99"] for row in rows]
            handles += axes.plot([1e6 / _total(row) for row in rows], tails, **look)
    if chart.kind == "cdf":
        axes.set(xscale="log", xlabel="latency in cycles", ylabel="share of calls")
    else:
        axes.set(yscale="log", xlabel="calls per million cycles", ylabel="p99 latency in cycles")
    axes.legend(handles, map(_label, chart.series), loc="upper left", bbox_to_anchor=(1.01, 1))


def _flame(figure: Figure, axes: Axes, chart: Chart) -> None:
    ((row,),) = chart.series.values()
    flames.draw(figure, axes, row)
    axes.set_xlabel(_UNIT)


def _area(figure: Figure, axes: Axes, chart: Chart) -> None:
    handles = []
    for index, (name, (row,)) in enumerate(chart.series.items()):
        colour, marker = _COLOURS[index % len(_COLOURS)], _MARKERS[index // len(_COLOURS)]
        luts, cycles = chart.luts[name], _total(row)
        handles += axes.plot(luts, cycles, marker, color=colour)
        axes.errorbar(luts, cycles, spread.margin(row) or 0, fmt="none", color=colour)
        axes.vlines(luts, lower_bound(row, chart.catalog), cycles, colour, "dashed")
    figure.set_figheight(max(figure.get_figheight(), 1 + 0.32 * len(handles)))
    axes.set(xlabel="LUTs added to each core", ylabel=_UNIT)
    axes.set_xlim(0, 1.08 * max(chart.luts.values()))
    axes.set_ylim(0, 1.05 * axes.get_ylim()[1])
    axes.legend(handles, map(_label, chart.series), loc="upper left", bbox_to_anchor=(1.01, 1))


def draw(chart: Chart, formats: Sequence[str], salt: str) -> dict[str, bytes]:
    """The chart in each format. `salt` keeps its SVG's ids apart from those of others."""
    with mpl.rc_context(STYLE | {"svg.hashsalt": salt}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(7.5, 3.6), layout="constrained")
        axes = figure.add_subplot()
        kinds = {"bars": _bars, "curve": _curve, "heat": _heat, "flame": _flame, "area": _area}
        kinds.get(chart.kind, _latencies)(figure, axes, chart)
        axes.set_title(textwrap.fill(printable(chart.caption), 70), loc="left", fontsize=8)
        return {form: save(figure, form) for form in formats}
