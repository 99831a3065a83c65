"""Where xpc keeps things, and how it writes them."""

from __future__ import annotations

import os
import sys
import uuid
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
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


def own_python() -> Path:
    """A link to the interpreter that runs xpc, for gem5's to find."""
    return cache_dir() / "python"


def link_atomically(link: Path, target: Path) -> None:
    """A relative `target` counts from the link's folder."""
    if link.resolve() != (link.parent / target).resolve():
        link.parent.mkdir(parents=True, exist_ok=True)
        partial = link.with_name(f".{link.name}.{uuid.uuid4().hex}")
        partial.symlink_to(target)
        partial.replace(link)


def link_own_python() -> None:
    link_atomically(own_python(), Path(sys.executable).resolve())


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
