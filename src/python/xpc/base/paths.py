"""Where xpc keeps things, and how it writes them."""

from __future__ import annotations

import os
import sys
import uuid
from pathlib import Path

ROOT = Path(__file__).resolve().parents[4]
"""Holds SConstruct, src, guest and configs."""


def _user_folder(own: str, xdg: str, fallback: str) -> Path:
    if chosen := os.environ.get(own):
        return Path(chosen).absolute()
    return Path(os.environ.get(xdg) or Path.home() / fallback) / "xpc"


def cache_dir() -> Path:
    """Builds. All of it can be made again."""
    return _user_folder("XPC_CACHE", "XDG_CACHE_HOME", ".cache")


def config_dir() -> Path:
    return _user_folder("XPC_CONFIG", "XDG_CONFIG_HOME", ".config")


def _python_note() -> Path:
    """Checkouts may share a cache, and each has packages of its own."""
    return cache_dir() / "python-of" / uuid.uuid5(uuid.NAMESPACE_URL, ROOT.as_uri()).hex


def own_python() -> Path | None:
    """For gem5's interpreter: the one that runs xpc, with its packages."""
    noted = _python_note().is_file() and Path(os.fsdecode(_python_note().read_bytes()))
    return noted if noted and noted.exists() else None


def note_own_python() -> None:
    if own_python() != Path(sys.executable):
        write_atomically(_python_note(), os.fsencode(sys.executable))


def module_runner(python: Path | None) -> list[str]:
    """A command that takes one of our modules, even where gem5's Python starts it."""
    words = ["env", "-u", "PYTHONHOME", f"PYTHONPATH={ROOT / 'src/python'}"]
    return [*words, str(python or "python3"), "-P", "-m"]


def link_atomically(link: Path, target: Path) -> None:
    """A relative `target` counts from the link's folder."""
    if link.resolve() != (link.parent / target).resolve():
        link.parent.mkdir(parents=True, exist_ok=True)
        partial = link.with_name(f".{link.name}.{uuid.uuid4().hex}")
        partial.symlink_to(target)
        partial.replace(link)


def write_atomically(path: Path, contents: str | bytes) -> None:
    """A reader, or a crash, finds the old contents or all of the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex}")
    try:
        with partial.open("wb") as file:
            file.write(contents.encode(errors="replace") if isinstance(contents, str) else contents)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
