"""The numbers that Python shares with C and C++, read from the headers that define them."""

from __future__ import annotations

import re
from functools import lru_cache

from xpc.base.paths import ROOT

_PATTERNS = (
    "src/mem/xpc_engine/**/*.h",
    "guest/linux/init/*.h",
    "guest/sel4/job.h",
    "guest/lib/include/xpc/ipc.h",
)
_DEFINITION = re.compile(r"^#define (\w+) +(0x[0-9a-f]+|[1-9]\d*|0) *(?:/\*|$)", re.MULTILINE)


@lru_cache(maxsize=None)
def _definitions() -> dict[str, str]:
    paths = (path for pattern in _PATTERNS for path in ROOT.glob(pattern))
    return dict(pair for path in paths for pair in _DEFINITION.findall(path.read_text("utf-8")))


def constant(name: str) -> int:
    """A macro that is a plain number."""
    return int(_definitions()[name], 0)


def enumerators(header: str, enum: str) -> dict[str, int]:
    """The values of an `enum class` that gives none itself. TrapReturn goes by trap-return."""
    text = re.sub(r"/\*.*?\*/|//[^\n]*", "", (ROOT / header).read_text("utf-8"), flags=re.DOTALL)
    found = re.search(rf"enum class {enum}\b[^{{;]*\{{([\w\s,]*)\}}", text)
    if not found:
        raise LookupError(f"{header} has no enum class {enum} that is a plain list of names")
    names = (re.sub(r"\B(?=[A-Z])", "-", name).lower() for name in re.findall(r"\w+", found[1]))
    return {name: value for value, name in enumerate(names)}
