"""Every mechanism on one machine."""

import io
import re
from collections.abc import Mapping, Sequence
from typing import TypedDict

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from xpc.analysis.figures.painting import STYLE
from xpc.reproduction.amounts import require_one_machine
from xpc.reproduction.evidence import Evidence, Outcome

NAME = "every-mechanism"
"""The start of the names of the experiments that belong to no paper."""
_LOWER_BOUND = "-lower-bound"
MODES = {"se": "syscall emulation", "fs": "under Linux"}
_MARKS = {"se": ("o", "#0072B2"), "fs": ("s", "#D55E00")}


class Entry(TypedDict):
    """An empty round trip."""

    mechanism: str
    mode: str
    machine: str
    cycles: float
    prices: float
    lower_bound: float | None
    """Its cycles if xcall and xret do not pay for their writes of the page-table root."""


def entries(outcomes: Mapping[str, Outcome]) -> list[Entry]:
    """From the cheapest to the dearest."""
    evidence = Evidence(outcomes)
    names = [name for name in outcomes if name.startswith(NAME)]
    require_one_machine([row for name in names for row in outcomes[name].rows], ["mode"])
    upper, lower = (
        {
            (row["mechanism"], row["mode"]): evidence(name).of(row["mechanism"])
            for name in names
            if name.endswith(_LOWER_BOUND) == bound
            for row in outcomes[name].rows
        }
        for bound in (False, True)
    )
    return [
        Entry(
            mechanism=mechanism,
            mode=mode,
            machine="{engine}, {isa} {cpu}".format_map(amount.rows[0]),
            cycles=amount.value,
            prices=amount.priced,
            lower_bound=lower[mechanism, mode].value if (mechanism, mode) in lower else None,
        )
        for (mechanism, mode), amount in sorted(upper.items(), key=lambda item: item[1].value)
    ]


def draw(found: Sequence[Entry]) -> bytes:
    """An SVG with a dot for each entry, on a logarithmic scale."""
    with mpl.rc_context(STYLE | {"svg.hashsalt": "overview"}):
        figure = Figure(figsize=(7.5, 1.3 + 0.22 * len(found)), layout="constrained")
        axes = figure.add_subplot(xscale="log")
        for place, entry in enumerate(found):
            (marker, colour), total = _MARKS[entry["mode"]], entry["cycles"]
            text = f"{total:,.0f}"
            if least := entry["lower_bound"]:
                axes.plot([least, total], [place, place], c=colour, lw=1)
                axes.plot(least, place, marker, c=colour, mfc="white")
                text = f"{least:,.0f} to {text}"
            axes.plot(total, place, marker, c=colour)
            text += f" ({entry['prices']:,.0f} in prices)" if entry["prices"] else ""
            axes.annotate(text, (total, place), (7, 0), "data", "offset points", va="center")
        axes.set_yticks(range(len(found)), [entry["mechanism"] for entry in found])
        ends = (found[0]["cycles"] / 2, found[-1]["cycles"] * 12)
        axes.set(xlim=ends, ylim=(len(found) - 0.4, -0.6))
        axes.set_xlabel(f"cycles for a warm, empty round trip ({found[0]['machine']})")
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.xaxis.set_minor_formatter("")
        axes.grid(color="#ececec")
        axes.set_axisbelow(True)
        keys = [
            Line2D([], [], marker=marker, c=colour, ls="", label=MODES[mode])
            for mode, (marker, colour) in _MARKS.items()
            if any(entry["mode"] == mode for entry in found)
        ]
        if any(entry["lower_bound"] for entry in found):
            label = "xpc.root_write=false"
            keys.append(Line2D([], [], marker="o", c="#555555", mfc="white", ls="", label=label))
        axes.legend(handles=keys, loc="upper right")
        buffer = io.BytesIO()
        figure.savefig(buffer, format="svg", metadata={"Date": None, "Creator": None})
    return re.sub(rb"\s*<metadata>.*?</metadata>", b"", buffer.getvalue(), flags=re.S)
