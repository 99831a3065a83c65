"""Bytes of ours behind a file's own. They end by saying where they begin."""

from __future__ import annotations

import re
from pathlib import Path

_ENDING = re.compile(rb"xpc after (\d{12})")


def ending(own_length: int) -> bytes:
    return b"xpc after %012d" % own_length


def length_without(path: Path) -> int:
    size = path.stat().st_size
    with path.open("rb") as file:
        file.seek(max(size - len(ending(0)), 0))
        found = _ENDING.fullmatch(file.read())
    return int(found[1]) if found else size


def without(path: Path) -> bytes:
    return path.read_bytes()[: length_without(path)]


def of(path: Path) -> bytes:
    return path.read_bytes()[length_without(path) : -len(ending(0))]
