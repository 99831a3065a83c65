"""SHA-256 of files and of values."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from xpc import memo
from xpc.paths import ROOT


def of_bytes(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def of_value(value: object) -> str:
    return of_bytes(json.dumps(value, sort_keys=True).encode())


@memo.reads_files
def of_file(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


@memo.reads_files
def of_sources(names: Iterable[str]) -> str:
    """Of files and whole folders of ours. The checkout's own place does not count."""
    files = {
        file
        for name in names
        for file in (ROOT / name, *(ROOT / name).rglob("[!.]*"))
        if file.is_file() and "__pycache__" not in file.parts
    }
    return of_value({str(file.relative_to(ROOT)): of_file(file) for file in files})
