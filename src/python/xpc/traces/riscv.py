"""Measures one instruction of RV64GC.

Capstone leaves out the registers of aliases and compressed forms, so the fields decide.
"""

from collections.abc import Sequence

from xpc.traces.decoding import WORD, Decoded, Registers, distinct
from xpc.traces.format import Access, Shape

_NAMES = (
    *("zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "fp", "s1"),
    *(f"a{n}" for n in range(8)),
    *(f"s{n}" for n in range(2, 12)),
    *(f"t{n}" for n in range(3, 7)),
)
"""gdb's."""
_RA, _SP, _LINKS, _FLOAT = 1, 2, (1, 5), 32
"""Here the floating-point registers follow the general ones."""
_SATP = 0x180
_ECALL, _SRET = 0x73, 0x10200073
_FLOATS = {2: "float-multiply", 3: "float-divide", 11: "float-divide"}


def _slots(numbers: Sequence[int]) -> tuple[str, ...]:
    return distinct(f"v{n - _FLOAT}" if n >= _FLOAT else f"r{n}" for n in numbers if n)


def _signed(value: int, bits: int) -> int:
    return value - (value >> bits - 1 << bits)


def _plain(length: int, kind: str, result: int = 0, *sources: int, event: str = "") -> Decoded:
    shape = Shape(length, kind, _slots(sources), _slots([result]), event=event)
    return Decoded(shape, lambda registers: (), event == "trap-return")


def _access(
    length: int, kinds: Sequence[str], base: int, offset: int, size: int, result: int, data: int
) -> Decoded:
    def accesses(registers: Registers) -> tuple[Access, ...]:
        return tuple(Access(kind, registers[_NAMES[base]] + offset & WORD, size) for kind in kinds)

    kind = "alu" if len(kinds) == 2 else kinds[0]
    return Decoded(Shape(length, kind, _slots([data]), _slots([result]), _slots([base])), accesses)


def _jump(length: int, link: int, base: int | None) -> Decoded:
    kind = "call" if link in _LINKS else "jump"
    if base is not None:
        kind = "return" if kind == "jump" and base in _LINKS else f"indirect-{kind}"
    return _plain(length, kind, link, base or 0)


def _compressed_access(half: int) -> Decoded:
    funct3, by_sp = half >> 13, half % 4 == 2
    size, store = 4 if funct3 % 4 == 2 else 8, funct3 > 4
    if not by_sp:
        base, data = 8 + (half >> 7 & 7), 8 + (half >> 2 & 7)
        field = half >> 7 & 0x38 | half >> 4 & 6
        offset = field & 0x3C | (field & 2) << 5 if size == 4 else field & 0x38 | (field & 6) << 5
    else:
        base, data = _SP, half >> (2 if store else 7) & 31
        field = half >> 7 & 0x3F if store else half >> 7 & 0x20 | half >> 2 & 31
        offset = field & -size | field % size << 6
    data += _FLOAT * (funct3 % 4 == 1)
    return _access(
        2, ["store" if store else "load"], base, offset, size, data * (not store), data * store
    )


def _compressed(half: int) -> Decoded | None:
    rd, rs2, bit12 = half >> 7 & 31, half >> 2 & 31, half >> 12 & 1
    high, low = 8 + rd % 8, 8 + rs2 % 8
    match half % 4, half >> 13:
        case 0, 0:
            return _plain(2, "alu", low, _SP) if half else None
        case 0, 4:
            return None
        case (1, 0) | (1, 1) | (2, 0):
            return _plain(2, "alu" if rd else "nop", rd, rd)
        case (1, 2) | (1, 3):
            return _plain(2, "alu", rd, rd * (rd == _SP and half >> 13 == 3))
        case 1, 4:
            return _plain(2, "alu", high, high, low * (rd >> 3 == 3))
        case 1, 5:
            return _jump(2, 0, None)
        case 1, _:
            return _plain(2, "branch", 0, high)
        case 2, 4:
            if rs2:
                return _plain(2, "alu", rd, rd * bit12, rs2)
            return _jump(2, _RA * bit12, rd) if rd else _plain(2, "serializing")
    return _compressed_access(half)


def _system(word: int, rd: int, funct3: int, rs1: int, rs2: int) -> Decoded:
    if word >> 25 == 9 and not funct3:  # sfence.vma
        return _plain(4, "system-write", 0, rs1, rs2)
    if not funct3:
        event = {_ECALL: "trap", _SRET: "trap-return"}.get(word, "")
        return _plain(4, "serializing", event=event)
    if funct3 & 2 and not rs1:
        return _plain(4, "system-read", rd)
    kind = "space-switch" if word >> 20 == _SATP else "system-write"
    return _plain(4, kind, rd, rs1 * (funct3 < 4))


def _floating(which: int, rd: int, rs1: int, rs2: int) -> Decoded:
    result = rd + _FLOAT * (which not in (20, 24, 28))
    first = rs1 + _FLOAT * (which not in (26, 30))
    second = (_FLOAT + rs2) * (which < 8 or which == 20)
    return _plain(4, _FLOATS.get(which, "float"), result, first, second)


def _whole(word: int) -> Decoded | None:
    rd, funct3, rs1, rs2 = word >> 7 & 31, word >> 12 & 7, word >> 15 & 31, word >> 20 & 31
    opcode, size = word >> 2 & 31, 1 << funct3 % 4
    file = _FLOAT * (opcode % 2)
    match opcode:
        case 0 | 1 | 8 | 9 if file and funct3 not in (2, 3):  # a vector's
            return None
        case 0 | 1:
            return _access(4, ["load"], rs1, _signed(word >> 20, 12), size, file + rd, 0)
        case 8 | 9:
            return _access(
                4, ["store"], rs1, _signed(word >> 25 << 5 | rd, 12), size, 0, file + rs2
            )
        case 11:
            kinds = {2: ["load"], 3: ["store"]}.get(word >> 27, ["load", "store"])
            return _access(4, kinds, rs1, 0, size, rd, rs2)
        case 3:
            return _plain(4, "serializing" if funct3 else "barrier")
        case 4 | 6:
            return _plain(4, "alu" if rd else "nop", rd, rs1)
        case 5 | 13:
            return _plain(4, "alu", rd)
        case 12 | 14:
            kind = "alu" if word >> 25 != 1 else "multiply" if funct3 < 4 else "divide"
            return _plain(4, kind, rd, rs1, rs2)
        case 16 | 17 | 18 | 19:
            return _plain(
                4, "float-multiply-add", *(_FLOAT + n for n in (rd, rs1, rs2, word >> 27))
            )
        case 20:
            return _floating(word >> 27, rd, rs1, rs2)
        case 24:
            return _plain(4, "branch", 0, rs1, rs2)
        case 25 | 27:
            return _jump(4, rd, rs1 if opcode == 25 else None)
        case 28:
            return _system(word, rd, funct3, rs1, rs2)
    return None


def decode(code: bytes, pc: int) -> Decoded | None:
    word = int.from_bytes(code[:4], "little")
    return _whole(word) if word % 4 == 3 else _compressed(word & 0xFFFF)
