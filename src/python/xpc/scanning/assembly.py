"""The few instructions that stubs are made of. None of them changes a flag."""

from collections.abc import Sequence
from typing import NamedTuple

from xpc.scanning.encoding import REX, REX_W, RSP, int32

NOP, TRAP, CALL, JUMP = b"\x90", b"\xcc", b"\xe8", b"\xe9"
RED_ZONE = 128


class Relative(NamedTuple):
    """An instruction with a 32-bit offset, which depends on where it is placed."""

    head: bytes
    target: int
    tail: bytes = b""


Piece = bytes | Relative


def link(pieces: Sequence[Piece], address: int) -> bytes:
    """Raises OverflowError if a target is out of reach."""
    code = b""
    for piece in pieces:
        if isinstance(piece, Relative):
            end = address + len(code) + len(piece.head) + 4 + len(piece.tail)
            code += piece.head + int32(piece.target - end) + piece.tail
        else:
            code += piece
    return code


def lea(register: int, base: int | None, distance: int) -> bytes:
    rex = REX | REX_W | register >> 3 << 2 | (base or 0) >> 3
    if base is None:
        return bytes([rex, 0x8D, (register & 7) << 3 | RSP, 0x25]) + int32(distance)
    sib = b"\x24" if base & 7 == RSP else b""
    return bytes([rex, 0x8D, 0x80 | (register & 7) << 3 | base & 7]) + sib + int32(distance)


# These take only the first eight registers.


def load(register: int, address: int) -> Relative:
    return Relative(bytes([REX | REX_W, 0x8B, register << 3 | 5]), address)


def push(register: int) -> bytes:
    return bytes([0x50 | register])


def pop(register: int) -> bytes:
    return bytes([0x58 | register])


def borrowing(registers: Sequence[int], body: Sequence[Piece]) -> list[Piece]:
    """Keeps registers below the red zone, but above rsp, where a signal leaves them alone."""
    return [
        lea(RSP, RSP, -RED_ZONE),
        *map(push, registers),
        *body,
        *map(pop, reversed(registers)),
        lea(RSP, RSP, RED_ZONE),
    ]


def depth(registers: Sequence[int]) -> int:
    """How far `borrowing` lowers rsp."""
    return RED_ZONE + 8 * len(registers)
