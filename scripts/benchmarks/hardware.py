"""Our machines beside the real ones. They need a gem5."""

import json
import statistics
import subprocess
import sys
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from common import heading, line

import xpc
from xpc.analysis.calibration import UNITS, Check
from xpc.reproduction.amounts import Amount
from xpc.reproduction.evidence import Outcome, Rows
from xpc.spec import machines

REAL = [name for name in machines.real() if name != "rocket"]
"""docs/riscv.md has that one's calibration."""


class Path(NamedTuple):
    """A whole path's published cycles. They stand here, and in no machine file."""

    machine: str
    what: str
    """A mechanism under Linux, or a shipped trace."""
    cycles: float
    mitigations: bool = False
    input: bool = False
    trial: Mapping[str, int] = {}
    """Settings that take away a suspected cause of its error."""


_UNPRICED = dict.fromkeys(("cost.trap", "cost.trap_return", "cost.swapgs"), 0)
_TWO_ROOTS = {"cost.root_write": 2 * int(machines.load("haswell").values["cost.root_write"])}
PATHS = [
    Path("ivybridge", "syscall", 34 * 3.1, trial=_UNPRICED),
    Path("haswell", "fastcall", 100),
    Path("haswell", "syscall", 172, trial=_UNPRICED),
    Path("haswell", "ioctl", 306),
    Path("haswell", "syscall", 1278, mitigations=True),
    Path("haswell", "sel4-x86-call", 775, trial=_TWO_ROOTS),
    Path("haswell", "sel4-x86-reply-recv", 646, trial=_TWO_ROOTS),
    Path("skylake", "syscall", 181, trial=_UNPRICED),
    Path("skylake", "syscall", 431, mitigations=True, trial=_UNPRICED),
    Path("skylake", "sel4-x86-call", 718),
    Path("skylake", "sel4-x86-reply-recv", 576),
    Path("skylake", "sel4-x86-call", 493),
    Path("zen2", "fastcall", 87, input=True),
    Path("zen2", "syscall", 159),
    Path("zen2", "ioctl", 207),
    Path("neoverse-n1", "fastcall", 105),
    Path("neoverse-n1", "syscall", 250),
    Path("neoverse-n1", "ioctl", 304),
]


def _cells(checks: list[Check]) -> Iterator[tuple[str, str]]:
    for check in checks:
        known = check["published"] and f" / {check['published']:g}{'*' * (not check['input'])}"
        ours = f"{check['ours']:.0f}" if check["ours"] >= 100 else f"{check['ours']:.1f}"
        yield check["name"], f"{ours}{known or ''}"


def calibration() -> None:
    command = [sys.executable, "-m", "xpc", "calibrate", "--json", "--machine"]
    found = [json.loads(subprocess.check_output([*command, name]))["checks"] for name in REAL]
    heading("Ours / published", *(f"`{name}`" for name in REAL))
    columns = [dict(_cells(checks)) for checks in found]
    for name in UNITS:
        line(f"`{name}`", *(column.get(name, "") for column in columns))
    errors = [[abs(c["ours"] / c["published"] - 1) for c in own if c["published"]] for own in found]
    line("Within 15%", *(f"{sum(e <= 0.15 for e in own)} of {len(own)}" for own in errors))


def _predict(path: Path, settings: Mapping[str, int]) -> Amount:
    """Under Linux, less the loop and the check of the reply, as the published ones are."""
    if path.what.startswith("sel4"):
        rows = xpc.run(trace=path.what, machine=path.machine, params=settings).rows
        return Rows(path.what, Outcome(rows)).where(region="all").cycles()
    rows = xpc.run(
        mode="fs",
        machine=path.machine,
        mechanism=["call", path.what],
        size=0,
        iterations=200,
        params={"linux.mitigations": path.mitigations, **settings},
    ).rows
    return Rows(path.what, Outcome(rows)).added_by(path.what)


def _named(path: Path) -> tuple[str, str]:
    return f"`{path.machine}`", f"`{path.what}`" + ", with mitigations" * path.mitigations


def predictions() -> None:
    heading("Machine", "Path", "Published", "Ours", "Error", "Of ours, prices", "Instructions")
    errors = []
    for path in PATHS:
        found = _predict(path, {})
        ours = found.value
        errors += [] if path.input else [abs(ours / path.cycles - 1)]
        error = "An input" if path.input else f"{ours / path.cycles - 1:+.0%}"
        figures = path.cycles, ours, found.priced, found.instructions
        published, total, *parts = (f"{figure:,.0f}" for figure in figures)
        line(*_named(path), published, total, error, *parts)
    line("", "Mean, unsigned", "", "", f"{statistics.mean(errors):.0%}", "", "")
    line("", "Worst", "", "", f"{max(errors):.0%}", "", "")

    heading("Machine", "Path", "With", "Ours", "Error")
    for path in (path for path in PATHS if path.trial):
        ours = _predict(path, path.trial).value
        how = "No price for traps" if path.trial is _UNPRICED else "A second write of the root"
        line(*_named(path), how, f"{ours:,.0f}", f"{ours / path.cycles - 1:+.0%}")
