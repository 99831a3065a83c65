"""The experiments' rows, as a paper's figures ask for them."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from statistics import fmean

from xpc.reproduction.amounts import Amount, MissingError, joint
from xpc.results import labels, statistics
from xpc.results.rows import Row
from xpc.spec import machines
from xpc.spec.params import Value


@dataclass(frozen=True)
class Outcome:
    """Of one experiment."""

    rows: list[Row] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    not_run: str = ""
    """The reason."""
    machine: str = machines.PLAIN
    totals: Mapping[str, int] = field(default_factory=dict)
    """In place of rows, of one that simulates nothing."""

    def platform_of(self, row: Row) -> str:
        mode = "under Linux" if row["mode"] == "fs" else "syscall emulation"
        return f"`{self.machine}`, {row['engine']}, {row['isa']} {row['cpu']}, {mode}"


def _priced(row: Row) -> int:
    """A price is its event's whole latency, of which `assumed_cycles` has only the waiting."""
    count = Counter(row["counters"])
    free = 0 if row["params"].get("xpc.root_write", True) else count["xcalls"] + count["xrets"]
    # No row counts swapgs. Linux has one on its way in and one on its way out; a fastcall has none.
    swaps = (row["isa"], row["mode"]) == ("x86", "fs") and row["mechanism"] != "fastcall"
    events = {
        "cost.trap": count["traps"],
        "cost.trap_return": count["traps"],
        "cost.swapgs": 2 * count["traps"] * swaps,
        "cost.root_write": max(count["root_writes"] - count["vmfuncs"] - free, 0),
        "cost.thread_pointer": count["thread_pointer_writes"],
        "cost.ipi": count["ipis"],
        "skybridge.vmfunc": count["vmfuncs"],
    }
    paid = sum(times * int(row["params"].get(name, 0)) for name, times in events.items())
    return min(max(paid, row["assumed_cycles"]), row["cycles"])


@dataclass(frozen=True)
class Rows:
    """Some of one experiment's rows. Each figure is for one iteration of the only row left."""

    experiment: str
    outcome: Outcome
    wanted: Mapping[str, Value] = field(default_factory=dict)

    def where(self, more: Mapping[str, Value] | None = None, **named: Value) -> "Rows":
        return replace(self, wanted={**self.wanted, **(more or {}), **named})

    def all(self) -> list[Row]:
        if self.outcome.not_run:
            raise MissingError(self.outcome.not_run)
        found = [row for row in self.outcome.rows if labels.matches(labels.of(row), self.wanted)]
        if not found and self.outcome.failures:
            raise MissingError(f"{self.experiment} failed")
        if not found:
            raise MissingError(f"{self.experiment} has no row for {self._described()}")
        return found

    def total(self, name: str) -> Amount:
        if self.outcome.not_run:
            raise MissingError(self.outcome.not_run)
        return Amount(self.outcome.totals.get(name, 0), name)

    def _described(self) -> str:
        return labels.describe(dict(self.wanted), self.wanted)

    def _only(self) -> Row:
        row, *others = self.all()
        if others:
            raise MissingError(f"{self.experiment} has several rows for {self._described()}")
        return row

    def sizes(self) -> list[int]:
        """In rising order. A failure might have left out a size, and so changed a mean."""
        sizes = sorted({int(row["params"]["size"]) for row in self.all()})
        if self.outcome.failures:
            raise MissingError(f"{self.experiment} failed")
        return sizes

    def _amount(self, total: Callable[[Row], float]) -> Amount:
        row = self._only()
        name = self.wanted.get("mechanism") or self.wanted.get("region") or row["mechanism"]
        values = [total(own) / own["iterations"] for own in row.get("layouts", [row])]
        each, spread = fmean(values), statistics.margin_of_mean(values)
        return Amount(each, f"`{name}`", (row,), scale=each, least_margin=1, spread=spread)

    def cycles(self, *parts: str) -> Amount:
        """All of them, or those of some parts of the breakdown."""
        row = self._only()
        count = row["iterations"]
        chosen = {part: row["breakdown"][part] / count for part in parts or row["breakdown"]}
        if parts:
            amount = self._amount(lambda own: sum(own["breakdown"][part] for part in parts))
            return replace(amount, parts=chosen, priced=chosen.get("assumed", 0))
        return replace(
            self._amount(lambda own: own["cycles"]),
            parts=chosen,
            priced=_priced(row) / count,
            instructions=row["instructions"] / count,
        )

    def without(self, *parts: str) -> Amount:
        return self.cycles(*(part for part in self._only()["breakdown"] if part not in parts))

    def prices(self) -> Amount:
        amount = self._amount(_priced)
        return replace(amount, priced=amount.value)

    def count(self, counter: str) -> Amount:
        row = self._only()
        if counter not in row["counters"]:
            raise MissingError(f"this CPU does not count {counter}")
        return self._amount(lambda own: own["counters"][counter])

    def less(self, counter: str, *parts: str) -> Amount:
        """Without the cycles that a counter has counted among them."""
        return self.cycles(*parts) - self.count(counter)

    def share(self, some: Amount) -> Amount:
        """As a percentage of the row's cycles."""
        whole = self.cycles()
        return Amount(
            100 * some.value / whole.value,
            whole.name,
            whole.rows,
            100 * some.value / whole.value,
            priced=100 * some.priced / whole.value,
            spread=joint(
                [some.spread, joint([whole.spread], some.value / whole.value)], 100 / whole.value
            ),
        )

    def of(self, mechanism: str, *without: str) -> Amount:
        rows = self.where(mechanism=mechanism)
        return rows.without(*without) if without else rows.cycles()

    def added_by(self, mechanism: str) -> Amount:
        """Less the loop and the handler, which are what `call` costs."""
        return self.of(mechanism) - self.of("call")

    def speedup(self, faster: str, baseline: str, *without: str) -> Amount:
        """`without` names parts of the breakdown to leave out on both sides."""
        return self.of(baseline, *without) / self.of(faster, *without)


class Evidence:
    """Called with an experiment's name."""

    def __init__(self, outcomes: Mapping[str, Outcome]) -> None:
        self._outcomes = outcomes

    def __call__(self, experiment: str) -> Rows:
        return Rows(experiment, self._outcomes[experiment])

    def platform_of(self, row: Row) -> str:
        (own,) = (o for o in self._outcomes.values() if any(row is each for each in o.rows))
        return own.platform_of(row)
