"""What the parts of the benchmark share."""

import os
import subprocess
import sys
import time
from typing import NamedTuple


def line(*cells: object) -> None:
    texts = (f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("| " + " | ".join(texts) + " |", flush=True)


def heading(*cells: object) -> None:
    line(*cells)
    print("|---" * len(cells) + "|")


class Cost(NamedTuple):
    seconds: float
    mebibytes: float
    """The most that any one of its processes held."""


def command(*arguments: object) -> Cost:
    """Run `xpc`, which must succeed."""
    started = time.monotonic()
    words = [sys.executable, "-m", "xpc", *map(str, arguments)]
    child = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    assert child.stderr
    said = child.stderr.read()
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(said)
    return Cost(time.monotonic() - started, usage.ru_maxrss / 1024)
