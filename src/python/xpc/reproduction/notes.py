"""The sentences of a note. Each is made from measured amounts."""

from collections.abc import Mapping

from xpc.reproduction.amounts import Amount, show
from xpc.reproduction.figures import TIMES, VALUE_MARGIN, Step

UNEXPLAINED = "This is unexplained."
PARTLY = "The rest is unexplained."
_SMALLEST_PART = 0.05


def is_near(ours: float, paper: float) -> bool:
    return abs(ours - paper) <= VALUE_MARGIN * paper


def in_unit(number: float, unit: str) -> str:
    return show(number, 2 if number < 100 else 0) + TIMES if unit == TIMES else show(number)


def account(amount: Amount) -> list[str]:
    """Where the cycles go, on each side of a ratio."""
    if amount.sides:
        return [sentence for side in amount.sides for sentence in account(side)]
    parts = sorted(amount.parts.items(), key=lambda part: -abs(part[1]))
    large = [
        f"{show(cycles)} `{part}`"
        for part, cycles in parts
        if abs(cycles) >= max(_SMALLEST_PART * abs(amount.value), 1)
    ]
    counted = f" for {show(amount.instructions)} instructions" if amount.instructions else ""
    if len(large) < 2 and not counted:
        return []
    split = f": {', '.join(large)}" if len(large) > 1 else ""
    return [f"{amount.name} has {show(amount.value)} cycles{counted}{split}."]


def prices(share: float, of: str) -> str:
    return f"Prices are {share:.0%} of {of}, so it is not counted."


def gap(ours: Amount, paper: float, unit: str, trials: Mapping[str, float]) -> list[str]:
    """What each trial does to the gap, and whether any of it is left."""
    said, ending = [], [UNEXPLAINED]
    for phrase, tried in trials.items():
        closed = (tried - ours.value) / (paper - ours.value)
        if is_near(tried, paper):
            effect, ending = "is within the margin", []
        elif closed > 1:
            effect = "overshoots the paper's"
        elif closed >= _SMALLEST_PART:
            effect, ending = f"closes {closed:.0%} of the gap", ending and [PARTLY]
        else:
            effect = "is no nearer"
        said.append(f"{phrase}, ours is {in_unit(tried, unit)}, which {effect}.")
    return said + ending


def step(compared: Step, margin: float) -> str:
    """For one that is reversed, or within its margin."""
    lower, higher = (f"{side.name} ({show(side.value)})" for side in compared)
    if abs(compared.higher.value - compared.lower.value) <= margin:
        return f"Within {show(margin)} of each other: {lower} and {higher}."
    return f"Reversed: {lower} is above {higher}."
