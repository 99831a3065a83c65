"""The experiments' rows, as a paper's figures ask for them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from xpc import labels
from xpc.params import Value
from xpc.results import Row


class MissingError(Exception):
    """A figure cannot be had. The message says why."""


@dataclass(frozen=True)
class Outcome:
    """Of one experiment."""

    rows: list[Row] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    not_run: str = ""
    """The reason."""


def platform_of(row: Row) -> str:
    mode = "under Linux" if row["mode"] == "fs" else "syscall emulation"
    return f"{row['engine']}, {row['isa']} {row['cpu']}, {mode}"


@dataclass(frozen=True)
class Rows:
    """Some of one experiment's rows. Each figure is for one iteration of the only row left."""

    experiment: str
    outcome: Outcome
    platforms: dict[str, None]
    """Of the rows that have been read, shared with the Evidence."""
    wanted: Mapping[str, Value] = field(default_factory=dict)

    def where(self, more: Mapping[str, Value] | None = None, **named: Value) -> "Rows":
        wanted = {**self.wanted, **(more or {}), **named}
        return Rows(self.experiment, self.outcome, self.platforms, wanted)

    def all(self) -> list[Row]:
        if self.outcome.not_run:
            raise MissingError(self.outcome.not_run)
        found = [row for row in self.outcome.rows if labels.matches(labels.of(row), self.wanted)]
        if not found and self.outcome.failures:
            raise MissingError(f"{self.experiment} failed")
        if not found:
            raise MissingError(f"{self.experiment} has no row for {self._described()}")
        self.platforms.update(dict.fromkeys(map(platform_of, found)))
        return found

    def _described(self) -> str:
        return labels.describe(dict(self.wanted), self.wanted)

    def _only(self) -> Row:
        row, *others = self.all()
        if others:
            raise MissingError(f"{self.experiment} has several rows for {self._described()}")
        return row

    def by_size(self) -> list["Rows"]:
        """In rising order. A failure might have left out a size, and so changed a mean."""
        sizes = sorted({int(row["params"]["size"]) for row in self.all()})
        if self.outcome.failures:
            raise MissingError(f"{self.experiment} failed")
        return [self.where(size=size) for size in sizes]

    def cycles(self, *parts: str) -> float:
        """All of them, or those of some parts of the breakdown."""
        row = self._only()
        total = sum(row["breakdown"][part] for part in parts) if parts else row["cycles"]
        return total / row["iterations"]

    def count(self, counter: str) -> float:
        row = self._only()
        if counter not in row["counters"]:
            raise MissingError(f"this CPU does not count {counter}")
        return row["counters"][counter] / row["iterations"]

    def of(self, mechanism: str) -> float:
        return self.where(mechanism=mechanism).cycles()

    def added_by(self, mechanism: str) -> float:
        """Less the loop and the handler, which are what `call` costs."""
        return self.of(mechanism) - self.of("call")

    def speedup(self, faster: str, baseline: str) -> float:
        return self.of(baseline) / self.of(faster)


class Evidence:
    """Called with an experiment's name. It remembers where the rows that it gave came from."""

    def __init__(self, outcomes: Mapping[str, Outcome]) -> None:
        self._outcomes = outcomes
        self.platforms: dict[str, None] = {}

    def __call__(self, experiment: str) -> Rows:
        return Rows(experiment, self._outcomes[experiment], self.platforms)
