"""What the boards write their device trees in."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from m5.util import fdthelper as fdt


def node(name: str, properties: dict[str, Any], children: list[Any] | None = None) -> Any:
    made = fdt.FdtNode(name)
    for key, value in properties.items():
        if not value:
            made.append(fdt.FdtProperty(key))
        else:
            kind = fdt.FdtPropertyStrings if isinstance(value[0], str) else fdt.FdtPropertyWords
            made.append(kind(key, value))
    for child in children or ():
        made.append(child)
    return made


def cells(*numbers: int) -> list[int]:
    return [half for number in numbers for half in divmod(number, 1 << 32)]


def write(path: Path, properties: dict[str, Any], parts: list[Any]) -> None:
    root = {"model": ["xpc"], "#address-cells": [2], "#size-cells": [2], **properties}
    tree = fdt.Fdt()
    tree.add_rootnode(node("/", root, parts))
    tree.writeDtbFile(str(path))
