"""The rewrite of a running process, which a kernel asks for as that registers with SkyBridge.

    python -m xpc.scanning.patch ENTRY ROOM < PROGRAM

ENTRY is where the process has the program's entry point, and ROOM where it has free addresses.
This prints a sky_patch of src/mem/xpc_engine/units/skybridge/patch.h, or says why there is none.
"""

import struct
import sys
from pathlib import Path

from xpc.scanning import pages
from xpc.scanning.assembly import TRAP
from xpc.scanning.errors import UnsafeError, UnscannableError
from xpc.scanning.image import PAGE, Image, opened
from xpc.scanning.layout import Room
from xpc.scanning.plan import Plan

ROOM_BYTES = 0x10000
MOST_MATCHES = PAGE // 8  # each may need a constant


def make(image: Image, entry: int, start: int) -> bytes:
    """Raises UnsafeError."""
    matches, bias = pages.find(image), entry - image.entry
    if not matches:
        raise UnsafeError("they are not in the program's file")
    if len(matches) > MOST_MATCHES:
        raise UnsafeError(f"it has {len(matches)} matches, and the limit is {MOST_MATCHES}")
    room = Room(start - bias, start - bias + PAGE, start - bias + ROOM_BYTES)
    plan = Plan(image, matches, room)
    for finding in plan.findings:
        if not finding.rewritable:
            raise UnsafeError(f"at {finding.address:#x}, {finding.detail}")
    edits = [
        struct.pack("<QQ", offset + segment.shift + bias, byte)
        for segment in image.executable
        for offset, byte in plan.patched.items()
        if offset + segment.shift in segment.stored
    ]
    contents = (room.constants.ljust(PAGE, b"\0") + room.stubs).ljust(ROOM_BYTES, TRAP)
    return b"".join([contents, struct.pack("<Q", len(edits)), *edits])


def main() -> None:
    try:
        with opened(Path("/dev/stdin")) as image:
            sys.stdout.buffer.write(make(image, *map(int, sys.argv[1:])))
    except (UnsafeError, UnscannableError) as error:
        print(error, end="")
        sys.exit(1)


if __name__ == "__main__":
    main()
