"""One start of configs/xpc/fs.py, and how it ended."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from xpc import gem5
from xpc.linux.machine import CONSOLE, Machine
from xpc.paths import ROOT
from xpc.workload import DEFAULT_MAX_INSTRUCTIONS

MAX_OUTPUT_BYTES = 256 << 20
_VERSION = 1
_OUTCOME = "outcome.json"
_LAST_LINES = 40
_LAST_BYTES = 1 << 14


@dataclass(frozen=True)
class Launch:
    machine: Machine
    add_on: str = ""
    """Its shared object, if that is not to be looked up."""
    save: str = ""
    """If set, only boot, and leave a checkpoint there."""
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

    def command(self, binary: Path, folder: Path, scratch: Path) -> list[str]:
        (scratch / "launch.json").write_text(json.dumps(asdict(self)))
        return [
            *gem5.command(binary, folder),
            *(["--debug-file=debug.log"] if self.debug_flags else []),
            str(ROOT / "configs/xpc/fs.py"),
            f"--launch={scratch / 'launch.json'}",
        ]

    @staticmethod
    def read(path: Path) -> Launch:
        fields = json.loads(path.read_text())
        return Launch(**{**fields, "machine": Machine(**fields["machine"])})


@dataclass(frozen=True)
class Outcome:
    status: int = 0
    """The exit status of init's command."""
    problem: str = ""
    """Why Linux did not come to the end."""

    def write(self, folder: Path) -> None:
        (folder / _OUTCOME).write_text(json.dumps({"version": _VERSION, **asdict(self)}) + "\n")

    @staticmethod
    def read(folder: Path) -> Outcome | None:
        """None if gem5 itself failed."""
        try:
            fields = json.loads((folder / _OUTCOME).read_text())
        except (FileNotFoundError, ValueError):
            return None
        return Outcome(fields["status"], fields["problem"])


def last_lines(folder: Path) -> list[str]:
    """Of the console."""
    path = folder / CONSOLE
    if not path.exists():
        return []
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _LAST_BYTES))
        return file.read().decode(errors="replace").replace("\r", "").splitlines()[-_LAST_LINES:]
