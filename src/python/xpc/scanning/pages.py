"""Searches executable pages.

Linux maps whole pages of the file, and a simple loader copies each segment's own bytes. Where
segments share a page the two differ, and a match under either counts.
"""

import itertools
from typing import NamedTuple

from xpc.scanning.errors import UnscannableError
from xpc.scanning.image import PAGE, PF_X, Image, page_up

VMFUNC = b"\x0f\x01\xd4"
MAX_MATCHES = 100_000


class Match(NamedTuple):
    address: int
    offsets: tuple[int, ...]
    """Where each of its bytes is in the file. Across two segments they may be far apart."""


class _Window(NamedTuple):
    """Executable addresses that show a stretch of the file."""

    start: int
    stop: int
    shift: int


def _merged(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, stop in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(stop, merged[-1][1])
        else:
            merged.append((start, stop))
    return merged


def _pages(image: Image) -> list[tuple[int, int]]:
    used = [segment for segment in image.executable if segment.memory_size]
    return _merged([(s.address & -PAGE, page_up(s.address + s.memory_size)) for s in used])


def executable_bytes(image: Image) -> int:
    return sum(stop - start for start, stop in _pages(image))


def _windows(image: Image) -> list[_Window]:
    windows, pages = [], _pages(image)
    for segment in image.loads:
        if not segment.file_size:
            continue
        start, stop, shift = segment.address, segment.stored.stop, segment.shift
        if segment.flags & PF_X:
            last = min(page_up(stop), len(image.data) + shift)
            windows.append(_Window(max(start & -PAGE, shift), last, shift))
        else:
            windows += [_Window(max(start, low), min(stop, high), shift) for low, high in pages]
    return [window for window in windows if window.start < window.stop]


def find(image: Image) -> list[Match]:
    data, windows, matches = image.data, _windows(image), set()
    for start, stop, shift in windows:
        at = start - shift - 1
        while (at := data.find(VMFUNC, at + 1, stop - shift)) >= 0:
            matches.add(Match(at + shift, (at, at + 1, at + 2)))
            if len(matches) > MAX_MATCHES:
                complaint = f"holds more matches than the limit of {MAX_MATCHES}"
                raise UnscannableError(image.path, "too large", complaint)

    def sources(address: int, byte: int) -> list[int]:
        offsets = {address - w.shift for w in windows if w.start <= address < w.stop}
        return [offset for offset in offsets if data[offset] == byte]

    seams = {edge for window in windows for edge in window[:2]}
    seams |= {edge for s in image.executable for edge in (s.stored.start, s.stored.stop)}
    for address in {seam - back for seam in seams for back in (1, 2)}:
        choices = (sources(address + index, byte)[:1] for index, byte in enumerate(VMFUNC))
        matches.update(Match(address, offsets) for offsets in itertools.product(*choices))
    return sorted({match.address: match for match in sorted(matches)}.values())
