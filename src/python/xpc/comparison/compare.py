"""Differences, ratios and means against the first source."""

import heapq
import math
from collections.abc import Sequence
from typing import Any

from xpc import labels
from xpc.comparison.sources import Source
from xpc.comparison.stats_file import Number
from xpc.errors import InputError

Values = tuple[Number | None, ...]
"""One statistic in each source. None is absent, which is not zero."""


def is_host(name: str) -> bool:
    """Such as hostSeconds: they tell of the simulator, and differ between any two runs."""
    return name.startswith("host") or (name.startswith("dump") and ".host" in name[:16])


def ratio(base: Number | None, other: Number | None) -> float | None:
    if base is None or other is None or not base or not math.isfinite(base + other):
        return None
    return other / base


def _same(a: Number | None, b: Number | None) -> bool:
    return a == b or (a != a and b != b)  # two nans are the same


def _movement(values: Values) -> tuple[float, float]:
    """For ranking: the change over the larger value, then the change. Odd changes come last."""
    base, most = values[0], (0.0, 0.0)
    for other in values[1:]:
        if _same(base, other):
            continue
        if base is None or other is None or not math.isfinite(base + other):
            most = max(most, (0.0, 1.0))
        else:
            change = abs(other - base)
            most = max(most, (change / max(abs(base), abs(other)), change))
    return most


def _differences(tables: Sequence[dict[str, str]]) -> dict[str, list[str | None]]:
    names = dict.fromkeys(name for table in tables for name in table)
    columns = {name: [table.get(name) for table in tables] for name in names}
    return {name: values for name, values in columns.items() if len(set(values)) > 1}


class Comparison:
    def __init__(self, sources: Sequence[Source]) -> None:
        if len(sources) < 2:
            raise InputError("name at least two runs to compare")
        self.sources = sources
        row_labels = [[labels.of(row) for row in source.rows] for source in sources]
        # Rows are matched by whatever tells them apart within any one source.
        keys = list(dict.fromkeys(key for some in row_labels for key in labels.differing(some)))
        tables = [s.row_stats(keys) | s.stats if s.rows else s.stats for s in sources]
        names: dict[str, Any] = {}
        for table in tables:
            names |= table
        if not names:
            raise InputError(
                "no statistic matches" if sources[0].wanted else "there is no statistic"
            )
        columns = (map(table.get, names) for table in tables)
        self.stats: dict[str, Values] = dict(zip(names, zip(*columns, strict=True), strict=True))

        if all(row_labels):
            settings = [
                {name: labels.show(name, v) for name, v in some[0].items() if name not in keys}
                for some in row_labels
            ]
        else:
            settings = [source.config for source in sources]
        self.params = _differences(settings) if all(settings) else {}
        """The parameters that differ, if every source says what its own were."""

        self.notes = [note for source in sources for note in source.notes]
        if len({tuple(source.engines) for source in sources}) > 1:
            named = ", ".join(f"{s.path} is {' and '.join(s.engines)}" for s in sources)
            self.notes.append(f"the runs come from different engines: {named}")

    def movers(self, most: int | None, unchanged: bool = False) -> list[str]:
        """Names, the largest change first. The host's statistics come last."""
        ranked = (
            (not is_host(name), movement, -index, name)
            for index, (name, values) in enumerate(self.stats.items())
            if (unchanged or values.count(values[0]) < len(values))
            and ((movement := _movement(values)) > (0, 0) or unchanged)
        )
        return [entry[-1] for entry in heapq.nlargest(most or len(self.stats), ranked)]

    def geometric_means(self) -> list[tuple[float | None, int]]:
        """For each source: the mean of its ratios to the baseline, and how many there are."""
        means: list[tuple[float | None, int]] = [(1.0, len(self.stats))]
        for column in range(1, len(self.sources)):
            logs = [
                math.log(other) - math.log(base)
                for name, values in self.stats.items()
                if 0 < (base := values[0] or 0) < math.inf
                and 0 < (other := values[column] or 0) < math.inf
                and not is_host(name)
            ]
            means.append((math.exp(math.fsum(logs) / len(logs)) if logs else None, len(logs)))
        return means

    def beyond(self, percent: float, direction: str = "both") -> list[str]:
        """What moved by more than so many per cent, or became absent, nan or infinite."""

        def offends(base: Number | None, other: Number | None) -> bool:
            if base is None or _same(base, other):
                return False
            if other is None or not math.isfinite(base + other):
                return True
            way = "up" if other > base else "down"
            return direction in ("both", way) and abs(other - base) * 100 > percent * abs(base)

        only_host = all(map(is_host, self.stats))
        return [
            name
            for name, (base, *others) in self.stats.items()
            if any(offends(base, other) for other in others) and (only_host or not is_host(name))
        ]
