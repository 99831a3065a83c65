"""The report's contents, as blocks that Markdown and HTML both can hold."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from xpc.reproduction import notes
from xpc.reproduction.amounts import show
from xpc.reproduction.evidence import Outcome
from xpc.reproduction.figures import TIMES, VALUE_MARGIN, Paper
from xpc.reproduction.overview import MODES, Entry
from xpc.reproduction.verdicts import Agreement, Breakdown, Value, Verdict

TITLE = "The papers, reproduced"
NEAR = f"Within {VALUE_MARGIN:.0%}"


@dataclass(frozen=True)
class Heading:
    level: int
    text: str


@dataclass(frozen=True)
class Table:
    headings: list[str]
    cells: list[list[str]]
    numeric_from: int


@dataclass(frozen=True)
class Notes:
    items: list[str]
    """Numbered from 1."""


@dataclass(frozen=True)
class Picture:
    title: str
    file: str
    svg: bytes


Block = Heading | Table | Notes | Picture | str
"""In any text, `this` is code."""


def _amount(number: float | None, unit: str) -> str:
    return "" if number is None else notes.in_unit(number, unit)


def value_cells(value: Value) -> list[str]:
    """What, the paper's, ours, their ratio, and whether that is within the margin."""
    unit = value["unit"]
    unscored = "prices" if value["input"] and value["paper"] else ""
    spread = f" ± {show(value['spread'])}" if value["spread"] else ""
    return [
        value["what"] + ("" if unit == TIMES else f" ({unit})"),
        _amount(value["paper"], unit),
        "not run" if value["not_run"] else _amount(value["ours"], unit) + spread,
        "" if value["ratio"] is None else f"{value['ratio']:.2f}",
        {True: "yes", False: "no", None: unscored}[value["within_margin"]],
    ]


def agreement_cells(check: Agreement) -> list[str]:
    """The statement, its margin, and the answer."""
    open_one = "within the margin" if check["within_margin"] else "not run"
    agreeing = "by its prices" if check["input"] else "yes"
    answer = {True: agreeing, False: "no", None: open_one}[check["agrees"]]
    return [f"{check['kind'].capitalize()}: {check['statement']}", f"{check['margin']:.0%}", answer]


def breakdown_table(breakdowns: Sequence[Breakdown]) -> Table:
    names = dict.fromkeys(part for each in breakdowns for part in each["parts"])
    parts = [part for part in names if any(each["parts"].get(part) for each in breakdowns)]
    cells = [
        [
            each["what"],
            *map(show, (each["cycles"], *(each["parts"].get(p, 0) for p in parts), each["prices"])),
        ]
        for each in breakdowns
    ]
    return Table(["Ours", "Cycles", *(f"`{part}`" for part in parts), "Prices in all"], cells, 1)


def _figure(verdict: Verdict) -> Iterator[Block]:
    texts: list[str] = []

    def mark(entry: Value | Agreement) -> str:
        said = [entry["note"], entry["not_run"] and f"Not run: {entry['not_run']}."]
        texts.extend(text for text in said if text and text not in texts)
        return ", ".join(str(texts.index(text) + 1) for text in said if text)

    ours = "; ".join(verdict["our_platforms"]) or "not run"
    yield Heading(3, f"{verdict['figure']}: {verdict['title']}")
    yield f"The paper: {verdict['paper_platform']}. Ours: {ours}. {verdict['method']}"
    values = [[*value_cells(value), mark(value)] for value in verdict["values"]]
    yield Table(["", "Paper", "Ours", "Ratio", NEAR, "Note"], values, 1)
    if verdict["breakdowns"]:
        yield breakdown_table(verdict["breakdowns"])
    checks = [[*agreement_cells(check), mark(check)] for check in verdict["checks"]]
    if checks:
        yield Table(["", "Margin", "Agrees", "Note"], checks, 1)
    if texts:
        yield Notes(texts)


def summary(verdicts: Sequence[Verdict]) -> str:
    values = [value for verdict in verdicts for value in verdict["values"]]
    checks = [check for verdict in verdicts for check in verdict["checks"]]
    lines: list[Value | Agreement] = [*values, *checks]
    near = [value["within_margin"] for value in values if value["within_margin"] is not None]
    answers = [check["agrees"] for check in checks if not check["not_run"] and not check["input"]]
    others = {
        "Lines not counted, as they rest on prices": sum(line["input"] for line in checks)
        + sum(value["input"] and bool(value["paper"]) for value in values),
        "Lines unexplained, in whole or in part": sum(
            line["note"].endswith((notes.UNEXPLAINED, notes.PARTLY)) for line in lines
        ),
        "Lines not run": sum(bool(line["not_run"]) for line in lines),
    }
    return (
        f"{sum(near)} of {len(near)} ratios are within {VALUE_MARGIN:.0%} of 1. Of {len(answers)} "
        f"orderings and trends, {answers.count(True)} agree, {answers.count(False)} do not, and "
        f"{answers.count(None)} are within their margin."
    ) + "".join(f" {what}: {count}." for what, count in others.items() if count)


def counts_by_paper(papers: Sequence[Paper], verdicts: Sequence[Verdict]) -> Table:
    cells = []
    for paper in papers:
        values = [v for each in verdicts if each["paper"] == paper.name for v in each["values"]]
        scored = [value for value in values if value["within_margin"] is not None]
        far = [value for value in scored if not value["within_margin"]]
        open_ones = sum(value["note"].endswith((notes.UNEXPLAINED, notes.PARTLY)) for value in far)
        counts = len(scored), len(scored) - len(far), len(far) - open_ones, open_ones
        cells.append([paper.title, *map(str, counts)])
    return Table(["Paper", "Ratios scored", NEAR, "Explained by a trial", "Unexplained"], cells, 1)


def _overview(entries: Sequence[Entry], picture: Picture) -> Iterator[Block]:
    yield Heading(2, picture.title)
    yield picture
    yield (
        "By default `xcall` and `xret` each pay the machine's price for a write of the page-table "
        "root. The lower bound is `xpc.root_write=false`, where they pay only their own micro-ops."
    )
    cells = [
        [
            f"`{entry['mechanism']}`",
            MODES[entry["mode"]],
            show(entry["cycles"], 0),
            show(entry["prices"], 0),
            "" if entry["lower_bound"] is None else show(entry["lower_bound"], 0),
        ]
        for entry in entries
    ]
    yield Table(["Mechanism", "Mode", "Cycles", "Of that, prices", "Lower bound"], cells, 2)


def _state(outcome: Outcome) -> str:
    if outcome.not_run:
        return f"Not run: {outcome.not_run}"
    if outcome.failures:
        return f"Failed: {outcome.failures[0]}"
    return "; ".join(dict.fromkeys(map(outcome.platform_of, outcome.rows))) or "The host"


def compose(
    command: str,
    papers: Sequence[Paper],
    verdicts: Sequence[Verdict],
    outcomes: Mapping[str, Outcome],
    overview: tuple[Sequence[Entry], Picture] | None,
) -> Iterator[Block]:
    yield Heading(1, TITLE)
    yield (
        f"Made by `{command}`. The papers' values are those that their texts and tables state. "
        "Ours include the machine's prices. A ratio is ours over the paper's, and "
        '"A over B" is how many times faster A is.'
    )
    yield (
        "An ordering or a trend holds only if each difference in it is over its margin: the 95% "
        "interval between layouts, or with one layout a fixed share of the larger figure, and at "
        "least one cycle or event. A line is not counted if "
        "it is over half prices, or has prices that come from its own figure. Each note on a gap "
        "is computed from the rows."
    )
    yield summary(verdicts)
    yield counts_by_paper(papers, verdicts)
    if overview:
        yield from _overview(*overview)
    for paper in papers:
        yield Heading(2, paper.title)
        for verdict in verdicts:
            if verdict["paper"] == paper.name:
                yield from _figure(verdict)
        yield Heading(3, "Not reproduced")
        yield Table(["", "Why"], [*map(list, paper.not_reproduced.items())], 2)
    yield Heading(2, "The experiments")
    yield "Each that simulates is a sweep file in `configs/xpc/experiments`."
    cells = [[f"`{name}`", _state(outcome)] for name, outcome in outcomes.items()]
    yield Table(["Experiment", "Ran on"], cells, 2)
