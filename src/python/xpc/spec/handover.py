"""The finished descriptions that gem5's interpreter gets as JSON. It plans nothing itself."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from xpc.spec.params import Param, Values

DEFAULT_MAX_INSTRUCTIONS = 10**10
PLAIN_STUDY = {"seed": "0", "symbols": "", "timing": "all"}
"""See src/mem/xpc_engine/core/settings.hh."""


def limit_message(instructions: int) -> str:
    return f"stopped at the limit of {instructions} instructions (--max-instructions)"


def to_json(description: AddOn | Emulation | Launch | Live) -> str:
    return json.dumps(asdict(description))


@dataclass(frozen=True)
class AddOn:
    """Its file lies beside the shared object."""

    library: str
    """The name of that object."""
    params: list[Param]
    placed_sections: list[str]
    """A program with one of these is moved to the global address space."""

    @staticmethod
    def read(path: Path) -> AddOn:
        fields = json.loads(path.read_text())
        return AddOn(**{**fields, "params": [Param(**param) for param in fields["params"]]})


@dataclass(frozen=True)
class Image:
    """A process, as it is to be loaded."""

    path: str
    arguments: list[str]
    environment: list[str]
    pid: int
    input: str
    job: int
    client: bool


@dataclass(frozen=True)
class Emulation:
    """One start of configs/xpc/se.py."""

    isa: str
    cpu: str
    values: Values
    processes: list[Image]
    max_instructions: int
    traces: str
    timeline: bool
    add_on: str
    """The file of an AddOn. If it is empty, the add-on is left out."""
    debug_flags: str
    regions: bool = True
    board: dict[str, str] = field(default_factory=dict)
    """Board.sources, if the cores, caches and memory are the user's."""
    study: dict[str, str] = field(default_factory=PLAIN_STUDY.copy)
    directory: str = ""
    """Where the guests start, if not where gem5 does."""

    @staticmethod
    def read(path: Path) -> Emulation:
        fields = json.loads(path.read_text())
        return Emulation(**{**fields, "processes": [Image(**p) for p in fields["processes"]]})


@dataclass(frozen=True)
class Boot:
    """A machine with Linux on it. xpc.linux.boots makes these."""

    isa: str
    values: Values
    boot_values: Values
    """Those that Linux learns, and defaults for the rest."""
    kernel: str
    """A vmlinux."""
    command_line: str
    counter_hz: int
    """The rate of a cycle counter that Linux tells the time by."""
    init: str
    """The folder of init and the boot stub."""
    initramfs: str
    """The user's, which init is added to."""
    stock: bool
    """Whether to leave the add-on out."""
    extensions: list[str]
    """The digests of those that are built into the add-on."""


@dataclass(frozen=True)
class Launch:
    """One start of configs/xpc/fs.py."""

    boot: Boot
    add_on: str
    """The file of an AddOn, unless the boot is stock."""
    save: str = ""
    """If set, only boot, or restore and take the payload's files, and leave a checkpoint there."""
    restore: str = ""
    """A checkpoint to start from, in place of a boot."""
    cpu: str = "atomic"
    payload: str = ""
    jobs: int = 0
    """How many the payload holds. With none it holds a command, whose caller shows the console."""
    max_instructions: int = DEFAULT_MAX_INSTRUCTIONS
    debug_flags: str = ""
    keyboard: int = -1
    """A file descriptor whose bytes go to the console."""
    input: int = -1
    """One whose bytes the guest reads from the driver."""
    board: dict[str, str] = field(default_factory=dict)
    """As Emulation's."""
    study: dict[str, str] = field(default_factory=PLAIN_STUDY.copy)
    timeline: bool = False

    @staticmethod
    def read(path: Path) -> Launch:
        fields = json.loads(path.read_text())
        return Launch(**{**fields, "boot": Boot(**fields["boot"])})


@dataclass(frozen=True)
class Live:
    """One start of configs/xpc/sel4.py."""

    cpu: str
    values: Values
    kernel: str
    root_task: str
    job: str
    """The file that xpc.running.sel4_job has packed."""
    add_on: str
    max_instructions: int
    debug_flags: str
    study: dict[str, str]
    ticks: bool
    """Whether the timer's interrupt reaches the kernel."""

    @staticmethod
    def read(path: Path) -> Live:
        return Live(**json.loads(path.read_text()))
