"""What registers hold along one path: enough to read a switch's table, and to see an exit."""

import struct
from dataclasses import dataclass

from xpc.scanning.decoder import Instruction, Memory, Operand
from xpc.scanning.encoding import REX_W
from xpc.scanning.image import Image

_MAX_CASES = 4096
_CALLEE_SAVED = ("rbx", "rbp", "r12", "r13", "r14", "r15")
_COPIES = ("mov", "movzx", "movsxd")
_FINAL_SYSCALLS = (15, 60, 231)  # rt_sigreturn, exit and exit_group


@dataclass(frozen=True)
class _Compared:
    """What the flags hold."""

    operand: Operand
    limit: int


@dataclass(frozen=True)
class _Index:
    cases: int


@dataclass(frozen=True)
class _Entry:
    """Any one entry of a table, plus `added`."""

    table: int
    cases: int
    form: str
    added: int = 0


_Value = int | _Compared | _Index | _Entry
Known = dict[Operand, _Value]


def _load(known: Known, source: Operand, size: int) -> _Entry | None:
    if not isinstance(source, Memory) or source.scale != size or source.segment:
        return None
    base, index = known.get(source.base) if source.base else 0, known.get(source.scaled)
    if not isinstance(base, int) or not isinstance(index, _Index):
        return None
    return _Entry(base + source.displacement, index.cases, "<i" if size == 4 else "<Q")


def _result(known: Known, instruction: Instruction) -> _Value | None:
    destination, source = instruction.operands
    name, fields = instruction.name, instruction.encoding
    if name == "lea":
        return instruction.referent
    if name == "mov" and isinstance(source, int):
        return source if len(fields.immediate) >= 4 else None
    if name == "add":
        entry, base = known.get(destination), known.get(source)
        if isinstance(entry, _Entry) and isinstance(base, int) and base == entry.table:
            return _Entry(entry.table, entry.cases, entry.form, entry.added + base)
    if name in _COPIES:
        if isinstance(value := known.get(source), _Index):
            return value
        if name != "movzx" and fields.rex_bits & REX_W:
            return value or _load(known, source, 4 if name == "movsxd" else 8)
    return None


def after(known: Known, instruction: Instruction, taken: bool = False) -> Known:
    name, operands = instruction.name, instruction.operands
    if name in ("call", "syscall", "int"):
        return {key: value for key, value in known.items() if key in _CALLEE_SAVED}
    if name.startswith("j"):
        flags = known.get("flags")
        if isinstance(flags, _Compared) and name == ("jbe" if taken else "ja"):
            return known | {flags.operand: _Index(flags.limit + 1)}
        return known
    quiet = name in (*_COPIES, "lea") and isinstance(operands[0], str)

    def survives(key: Operand) -> bool:
        if isinstance(key, Memory):
            return quiet and key.base != "rip" and not {key.base, key.scaled} & instruction.written
        return key not in instruction.written

    kept = {
        key: value
        for key, value in known.items()
        if (quiet and survives(value.operand) if isinstance(value, _Compared) else survives(key))
    }
    if len(operands) != 2:
        return kept
    if name == "cmp" and isinstance(operands[1], int) and 0 <= operands[1] < _MAX_CASES:
        kept["flags"] = _Compared(operands[0], operands[1])
    elif isinstance(operands[0], str) and (result := _result(known, instruction)) is not None:
        kept[operands[0]] = result
    return kept


def exits(known: Known, instruction: Instruction) -> bool:
    return instruction.name == "syscall" and known.get("rax") in _FINAL_SYSCALLS


def cases(known: Known, jump: Instruction, image: Image) -> list[int]:
    """Where an indirect jump leads, if it goes through a table after a check of the index."""
    entry = known.get(jump.operands[0]) or _load(known, jump.operands[0], 8)
    if not isinstance(entry, _Entry) or not (entry.added or image.fixed_addresses):
        return []
    size = entry.cases * struct.calcsize(entry.form)
    if len(table := image.read(entry.table, size)) < size:
        return []
    targets = [entry.added + value for (value,) in struct.iter_unpack(entry.form, table)]
    segment = image.segment_at(jump.address)
    return targets if segment and all(target in segment.stored for target in targets) else []
