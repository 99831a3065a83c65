"""What the ISAs' decoders give the recorders."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, NoReturn

from xpc.base.errors import SimulationError
from xpc.traces.format import Access, Shape

Registers = Mapping[str, int]
"""By the names of gdb's target description. `zva` is the bytes that AArch64's DC ZVA clears."""

WORD = (1 << 64) - 1


class Decoded(NamedTuple):
    shape: Shape
    accesses: Callable[[Registers], tuple[Access, ...]]
    """From the registers as they are before the instruction."""
    leaves_kernel: bool = False
    lines: Callable[[Registers], list[tuple[Access, ...]]] | None = None
    """For a repeated move or store: all of its accesses, a cache line at a time."""


def distinct(names: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for name in names if name))


def event_of(insn: Any, patterns: Mapping[str, str]) -> str:
    """The first event whose pattern is the whole of the instruction's text."""
    text = f"{insn.mnemonic.split()[-1]} {insn.op_str}".strip()
    return next((event for event, pattern in patterns.items() if re.fullmatch(pattern, text)), "")


class UnmeasuredError(SimulationError):
    """`accesses` cannot tell."""


def refuse(insn: Any) -> NoReturn:
    text = f"{insn.mnemonic} {insn.op_str}".strip()
    raise UnmeasuredError(
        f"cannot tell which bytes `{text}` at {insn.address:#x} accesses; "
        "choose a pass without it (see --to, --avoid and --skip)"
    )


def unmeasured(insn: Any) -> Decoded:
    return Decoded(Shape(insn.size, "alu"), lambda registers: refuse(insn))
