"""Finds, without decoding, all that could be a 32-bit relative reference to some addresses."""

from typing import NamedTuple

from xpc.scanning.encoding import signed
from xpc.scanning.image import Image

_BLOCK = 1 << 16


class Reference(NamedTuple):
    source: int
    target: int
    kind: str
    """branch, lea or access"""


def _kind(before: bytes) -> str | None:
    """By the two bytes in front of an offset."""
    if before[1] in (0xE8, 0xE9) or (before[0] == 0x0F and before[1] >> 4 == 8):
        return "branch"
    if before[1] & 0xC7 == 5:
        return "lea" if before[0] == 0x8D else "access"
    return None


class References:
    def __init__(self, image: Image) -> None:
        self._image = image
        self._blocks: dict[int, dict[int, list[Reference]]] = {}

    def _search(self, block: int) -> dict[int, list[Reference]]:
        """From one block to another, the upper half of an offset has one of three values."""
        data = self._image.data
        found: dict[int, list[Reference]] = {}
        for segment in self._image.executable:
            last = segment.offset + segment.file_size
            for start in range(segment.offset, last, _BLOCK):
                upper = block - (start + segment.shift) // _BLOCK
                for half in range(upper - 2, upper + 1):
                    needle, at = (half & 0xFFFF).to_bytes(2, "little"), max(start, 4) - 1
                    while (at := data.find(needle, at + 1, min(start + _BLOCK + 1, last))) >= 0:
                        if kind := _kind(data[at - 4 : at - 2]):
                            target = at + 2 + segment.shift + signed(data[at - 2 : at + 2])
                            reference = Reference(at - 3 + segment.shift, target, kind)
                            found.setdefault(target, []).append(reference)
        return found

    def into(self, span: range) -> list[Reference]:
        references = []
        for address in span:
            if (block := address // _BLOCK) not in self._blocks:
                self._blocks[block] = self._search(block)
            references += self._blocks[block].get(address, [])
        return references
