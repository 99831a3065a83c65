"""Where a rewrite's constants and stubs go: into a file, or into a running process."""

import struct

from xpc.scanning.assembly import TRAP
from xpc.scanning.errors import UnsafeError
from xpc.scanning.image import (
    MAX_BYTES,
    PAGE,
    PF_R,
    PF_X,
    PT_LOAD,
    PT_PHDR,
    SEGMENT,
    Image,
    Segment,
    page_up,
)

_E_PHOFF, _E_PHNUM = 32, 56


class Room:
    """Constants from one address on, and stubs from a second up to a third."""

    def __init__(self, constants: int, stubs: int, end: int) -> None:
        self._constants_start, self._stubs_start, self._end = constants, stubs, end
        self.constants, self.stubs = bytearray(), bytearray()

    @property
    def next_constant(self) -> int:
        return self._constants_start + len(self.constants)

    @property
    def next_stub(self) -> int:
        return self._stubs_start + len(self.stubs)

    def check_room(self, size: int) -> None:
        if self.next_stub + size > self._end:
            raise UnsafeError("there is no room for one more stub")


class Layout(Room):
    """Adds two segments to a file: the program headers with the constants, and then the stubs.

    Addresses and offsets differ as in the first segment. Linux before 5.18, and code that starts
    from `__ehdr_start`, take that for granted when they look for the program headers. The file gets
    a hole as large as .bss for it.
    """

    def __init__(self, image: Image, most_constants: int) -> None:
        self._image, self._shift = image, image.loads[0].shift
        top = max(segment.address + segment.memory_size for segment in image.loads)
        self._start = page_up(max(top, len(image.data) + self._shift))
        self._table_size = SEGMENT.size * (len(image.segments) + 2)
        pool = self._start + self._table_size
        super().__init__(pool, page_up(pool + 8 * most_constants), MAX_BYTES + self._shift)

    def check_room(self, size: int) -> None:
        if self._shift % PAGE:
            raise UnsafeError("the file's segments are not aligned as pages are")
        if self.next_stub + size > self._end:
            raise UnsafeError("a stub beyond the last segment would take the file past 1 GiB")

    def _segment(self, kind: int, flags: int, address: int, size: int) -> Segment:
        alignment = PAGE if kind == PT_LOAD else 8
        return Segment(kind, flags, address - self._shift, address, address, size, size, alignment)

    def writes(self) -> dict[int, bytes]:
        """What to write at which offset."""
        if not self.stubs:
            return {}
        stubs = bytes(self.stubs).ljust(page_up(len(self.stubs)), TRAP)
        data = self._segment(PT_LOAD, PF_R, self._start, self.next_constant - self._start)
        code = self._segment(PT_LOAD, PF_R | PF_X, self._stubs_start, len(stubs))
        own = self._segment(PT_PHDR, PF_R, self._start, self._table_size)
        table = [own if segment.kind == PT_PHDR else segment for segment in self._image.segments]
        after = 1 + max(index for index, segment in enumerate(table) if segment.kind == PT_LOAD)
        table[after:after] = [data, code]
        return {
            _E_PHOFF: struct.pack("<Q", data.offset),
            _E_PHNUM: struct.pack("<H", len(table)),
            data.offset: b"".join(SEGMENT.pack(*segment) for segment in table) + self.constants,
            code.offset: stubs,
        }
