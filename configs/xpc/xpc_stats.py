"""Starts all of gem5's statistics again. Its own reset leaves some out in v24.0."""

from __future__ import annotations

import atexit
import re
from pathlib import Path
from typing import Any

import m5

_RATES = {"simInsts": "hostInstRate", "simOps": "hostOpRate"}
_END = "End Simulation Statistics"


def _lessen(dump: str, count: str, by: int) -> str:
    """Of one dump: a count, and the host's rate that comes from it."""
    found = re.search(rf"^{count} +(\d+)", dump, re.MULTILINE)
    if not found:
        return dump
    whole = int(found[1])

    def scale(line: re.Match[str]) -> str:
        return line[1] + str(int(line[2]) * (whole - by) // whole).rjust(len(line[2]))

    return re.sub(rf"^({count}|{_RATES[count]})( +\d+)\b", scale, dump, flags=re.MULTILINE)


class Span:
    """Make it before the first m5.simulate(), whose dump at exit then comes before its own work."""

    def __init__(self, root: Any) -> None:
        self._root = root
        self._left_over: dict[str, int] = {}
        atexit.register(self._correct)

    def begin(self) -> None:
        m5.stats.reset()
        counts = [stat for stat in self._root.getStats() if stat.name in _RATES]
        self._left_over = {stat.name: int(stat.value) for stat in counts if stat.value}

    def _correct(self) -> None:
        path = Path(m5.options.outdir) / "stats.txt"
        if self._left_over and path.is_file():
            dumps = path.read_text().split(_END)
            for count, by in self._left_over.items():
                dumps = [_lessen(dump, count, by) for dump in dumps]
            path.write_text(_END.join(dumps))
