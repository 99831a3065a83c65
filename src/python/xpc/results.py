"""A run's results, as result.json holds them."""

import json
from dataclasses import dataclass
from typing import Any, TypedDict

from xpc.params import Values

SCHEMA = 1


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
    iterations: int
    instructions: int
    cycles: int
    assumed_cycles: int
    breakdown: dict[str, int]
    counters: dict[str, int]


@dataclass(frozen=True)
class Result:
    provenance: dict[str, Any]
    rows: list[Row]
    failures: list[str]
    """One line each. A job that failed gives no row."""

    def to_json(self) -> str:
        document = {"schema": SCHEMA, "provenance": self.provenance, "rows": self.rows}
        return json.dumps(document | {"failures": self.failures}, indent=2) + "\n"
