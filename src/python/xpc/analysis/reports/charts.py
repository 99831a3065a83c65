"""Decides which charts a set of rows gets, and with which rows. Nothing is drawn here."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from xpc.analysis import setting
from xpc.results import labels, spread
from xpc.results.rows import Row
from xpc.spec.catalog import SHIPPED, Catalog
from xpc.spec.params import Value

MAX_BARS = 36
MAX_SERIES = 12
MAX_HEAT_MAPS = 12
MAX_FLAMES = 12
_LOAD = "bench.load"

_Setting = tuple[Value | None, ...]


@dataclass(frozen=True)
class Chart:
    kind: str
    """"bars", "curve", "heat", "tail", "cdf", "flame" or "area"."""
    title: str
    caption: str
    axes: tuple[str, ...]
    """The parameters along its axes."""
    series: dict[str, list[Row]]
    """By name. Each bar is a series of one row."""
    catalog: Catalog
    luts: Mapping[str, int] = field(default_factory=dict)
    """Of an area's chart, by series. Each is one row."""


class Areas(NamedTuple):
    parameters: Sequence[str]
    """Those that shape the hardware."""
    luts_of: Callable[[Row], int | None]


class _Benchmark:
    def __init__(self, name: str, rows: list[Row], catalog: Catalog) -> None:
        self.name, self.rows, self._catalog = name, rows, catalog
        self._labels = {id(row): labels.of(row) for row in rows}
        differing = labels.telling(list(self._labels.values()))
        self.fields = [name for name in differing if name in labels.FIELDS]
        swept = [name for name in differing if name not in labels.FIELDS]
        self.swept = sorted(swept, key=lambda name: name != "size")

    def describe(self, row: Row, names: Sequence[str]) -> str:
        return labels.describe(self._labels[id(row)], names, self._catalog)

    def section(self, free: Sequence[str], axes: Sequence[str] = ()) -> list[Row]:
        """The rows at one setting of every other parameter.

        That is the setting with the most rows, and of those the nearest to the defaults. Rows on
        which one of `axes` cannot act are left out.
        """
        held = [name for name in self.swept if name not in free]
        groups: defaultdict[_Setting, list[int]] = defaultdict(list)
        for number, row in enumerate(self.rows):
            label = self._labels[id(row)]
            if all(label.get(name) is not None for name in axes):
                groups[tuple(map(label.get, held))].append(number)
        if not groups:
            return []
        # A row belongs at every value of a parameter that cannot act on it.
        masks = {tuple(value is not None for value in at) for at in groups}

        def members(at: _Setting) -> list[int]:
            alike = {
                tuple(v if m else None for v, m in zip(at, mask, strict=True)) for mask in masks
            }
            return [number for other in alike for number in groups.get(other, ())]

        def merit(at: _Setting) -> tuple[int, int]:
            known = self._catalog.params
            usual = (n in known and v == known[n].default for n, v in zip(held, at, strict=True))
            return len(members(at)), sum(usual)

        best = max(groups, key=merit)
        for other in sorted(groups, key=merit, reverse=True) if None in best else ():
            pairs = list(zip(best, other, strict=True))
            if all(None in pair or pair[0] == pair[1] for pair in pairs):
                best = tuple(theirs if ours is None else ours for ours, theirs in pairs)
        return [self.rows[number] for number in sorted(members(best))]

    def by_series(self, rows: list[Row]) -> dict[str, list[Row]]:
        series: defaultdict[str, list[Row]] = defaultdict(list)
        for row in rows:
            series[self.describe(row, self.fields or ["mechanism"])].append(row)
        return series

    def bars(self) -> Chart:
        free = next(
            (
                names
                for names in (self.swept, self.swept[:1])
                if len(self.section(names)) <= MAX_BARS
            ),
            [],
        )
        rows = self.section(free)
        caption = f"; the first {MAX_BARS} of {len(rows)} rows" * (len(rows) > MAX_BARS)
        names = [*self.fields, *free] or ["mechanism"]
        bars: dict[str, list[Row]] = {}
        for row in rows[:MAX_BARS]:
            name = self.describe(row, names)
            bars[f"{name} ({len(bars) + 1})" if name in bars else name] = [row]
        return Chart("bars", f"{self.name}: where the cycles go", caption, (), bars, self._catalog)

    def curves(self, name: str) -> Iterator[Chart]:
        series = list(self.by_series(self.section([name], [name])).items())
        against = "message size" if name == "size" else name
        for first in range(0, len(series), MAX_SERIES):
            some = dict(series[first : first + MAX_SERIES])
            title = f"{self.name}: cost against {against}"
            yield Chart("curve", title, "", (name,), some, self._catalog)
            if name == _LOAD and all("latency" in row for rows in some.values() for row in rows):
                title = f"{self.name}: tail latency against throughput"
                yield Chart("tail", title, "", (name,), some, self._catalog)

    def instruments(self) -> Iterator[Chart]:
        timed = [row for row in self.section([]) if "latency" in row]
        if series := dict(list(self.by_series(timed).items())[:MAX_SERIES]):
            yield Chart("cdf", f"{self.name}: latencies", "", (), series, self._catalog)
        for row in [row for row in self.rows if row.get("profile")][:MAX_FLAMES]:
            name = self.describe(row, [*self.fields, *self.swept] or ["mechanism"])
            yield Chart(
                "flame", f"{self.name}, {name}: flame graph", "", (), {name: [row]}, self._catalog
            )

    def against_area(self, areas: Areas) -> Iterator[Chart]:
        free = [name for name in self.swept if name in areas.parameters]
        names = [*self.fields, *free] or ["mechanism"]
        sized = ((row, luts) for row in self.section(free) if (luts := areas.luts_of(row)))
        points = {
            self.describe(row, names): (row, luts)
            for row, luts in itertools.islice(sized, MAX_BARS)
        }
        if points:
            series = {name: [row] for name, (row, _) in points.items()}
            each = {name: luts for name, (_, luts) in points.items()}
            caption = f"; at most {MAX_BARS} rows" * (len(points) == MAX_BARS)
            title = f"{self.name}: cost against area"
            yield Chart("area", title, caption, (), series, self._catalog, each)

    def heat_maps(self) -> Iterator[Chart]:
        for pair in itertools.combinations(self.swept, 2):
            for name, some in self.by_series(self.section(pair, pair)).items():
                title = f"{self.name}, {name}: {pair[0]} and {pair[1]}"
                yield Chart("heat", title, "", pair, {name: some}, self._catalog)


def _captioned(chart: Chart, swept: Sequence[str], of_run: labels.Labels) -> Chart:
    """A figure may be used alone, so it names all that is fixed in it."""
    rows = [row for some in chart.series.values() for row in some]
    named = [
        {**of_run, **brief, **{name: labels.of(row).get(name) for name in swept}}
        for row, brief in zip(rows, setting.brief_labels(rows, chart.catalog), strict=True)
    ]
    return replace(chart, caption=setting.caption(named, rows, chart.catalog) + chart.caption)


def choose_charts(
    rows: Sequence[Row],
    catalog: Catalog = SHIPPED,
    of_run: labels.Labels | None = None,
    areas: Areas | None = None,
) -> tuple[list[Chart], list[str]]:
    """The charts, and a note for any that are left out. `of_run` is as setting.of_run gives it."""
    by_name: defaultdict[str, list[Row]] = defaultdict(list)
    for row in spread.means(rows):
        by_name[row["benchmark"]].append(row)
    charts, notes = [], []
    for name, some in by_name.items():
        benchmark = _Benchmark(name, some, catalog)
        own = [benchmark.bars()]
        for swept in benchmark.swept:
            own += benchmark.curves(swept)
        maps = list(itertools.islice(benchmark.heat_maps(), MAX_HEAT_MAPS + 1))
        own += [*maps[:MAX_HEAT_MAPS], *benchmark.instruments()]
        own += benchmark.against_area(areas) if areas else ()
        charts += [_captioned(chart, benchmark.swept, of_run or {}) for chart in own]
        if sum("profile" in row for row in some) > MAX_FLAMES:
            notes.append(f"{name} has more flame graphs than the {MAX_FLAMES} that are shown.")
        if len(maps) > MAX_HEAT_MAPS:
            notes.append(f"{name} has more heat maps than the {MAX_HEAT_MAPS} that are shown.")
    return charts, notes
