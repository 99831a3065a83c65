"""A run's results, as result.json holds them."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, cast

from xpc.errors import InputError
from xpc.params import Values

if TYPE_CHECKING:
    import polars as pl

SCHEMA = 1
OF_A_SWEEP = ("left_out", "no_effect", "confirmed")


class Row(TypedDict):
    """One region of one job. The counts are totals over the iterations.

    It also has `inert`, unless an earlier version stored it. A sweep's rows may have a `variant`;
    see sweeps.spec.variant.
    """

    benchmark: str
    mechanism: str
    isa: str
    engine: str
    cpu: str
    mode: str
    params: Values
    region: str
    iterations: int
    instructions: int
    cycles: int
    assumed_cycles: int
    breakdown: dict[str, int]
    counters: dict[str, int]


def inert(row: Row) -> list[str]:
    """The parameters that cannot act on it."""
    return cast("list[str]", row.get("inert", []))


def lower_bound(row: Row) -> float:
    """Cycles per iteration, if xcall and xret paid nothing for the root. See docs/prices.md."""
    return (row["cycles"] - row["counters"].get("xcall_root_cycles", 0)) / row["iterations"]


def figures(row: Row) -> dict[str, int | float]:
    """A row's numbers, by the names that data frames and comparisons give them."""
    return {
        "iterations": row["iterations"],
        "instructions": row["instructions"],
        "cycles": row["cycles"],
        "assumed_cycles": row["assumed_cycles"],
        "cycles_per_iteration": row["cycles"] / row["iterations"],
        **{f"breakdown.{part}": cycles for part, cycles in row["breakdown"].items()},
        **{f"counters.{name}": count for name, count in row["counters"].items()},
    }


@dataclass(frozen=True)
class Result:
    provenance: dict[str, Any]
    rows: list[Row]
    failures: list[str]
    """One line each. A job that failed gives no row."""
    more: dict[str, Any] = field(default_factory=dict)
    """A sweep's `left_out`, `no_effect` and `confirmed`."""
    folder: Path | None = None

    def frame(self) -> "pl.DataFrame":
        from xpc.frames import to_frame

        return to_frame(self.rows)

    def to_json(self) -> str:
        """With a line for each row."""
        head = {"schema": SCHEMA, "provenance": self.provenance, "failures": self.failures}
        rows = ",".join(f"\n    {json.dumps(row)}" for row in self.rows)
        return f'{json.dumps(head | self.more, indent=2)[:-2]},\n  "rows": [{rows}\n  ]\n}}\n'


def read_versioned(path: Path, key: str, version: int, needed: str) -> dict[str, Any]:
    """A JSON file of ours, whose `key` gives its version and whose `needed` is a list."""
    try:
        document: dict[str, Any] = json.loads(path.read_bytes())
        if document[key] != version:
            raise InputError(f"{path} has {key} {document[key]!r}, and this xpc reads {version}")
        if not isinstance(document[needed], list):
            raise TypeError
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"{path} is cut short, or was not written by xpc") from None
    return document


_TYPES = {name: kind if kind in (str, int) else dict for name, kind in Row.__annotations__.items()}


def _sound(row: Any) -> bool:
    return (
        isinstance(row, dict)
        and all(type(row.get(name)) is kind for name, kind in _TYPES.items())
        and row["iterations"] > 0
        and type(names := row.get("inert", [])) is list
        and set(map(type, names)) <= {str}
        and set(map(type, [*row["breakdown"].values(), *row["counters"].values()])) <= {int}
        and set(map(type, row["params"].values())) <= {int, bool, str}
    )


def read(path: Path) -> Result:
    document = read_versioned(path, "schema", SCHEMA, "rows")
    for number, row in enumerate(document["rows"], 1):
        if not _sound(row):
            raise InputError(f"{path}: row {number} is damaged")
    more: dict[str, Any] = {key: document[key] for key in OF_A_SWEEP if key in document}
    failures = document.get("failures", [])
    if not isinstance(failures, list) or not all(isinstance(text, str) for text in failures):
        raise InputError(f"{path}: its list of failures is damaged")
    return Result(document.get("provenance", {}), document["rows"], failures, more, path.parent)
