"""Sets our results beside a paper's. What comes out is what `--json` prints."""

from collections.abc import Mapping
from typing import TypedDict

from xpc.reproduction.evidence import Evidence, MissingError, Outcome
from xpc.reproduction.figures import Check, Claim, Figure, Paper

LARGE_GAP = 0.25
UNEXPLAINED = "The cause has not been established."


class Value(TypedDict):
    what: str
    unit: str
    paper: float | None
    ours: float | None
    ratio: float | None
    """Ours over the paper's."""
    not_run: str
    note: str
    """Why there is no ratio, or the cause of a large gap."""


class Agreement(TypedDict):
    kind: str
    statement: str
    agrees: bool | None
    not_run: str
    note: str


class Verdict(TypedDict):
    paper: str
    figure: str
    title: str
    method: str
    paper_platform: str
    our_platforms: list[str]
    values: list[Value]
    checks: list[Agreement]


def _value(claim: Claim, evidence: Evidence) -> Value:
    ours, ratio, not_run, note = None, None, "", claim.lacking
    try:
        ours = claim.ours(evidence) if claim.ours else None
    except MissingError as error:
        not_run = str(error)
    if ours is not None and claim.paper and not claim.lacking:
        ratio = ours / claim.paper
        if abs(ratio - 1) > LARGE_GAP:
            note = (claim.if_higher if ratio > 1 else claim.if_lower) or UNEXPLAINED
    return Value(
        what=claim.what,
        unit=claim.unit,
        paper=claim.paper,
        ours=ours,
        ratio=ratio,
        not_run=not_run,
        note=note,
    )


def _agreement(check: Check, evidence: Evidence) -> Agreement:
    agrees, not_run = None, ""
    try:
        agrees = check.holds(evidence)
    except MissingError as error:
        not_run = str(error)
    note = (check.if_not or UNEXPLAINED) if agrees is False else ""
    return Agreement(
        kind=check.kind, statement=check.statement, agrees=agrees, not_run=not_run, note=note
    )


def judge(paper: Paper, figure: Figure, outcomes: Mapping[str, Outcome]) -> Verdict:
    evidence = Evidence(outcomes)
    values = [_value(claim, evidence) for claim in figure.claims]
    checks = [_agreement(check, evidence) for check in figure.checks]
    return Verdict(
        paper=paper.name,
        figure=figure.name,
        title=figure.title,
        method=figure.method,
        paper_platform=figure.platform,
        our_platforms=list(evidence.platforms),
        values=values,
        checks=checks,
    )
