"""What a file declares about its code: functions, labels, data objects and the entry point."""

import itertools
import struct
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from xpc.scanning import unwind
from xpc.scanning.errors import UnsafeError
from xpc.scanning.image import Image

_SYMBOL_TABLES = (2, 11)
_NOTYPE, _OBJECT, _FUNC, _IFUNC = 0, 1, 2, 10
_UNDEFINED, _ABSOLUTE = 0, 0xFFF1
_PLTS = (".plt", ".plt.got", ".plt.sec")
_DAMAGE = (struct.error, ValueError, IndexError, OverflowError)


class Region(NamedTuple):
    """Addresses within which control flow is followed, from some that are known to be code."""

    span: range
    roots: tuple[int, ...]
    is_function: bool


class _Spans:
    def __init__(self, spans: set[tuple[int, int]]) -> None:
        sized = (span for span in spans if span[0] < span[1])
        self._spans = sorted(sized, key=lambda span: (span[0], -span[1]))
        self._reach = list(itertools.accumulate((stop for _, stop in self._spans), max))

    def around(self, address: int) -> range | None:
        """The one that starts first, of those that hold an address."""
        index = bisect_right(self._reach, address)
        if index < len(self._spans) and self._spans[index][0] <= address:
            return range(*self._spans[index])
        return None

    def gap(self, address: int, limits: range) -> range:
        """What lies between those on either side of an address that none holds."""
        index = bisect_right(self._reach, address)
        start = self._reach[index - 1] if index else limits.start
        stop = self._spans[index][0] if index < len(self._spans) else limits.stop
        return range(start, stop)


def _within(addresses: list[int], span: range) -> list[int]:
    return addresses[bisect_left(addresses, span.start) : bisect_left(addresses, span.stop)]


def _symbols(image: Image) -> Iterator[tuple[int, int, int]]:
    for section in image.sections:
        if section.kind in _SYMBOL_TABLES:
            table = image.slice(section.offset, section.size)
            for info, home, address, size in struct.iter_unpack("<4xBxHQQ", table):
                if home not in (_UNDEFINED, _ABSOLUTE):
                    yield info & 15, address, size


def _plt_slots(image: Image) -> Iterator[int]:
    for section in image.sections:
        if section.name in _PLTS and section.is_code and section.entry_size in (8, 16):
            yield from range(section.address, section.address + section.size, section.entry_size)


class Landmarks:
    def __init__(self, image: Image) -> None:
        self._image = image
        try:
            frames, symbols = list(unwind.frames(image)), list(_symbols(image))
        except _DAMAGE:
            raise UnsafeError("the symbols or unwind tables cannot be read") from None
        code = [(at, at + size) for kind, at, size in symbols if kind in (_FUNC, _IFUNC)]
        code += [(frame.start, frame.stop) for frame in frames]
        data = {(at, at + max(size, 1)) for kind, at, size in symbols if kind == _OBJECT}
        entry = [image.entry] if image.entry else []
        self._functions, self._objects = _Spans(set(code)), _Spans(data)
        self._starts = sorted({*(start for start, _ in code), *entry, *_plt_slots(image)})
        self._labels = sorted({at for kind, at, _ in symbols if kind in (_NOTYPE, _OBJECT)})
        self._catching = {frame.start: frame for frame in frames if frame.lsda}

    def is_data(self, address: int) -> bool:
        return self._objects.around(address) is not None

    def names_any(self, span: range) -> bool:
        return bool(_within(self._starts, span) or _within(self._labels, span))

    def _landing_pads(self, starts: list[int]) -> list[int]:
        frames = [self._catching[start] for start in starts if start in self._catching]
        try:
            return [pad for frame in frames for pad in unwind.landing_pads(self._image, frame)]
        except _DAMAGE:
            return []  # a language with tables of its own: its handlers stay unknown

    def region(self, address: int, limits: range) -> Region:
        """The function around an address, or else the gap between two functions."""
        function = self._functions.around(address)
        whole = function or self._functions.gap(address, limits)
        span = range(max(whole.start, limits.start), min(whole.stop, limits.stop))
        starts = _within(self._starts, span)
        return Region(span, (*starts, *self._landing_pads(starts)), bool(function))
