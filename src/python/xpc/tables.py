"""Tables for a terminal."""

import shutil
import sys
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from xpc.params import PARAMS
from xpc.progress import printable
from xpc.results import Row


def show(
    headings: Sequence[str], rows: Iterable[Sequence[str]], numeric_from: int | None = None
) -> None:
    """Cells are plain text, never markup. A table with numbers is never wrapped or cut."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, heading in enumerate(headings):
        numeric = numeric_from is not None and index >= numeric_from
        table.add_column(
            Text(printable(heading)), justify="right" if numeric else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    wrap = numeric_from is None and sys.stdout.isatty()
    Console(width=shutil.get_terminal_size().columns if wrap else 10_000).print(table)


def show_rows(rows: Sequence[Row]) -> None:
    """Figures for one iteration, with a column for each thing that tells rows apart."""
    labels: list[dict[str, str]] = [
        {
            **{key: str(dict(row)[key]) for key in ("benchmark", "engine", "isa", "cpu", "mode")},
            "mechanism": row["mechanism"],
            "region": row["region"],
            **{k: PARAMS[k].show(v) if k in PARAMS else str(v) for k, v in row["params"].items()},
        }
        for row in rows
    ]
    names = dict.fromkeys(name for label in labels for name in label)
    differing = [name for name in names if len({label.get(name) for label in labels}) > 1]
    same = {k: v for k, v in labels[0].items() if k not in differing}
    columns = list(dict.fromkeys(["mechanism", *differing]))
    if same.get("size", "0B") != "0B":
        columns.append("size")
    if same.get("region", same.get("benchmark")) != same.get("benchmark"):
        columns.insert(1, "region")
    title = ", ".join(
        f"{key} {same[key]}" for key in ("benchmark", "engine", "isa", "cpu", "mode") if key in same
    )
    print(printable(f"Cycles per iteration: {title}"))

    parts = list(dict.fromkeys(part for row in rows for part in row["breakdown"]))
    assumed = any(row["assumed_cycles"] for row in rows)
    cells = []
    for label, row in zip(labels, rows, strict=True):
        totals = [row["cycles"], *[row["assumed_cycles"]] * assumed]
        totals += [*(row["breakdown"].get(part, 0) for part in parts), row["instructions"]]
        figures = [f"{total / row['iterations']:.1f}" for total in totals]
        cells.append([*(label.get(name, "") for name in columns), *figures])
    show([*columns, "cycles", *["assumed"] * assumed, *parts, "insts"], cells, len(columns))
