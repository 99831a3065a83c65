"""The trace file: a JSON header, then one JSON record a line. See docs/traces.md."""

from __future__ import annotations

import gzip
import json
import re
import zlib
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import filterfalse, islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from xpc.base import memo
from xpc.base.errors import InputError, choose
from xpc.base.paths import ROOT, write_atomically
from xpc.isas import ISAS

VERSION = 1
MAX_INSTRUCTIONS = 5_000_000
MAX_LINE = 1 << 16
MAX_ACCESSES = 8
MAX_ACCESS_BYTES = 1024
MAX_REGISTERS = 8

BRANCHES = ("branch", "jump", "indirect-jump", "call", "indirect-call", "return")
PRIVILEGED = (
    "system-read",
    "system-write",
    "space-switch",
    "barrier",
    "full-barrier",
    "serializing",
)
_FLOAT = ("float", "float-multiply", "float-multiply-add", "float-divide")
COMPUTES = ("nop", "alu", "multiply", "divide", *_FLOAT)
CLASSES = (*COMPUTES, "load", "store", *BRANCHES, *PRIVILEGED)
EVENTS = {
    "thread-pointer": ("system-read", "system-write"),
    "kernel-pointer": ("system-read",),
    "swapgs": ("system-write",),
    "trap": ("serializing",),
    "trap-return": ("serializing",),
}
"""What has a price or a timing of its own, and the classes of instruction that can be each."""
REGISTERS = {
    name: {
        **{f"r{n}": n for n in range(isa.tracing.registers)},
        **{f"v{n}": 32 + n for n in range(isa.tracing.registers)},
        "flags": 64,
    }
    for name, isa in ISAS.items()
}
_OF_SOME_ISAS = {event for isa in ISAS.values() for event in isa.tracing.own_events}
_ACCESSED = re.compile(rb'(\[\s*"(?:load|store)"\s*,\s*"0x)([0-9a-fA-F]{1,16})(?=")')


class Shape(NamedTuple):
    """What is the same each time that one instruction runs."""

    length: int
    kind: str
    reads: tuple[str, ...] = ()
    writes: tuple[str, ...] = ()
    address: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()
    constants: int = 0
    event: str = ""


class Access(NamedTuple):
    kind: str
    address: int
    size: int


class Record(NamedTuple):
    pc: int
    shape: Shape
    memory: tuple[Access, ...]
    taken: bool
    phase: str


class Contents(NamedTuple):
    """A whole trace. Records that differ only in the addresses that they access have one form."""

    forms: list[Record]
    """The first record of each."""
    order: array[int]
    """The form of each record."""
    addresses: array[int]
    """Of every access."""


@dataclass(frozen=True)
class Trace:
    name: str
    path: Path
    header: dict[str, Any]

    @property
    def isa(self) -> str:
        return str(self.header["isa"])

    def read(self) -> Contents:
        """Raises InputError, with the record's number, at the first that is wrong."""
        promised, contents = self.header["instructions"], Contents([], array("I"), array("Q"))
        lines = _lines(self.path)
        next(lines)
        try:
            _gather(islice(lines, promised), self.isa, contents)
            if extra := next(lines, None):
                raise _Wrong(extra, f"is one more than the header's {promised}")
        except _Wrong as wrong:
            raise InputError(f"{self.path}: record {len(contents.order) + 1} {wrong}") from None
        if (number := len(contents.order)) < promised:
            raise InputError(f"{self.path}: cut short before record {number + 1} of {promised}")
        return contents

    def records(self) -> Iterator[Record]:
        forms, order, addresses = self.read()
        left = iter(addresses)
        for form in map(forms.__getitem__, order):
            yield form._replace(memory=tuple(a._replace(address=next(left)) for a in form.memory))


class _Wrong(Exception):
    def __init__(self, line: bytes, why: str) -> None:
        super().__init__(why if line.endswith(b"\n") else "is cut short")


def _lines(path: Path) -> Iterator[bytes]:
    """A compressed file that is damaged just ends early."""
    with path.open("rb") as raw:
        file: IO[bytes] | gzip.GzipFile = raw
        if raw.peek(2)[:2] == b"\x1f\x8b":
            file = gzip.GzipFile(fileobj=raw)
        try:
            yield from filterfalse(bytes.isspace, iter(partial(file.readline, MAX_LINE), b""))
        except (EOFError, zlib.error, gzip.BadGzipFile):
            return


def _gather(lines: Iterable[bytes], isa: str, into: Contents) -> None:
    """A line is parsed only if, less its accesses' addresses, it is new to its phase."""
    forms, order, addresses = into
    seen: defaultdict[str, dict[bytes, tuple[int, int, int | None, str]]] = defaultdict(dict)
    phase, expected = "", None
    known = seen[phase]
    for line in lines:
        if not (found := known.get(line)):
            pieces = _ACCESSED.split(line)
            accessed = [int(digits, 16) for digits in pieces[2::3]]
            del pieces[2::3]
            key = b"\n".join(pieces)  # no line has that inside it
            if not (found := known.get(key)):
                form = _parse_or_explain(line, isa, phase)
                after = None if form.taken else form.pc + form.shape.length
                found = len(forms), form.pc, after, form.phase
                forms.append(form)
                if accessed == (accessed := [access.address for access in form.memory]):
                    known[key] = found
            addresses.extend(accessed)
        number, pc, after, now = found
        if pc != expected and expected is not None:
            raise _Wrong(line, "does not follow the one before, which is no taken branch")
        if now != phase:
            phase, known = now, seen[now]
        expected = after
        order.append(number)


def _parse_or_explain(line: bytes, isa: str, phase: str) -> Record:
    try:
        return _parse(line, isa, phase)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise _Wrong(line, str(error) if type(error) is ValueError else "is malformed") from None


def _address(text: str) -> int:
    if not text.startswith("0x") or len(text) > 18 or text[2:].strip("0123456789abcdefABCDEF"):
        raise TypeError
    return int(text[2:] or "0", 16)


def _check_event(isa: str, shape: Shape) -> None:
    event = shape.event
    if event not in EVENTS:
        raise ValueError(f"has the unknown event {event!r}")
    if event in _OF_SOME_ISAS and event not in ISAS[isa].tracing.own_events:
        raise ValueError(f"has the event {event!r}, which no {isa} instruction has")
    if shape.kind not in EVENTS[event]:
        classes = " or ".join(EVENTS[event])
        raise ValueError(f"has the event {event!r}, whose class is {classes}, not {shape.kind}")


@lru_cache(maxsize=1 << 16, typed=True)
def _checked(isa: str, *fields: Any) -> Shape:
    shape = Shape(*fields)
    if type(shape.length) is not int or shape.length not in ISAS[isa].tracing.lengths:
        raise ValueError(f"has a length of {shape.length!r}, which no {isa} instruction has")
    if shape.kind not in CLASSES:
        raise ValueError(f"has the unknown class {shape.kind!r}")
    for names in (shape.reads, shape.writes, shape.address, shape.steps):
        if len(names) > MAX_REGISTERS:
            raise ValueError(f"lists more than {MAX_REGISTERS} registers")
        if unknown := set(names) - set(REGISTERS[isa]):
            raise ValueError(f"names {unknown.pop()!r}, which is no {isa} register")
    if type(shape.constants) is not int or not 0 <= shape.constants <= 3:
        raise TypeError
    if shape.event != "":
        _check_event(isa, shape)
    return shape


def _access(kind: str, address: str, size: int) -> Access:
    if kind not in ("load", "store") or type(size) is not int or not 1 <= size <= MAX_ACCESS_BYTES:
        raise ValueError(f"has an access that is no load or store of 1 to {MAX_ACCESS_BYTES} bytes")
    return Access(kind, _address(address), size)


def _parse(line: bytes, isa: str, phase_before: str) -> Record:
    got = json.loads(line)
    lists = [tuple(got.get(key, ())) for key in ("reads", "writes", "address", "steps")]
    constants, event = got.get("constants", 0), got.get("event", "")
    shape = _checked(isa, got["length"], got["class"], *lists, constants, event)
    memory = tuple([_access(*access) for access in got.get("memory", ())])
    if len(memory) > MAX_ACCESSES:
        raise ValueError(f"has more than {MAX_ACCESSES} accesses")
    phase = got.get("phase", phase_before)
    if not isinstance(phase, str) or not 0 < len(phase) <= 64 or phase == "all":
        raise ValueError('needs a phase of 1 to 64 characters, other than "all"')
    pc, taken = _address(got["pc"]), got.get("taken", False)
    if not isinstance(taken, bool) or (taken and shape.kind not in (*BRANCHES, "serializing")):
        raise ValueError("is taken, but no branch")
    if pc % ISAS[isa].tracing.alignment:
        raise ValueError(f"has a PC that no {isa} instruction has")
    return Record(pc, shape, memory, taken, phase)


def _name_of(path: Path) -> str:
    return re.sub(r"(\.trace)?(\.gz)?$", "", path.name)


@cache
def shipped() -> dict[str, Path]:
    return {_name_of(path): path for path in sorted((ROOT / "traces").glob("*.trace*"))}


@memo.reads_files
def find(name_or_file: str) -> Trace:
    """Checks the header only."""
    path, known = Path(name_or_file), shipped()
    if name_or_file in known or not (path.exists() or path.suffix or "/" in name_or_file):
        path = known[choose("trace", name_or_file, known)]
    try:
        header = json.loads(next(_lines(path), b""))
        if header["format"] != "xpc-trace":
            raise KeyError
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"{path}: the header record is cut short, or not an xpc trace's") from None
    if header.get("version") != VERSION:
        raise InputError(
            f"{path}: the header record has version {header.get('version')!r}, "
            f"and this xpc reads up to {VERSION}"
        )
    if header.get("isa") not in list(ISAS):
        raise InputError(f"{path}: the header record has the unknown ISA {header.get('isa')!r}")
    count = header.get("instructions")
    if type(count) is not int or not 1 <= count <= MAX_INSTRUCTIONS:
        raise InputError(
            f"{path}: the header record has {count!r} instructions; "
            f"a trace holds from 1 to {MAX_INSTRUCTIONS}"
        )
    return Trace(_name_of(path), path, header)


def write(path: Path, header: dict[str, Any], records: Sequence[Record]) -> None:
    known = {"format": "xpc-trace", "version": VERSION, "instructions": len(records)}
    lines, phase = [json.dumps({**known, **header})], None
    for record in records:
        length, kind, *rest = record.shape
        line: dict[str, Any] = {"pc": hex(record.pc), "length": length, "class": kind}
        line.update(
            (key, value) for key, value in zip(Shape._fields[2:], rest, strict=True) if value
        )
        if record.memory:
            line["memory"] = [[a.kind, hex(a.address), a.size] for a in record.memory]
        if kind in BRANCHES or record.taken:
            line["taken"] = record.taken
        if record.phase != phase:
            line["phase"] = phase = record.phase
        lines.append(json.dumps(line, separators=(",", ":")))
    text = "\n".join([*lines, ""]).encode()
    write_atomically(path, gzip.compress(text, mtime=0) if path.suffix == ".gz" else text)
