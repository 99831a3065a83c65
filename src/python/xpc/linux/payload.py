"""What init reads after a restore: files, then jobs or a command. See guest/linux/init."""

from __future__ import annotations

import itertools
import os
import stat
import struct
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from xpc.base import quantities, trailer
from xpc.base.errors import UnfitError
from xpc.base.headers import constant
from xpc.spec.catalog import SHIPPED
from xpc.spec.params import Values
from xpc.spec.userland import HOME, PATH
from xpc.spec.workload import Workload, guest_environment, padded

CONSOLE = "/dev/console"
HOST = "/dev/xpc-host"
"""The driver's device for the host's input and output."""
_INPUT = "/xpc/stdin"
_PAGE_BYTES = 4096
_FIELD_BYTES = 16
"""Of an empty one."""
_PROCESS_BYTES = 3 * _PAGE_BYTES
"""Room for a process's names, arguments and variables."""
_MOST_PADDING = 512
"""In pages."""
HARD_LINK = 0
"""In place of a file's mode."""
WEAK_LINK = stat.S_IFLNK
"""The mode of a symbolic link that gives way to whatever has its name."""
_HEADER = struct.Struct("<8sQQ")
_COMMAND_ENVIRONMENT = [f"PATH={':'.join(PATH)}", f"HOME={HOME}"]
SHARE_OF_MEMORY = 4
"""For a while the guest holds each file twice, and it must still have room to run."""

Field = bytes | str | int


class File(NamedTuple):
    mode: int
    """With its type, or HARD_LINK."""
    contents: bytes = b""
    """Or a link's target, or a device's number."""


Files = Mapping[str, File]
"""By their paths in the guest, with a folder before what it holds."""


def _join(fields: Iterable[Field]) -> bytes:
    parts = []
    for field in fields:
        data = field if isinstance(field, bytes) else os.fsencode(str(field))
        parts += [struct.pack("<Q", len(data)), data, bytes(8 - len(data) % 8)]
    return b"".join(parts)


def _encode(bundles: Iterable[str | Path], fields: Iterable[Field], least: int = 0) -> bytes:
    """Init takes the zeros that make up the `least` bytes for an empty field, and stops there."""
    body = _join(fields)
    if len(body) + _FIELD_BYTES <= least:
        body = body.ljust(least, b"\0")
    body = b"".join([*(Path(bundle).read_bytes() for bundle in bundles), body])
    return _HEADER.pack(b"xpc-pay", constant("PAYLOAD_VERSION"), _HEADER.size + len(body)) + body


def _fields(files: Files) -> list[Field]:
    return [field for name, file in files.items() for field in ("file", name, *file)]


def of_files(files: Files) -> bytes:
    """A bundle, which can go at the start of any payload."""
    return _join(_fields(files))


def of_packages(bundle: Path) -> bytes:
    """Init lays out the files, asks for a checkpoint, and reads another payload."""
    return _encode([bundle], ["checkpoint"])


def room(values: Values) -> int:
    """For all of the guest's files, in bytes."""
    return int(values["memory.size"]) // SHARE_OF_MEMORY


def _in_pages(sizes: Iterable[int]) -> int:
    return sum(max(1, -(-size // _PAGE_BYTES)) * _PAGE_BYTES for size in sizes)


def size_of(files: Files) -> int:
    return _in_pages(len(file.contents) for file in files.values() if file.mode != HARD_LINK)


def _check_room(sizes: Iterable[int], values: Values) -> None:
    if (size := _in_pages(sizes)) > room(values):
        raise UnfitError(
            f"the guest's files take {size} bytes, and the limit is "
            f"{quantities.show(room(values), 'bytes')}, a quarter of memory.size"
        )


def check_size(files: Iterable[Path], values: Values) -> None:
    _check_room((trailer.length_without(path) for path in files if path.is_file()), values)


def _contents(path: Path, status: os.stat_result) -> bytes:
    if stat.S_ISREG(status.st_mode):
        return path.read_bytes()
    if stat.S_ISLNK(status.st_mode):
        return os.readlink(os.fsencode(path))  # noqa: PTH115, as a Path would tidy its text
    return b"%d" % status.st_rdev


def read_files(files: Mapping[str, Path], values: Values, more: int = 0) -> dict[str, File]:
    """Each with its type and mode. A link stays a link. There must be room for `more` bytes."""
    statuses = {name: path.lstat() for name, path in files.items()}
    first_names: dict[tuple[int, int], str] = {}
    links = {}
    for name, status in statuses.items():
        if stat.S_ISREG(status.st_mode) and status.st_nlink > 1:
            first = first_names.setdefault((status.st_dev, status.st_ino), name)
            if first != name:
                links[name] = File(HARD_LINK, os.fsencode(first))
    sizes = [status.st_size for name, status in statuses.items() if name not in links]
    _check_room(sizes + [more] * bool(more), values)
    return {
        name: links.get(name) or File(status.st_mode, _contents(files[name], status))
        for name, status in statuses.items()
    }


def _process(
    path: str,
    stdin: str,
    output: str,
    arguments: Sequence[str],
    environment: Sequence[str],
    shift: int = 0,
    placed: bool = False,
) -> list[Field]:
    environment = padded(arguments, environment, path, shift)
    lists: list[Field] = [len(arguments), *arguments, len(environment), *environment]
    return [path, stdin, output, int(placed), *lists]


def _own_environment(place: int) -> list[str]:
    return ["xpc:mode=fs", f"xpc:process={place:04}"]


def _driver_settings(values: Values) -> list[Field]:
    of_units = (p.name for u in SHIPPED.units.values() for p in u.manifest.parameter if p.driver)
    return [int(values[name]) for name in ("linux.preempt", *of_units)]


def of_command(
    command: Sequence[str],
    files: Mapping[str, Path],
    values: Values,
    stdin: str | bytes = os.devnull,
    output: str = CONSOLE,
    environment: Sequence[str] = (),
    bundles: Iterable[Path] = (),
) -> bytes:
    """`files` is by the path that each gets in the guest, with a folder before what it holds.

    `output` is a path there, and `stdin` is one or else the input itself.
    """
    given = b""
    if isinstance(stdin, bytes):
        given, stdin = stdin, _INPUT if stdin else os.devnull
    environment = [*environment, *_COMMAND_ENVIRONMENT, *guest_environment(values)]
    process = _process(command[0], stdin, output, command, [*environment, *_own_environment(0)])
    copies = {_INPUT: File(stat.S_IFREG | 0o644, given)} if given else {}
    copies |= read_files(files, values, len(given))
    return _encode(bundles, [*_fields(copies), "command", *_driver_settings(values), *process])


def of_workload(workload: Workload, send_files: bool = False) -> bytes:
    """Each program is also in the working folder, where its argv[0] finds it.

    With `send_files`, init ends by writing what xpc.linux.left_files reads.
    """
    values = workload.values
    names = {process.path: process.name for process in workload.processes if process.path}
    check_size(map(Path, [*names, workload.stdin]), values)
    inside = {path: f"/xpc/programs/{n:04}/{names[path]}" for n, path in enumerate(names)}
    # The pages that this file takes move all that are given out later.
    pages = min(workload.drawn("pages", _MOST_PADDING), room(values) // _PAGE_BYTES // 8)
    padding = bytes(pages * _PAGE_BYTES)
    fields: list[Field] = ["file", "/xpc/padding", stat.S_IFREG, padding] if pages else []
    for path, name in inside.items():
        fields += ["file", name, stat.S_IFREG | 0o755, trailer.without(Path(path))]
    for path in reversed(list(names)):  # of two with one name, the client's stays
        fields += ["file", f"{HOME}/{names[path]}", HARD_LINK, inside[path]]
    if workload.stdin != os.devnull:
        fields += ["file", _INPUT, stat.S_IFREG | 0o644, Path(workload.stdin).read_bytes()]
    usual = _COMMAND_ENVIRONMENT if workload.packages or workload.bundles else []
    for job, group in itertools.groupby(workload.processes, lambda process: process.job):
        processes = list(group)
        fields += ["job", job, *_driver_settings(values), len(processes)]
        for place, process in enumerate(processes):
            stdin = os.devnull if workload.input_of(process) == os.devnull else _INPUT
            environment = [*usual, *process.environment, *_own_environment(place)]
            fields += _process(
                inside.get(process.path, process.name),
                stdin,
                CONSOLE if workload.on_console else HOST,
                process.arguments,
                environment,
                workload.stack_shift(place),
                process.placed,
            )
    fields += ["send files"] * send_files
    # Its size decides which pages Linux has free, so no name or argument may change that.
    contents = sum(len(field) for field in fields if isinstance(field, bytes))
    return _encode(workload.bundles, fields, contents + len(workload.processes) * _PROCESS_BYTES)
