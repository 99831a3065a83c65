"""A measured number, with the rows behind it. Arithmetic keeps track of them."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean

from xpc.results import labels
from xpc.results.rows import Row

PLATFORM = ("engine", "isa", "cpu", "mode")
SIZE = ("size", "app.scale", "app.records")
_OF_A_MECHANISM = ("xpc.", "sel4.", "fiasco.", "skybridge.", "apl.", "dipc.")
"""Options of one design, which are no part of the machine that designs are compared on."""


class MissingError(Exception):
    """A figure cannot be had. The message says why."""


def _require_alike(rows: Sequence[Row], names: Iterable[str]) -> None:
    """A setting that cannot act on a row agrees with any."""
    known = [labels.of(row) for row in rows]
    if differing := [n for n in names if len({each.get(n) for each in known} - {None}) > 1]:
        raise MissingError(f"its rows differ in {', '.join(differing)}")


def require_one_platform(rows: Sequence[Row]) -> None:
    _require_alike(rows, PLATFORM)


def require_one_machine(rows: Sequence[Row], across: Collection[str] = ()) -> None:
    """`across` names the parameters that are the subject of the comparison."""
    names = dict.fromkeys(name for row in rows for name in row["params"])
    machine = [n for n in names if n not in across and not n.startswith(_OF_A_MECHANISM)]
    _require_alike(rows, [*(name for name in PLATFORM if name not in across), *machine])


def joint(spreads: Sequence[float | None], factor: float = 1) -> float | None:
    """Of a sum or a difference of independent figures, times a factor."""
    known = [spread for spread in spreads if spread is not None]
    return abs(factor) * math.hypot(*known) if len(known) == len(spreads) else None


@dataclass(frozen=True)
class Amount:
    value: float
    name: str = ""
    rows: tuple[Row, ...] = ()
    scale: float = 0
    """What a margin is a share of. A small difference of large figures has a large one."""
    least_margin: float = 0
    priced: float = 0
    """How much of the value went in as prices."""
    parts: Mapping[str, float] = field(default_factory=dict)
    """The breakdown, if the value is cycles."""
    instructions: float | None = None
    sides: tuple["Amount", ...] = ()
    """Of a ratio, above and below."""
    spread: float | None = None
    """Half of its 95% interval, if every row behind it is a mean of layouts."""

    def named(self, name: str) -> "Amount":
        return replace(self, name=name)

    def margin(self, share: float) -> float:
        """`share` stands in for a spread that was not measured."""
        return max(share * self.scale if self.spread is None else self.spread, self.least_margin)

    def price_share(self) -> float:
        """Of a ratio, the larger of its sides'."""
        own = self.priced / self.value if self.value > 0 else 0
        return min(max([own, *(side.price_share() for side in self.sides)]), 1)

    def __sub__(self, other: "Amount") -> "Amount":
        counted = self.instructions, other.instructions
        return Amount(
            self.value - other.value,
            self.name,
            self.rows + other.rows,
            max(self.scale, other.scale),
            max(self.least_margin, other.least_margin),
            self.priced - other.priced,
            {
                p: self.parts.get(p, 0) - other.parts.get(p, 0)
                for p in {**self.parts, **other.parts}
            },
            None if counted[0] is None or counted[1] is None else counted[0] - counted[1],
            spread=joint([self.spread, other.spread]),
        )

    def __mul__(self, factor: float) -> "Amount":
        return Amount(
            factor * self.value,
            self.name,
            self.rows,
            factor * self.scale,
            factor * self.least_margin,
            factor * self.priced,
            sides=self.sides,
            spread=joint([self.spread], factor),
        )

    def __truediv__(self, other: "Amount") -> "Amount":
        _require_alike(self.rows + other.rows, PLATFORM + SIZE)
        if min(self.value, other.value) <= 0:
            raise MissingError("a side of its ratio is not above zero")
        ratio = self.value / other.value
        scale = ratio * max(side.scale / side.value for side in (self, other))
        spread = joint([self.spread, joint([other.spread], ratio)], 1 / other.value)
        rows = self.rows + other.rows
        return Amount(ratio, self.name, rows, scale, sides=(self, other), spread=spread)


def mean(amounts: Iterable[Amount]) -> Amount:
    each = list(amounts)
    value = fmean(amount.value for amount in each)
    return Amount(
        value,
        rows=tuple(row for amount in each for row in amount.rows),
        scale=fmean(amount.scale for amount in each),
        priced=value * fmean(amount.price_share() for amount in each),
        spread=joint([amount.spread for amount in each], 1 / len(each)),
    )


def show(number: float, digits: int | None = None) -> str:
    """To about three digits, with no zeros after the point unless `digits` asks for them."""
    if digits is not None:
        return f"{number:,.{digits}f}"
    if abs(number) >= 100:
        return f"{number:,.0f}"
    return f"{round(number, 2 if abs(number) < 10 else 1) + 0:g}"
