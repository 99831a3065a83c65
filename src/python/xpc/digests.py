"""SHA-256 of files and of values."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from xpc.paths import ROOT


def of_value(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def of_file(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def of_sources(names: Iterable[str]) -> str:
    """Of files and whole folders of ours. The checkout's own place does not count."""
    files = {
        file
        for name in names
        for file in (ROOT / name, *(ROOT / name).rglob("[!.]*"))
        if file.is_file() and "__pycache__" not in file.parts
    }
    return of_value({str(file.relative_to(ROOT)): of_file(file) for file in files})
