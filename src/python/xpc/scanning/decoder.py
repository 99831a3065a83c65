"""Instructions, as Capstone decodes them."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import capstone

from xpc.scanning.encoding import OPERAND_SIZE, REX_W, Encoding, signed, split

MAX_LENGTH = 15
_CONDITIONAL = {*range(0x70, 0x80), *range(0xE0, 0xE4)}
_NARROW = re.compile(r"(r\d+)[bwd]|[er]?([abcd])[xlh]|[er]?([sd]i|[sb]p)l?")


class Memory(NamedTuple):
    base: str
    scaled: str
    scale: int
    displacement: int
    segment: str


Operand = str | int | Memory
"""A register, by the name of all of it; an immediate; or an address."""


@dataclass(frozen=True)
class Instruction:
    address: int
    end: int
    encoding: Encoding
    name: str
    text: str
    operands: tuple[Operand, ...]
    written: frozenset[str]

    @property
    def target(self) -> int | None:
        """Where it leads, if it is a relative branch."""
        fields = self.encoding
        near_conditional = fields.opcode[0] == 0x0F and fields.opcode[-1] >> 4 == 8
        if (
            fields.primary in _CONDITIONAL
            or fields.primary in (0xE8, 0xE9, 0xEB)
            or (near_conditional and len(fields.opcode) == 2)
            or self.name == "xbegin"
        ):
            return self.end + signed(fields.immediate)
        return None

    @property
    def referent(self) -> int | None:
        """The address of a RIP-relative operand."""
        return self.end + signed(self.encoding.displacement) if self.encoding.rip_relative else None


@cache
def _capstone(detail: bool) -> Any:
    engine = capstone.Cs(capstone.CS_ARCH_X86, capstone.CS_MODE_64)
    engine.detail, engine.skipdata = detail, not detail
    return engine


@cache
def _register(number: int) -> str:
    name: str = _capstone(True).reg_name(number) if number else ""
    if not (match := _NARROW.fullmatch(name)):
        return name
    return match[1] or (f"r{match[2]}x" if match[2] else f"r{match[3]}")


def _operand(operand: Any) -> Operand:
    if operand.type == capstone.CS_OP_REG:
        return _register(operand.reg)
    if operand.type == capstone.CS_OP_IMM:
        return int(operand.imm)
    at = operand.mem
    return Memory(_register(at.base), _register(at.index), at.scale, at.disp, _register(at.segment))


def decode(code: bytes, address: int) -> Instruction | None:
    """The first instruction, or None if it is invalid or processors disagree on its length."""
    found = next(_capstone(True).disasm(code, address, 1), None)
    if found is None or not (fields := split(bytes(found.bytes), found.modrm_offset != 0)):
        return None
    instruction = Instruction(
        address,
        address + found.size,
        fields,
        found.mnemonic.split()[-1],
        f"{found.mnemonic} {found.op_str}".strip(),
        tuple(map(_operand, found.operands)),
        frozenset(map(_register, found.regs_access()[1])),
    )
    narrow = OPERAND_SIZE in fields.prefixes and not fields.rex_bits & REX_W
    branches = instruction.target is not None or instruction.name in ("call", "jmp")
    return None if narrow and branches else instruction


def swept_targets(code: bytes, address: int) -> set[int]:
    """Where branches lead if all of `code` is taken for instructions, which it may not be."""
    return {
        int(operand, 16)
        for _, _, name, operand in _capstone(False).disasm_lite(code, address)
        if re.search(r"\b(j|loop|call)", name) and re.fullmatch(r"0x[0-9a-f]+", operand)
    }
