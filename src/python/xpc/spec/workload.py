"""What one simulation runs: a job, which is a client and its servers."""

from __future__ import annotations

import os
import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from xpc.base.errors import InputError, UnfitError
from xpc.spec import elf, params, sel4
from xpc.spec.catalog import SHIPPED, Catalog
from xpc.spec.elf import Program
from xpc.spec.handover import DEFAULT_MAX_INSTRUCTIONS, Boot
from xpc.spec.placement import place

MAX_PROCESSES = 1024
FIRST_PID = 100
VARIABLES_BYTES = 6144
"""A guest's stack has this much room for our variables,"""
ARGUMENTS_STEP = 4096
"""and a multiple of this for all that the user gives it, and for any of ours that do not fit."""
_MOST_VARIABLES_BYTES = 32768
_OURS = "xpc:"
_FILLER = ".="
"""getenv passes over it at its first letter."""
_VALUE_BYTES = 24
_NAME_BYTES = 288
_POINTER_BYTES = 8
_STACK_ALIGNMENT = 16


@dataclass(frozen=True)
class Process:
    path: str
    """Empty for a command, which Linux finds by its name."""
    arguments: list[str]
    environment: list[str]
    job: int
    client: bool
    placed: bool = False
    """Whether it is yet to be moved to the global address space."""

    @property
    def name(self) -> str:
        return self.arguments[0]

    def variable(self, name: str) -> str | None:
        """What xpc_param would read."""
        start = f"{_OURS}{name}="
        return next((v[len(start) :] for v in self.environment if v.startswith(start)), None)


@dataclass(frozen=True)
class Workload:
    """All that a simulator needs. A job's client is its first process.

    A run has a workload for each job. The conformance suites, whose cases measure nothing, put
    many jobs in one, which then run in turn on the same machine.
    """

    isa: str
    cpu: str
    values: params.Values
    processes: list[Process]
    max_instructions: int = DEFAULT_MAX_INSTRUCTIONS
    stdin: str = os.devnull
    traces: str = ""
    """The path of an image from xpc.traces.image."""
    timeline: bool = False
    mode: str = "se"
    linux: Boot | None = None
    """In mode fs, what it runs on. If that is left out, it is built when it is needed."""
    sel4: sel4.Kernel | None = None
    """In mode sel4, what it runs on."""
    board: dict[str, str] = field(default_factory=dict)
    """Board.sources, if the cores, caches and memory are the user's."""
    seed: int | None = None
    profile: bool = False
    latencies: bool = False
    timing: str = "all"
    symbols: str = ""
    """The file that `profile` and `latencies` need, once it is written."""
    directory: str = ""
    """Where the guests start, if not where the simulator does."""
    packages: str = ""
    """In mode fs, a bundle of xpc.linux.roots, which it finds in its root."""
    bundles: Sequence[str] = ()
    """Those that are copied there for this job."""
    given: dict[str, str] = field(default_factory=dict)
    """The digests of those that a job would otherwise leave behind, by their paths there."""
    on_console: bool = False
    """Whether the guests write to the console, for want of our driver."""

    def __post_init__(self) -> None:
        if len(self.processes) > MAX_PROCESSES:
            raise UnfitError(
                f"this job needs {len(self.processes)} processes, and the limit is "
                f"{MAX_PROCESSES}; ask for fewer servers"
            )

    def input_of(self, process: Process) -> str:
        return self.stdin if process.client else os.devnull

    @property
    def study(self) -> dict[str, str]:
        seed = 0 if self.seed is None else self.seed + 1
        return {"seed": str(seed), "symbols": self.symbols, "timing": self.timing}

    def drawn(self, what: object, limit: int) -> int:
        """A number below `limit` that follows from the seed, or 0 with none."""
        return 0 if self.seed is None else random.Random(f"{self.seed} {what}").randrange(limit)

    def stack_shift(self, place: int) -> int:
        """How much lower that process's stack starts."""
        return _STACK_ALIGNMENT * self.drawn(place, ARGUMENTS_STEP // _STACK_ALIGNMENT)


def guest_environment(values: Mapping[str, params.Value]) -> list[str]:
    """What xpc_param reads."""
    return [f"{_OURS}{name}={text}" for name, text in params.as_text(values).items()]


def in_slots(variables: Iterable[str]) -> list[str]:
    """Each is followed by a filler, so that no value moves another variable."""
    return [
        text
        for variable in variables
        for text in (variable, _FILLER.ljust(_VALUE_BYTES - len(variable.partition("=")[2]), "."))
    ]


def _stack_bytes(strings: Iterable[str]) -> int:
    return sum(len(os.fsencode(text)) + 1 + _POINTER_BYTES for text in strings)


def padded(
    arguments: Sequence[str], environment: Sequence[str], file_name: str = "", shift: int = 0
) -> list[str]:
    """An environment with which the stack pointer starts in the same place, whatever these are.

    `file_name` is one more string, which the loader puts above the rest. Some loaders align the
    strings and the pointers apart, so the number of pointers is kept even.
    """
    # One filler makes up for the file's name and one for the arguments, so the variables stay put.
    before = [_FILLER] * (1 + (len(arguments) + len(environment)) % 2)
    after = _FILLER + "." * (_NAME_BYTES - len(os.fsencode(file_name)))
    theirs = [*arguments, *(v for v in environment if not v.startswith((_OURS, _FILLER)))]
    used = _stack_bytes([file_name, *arguments, *before, *environment, after])
    beyond = max(0, used - _stack_bytes(theirs) - VARIABLES_BYTES)
    steps = sum(-(-size // ARGUMENTS_STEP) for size in (_stack_bytes(theirs), beyond))
    before[0] += "." * (VARIABLES_BYTES + shift + steps * ARGUMENTS_STEP - used)
    return [*before, *environment, after]


def job_processes(
    job: int,
    programs: Sequence[Program],
    values: Mapping[str, params.Value],
    arguments: Sequence[str] = (),
    catalog: Catalog = SHIPPED,
    mode: str = "se",
) -> list[Process]:
    """One process for each program, then one for each server that the mechanism keeps apart.

    `values` holds the parameters, and may hold `mechanism`, `iterations` and `instances`.
    """

    def process(program: Program, client: bool = False, **more: int) -> Process:
        unread = rare - elf.mentioned(program.path, rare)
        told = {name: v for name, v in {**values, **more}.items() if name not in unread}
        if mechanism and mechanism.paths:
            told |= {"mechanism": mechanism.in_guest, "longest": mechanism.paths[-1].bytes}
        if mechanism and mode == "sel4" and mechanism.live_library:
            told["mechanism"] = f"{mechanism.name}-live"
        environment = in_slots(guest_environment(told))
        if _stack_bytes(environment) > _MOST_VARIABLES_BYTES:
            raise UnfitError(
                f"the guest's parameters pass the limit of {_MOST_VARIABLES_BYTES} bytes"
            )
        users = [*catalog.used_by(program.sections), *units]
        placed = [user.name for user in users if user.manifest.global_addresses]
        if placed and not program.movable:
            raise UnfitError(
                f"{program.path.name} is not position-independent, which the unit {placed[0]} "
                "needs; build it with `xpc cc`, and without -no-pie"
            )
        command = [program.path.name, *arguments]
        return Process(str(program.path), command, environment, job, client, bool(placed))

    rare = frozenset(name for name, param in catalog.params.items() if not param.always_told)
    rare = rare.union(params.for_gem5(values))
    first, *others = programs
    mechanism = catalog.mechanisms.get(str(values.get("mechanism")))
    units = catalog.units_under(mechanism.name) if mechanism else []
    apart = mechanism is not None and mechanism.own_processes
    servers = first.services * int(values.get("instances", 1)) if apart else 0
    return [
        process(first, client=True),
        *map(process, others),
        *(process(first, server=number) for number in range(servers)),
    ]


def command_process(command: Sequence[str], values: Mapping[str, params.Value]) -> Process:
    """Any program that it starts may read any parameter."""
    told = {name: value for name, value in values.items() if not params.of_gem5(name)}
    return Process("", list(command), guest_environment(told), 0, True)


def place_all(workload: Workload, folder: Path) -> Workload:
    processes = [
        replace(p, path=str(place(Path(p.path), number, folder)), placed=False) if p.placed else p
        for number, p in enumerate(workload.processes)
    ]
    return replace(workload, processes=processes)


def check_input(path: Path) -> str:
    """A file that every client can open as its standard input."""
    if not (path.is_file() or str(path) == os.devnull) or not os.access(path, os.R_OK):
        raise InputError(f"--stdin: {path} is not a file that can be read")
    return str(path.absolute())
