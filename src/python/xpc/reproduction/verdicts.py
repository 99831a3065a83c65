"""Sets our results beside a paper's. What comes out is what `--json` prints."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TypedDict, TypeVar

from xpc.reproduction import notes
from xpc.reproduction.amounts import (
    Amount,
    MissingError,
    joint,
    require_one_machine,
    require_one_platform,
)
from xpc.reproduction.evidence import Evidence, Outcome
from xpc.reproduction.figures import VALUE_MARGIN, Check, Claim, Figure, Paper, Step
from xpc.results.rows import Row

MOSTLY = 0.5
"""A figure of which prices are more than this share went in, and was not predicted."""
_Found = TypeVar("_Found")


class Value(TypedDict):
    what: str
    unit: str
    paper: float | None
    ours: float | None
    spread: float | None
    """Half of the 95% interval of ours."""
    ratio: float | None
    """Ours over the paper's."""
    margin: float
    within_margin: bool | None
    """None if it is not scored."""
    input: bool
    """It rests on prices, and is not counted."""
    not_run: str
    note: str


class Agreement(TypedDict):
    kind: str
    statement: str
    agrees: bool | None
    """None if it was not run, or is within its margin."""
    margin: float
    within_margin: bool
    input: bool
    not_run: str
    note: str


class Breakdown(TypedDict):
    what: str
    cycles: float
    prices: float
    parts: dict[str, float]


class Verdict(TypedDict):
    paper: str
    figure: str
    title: str
    method: str
    paper_platform: str
    our_platforms: list[str]
    values: list[Value]
    checks: list[Agreement]
    breakdowns: list[Breakdown]


def _rows_of(steps: Iterable[Step]) -> list[Row]:
    return [row for step in steps for side in step for row in side.rows]


def _margin(step: Step, share: float) -> float:
    measured = joint([side.spread for side in step]) or 0
    return max(measured, *(side.margin(share) for side in step))


def _agrees(steps: Sequence[Step], share: float) -> bool | None:
    """One reversal refutes. Else one difference within its margin leaves it open."""
    gaps = [(step.higher.value - step.lower.value, _margin(step, share)) for step in steps]
    if any(gap < -margin for gap, margin in gaps):
        return False
    return True if all(gap > margin for gap, margin in gaps) else None


class _Judge:
    def __init__(self, outcomes: Mapping[str, Outcome], most_prices: float) -> None:
        self._most_prices = most_prices
        self._evidence = Evidence(outcomes)
        self.platforms: dict[str, None] = {}

    def _accept(self, rows: Sequence[Row], across: Sequence[str]) -> None:
        require_one_machine(rows, across)
        self.platforms |= dict.fromkeys([*map(self._evidence.platform_of, rows)] or ["the host"])

    def _tried(
        self,
        trials: Mapping[str, Callable[[Evidence], _Found]],
        rows_of: Callable[[_Found], Sequence[Row]],
        rows: Sequence[Row],
        across: Sequence[str],
    ) -> dict[str, _Found]:
        """One that did not run, or ran on another engine, explains nothing."""
        found = {}
        for phrase, trial in trials.items():
            with suppress(MissingError):
                result = trial(self._evidence)
                require_one_machine(rows_of(result), across)
                require_one_platform([*rows, *rows_of(result)])
                found[phrase] = result
        return found

    def value(self, claim: Claim) -> Value:
        value = Value(
            what=claim.what,
            unit=claim.unit,
            paper=claim.paper,
            ours=None,
            spread=None,
            ratio=None,
            margin=VALUE_MARGIN,
            within_margin=None,
            input=False,
            not_run="",
            note=claim.lacking,
        )
        if not claim.ours:
            return value
        try:
            ours = claim.ours(self._evidence)
            self._accept(ours.rows, claim.across)
        except MissingError as error:
            value["not_run"] = str(error)
            return value
        value["ours"], value["input"] = ours.value, ours.price_share() > self._most_prices
        value["spread"] = ours.spread
        if not claim.paper or claim.lacking:
            return value

        near, said = notes.is_near(ours.value, claim.paper), []
        value["ratio"] = ours.value / claim.paper
        if value["input"]:
            said.append(notes.prices(ours.price_share(), "a side" if ours.sides else "ours"))
        else:
            value["within_margin"] = near
        if not near:
            tried = self._tried(claim.trials, lambda found: found.rows, ours.rows, claim.across)
            numbers = {phrase: found.value for phrase, found in tried.items()}
            said += notes.account(ours) + notes.gap(ours, claim.paper, claim.unit, numbers)
        value["note"] = " ".join(said)
        return value

    def agreement(self, check: Check) -> Agreement:
        agreement = Agreement(
            kind=check.kind,
            statement=check.statement,
            agrees=None,
            margin=check.margin,
            within_margin=False,
            input=False,
            not_run="",
            note="",
        )
        try:
            steps = check.steps(self._evidence)
            if not steps:
                raise MissingError("it has nothing to compare")
            self._accept(_rows_of(steps), check.across)
        except MissingError as error:
            agreement["not_run"] = str(error)
            return agreement
        agrees = _agrees(steps, check.margin)
        if all(side.spread is not None for step in steps for side in step):
            larger = ((step, max(abs(side.value) for side in step) or 1) for step in steps)
            agreement["margin"] = max(_margin(step, 0) / value for step, value in larger)
        agreement["agrees"], agreement["within_margin"] = agrees, agrees is None
        said = [
            notes.step(step, _margin(step, check.margin))
            for step in steps
            if not _agrees([step], check.margin)
        ]
        if agrees:
            share = max((step.higher - step.lower).price_share() for step in steps)
            agreement["input"] = share > self._most_prices
            said += [notes.prices(share, "a difference")] * agreement["input"]
        else:
            tried = self._tried(check.trials, _rows_of, _rows_of(steps), check.across)
            holds = {phrase: _agrees(found, check.margin) for phrase, found in tried.items()}
            said += [f"{p}, it {'holds' if h else 'does not hold'}." for p, h in holds.items()]
            said += [notes.UNEXPLAINED] * (not any(holds.values()))
        agreement["note"] = " ".join(said)
        return agreement

    def breakdowns(self, figure: Figure) -> list[Breakdown]:
        found: list[Amount] = []
        for measure in figure.breakdowns:
            with suppress(MissingError):  # its values say why
                found.append(measure(self._evidence))
        return [
            Breakdown(what=each.name, cycles=each.value, prices=each.priced, parts=dict(each.parts))
            for each in found
        ]


def judge(paper: Paper, figure: Figure, outcomes: Mapping[str, Outcome]) -> Verdict:
    judging = _Judge(outcomes, 0 if figure.gave_prices else MOSTLY)
    values = [judging.value(claim) for claim in figure.claims]
    checks = [judging.agreement(check) for check in figure.checks]
    return Verdict(
        paper=paper.name,
        figure=figure.name,
        title=figure.title,
        method=figure.method,
        paper_platform=figure.platform,
        our_platforms=list(judging.platforms),
        values=values,
        checks=checks,
        breakdowns=judging.breakdowns(figure),
    )
