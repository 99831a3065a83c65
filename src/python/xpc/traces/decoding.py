"""What the two ISAs' decoders give the recorders."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from xpc.traces.format import Access, Shape

Registers = Mapping[str, int]
"""By the names of gdb's target description."""

WORD = (1 << 64) - 1


class Decoded(NamedTuple):
    shape: Shape
    accesses: Callable[[Registers], tuple[Access, ...]]
    """From the registers as they are before the instruction."""
    leaves_kernel: bool = False


def distinct(names: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for name in names if name))
