"""The report's contents, as blocks that Markdown and HTML both can hold."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from xpc.reproduction.evidence import Outcome, platform_of
from xpc.reproduction.figures import TIMES, Paper
from xpc.reproduction.verdicts import LARGE_GAP, Agreement, Value, Verdict

TITLE = "The papers, reproduced"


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
    if number is None:
        return ""
    digits = 2 if unit == TIMES and abs(number) < 100 else int(abs(number) < 100)
    text = f"{number:,.{digits}f}"
    return (text.rstrip("0").rstrip(".") if digits and unit != TIMES else text) + (
        unit if unit == TIMES else ""
    )


def value_cells(value: Value) -> list[str]:
    """What, the paper's, ours and their ratio."""
    unit = value["unit"]
    return [
        value["what"] + ("" if unit == TIMES else f" ({unit})"),
        _amount(value["paper"], unit),
        "not run" if value["not_run"] else _amount(value["ours"], unit),
        "" if value["ratio"] is None else f"{value['ratio']:.2f}",
    ]


def agreement_cells(check: Agreement) -> list[str]:
    answer = {True: "yes", False: "no", None: "not run"}[check["agrees"]]
    return [f"{check['kind'].capitalize()}: {check['statement']}", answer]


def _figure(verdict: Verdict) -> Iterator[Block]:
    notes: list[str] = []

    def mark(entry: Value | Agreement) -> str:
        said = [entry["note"], entry["not_run"] and f"Not run: {entry['not_run']}."]
        notes.extend(text for text in said if text and text not in notes)
        return ", ".join(str(notes.index(text) + 1) for text in said if text)

    ours = "; ".join(verdict["our_platforms"]) or "not run"
    yield Heading(3, f"{verdict['figure']}: {verdict['title']}")
    yield f"The paper: {verdict['paper_platform']}. Ours: {ours}. {verdict['method']}"
    values = [[*value_cells(value), mark(value)] for value in verdict["values"]]
    yield Table(["", "Paper", "Ours", "Ratio", "Note"], values, 1)
    checks = [[*agreement_cells(check), mark(check)] for check in verdict["checks"]]
    yield Table(["", "Agrees", "Note"], checks, 1)
    if notes:
        yield Notes(notes)


def summary(verdicts: Sequence[Verdict]) -> str:
    values = [value for verdict in verdicts for value in verdict["values"]]
    checks = [check for verdict in verdicts for check in verdict["checks"]]
    ratios = [value["ratio"] for value in values if value["ratio"] is not None]
    answers = [check["agrees"] for check in checks if check["agrees"] is not None]
    close = sum(abs(ratio - 1) <= LARGE_GAP for ratio in ratios)
    left = sum(bool(v["not_run"]) for v in values) + len(checks) - len(answers)
    return (
        f"{close} of {len(ratios)} ratios are within {LARGE_GAP:.0%} of 1, and {sum(answers)} of "
        f"{len(answers)} orderings and trends agree." + f" Lines not run: {left}." * bool(left)
    )


def _state(outcome: Outcome) -> str:
    if outcome.not_run:
        return f"Not run: {outcome.not_run}"
    if outcome.failures:
        return f"Failed: {outcome.failures[0]}"
    return "; ".join(dict.fromkeys(map(platform_of, outcome.rows)))


def compose(
    command: str,
    papers: Sequence[Paper],
    verdicts: Sequence[Verdict],
    outcomes: Mapping[str, Outcome],
    overview: Picture | None,
) -> Iterator[Block]:
    yield Heading(1, TITLE)
    yield (
        f"Made by `{command}`. A ratio is ours over the paper's, and each gap over "
        f"{LARGE_GAP:.0%} has a note. The papers' values are those that their texts and tables "
        "state. Ours are on the machine `isca19`, with the assumed cycles included. "
        '"A over B" is how many times faster A is.'
    )
    yield summary(verdicts)
    if overview:
        yield Heading(2, overview.title)
        yield overview
    for paper in papers:
        yield Heading(2, paper.title)
        for verdict in verdicts:
            if verdict["paper"] == paper.name:
                yield from _figure(verdict)
    yield Heading(2, "The experiments")
    yield "Each is a sweep file in `configs/xpc/experiments`."
    cells = [[f"`{name}`", _state(outcome)] for name, outcome in outcomes.items()]
    yield Table(["Experiment", "Ran on"], cells, 2)
