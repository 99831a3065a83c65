"""What a paper states, and how to get our side of it."""

import itertools
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from xpc.reproduction.evidence import Evidence

TIMES = "x"
Measure = Callable[[Evidence], float]


@dataclass(frozen=True)
class Claim:
    what: str
    paper: float | None
    """As the paper's text or a table states it. Nothing is read off a plot."""
    ours: Measure | None
    unit: str = "cycles"
    lacking: str = ""
    """Why the two do not compare. There is then no ratio."""
    if_higher: str = ""
    if_lower: str = ""
    """The cause of a large gap, which explains only one direction."""


@dataclass(frozen=True)
class Check:
    kind: str
    """"ordering" or "trend"."""
    statement: str
    holds: Callable[[Evidence], bool]
    if_not: str = ""


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    platform: str
    """The paper's."""
    method: str
    claims: list[Claim]
    checks: list[Check]


@dataclass(frozen=True)
class Paper:
    name: str
    """Also the start of its experiments' names."""
    title: str
    figures: list[Figure]


def rising(values: Iterable[float]) -> bool:
    return all(a < b for a, b in itertools.pairwise(values))


def falling(values: Iterable[float]) -> bool:
    return rising(-value for value in values)
