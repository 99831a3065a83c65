"""An x86-64 instruction's bytes as fields, and the changes to them that keep its meaning."""

from dataclasses import dataclass, replace

RBX, RSP, RBP, RSI, RDI = 3, 4, 5, 6, 7
REX, REX_W, REX_R, REX_X, REX_B = 0x40, 8, 4, 2, 1
OPERAND_SIZE = 0x66
_PREFIXES = b"\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3"
_VEX2, _VEX3, _EVEX, _XOP = 0xC5, 0xC4, 0x62, 0x8F
_VEX_BYTES = {_VEX2: 2, _VEX3: 3, _EVEX: 4, _XOP: 3}
_GATHERS_AND_SCATTERS = b"\x90\x91\x92\x93\xa0\xa1\xa2\xa3\xc6\xc7"
_MAP_1_WITH_IMMEDIATE = b"\x70\x71\x72\x73\xc2\xc4\xc5\xc6"


def signed(field: bytes) -> int:
    return int.from_bytes(field, "little", signed=True)


def int32(value: int) -> bytes:
    """Raises OverflowError if it does not fit."""
    return value.to_bytes(4, "little", signed=True)


@dataclass(frozen=True)
class Encoding:
    """A field that is absent is empty."""

    prefixes: bytes = b""
    rex: bytes = b""
    vex: bytes = b""
    opcode: bytes = b""
    modrm: bytes = b""
    sib: bytes = b""
    displacement: bytes = b""
    immediate: bytes = b""

    @property
    def head(self) -> bytes:
        """All that comes before the displacement."""
        return self.prefixes + self.rex + self.vex + self.opcode + self.modrm + self.sib

    def __bytes__(self) -> bytes:
        return self.head + self.displacement + self.immediate

    def field_at(self, index: int) -> str:
        for name in ("immediate", "displacement", "sib", "modrm"):
            if len(bytes(self)) - index <= len(getattr(self, name)):
                return name
            index += len(getattr(self, name))
        return "opcode"

    @property
    def primary(self) -> int:
        """The opcode if it is in the one-byte map, or else -1."""
        return self.opcode[0] if len(self.opcode) == 1 and not self.vex else -1

    @property
    def extension(self) -> int:
        """The reg field of ModRM."""
        return self.modrm[0] >> 3 & 7

    @property
    def rex_bits(self) -> int:
        """W, R, X and B of a REX prefix, or R, X and B of a longer VEX or EVEX prefix."""
        if len(self.vex) > 2:
            return ~self.vex[1] >> 5 & 7
        return self.rex[0] & 15 if self.rex else 0

    @property
    def vex_map(self) -> int:
        return self.vex[1] & (7 if self.vex[0] == _EVEX else 31) if len(self.vex) > 2 else 1

    @property
    def in_memory(self) -> bool:
        return bool(self.modrm) and self.modrm[0] < 0xC0

    @property
    def rip_relative(self) -> bool:
        return bool(self.modrm) and self.modrm[0] & 0xC7 == 5

    @property
    def rm(self) -> int:
        return self.modrm[0] & 7 | (self.rex_bits & REX_B) << 3

    @property
    def base(self) -> int | None:
        low = (self.sib or self.modrm)[0] & 7
        if low == RBP and self.modrm[0] < 0x40:
            return None
        return low | (self.rex_bits & REX_B) << 3

    @property
    def index(self) -> int | None:
        if not self.sib:
            return None
        number = self.sib[0] >> 3 & 7 | (self.rex_bits & REX_X) << 2
        return None if number == RSP else number

    def with_rex_bits(self, mask: int, bits: int) -> "Encoding":
        if len(self.vex) > 2:
            first = self.vex[1] & ~(mask << 5) | (~bits & mask) << 5
            return replace(self, vex=bytes([self.vex[0], first]) + self.vex[2:])
        if self.rex or bits:
            return replace(self, rex=bytes([REX | self.rex_bits & ~mask | bits]))
        return self

    def with_register(self, number: int) -> "Encoding":
        modrm = bytes([self.modrm[0] & 0xC7 | (number & 7) << 3])
        return replace(self, modrm=modrm).with_rex_bits(REX_R, REX_R * (number >> 3))

    def with_displacement(self, displacement: bytes) -> "Encoding":
        """For an address that has a base register."""
        mod = {0: 0, 1: 0x40, 4: 0x80}[len(displacement)]
        return replace(self, modrm=bytes([self.modrm[0] & 0x3F | mod]), displacement=displacement)

    def with_base(self, number: int, displacement: bytes) -> "Encoding":
        """`number` is one of the first eight registers, and not rsp."""
        if self.sib:
            changed = replace(self, sib=bytes([self.sib[0] & 0xF8 | number]))
        else:
            changed = replace(self, modrm=bytes([self.modrm[0] & 0xF8 | number]))
        return changed.with_rex_bits(REX_B, 0).with_displacement(displacement or b"\0")

    def exchanged(self) -> "Encoding | None":
        """With base and index in each other's place, if the SIB byte is 0F, whose scale is 1."""
        vector_index = self.vex and self.vex_map == 2 and self.opcode in _GATHERS_AND_SCATTERS
        if self.sib != b"\x0f" or vector_index:
            return None
        bits = (self.rex_bits & REX_X) >> 1 | (self.rex_bits & REX_B) << 1
        return replace(self, sib=b"\x39").with_rex_bits(REX_X | REX_B, bits)

    def widened(self) -> "Encoding | None":
        """With the next longer displacement. EVEX scales one of a byte, so that stays."""
        if not self.in_memory or len(self.displacement) == 4:
            return None
        if not self.displacement:
            return self.with_displacement(b"\0")
        if len(self.vex) == _VEX_BYTES[_EVEX]:
            return None
        return self.with_displacement(int32(signed(self.displacement)))


def split(code: bytes, has_modrm: bool) -> Encoding | None:
    """The fields of one instruction, or None if they do not add up to the decoder's length."""
    rest, short = code, False

    def take(count: int) -> bytes:
        nonlocal rest, short
        short |= count > len(rest)
        taken, rest = rest[:count], rest[count:]
        return taken.ljust(count, b"\0")

    prefixes = take(len(code) - len(code.lstrip(_PREFIXES)))
    rex = take(int(bool(rest) and rest[0] & 0xF0 == REX))
    if not rest or rest[0] in _PREFIXES or rest[0] & 0xF0 == REX:
        return None
    is_pop = rest[0] == _XOP and len(rest) > 1 and rest[1] & 31 < 8
    vex = take(0 if is_pop else _VEX_BYTES.get(rest[0], 0))
    escapes = 0 if vex else rest.startswith(b"\x0f") + rest.startswith((b"\x0f\x38", b"\x0f\x3a"))
    opcode = take(1 + escapes)
    modrm = take(int(has_modrm))
    sib = displacement = b""
    if modrm and (mod := modrm[0] >> 6) != 3:
        sib = take(int(modrm[0] & 7 == RSP))
        displacement = take((4 * ((sib or modrm)[0] & 7 == RBP), 1, 4)[mod])
    elif not vex and 0xA0 <= opcode[0] <= 0xA3:
        displacement = take(len(rest))
    fields = Encoding(prefixes, rex, vex, opcode, modrm, sib, displacement, rest)
    if vex and vex[0] != _XOP:
        wanted = fields.vex_map == 3 or (fields.vex_map == 1 and opcode in _MAP_1_WITH_IMMEDIATE)
        short |= len(rest) != wanted
    return None if short else fields
