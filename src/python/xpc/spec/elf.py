"""Checks that a file is a program that the engines can run.

gem5's interpreter uses this module, so it cannot use an ELF library.
"""

from __future__ import annotations

import os
import struct
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from xpc.base import memo, trailer
from xpc.base.errors import InputError
from xpc.base.headers import constant
from xpc.isas import ISAS

MAX_BYTES = 1 << 30
_MACHINES = {isa.elf_machines[0]: isa.name for isa in ISAS.values()}
_EXECUTABLE, _SHARED = 2, 3
_PT_LOAD, _PT_INTERP = 1, 3
_NAME_BYTES = 256


@dataclass(frozen=True)
class Program:
    path: Path
    isa: str
    services: int
    """How many times it uses IPC_SERVICE."""
    movable: bool = False
    """Whether it is position-independent, and so can join a global address space."""
    sections: tuple[str, ...] = ()
    """Those whose names begin with xpc_, by which a unit knows the programs that use it."""
    reads_parameters: bool = True
    """False only if its symbols show that it has no xpc_param, and it names no variable of ours."""
    has_symbols: bool = True
    starts_commands: bool = False
    """Whether it holds the path of a command's folder, as with system, popen and execvp."""
    has_parts: bool = False
    """Whether it ends with what it was linked from, as `xpc cc` leaves it."""


class DynamicError(InputError):
    def __init__(self, path: Path, isa: str, loader: str) -> None:
        super().__init__(
            f"{path} is dynamically linked; link it with -static, or with `xpc cc`, "
            "or run it alone with --mode fs"
        )
        self.isa, self.loader = isa, loader


def _table(data: bytes, form: str, offset: int, count: int) -> list[tuple[int, ...]]:
    return [
        struct.unpack_from(form, data, offset + i * struct.calcsize(form)) for i in range(count)
    ]


def _describe(path: Path, data: bytes) -> Program:
    if data[:2] == b"#!":
        raise InputError(f"{path} is a script; run it alone with --mode fs")
    if data[:4] != b"\x7fELF":
        source = path.suffix in (".c", ".cc", ".cpp", ".S")
        raise InputError(f"{path} is not an ELF file" + "; compile it with `xpc cc`" * source)
    kind, machine, segments_at, sections_at, segments, sections, names = struct.unpack_from(
        "<16xHH12xQQ8xH2xHH", data
    )
    if data[4:6] != b"\2\1" or machine not in _MACHINES:
        raise InputError(f"{path} is for another ISA; xpc runs 64-bit {' and '.join(ISAS)}")
    if kind not in (_EXECUTABLE, _SHARED):
        raise InputError(f"{path} is not an executable; link it with `xpc cc`")
    headers = _table(data, "<I4xQ16xQ16x", segments_at, segments)
    for loader in (data[at : at + size] for form, at, size in headers if form == _PT_INTERP):
        raise DynamicError(path, _MACHINES[machine], os.fsdecode(loader.partition(b"\0")[0]))
    loads = [offset + size for form, offset, size in headers if form == _PT_LOAD]
    if max(loads) > len(data):
        raise ValueError
    table = _table(data, "<I20xQQ24x", sections_at, sections)

    sizes: Counter[bytes] = Counter()
    for name, _, size in table:
        start = table[names][1] + name
        sizes[data[start : start + _NAME_BYTES].partition(b"\0")[0]] += size
    services = sizes[b"xpc_services"] // constant("IPC_SERVICE_BYTES")
    ours = tuple(name.decode(errors="replace") for name in +sizes if name.startswith(b"xpc_"))
    reads = not sizes[b".symtab"] or b"xpc_param" in data or b"xpc:" in data
    isa, movable = _MACHINES[machine], kind == _SHARED
    named, starts = bool(sizes[b".symtab"]), data.find(b"/bin", 0, max(loads)) >= 0
    parts = len(data) < path.stat().st_size
    return Program(path.absolute(), isa, services, movable, ours, reads, named, starts, parts)


@lru_cache(maxsize=64)
def _mentioned(path: Path, names: frozenset[str], changed: int) -> frozenset[str]:
    contents = trailer.without(path)
    return frozenset(name for name in names if name.encode() + b"\0" in contents)


def mentioned(path: Path, names: frozenset[str]) -> frozenset[str]:
    """Those with which a string of the program's ends."""
    return _mentioned(path, names, path.stat().st_ctime_ns)


def mentions(path: Path, name: str) -> bool:
    return bool(mentioned(path, frozenset([name])))


@memo.reads_files
def inspect(path: Path) -> Program:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than the limit of 1 GiB")
        if not path.is_file():
            raise InputError(f"{path} is not an ELF file")
        return _describe(path, trailer.without(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (struct.error, ValueError, IndexError, OverflowError):
        raise InputError(f"{path} is an ELF file that is damaged or cut short") from None


def is_elf(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def inspect_kernel(path: Path) -> Program:
    if path.is_file() and not is_elf(path):
        raise InputError(f"{path} is not an ELF file; gem5 boots vmlinux, not Image or bzImage")
    kernel = inspect(path)
    data = path.read_bytes()  # a linker may store a name as the tail of a longer one
    if b".symtab\0" not in data or b"start_kernel\0" not in data:
        raise InputError(f"{path} is not Linux, or is stripped; gem5 needs its symbols")
    return kernel


def common_isa(programs: list[Program], asked: str | None) -> str:
    isa = asked or programs[0].isa
    for program in programs:
        if program.isa != isa:
            remedy = f"use --isa {program.isa}, or" if len(programs) == 1 else "so"
            raise InputError(
                f"{program.path.name} is for {program.isa}, and this run is for {isa}; "
                f"{remedy} build it with `xpc cc --isa {isa}`"
            )
    return isa
