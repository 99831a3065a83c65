"""Reads from .eh_frame where functions lie, and from their LSDAs where exceptions land."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from xpc.scanning.image import PT_GNU_EH_FRAME, Image

_OMITTED, _PC_RELATIVE, _TABLE_FORM = 0xFF, 0x10, 0x3B
_ULEB, _SLEB = 1, 9
_FIXED = {0: "<Q", 2: "<H", 3: "<I", 4: "<Q", 10: "<h", 11: "<i", 12: "<q"}


class Frame(NamedTuple):
    start: int
    stop: int
    lsda: int


class _Common(NamedTuple):
    """What a CIE says of the FDEs that name it."""

    address_form: int
    lsda_form: int
    signal: bool


class _Reader:
    def __init__(self, image: Image, address: int) -> None:
        if not (segment := image.segment_at(address)):
            raise ValueError
        self.data, self.shift, self.address = image.data, segment.shift, address

    def byte(self) -> int:
        self.address += 1
        return self.data[self.address - 1 - self.shift]

    def number(self, form: int) -> int:
        if form in _FIXED:
            fixed: int = struct.unpack_from(_FIXED[form], self.data, self.address - self.shift)[0]
            self.address += struct.calcsize(_FIXED[form])
            return fixed
        if form not in (_ULEB, _SLEB):
            raise ValueError
        value = 0
        for bits in range(0, 70, 7):
            byte = self.byte()
            value |= (byte & 0x7F) << bits
            if byte < 0x80:
                return value - (128 << bits if form == _SLEB and byte & 0x40 else 0)
        raise ValueError

    def pointer(self, form: int) -> int:
        if form & 0xF0 not in (0, _PC_RELATIVE):
            raise ValueError
        base = self.address if form & _PC_RELATIVE else 0
        value = self.number(form & 15)
        return value and base + value


def _common(image: Image, address: int) -> _Common:
    reader = _Reader(image, address + 8)
    version = reader.byte()
    letters = bytes(iter(reader.byte, 0)).decode()
    if version not in (1, 3) or letters[:1] not in ("", "z"):
        raise ValueError
    reader.number(_ULEB)
    reader.number(_SLEB)
    reader.byte() if version == 1 else reader.number(_ULEB)
    forms = {"R": 0, "L": _OMITTED}
    for letter in letters:
        if letter == "z":
            reader.number(_ULEB)
        elif letter == "P":
            reader.number(reader.byte() & 15)
        elif letter in forms:
            forms[letter] = reader.byte()
        elif letter != "S":
            raise ValueError
    return _Common(forms["R"], forms["L"], "S" in letters)


def _records(image: Image) -> Iterator[int]:
    """The address of each record: by the section, or else by the table that unwinders search."""
    if section := next((s for s in image.sections if s.name == ".eh_frame"), None):
        at = 0
        while at < section.size:
            (length,) = struct.unpack_from("<I", image.data, section.offset + at)
            if length:
                yield section.address + at
            at += 4 + length
        return
    for segment in image.segments:
        if segment.kind == PT_GNU_EH_FRAME and segment.file_size:
            reader = _Reader(image, segment.address + 1)
            frame_form, count_form, table_form = reader.byte(), reader.byte(), reader.byte()
            if table_form == _TABLE_FORM:
                reader.pointer(frame_form)
                size = 8 * reader.number(count_form)
                for _, record in struct.iter_unpack("<ii", image.read(reader.address, size)):
                    yield segment.address + record


def frames(image: Image) -> Iterator[Frame]:
    commons: dict[int, _Common] = {}
    for record in _records(image):
        reader = _Reader(image, record + 4)
        if not (back := reader.number(3)):
            continue
        if (address := record + 4 - back) not in commons:
            commons[address] = _common(image, address)
        common = commons[address]
        start = reader.pointer(common.address_form)
        size = reader.number(common.address_form & 15)
        lsda = 0
        if common.lsda_form != _OMITTED and reader.number(_ULEB):
            lsda = reader.pointer(common.lsda_form)
        # The frame of a signal's trampoline begins a byte before its first instruction.
        if start and size > 0 and not common.signal:
            yield Frame(start, start + size, lsda)


def landing_pads(image: Image, frame: Frame) -> Iterator[int]:
    reader = _Reader(image, frame.lsda)
    base = frame.start if (form := reader.byte()) == _OMITTED else reader.pointer(form)
    if reader.byte() != _OMITTED:
        reader.number(_ULEB)
    form = reader.byte()
    size = reader.number(_ULEB)
    stop = reader.address + size
    while reader.address < stop:
        start, length, pad = (reader.number(form) for _ in range(3))
        reader.number(_ULEB)
        if start + length > frame.stop - frame.start:
            raise ValueError
        if pad:
            yield base + pad
