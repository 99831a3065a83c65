"""xpc reproduce"""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypedDict

import typer

from xpc import __version__
from xpc.analysis import tables
from xpc.base import folders, progress
from xpc.base.errors import InputError, choose
from xpc.base.paths import write_atomically
from xpc.cli import options as shared
from xpc.results import stored
from xpc.spec import gem5 as gem5_builds
from xpc.spec.plan import NO_GEM5
from xpc.spec.targets import SIMULATORS

if TYPE_CHECKING:
    from xpc.reproduction.figures import Paper
    from xpc.reproduction.verdicts import Verdict

_RECORD = "reproduce.json"
_LAYOUTS = 3
_PLOT = "every-mechanism.svg"


class _Record(TypedDict):
    figures: list[object]


def _simulators(
    engine: str | None, for_apps: str | None, gem5: Path | None
) -> tuple[str, str | None]:
    engine, for_apps = (name and choose("engine", name, SIMULATORS) for name in (engine, for_apps))
    binary = gem5_builds.locate(gem5)
    engine = engine or ("gem5" if binary else "embedded")
    if "gem5" in (engine, for_apps):
        if not binary:
            raise InputError(NO_GEM5)
        gem5_builds.inspect(binary)
    return engine, for_apps


def _take(out: Path) -> None:
    """A new folder, or an earlier reproduction's."""
    if (out / _RECORD).is_file():
        stored.read_versioned(out / _RECORD, "schema", stored.SCHEMA, _Record)
    else:
        folders.check_unused(out)
        write_atomically(out / _RECORD, json.dumps({"schema": stored.SCHEMA, "figures": []}))


def _table(headings: list[str], lines: list[list[str]]) -> None:
    first, *rest = ([cell.replace("`", "") for cell in line] for line in (headings, *lines))
    tables.show(first, rest, 1)


def _show(papers: "list[Paper]", verdicts: "list[Verdict]") -> None:
    from xpc.reproduction import document

    for verdict in verdicts:
        lines = [
            [*document.value_cells(value), f"{value['margin']:.0%}" * bool(value["ratio"])]
            for value in verdict["values"]
        ]
        checks = map(document.agreement_cells, verdict["checks"])
        lines += [[what, "", "", "", answer, margin] for what, margin, answer in checks]
        title = f"{verdict['paper']}, {verdict['figure']}: {verdict['title']}"
        _table([title, "paper", "ours", "ratio", "agrees", "margin"], lines)
        if verdict["breakdowns"]:
            parts = document.breakdown_table(verdict["breakdowns"])
            _table(parts.headings, parts.cells)
        print(f"Ours: {'; '.join(verdict['our_platforms']) or 'not run'}\n".replace("`", ""))
    counts = document.counts_by_paper(papers, verdicts)
    _table(counts.headings, counts.cells)
    print(document.summary(verdicts))


def reproduce(
    paper: Annotated[
        str | None, typer.Argument(metavar="[xpc|dipc|skybridge|fastcalls]", show_default=False)
    ] = None,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="A new folder, or an earlier one to resume.")
    ] = Path("xpc-reproduce"),
    quick: Annotated[bool, typer.Option("--quick", help="Use the quick sizes.")] = False,
    layouts: Annotated[
        int | None,
        typer.Option(
            min=1, max=100, help=f"Margins come from these. [default: {_LAYOUTS}, or 1 if quick]"
        ),
    ] = None,
    engine: shared.Engine = None,
    application_engine: Annotated[
        str | None,
        typer.Option(metavar="gem5|embedded", help="For the applications. [default: --engine]"),
    ] = None,
    skip: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="Experiments to leave out.")
    ] = None,
    jobs: Annotated[
        int | None, typer.Option("--jobs", "-j", min=1, max=4096, help="Runs at once.")
    ] = None,
    gem5: shared.Gem5 = None,
    as_json: shared.Json = False,
) -> int:
    """Run the papers' experiments, and write a report that sets our results beside theirs."""
    from xpc.reproduction import document, experiments, overview, rendering, verdicts
    from xpc.reproduction.papers import PAPERS

    asked = [] if paper is None else [choose("paper", paper, PAPERS)]
    papers = [PAPERS[name] for name in asked or PAPERS]
    skipped = [choose("experiment", name, experiments.names()) for name in shared.split(skip)]
    engine, application_engine = _simulators(engine, application_engine, gem5)
    layouts = layouts or (1 if quick else _LAYOUTS)
    settings = experiments.Settings(engine, gem5, application_engine, quick, skipped, jobs, layouts)
    _take(out)
    names = [name for name in experiments.names() if not asked or name.startswith(asked[0])]
    outcomes = {name: experiments.run(name, settings, out) for name in names}

    judged = [verdicts.judge(p, figure, outcomes) for p in papers for figure in p.figures]
    entries = [] if asked else overview.entries(outcomes)
    shown = None
    if entries:
        picture = document.Picture("Every mechanism on one machine", _PLOT, overview.draw(entries))
        write_atomically(out / _PLOT, picture.svg)
        shown = entries, picture
    words = [
        "xpc reproduce",
        *asked,
        *["--quick"] * quick,
        f"--layouts {layouts}",
        f"--engine {engine}",
    ]
    words += [f"--application-engine {application_engine}"] if application_engine else []
    words += [f"--skip {','.join(skipped)}"] if skipped else []
    blocks = list(document.compose(" ".join(words), papers, judged, outcomes, shown))
    failures = [f"{name}: {text}" for name, found in outcomes.items() for text in found.failures]
    record = {
        "schema": stored.SCHEMA,
        "provenance": {"xpc": __version__, "command": " ".join(words)},
        "failures": failures,
        "not_run": {name: found.not_run for name, found in outcomes.items() if found.not_run},
        "figures": judged,
        "not_reproduced": [
            {"paper": p.name, "figure": figure, "reason": reason}
            for p in papers
            for figure, reason in p.not_reproduced.items()
        ],
        "mechanisms": entries,
    }
    text = json.dumps(record, indent=2) + "\n"
    write_atomically(out / "report.md", rendering.markdown(blocks))
    write_atomically(out / "report.html", rendering.html(blocks))
    write_atomically(out / _RECORD, text)
    if as_json:
        sys.stdout.write(text)
    else:
        _show(papers, judged)
    for failure in failures:
        progress.say(failure)
    progress.say(f"the report is {out / 'report.html'}")
    return 1 if failures else 0
