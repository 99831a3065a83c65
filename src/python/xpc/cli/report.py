"""xpc report"""

import json
import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from xpc.analysis import loading, setting
from xpc.base import progress
from xpc.base.errors import InputError, choose
from xpc.base.paths import write_atomically
from xpc.cli import options as shared
from xpc.results.stored import SCHEMA
from xpc.spec.catalog import with_extensions

_FIGURES = ("svg", "pdf")
_TABLES = ("csv", "parquet", "md", "tex")
_FORMATS = (*_FIGURES, *_TABLES)
_SLUG_LENGTH = 80
_OTHER_NAMES = {"markdown": "md", "latex": "tex"}
_MARK = b"<title>xpc report: "


def _formats(asked: list[str]) -> list[str]:
    names = [choose("format", name, [*_FORMATS, *_OTHER_NAMES, "all"]) for name in asked]
    return [f for f in _FORMATS if "all" in names or f in (_OTHER_NAMES.get(n, n) for n in names)]


def _slug(title: str) -> str:
    return re.sub(r"[^A-Za-z0-9_]+", "-", title)[:_SLUG_LENGTH].strip("-")


def _earlier_exports(folder: Path, parameters: Iterable[str]) -> list[Path]:
    """The files in it whose names only a report gives."""
    axis = f"(?:{'|'.join(map(_slug, parameters))}|message-size)"
    ending = f"where-the-cycles-go|cost-against-{axis}|{axis}-and-{axis}"
    ending += "|tail-latency-against-throughput|latencies|flame-graph|cost-against-area"
    figure = rf"\d{{2,}}-(?:[\w-]*(?:{ending})|[\w-]{{{_SLUG_LENGTH - 2},{_SLUG_LENGTH}}})"
    ours = rf"{figure}\.(?:{'|'.join(_FIGURES)})|rows\.(?:{'|'.join(_TABLES)})"
    return [path for path in folder.glob("*") if re.fullmatch(ours, path.name) and path.is_file()]


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run's or a sweep's folder.")],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="[default: DIR/report.html]")
    ] = None,
    export: Annotated[
        list[str] | None,
        typer.Option(metavar="svg,pdf,csv,parquet,md,tex|all", help="Also write these."),
    ] = None,
    area: Annotated[
        bool, typer.Option("--area", help="Also synthesise, and draw cycles against LUTs.")
    ] = False,
    extensions: shared.Extensions = None,
    as_json: shared.Json = False,
) -> None:
    """Write one self-contained HTML page. Exports go in a folder beside it."""
    from xpc.analysis.reports import charts, drawing, exports, page
    from xpc.area import designs

    formats = _formats(shared.split(export))
    catalog = with_extensions(extensions)
    result = loading.load(folder)
    home = folder if folder.is_dir() else folder.parent
    out = out / "report.html" if out and out.is_dir() else out or home / "report.html"
    if out.exists() and _MARK not in out.read_bytes()[:1024]:
        raise InputError(f"{out} exists and is no report; name another file with --out")
    beside = out.with_name(out.stem + "-files")
    earlier = _earlier_exports(
        beside, set(catalog.params).union(*(row["params"] for row in result.rows))
    )
    formats += [path.suffix[1:] for path in earlier]
    files: dict[Path, bytes] = {}
    areas = charts.Areas(designs.SHAPING, partial(designs.luts_of, catalog=catalog))
    of_run = setting.of_run(result.provenance)
    chosen, notes = charts.choose_charts(result.rows, catalog, of_run, areas if area else None)
    if area and not any(chart.kind == "area" for chart in chosen):
        raise InputError("--area: no row's mechanism has the XPC engine or the APL cache")
    figures = []
    with progress.counter("figures", len(chosen)) as advance:
        for number, chart in enumerate(chosen, 1):
            name = f"{number:02}-{_slug(chart.title)}"
            drawn = drawing.draw(chart, [f for f in _FIGURES if f == "svg" or f in formats], name)
            figures.append((chart, drawn["svg"]))
            files |= {beside / f"{name}.{f}": data for f, data in drawn.items() if f in formats}
            advance()
    for form, write in exports.TABLES.items():
        if form in formats and result.rows:
            files[beside / f"rows.{form}"] = write(result.rows, catalog)
    write_atomically(out, page.render(home.resolve().name, result, figures, notes, catalog))
    for path, data in files.items():
        write_atomically(path, data)
    for path in set(earlier) - files.keys():
        path.unlink()
    for failure in result.failures[:5]:
        progress.say(failure)
    if as_json:
        print(json.dumps({"schema": SCHEMA, "page": str(out), "exports": list(map(str, files))}))
    else:
        print("\n".join(progress.printable(str(path)) for path in (out, *files)))
