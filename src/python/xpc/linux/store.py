"""Folders in the cache that take minutes to make. Each appears whole, or not at all."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from xpc import progress


def make_once(folder: Path, lock_file: Path, what: str, fill: Callable[[Path], None]) -> None:
    """Of the commands that want `folder` at once, one calls `fill` and the others wait."""
    from filelock import FileLock, Timeout  # gem5's interpreter imports this module, and has none

    if folder.exists():
        return
    for parent in (folder.parent, lock_file.parent):
        parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(lock_file)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        progress.say(f"waiting for another command's {what}")
        lock.acquire()
    partial = Path(tempfile.mkdtemp(prefix=".partial-", dir=folder.parent))
    try:
        if not folder.exists():
            fill(partial)
            partial.chmod(0o755)
            if not folder.exists():  # caches may share their builds, and not their locks
                partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
        lock.release()
