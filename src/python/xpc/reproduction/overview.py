"""One plot of every mechanism on one machine."""

import io
import re
from collections.abc import Sequence

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from xpc.reports import drawing
from xpc.results import Row

_MODES = {"se": ("syscall emulation", "#0072B2"), "fs": ("under Linux", "#D55E00")}


def draw(rows: Sequence[Row]) -> bytes:
    """An SVG with a dot for each row, on a logarithmic scale."""
    rows = sorted(rows, key=lambda row: row["cycles"] / row["iterations"])
    with mpl.rc_context(drawing.STYLE | {"svg.hashsalt": "overview"}):
        figure = Figure(figsize=(7.5, 1.3 + 0.22 * len(rows)), layout="constrained")
        axes = figure.add_subplot(xscale="log")
        totals = [row["cycles"] / row["iterations"] for row in rows]
        for place, (row, total) in enumerate(zip(rows, totals, strict=True)):
            axes.plot(total, place, "o" if row["mode"] == "se" else "s", c=_MODES[row["mode"]][1])
            text = f"{total:,.0f}"
            if row["assumed_cycles"]:
                text += f" ({row['assumed_cycles'] / row['iterations']:,.0f} assumed)"
            axes.annotate(text, (total, place), (7, 0), "data", "offset points", va="center")
        axes.set_yticks(range(len(rows)), [row["mechanism"] for row in rows])
        axes.set(xlim=(totals[0] / 2, totals[-1] * 3), ylim=(len(rows) - 0.4, -0.6))
        machine = "{engine}, {isa} {cpu}".format_map(rows[0])
        axes.set_xlabel(f"cycles for a warm, empty round trip ({machine})")
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.xaxis.set_minor_formatter("")
        axes.grid(color="#ececec")
        axes.set_axisbelow(True)
        modes = [_MODES[mode] for mode in _MODES if any(row["mode"] == mode for row in rows)]
        axes.legend(handles=[Patch(label=a, color=b) for a, b in modes], loc="upper right")
        buffer = io.BytesIO()
        figure.savefig(buffer, format="svg", metadata={"Date": None, "Creator": None})
    return re.sub(rb"\s*<metadata>.*?</metadata>", b"", buffer.getvalue(), flags=re.S)
