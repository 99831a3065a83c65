"""A row of results."""

from typing import Annotated, Any, NotRequired, TypedDict

from msgspec import Meta

from xpc.results.latency import PERCENTILES, Latency
from xpc.spec.benchmarks import all_benchmarks
from xpc.spec.catalog import Catalog
from xpc.spec.params import Values


class Sampled(TypedDict):
    windows: int
    timed_instructions: int
    low: float
    high: float
    """Of the cycles per iteration."""


class Row(TypedDict):
    """One region of one job. The counts are totals over the iterations."""

    benchmark: str
    mechanism: str
    isa: str
    engine: str
    cpu: str
    mode: str
    params: Values
    region: str
    iterations: Annotated[int, Meta(gt=0)]
    instructions: int
    cycles: int
    assumed_cycles: int
    breakdown: dict[str, int]
    counters: dict[str, int]
    inert: NotRequired[list[str]]
    """The parameters that cannot act on it, unless an earlier version stored it."""
    variant: NotRequired[str]
    """In a sweep; see sweeps.spec.variant."""
    seed: NotRequired[int]
    profile: NotRequired[list[dict[str, Any]]]
    stacks: NotRequired[list[list[float]]]
    """Each is cycles, and then indexes of `profile` from the outermost function inwards."""
    latency: NotRequired[Latency]
    sampled: NotRequired[Sampled]
    layouts: NotRequired[list[Any]]
    """Only in a mean from results.spread, which is never stored: the rows that it is of."""


def avoidable(row: Row, catalog: Catalog) -> int:
    """The cycles of prices that a unit's design might not pay. See docs/prices.md."""
    benchmark = all_benchmarks().get(row["benchmark"])
    if benchmark and benchmark.paced:
        return 0
    counters = {unit.manifest.lower_bound for unit in catalog.units.values()}
    return sum(row["counters"].get(name, 0) for name in counters)


def lower_bound(row: Row, catalog: Catalog) -> float:
    """In cycles per iteration."""
    return (row["cycles"] - avoidable(row, catalog)) / row["iterations"]


def figures(row: Row) -> dict[str, int | float]:
    """A row's numbers, by the names that data frames and comparisons give them."""
    tail: dict[str, Any] = dict(row.get("latency", {}))
    return {
        "iterations": row["iterations"],
        "instructions": row["instructions"],
        "cycles": row["cycles"],
        "assumed_cycles": row["assumed_cycles"],
        "cycles_per_iteration": row["cycles"] / row["iterations"],
        **{f"breakdown.{part}": cycles for part, cycles in row["breakdown"].items()},
        **{f"counters.{name}": count for name, count in row["counters"].items()},
        **{f"latency.{name}": tail[name] for name in PERCENTILES if tail},
    }
