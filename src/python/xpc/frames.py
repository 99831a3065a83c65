"""Rows as a data frame."""

from collections.abc import Sequence

import polars as pl

from xpc import labels
from xpc.results import Row, figures


def to_frame(rows: Sequence[Row]) -> pl.DataFrame:
    """A column for each label, parameter, count, `breakdown.PART` and `counters.NAME`."""
    flat = [{**labels.of(row), **figures(row)} for row in rows]
    return pl.DataFrame(flat, infer_schema_length=None)
