"""What init reads after a restore: files, then jobs or a command. See guest/linux/init."""

from __future__ import annotations

import itertools
import os
import struct
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Union

from xpc import units
from xpc.errors import UnfitError
from xpc.params import Values
from xpc.workload import Workload, guest_environment

VERSION = 1
HOME = "/root"
_HEADER = struct.Struct("<8sQQ")
_COMMAND_ENVIRONMENT = [f"PATH={HOME}:/bin:/usr/bin:/sbin:/usr/sbin", f"HOME={HOME}"]
_SHARE_OF_MEMORY = 4
"""For a while the guest holds each file twice, and it must still have room to run."""

Field = Union[bytes, str, int]


def _encode(fields: Iterable[Field]) -> bytes:
    parts = []
    for field in fields:
        data = field if isinstance(field, bytes) else os.fsencode(str(field))
        parts += [struct.pack("<Q", len(data)), data, bytes(8 - len(data) % 8)]
    body = b"".join(parts)
    return _HEADER.pack(b"xpc-pay", VERSION, _HEADER.size + len(body)) + body


def check_size(files: Iterable[Path], values: Values) -> None:
    size = sum(path.stat().st_size for path in files)
    limit = int(values["memory.size"]) // _SHARE_OF_MEMORY
    if size > limit:
        raise UnfitError(
            f"the guest's files take {size} bytes, and the limit is "
            f"{units.show(limit, 'bytes')}, a quarter of memory.size"
        )


def _files(files: Mapping[str, Path], values: Values) -> list[Field]:
    check_size(files.values(), values)
    return [field for name, path in files.items() for field in ("file", name, path.read_bytes())]


def _process(
    path: str, stdin: str, arguments: Sequence[str], environment: Sequence[str]
) -> list[Field]:
    return [path, stdin, len(arguments), *arguments, len(environment), *environment]


def _own_environment(place: int) -> list[str]:
    return ["xpc:mode=fs", f"xpc:process={place:04}"]


def _driver_settings(values: Values) -> list[Field]:
    return [int(values["linux.preempt"]), int(values["skybridge.scan"])]


def of_command(
    command: Sequence[str],
    files: Mapping[str, Path],
    values: Values,
    stdin: str = os.devnull,
    environment: Sequence[str] = (),
) -> bytes:
    """`files` is by the path that each gets in the guest, and `stdin` is a path there."""
    environment = [*environment, *_COMMAND_ENVIRONMENT, *guest_environment(values)]
    process = _process(command[0], stdin, command, [*environment, *_own_environment(0)])
    return _encode([*_files(files, values), "command", *_driver_settings(values), *process])


def of_workload(workload: Workload) -> bytes:
    values = workload.values
    paths = dict.fromkeys(process.path for process in workload.processes)
    inside = {path: f"/xpc/programs/{number:04}" for number, path in enumerate(paths)}
    if workload.stdin != os.devnull:
        inside[workload.stdin] = "/xpc/stdin"
    fields = _files({name: Path(path) for path, name in inside.items()}, values)
    for job, group in itertools.groupby(workload.processes, lambda process: process.job):
        processes = list(group)
        fields += ["job", job, *_driver_settings(values), len(processes)]
        for place, process in enumerate(processes):
            stdin = inside.get(workload.input_of(process), os.devnull)
            environment = [*process.environment, *_own_environment(place)]
            fields += _process(inside[process.path], stdin, process.arguments, environment)
    return _encode(fields)
