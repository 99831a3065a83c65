"""Rows as a data frame."""

from collections.abc import Sequence

import polars as pl

from xpc import labels
from xpc.results import Row


def to_frame(rows: Sequence[Row]) -> pl.DataFrame:
    """A column for each label, parameter, count, `breakdown.PART` and `counters.NAME`."""
    flat = [
        {
            **labels.of(row),
            "iterations": row["iterations"],
            "instructions": row["instructions"],
            "cycles": row["cycles"],
            "assumed_cycles": row["assumed_cycles"],
            "cycles_per_iteration": row["cycles"] / row["iterations"],
            **{f"breakdown.{part}": cycles for part, cycles in row["breakdown"].items()},
            **{f"counters.{name}": count for name, count in row["counters"].items()},
        }
        for row in rows
    ]
    return pl.DataFrame(flat, infer_schema_length=None)
