"""Keeps only the used part of memory in a checkpoint of Linux.

gem5's own image has all of memory.size, so that restoring it takes seconds, and as much of the
host's memory. It is left empty, which gem5 reads as zeros.
"""

from __future__ import annotations

import gzip
import struct
from pathlib import Path
from typing import Any

_FILE = "pages.gz"
_HEADER = struct.Struct("<QQ")
"""Which of gem5's backing stores a chunk is in, and its offset there."""
_CHUNK = 1 << 16


def save(add_on: Any, checkpoint: Path) -> None:
    """After m5.checkpoint()."""
    with gzip.open(checkpoint / _FILE, "wb", compresslevel=1) as file:
        for number, store in enumerate(add_on.backing_stores()):
            for offset in range(0, len(store), _CHUNK):
                chunk = bytes(store[offset : offset + _CHUNK])
                if chunk != bytes(len(chunk)):
                    file.write(_HEADER.pack(number, offset) + chunk)
    for image in checkpoint.glob("*.pmem"):
        image.write_bytes(b"")


def restore(add_on: Any, checkpoint: Path) -> None:
    """Between m5.instantiate() and m5.simulate()."""
    stores = add_on.backing_stores()
    with gzip.open(checkpoint / _FILE) as file:
        while header := file.read(_HEADER.size):
            number, offset = _HEADER.unpack(header)
            file.readinto(stores[number][offset : offset + _CHUNK])
