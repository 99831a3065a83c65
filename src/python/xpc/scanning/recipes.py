"""Other ways to do what one instruction does, the cheapest first.

A recipe changes the bytes of that instruction alone, so every branch target stays where it is.
The instruction's own operation runs once, on the same values, which keeps flags and atomicity.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from xpc.scanning import assembly as asm
from xpc.scanning.assembly import Piece, Relative
from xpc.scanning.decoder import Instruction
from xpc.scanning.encoding import (
    OPERAND_SIZE,
    RBP,
    RBX,
    RDI,
    REX_B,
    REX_R,
    REX_W,
    REX_X,
    RSI,
    RSP,
    Encoding,
    int32,
    signed,
)
from xpc.scanning.errors import UnsafeError

_JUMP_BYTES = 5
_STEPS = (0x01010101, 0x02030405)  # taken from a displacement, either changes all its bytes
_PUSH, _IMUL, _TEST, _STORE, _LOAD, _LEA = 0x68, 0x69, 0x85, 0x89, 0x8B, 0x8D
_PLAIN = {*range(0x01, 0x40, 8), *range(0x03, 0x40, 8), 0x63, _IMUL, _TEST, 0x87, _STORE, _LOAD}
"""Opcodes that use no register but those they name."""


class Recipe(NamedTuple):
    summary: str
    site: bytes
    """What replaces the instruction. If there is a stub, up to the offset that leads to it."""
    stub: Sequence[Piece] = ()
    constant: bytes = b""
    moves: bool = False
    """Whether the instruction's work, and so any fault, happens in the stub."""
    unpaired_return: bool = False


class _Body(NamedTuple):
    summary: str
    pieces: Sequence[Piece]
    constant: bytes = b""


def _in_place(instruction: Instruction) -> Iterator[Recipe]:
    fields = instruction.encoding
    if instruction.name == "vmfunc":
        yield Recipe("a real VMFUNC, replaced by NOPs", asm.NOP * len(bytes(fields)))
    elif bytes(fields) == b"\x01\xd4":
        yield Recipe("the add in its other encoding, in place", b"\x03\xe2")
    elif instruction.name == "enter":
        level = fields.immediate[2] % 32
        yield Recipe("the level modulo 32, in place", bytes(fields)[:-1] + bytes([level]))
    elif exchanged := fields.exchanged():
        yield Recipe("base and index exchanged, in place", bytes(exchanged))


def _placed(fields: Encoding, instruction: Instruction) -> Piece:
    """A form of the instruction with the same memory operand, for any address."""
    if instruction.referent is None:
        return bytes(fields)
    return Relative(fields.head, instruction.referent, fields.immediate)


def _spare(fields: Encoding) -> list[int]:
    """Registers that an instruction with a ModRM byte does not use.

    The base counts as unused, since it can stand in for itself. None uses rsi, rdi or rbp
    implicitly. rbx comes last: those that use it implicitly, or as bh, leave one of the others.
    """
    named = {fields.extension, fields.index}
    if fields.vex:
        named.add(~fields.vex[1 if len(fields.vex) == 2 else 2] >> 3 & 7)
    if not fields.in_memory:
        named.add(fields.rm)
    return [register for register in (RSI, RDI, RBP, RBX) if register not in named]


def _splits(displacement: bytes) -> Iterator[tuple[int, bytes]]:
    """Parts to add to the base, each with the displacement that remains."""
    if len(displacement) == 4:
        whole = signed(displacement)
        for step in _STEPS:
            part = step if whole >= 0 else -step
            yield part, int32(whole - part)
    else:
        yield 0, displacement


def _rebased(fields: Encoding, register: int, lowered: int) -> Iterator[tuple[bytes, Encoding]]:
    """Sets a register, and addresses the operand from it, while rsp is `lowered` by some bytes."""
    for part, rest in _splits(fields.displacement):
        distance = part + (lowered if fields.base == RSP else 0)
        yield asm.lea(register, fields.base, distance), fields.with_base(register, rest)


def _uses_stack_pointer(instruction: Instruction) -> bool:
    return "rsp" in instruction.operands or instruction.name in ("push", "pop")


def _without_stack(instruction: Instruction) -> Iterator[_Body]:
    fields = instruction.encoding
    base, wide = fields.base, len(fields.displacement) == 4
    lower = signed(fields.displacement) - 0x100
    full_width = fields.rex_bits & REX_W and not fields.prefixes
    if fields.primary == _LEA and wide and base == RSP and full_width and lower >= -(2**31):
        # Down first and then up, so that a signal never lands on live stack.
        first = replace(fields, displacement=int32(lower))
        yield _Body("in two steps", [bytes(first), asm.lea(RSP, RSP, 0x100)])
    plain = fields.primary in (*_PLAIN, _LEA) or instruction.name in ("push", "pop")
    named = fields.extension | (fields.rex_bits & REX_R) << 1
    busy = (RSP, fields.index, None if instruction.name in ("push", "pop") else named)
    if plain and wide and base is not None and base not in busy:
        for part, rest in _splits(fields.displacement):
            access = bytes(replace(fields, displacement=rest))
            pieces = [asm.lea(base, base, part), access, asm.lea(base, base, -part)]
            yield _Body("with the base shifted and shifted back", pieces)


def _other_address(instruction: Instruction) -> Iterator[_Body]:
    fields = instruction.encoding
    if fields.rip_relative:
        yield _Body("with a new offset", [_placed(fields, instruction)])
        return
    if widened := fields.widened():
        yield _Body("with a longer displacement", [bytes(widened)])
    if _uses_stack_pointer(instruction):
        yield from _without_stack(instruction)
        return
    borrowed = _spare(fields)[:1]
    for setup, access in _rebased(fields, borrowed[0], asm.depth(borrowed)):
        yield _Body("with a borrowed base", asm.borrowing(borrowed, [setup, bytes(access)]))


def _register_form(fields: Encoding) -> Encoding | None:
    """The `op r/m, reg` that matches an `op r/m, imm`, with the reg field still to be set."""
    opcode, modrm = fields.primary, fields.modrm
    if opcode in range(0x05, 0x40, 8) or opcode == 0xA9:
        fields, modrm = fields.with_rex_bits(REX_B, 0), b"\xc0"
        opcode = _TEST if opcode == 0xA9 else opcode - 4
    elif opcode in range(0xB8, 0xC0):
        opcode, modrm = _STORE, bytes([0xC0 | opcode & 7])
    elif opcode == 0x81:
        opcode = fields.extension << 3 | 1
    elif opcode in (0xC7, 0xF7):
        opcode = _STORE if opcode == 0xC7 else _TEST
    else:
        return None
    return replace(fields, opcode=bytes([opcode]), modrm=modrm, immediate=b"")


def _from_constant(instruction: Instruction, pool: int) -> Iterator[_Body]:
    """The immediate comes from a page that is not executable."""
    fields, summary = instruction.encoding, "with the immediate in read-only data"
    constant = signed(fields.immediate).to_bytes(8, "little", signed=True)
    if fields.primary == _PUSH:
        yield _Body(summary, [Relative(fields.prefixes + fields.rex + b"\xff\x35", pool)], constant)
        return
    multiplies = fields.primary == _IMUL
    form = replace(fields, opcode=b"\x0f\xaf", immediate=b"") if multiplies else None
    if not (form := form or _register_form(fields)):
        return
    if not multiplies and not form.in_memory:
        opcode = form.opcode if form.primary == _TEST else bytes([form.primary | 2])
        direct = replace(form, prefixes=bytes(set(form.prefixes) & {OPERAND_SIZE}), opcode=opcode)
        direct = replace(direct, modrm=b"\x05").with_rex_bits(REX_X | REX_B, 0)
        yield _Body(summary, [Relative(direct.with_register(form.rm).head, pool)], constant)
        return
    if _uses_stack_pointer(instruction):
        return
    others = _spare(form if multiplies else form.with_register(0))
    value = next(number for number in others if not form.in_memory or number != form.base)
    others.remove(value)
    operation, finish = form.with_register(value), []
    if multiplies:
        copy = Encoding(bytes(set(form.prefixes) & {OPERAND_SIZE}), form.rex, b"", bytes([_LOAD]))
        copy = replace(copy, modrm=bytes([0xC0 | form.extension << 3 | value]))
        finish = [bytes(copy.with_rex_bits(REX_X | REX_B, 0))]
    if not form.in_memory or form.base != RSP:
        body: list[Piece] = [asm.load(value, pool), _placed(operation, instruction), *finish]
        yield _Body(summary, asm.borrowing([value], body), constant)
    if form.in_memory and not form.rip_relative:
        borrowed = [value, others[0]]
        for setup, access in _rebased(operation, others[0], asm.depth(borrowed)):
            body = [setup, asm.load(value, pool), bytes(access), *finish]
            yield _Body(summary, asm.borrowing(borrowed, body), constant)


def _absolute(fields: Encoding, pool: int) -> _Body:
    """A move between the accumulator and a 64-bit address."""
    opcode = bytes([(0x8A, _LOAD, 0x88, _STORE)[fields.primary & 3]])
    access = replace(fields, opcode=opcode, modrm=bytes([RSI]), displacement=b"")
    body: list[Piece] = [asm.load(RSI, pool), bytes(access.with_rex_bits(REX_R | REX_X | REX_B, 0))]
    constant = fields.displacement.ljust(8, b"\0")
    return _Body("with the address in read-only data", asm.borrowing([RSI], body), constant)


def _indirect(instruction: Instruction) -> Iterator[Recipe]:
    """A call or jump through memory. A call stays a call that ends where it did."""
    fields, calls = instruction.encoding, instruction.name == "call"
    site = asm.NOP * (len(bytes(fields)) - _JUMP_BYTES) + asm.CALL if calls else asm.JUMP
    summary = f"{instruction.name} through a stub"
    if fields.rip_relative:
        yield Recipe(summary, site, [_placed(fields.with_register(4), instruction)], moves=True)
        return
    # No register is free to hold the target, so it is left below the red zone for a `ret`.
    register = _spare(fields)[0]
    prefixes = bytes(prefix for prefix in fields.prefixes if prefix in b"\x64\x65\x67")
    fetch = replace(fields, prefixes=prefixes, opcode=bytes([_LOAD])).with_rex_bits(REX_W, REX_W)
    lowered = asm.RED_ZONE + 16 + 8 * calls
    for setup, access in _rebased(fetch.with_register(register), register, lowered):
        stub = [
            asm.lea(RSP, RSP, -asm.RED_ZONE - 8),
            asm.push(register),
            setup,
            bytes(access),
            bytes([0x48, _STORE, 0x44 | register << 3, 0x24, 8]),  # mov [rsp + 8], register
            asm.pop(register),
            b"\xc2" + asm.RED_ZONE.to_bytes(2, "little"),
        ]
        yield Recipe(summary, site, stub, moves=True, unpaired_return=True)


def _bodies(instruction: Instruction, pool: int) -> Iterator[_Body]:
    fields = instruction.encoding
    if fields.in_memory:
        yield from _other_address(instruction)
    elif fields.displacement:
        yield _absolute(fields, pool)
    if len(fields.immediate) > 1:
        yield from _from_constant(instruction, pool)


def _check_above_borrowed(fields: Encoding) -> None:
    if not fields.in_memory or fields.base != RSP:
        return
    if -2 * asm.RED_ZONE < signed(fields.displacement) < -asm.RED_ZONE:
        raise UnsafeError("it uses the stack just below the red zone, which a stub needs")


def recipes(instruction: Instruction, pool: int) -> Iterator[Recipe]:
    """Ends by raising UnsafeError. `pool` is the address that a recipe's constant will have."""
    fields, size = instruction.encoding, instruction.end - instruction.address
    yield from _in_place(instruction)
    if size < _JUMP_BYTES:
        raise UnsafeError("the instruction is too short to hold a jump")
    if (target := instruction.target) is not None:
        yield Recipe("branch through a stub", fields.head, [Relative(asm.JUMP, target)])
    elif fields.primary == 0xFF and fields.extension in (3, 5):
        raise UnsafeError("a far branch cannot be moved")
    elif instruction.name in ("call", "jmp") and fields.in_memory:
        yield from _indirect(instruction)
    else:
        _check_above_borrowed(fields)
        for summary, pieces, constant in _bodies(instruction, pool):
            stub = [*pieces, Relative(asm.JUMP, instruction.end)]
            yield Recipe(f"moved, {summary}", asm.JUMP, stub, constant, moves=True)
        if _uses_stack_pointer(instruction):
            raise UnsafeError("it needs a borrowed register, but works on the stack pointer")
    raise UnsafeError("no equivalent is known that is free of the bytes")
