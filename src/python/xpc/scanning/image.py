"""The headers of an x86-64 ELF file.

They are read with `struct`, since pyelftools takes too long over thousands of files.
"""

import mmap
import stat
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from xpc.scanning.errors import UnscannableError

MAX_BYTES = 1 << 30
PAGE = 4096
PT_LOAD, PT_DYNAMIC, PT_NOTE, PT_PHDR, PT_GNU_EH_FRAME = 1, 2, 4, 6, 0x6474E550
PF_X, PF_R = 1, 4
SEGMENT = struct.Struct("<IIQQQQQQ")
_SECTION = struct.Struct("<IIQQQQ16xQ")
_MAX_SEGMENTS = 65536 // SEGMENT.size  # as in Linux
_X86_64, _AARCH64 = 62, 183
_ET_EXEC, _ET_DYN = 2, 3
_SHT_NULL, _SHT_NOBITS = 0, 8
_SHF_ALLOC, _SHF_EXECINSTR = 2, 4
_DT_TEXTREL, _DT_FLAGS, _DF_TEXTREL = 22, 30, 4
_X86_FEATURES, _SHSTK = struct.pack("<II", 0xC0000002, 4), 2


def page_up(address: int) -> int:
    return -(-address // PAGE) * PAGE


class Segment(NamedTuple):
    kind: int
    flags: int
    offset: int
    address: int
    physical: int
    file_size: int
    memory_size: int
    alignment: int

    @property
    def stored(self) -> range:
        """The addresses whose contents the file gives."""
        return range(self.address, self.address + self.file_size)

    @property
    def shift(self) -> int:
        """An address less its offset in the file."""
        return self.address - self.offset


class Section(NamedTuple):
    name: str
    kind: int
    flags: int
    address: int
    offset: int
    size: int
    entry_size: int

    @property
    def is_code(self) -> bool:
        return self.flags & _SHF_ALLOC != 0 and self.flags & _SHF_EXECINSTR != 0


class Image:
    def __init__(self, path: Path, data: mmap.mmap) -> None:
        self.path, self.data = path, data
        kind, machine = struct.unpack_from("<HH", data, 16)
        if data[4] not in (1, 2) or data[5] not in (1, 2):
            raise ValueError
        if data[4:6] != b"\2\1" or machine != _X86_64:
            isa = "AArch64" if machine == _AARCH64 else "another ISA"
            raise UnscannableError(path, "another ISA", f"is for {isa}; xpc scan reads x86-64")
        if kind not in (_ET_EXEC, _ET_DYN):
            raise UnscannableError(path, "not linked", "is not an executable or a shared object")
        self.fixed_addresses: bool = kind == _ET_EXEC
        self.entry: int = struct.unpack_from("<Q", data, 24)[0]
        self.segments = self._segments()
        self.loads = [segment for segment in self.segments if segment.kind == PT_LOAD]
        self.executable = [segment for segment in self.loads if segment.flags & PF_X]
        self.sections = self._sections()
        if not self.loads or any(s.file_size > s.memory_size for s in self.loads):
            raise ValueError
        for segment in self.loads:
            self._check(segment.offset, segment.file_size)

    def _segments(self) -> list[Segment]:
        offset, size, count = struct.unpack_from("<32xQ14xHH", self.data)
        if size != SEGMENT.size or count > _MAX_SEGMENTS:
            raise ValueError
        return [Segment(*row) for row in SEGMENT.iter_unpack(self.slice(offset, size * count))]

    def _sections(self) -> list[Section]:
        offset, size, count, names = struct.unpack_from("<40xQ10xHHH", self.data)
        if not offset or not count:
            return []
        if size != _SECTION.size:
            raise ValueError
        rows = list(_SECTION.iter_unpack(self.slice(offset, size * count)))
        strings = self.slice(*rows[names][4:6]) if names else b""
        sections = []
        for name, *fields in rows:
            text = strings[name : name + 256].partition(b"\0")[0]
            section = Section(text.decode(errors="replace"), *fields)
            if section.kind not in (_SHT_NULL, _SHT_NOBITS):
                self._check(section.offset, section.size)
                sections.append(section)
        return sections

    def slice(self, offset: int, size: int) -> bytes:
        self._check(offset, size)
        return self.data[offset : offset + size]

    def _check(self, offset: int, size: int) -> None:
        if size and offset + size > len(self.data):
            raise ValueError

    def segment_at(self, address: int) -> Segment | None:
        return next((s for s in reversed(self.loads) if address in s.stored), None)

    def section_at(self, offset: int) -> Section | None:
        return next((s for s in self.sections if 0 <= offset - s.offset < s.size), None)

    def read(self, address: int, size: int) -> bytes:
        """What is loaded at an address: fewer bytes than asked for if its segment ends."""
        if not (segment := self.segment_at(address)):
            return b""
        return self.slice(address - segment.shift, min(size, segment.stored.stop - address))

    def _contents(self, kind: int) -> list[bytes]:
        return [self.read(s.address, s.file_size) for s in self.segments if s.kind == kind]

    def relocates_code(self) -> bool:
        return any(
            tag == _DT_TEXTREL or (tag == _DT_FLAGS and value & _DF_TEXTREL)
            for table in self._contents(PT_DYNAMIC)
            for tag, value in struct.iter_unpack("<QQ", table[: len(table) & -16])
        )

    def allows_shadow_stack(self) -> bool:
        features = (notes.partition(_X86_FEATURES)[2] for notes in self._contents(PT_NOTE))
        return any(bits and bits[0] & _SHSTK for bits in features)

    def is_go(self) -> bool:
        marks = (".gopclntab", ".go.buildinfo", ".note.go.buildid")
        return any(section.name in marks for section in self.sections)


@contextmanager
def opened(path: Path) -> Iterator[Image]:
    status = path.stat()
    foreign = UnscannableError(path, "not ELF", "is not an ELF file")
    if not stat.S_ISREG(status.st_mode) or not status.st_size:
        raise foreign
    with path.open("rb") as file:
        if file.read(4) != b"\x7fELF":
            raise foreign
        if status.st_size > MAX_BYTES:
            raise UnscannableError(path, "too large", "is larger than the limit of 1 GiB")
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            try:
                image = Image(path, data)
            except (struct.error, ValueError, IndexError):
                complaint = "is an ELF file that is damaged or cut short"
                raise UnscannableError(path, "damaged", complaint) from None
            yield image
