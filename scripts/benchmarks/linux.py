"""Full-system Linux: its mechanisms in simulated cycles, and the host's time. They need a gem5."""

import os
from pathlib import Path
from typing import Any

from common import AT_LOWER_BOUND, LOWER_BOUND, command, heading, line, run

from xpc.base.paths import cache_dir
from xpc.isas import ISAS
from xpc.spec.catalog import SHIPPED

MACHINES = {"arm": "HPI", "x86": "x86 O3"}
BOOT = ["boot", "--", "true"]


def _rows(benchmark: str, isa: str, **options: Any) -> list[Any]:
    return run(benchmark, mode="fs", isa=isa, **options).rows


def _each(row: Any, count: str = "cycles") -> str:
    return f"{row[count] / row['iterations']:,.0f}"


def _round_trips(isa: str, names: list[str], sizes: list[int], **params: object) -> Any:
    cells: dict[str, list[str]] = {name: [] for name in names}
    for row in _rows("roundtrip", isa, mechanism=names, size=sizes, params=params):
        cells[row["mechanism"]].append(f"{_each(row)} ({_each(row, 'instructions')})")
    return cells


def mechanisms() -> None:
    for isa, machine in MACHINES.items():
        names = [
            name
            for name, m in SHIPPED.mechanisms.items()
            if m.fits(isa, "fs") and not (m.into_kernel or m.library)
        ]
        scheduled = [name for name in names if SHIPPED.mechanisms[name].scheduled]
        one = _round_trips(isa, names, [0, 4096])
        two = _round_trips(isa, scheduled, [0], **{"cores": 2, "linux.cross_core": True})
        heading(machine, "0 B", "4 KiB", "0 B, across two cores")
        for name in names:
            line(f"`{name}`", *one[name], *two.get(name, [""]))
        if isa == "x86":
            for name, cells in _round_trips(isa, ["xpc"], [0, 4096], **LOWER_BOUND).items():
                line(f"`{name}`, {AT_LOWER_BOUND}", *cells, "")


def _use_cache(folder: Path, without: str) -> None:
    """A cache that has all of the usual one's builds but some."""
    (folder / "builds").mkdir(parents=True)
    for built in (cache_dir() / "builds").glob("[!.]*"):
        if not built.name.startswith(without):
            (folder / "builds" / built.name).symlink_to(built)
    os.environ["XPC_CACHE"] = str(folder)


def _time(without: str, steps: dict[str, list[str]]) -> None:
    """In seconds, one step after another, on each ISA."""
    usual = os.environ.get("XPC_CACHE", str(cache_dir()))
    _use_cache(Path("cache").absolute(), without)
    try:
        heading("Command", *ISAS)
        for title, (verb, *rest) in steps.items():
            line(title, *(command(verb, "--isa", isa, *rest).seconds for isa in ISAS))
    finally:
        os.environ["XPC_CACHE"] = usual


def boot() -> None:
    for isa in ISAS:  # so that nothing is left to build
        command("run", "--mode=fs", "--isa", isa, "--mechanism=call", "--size=0")
    words = "run --mode fs --mechanism pipe --size 64"
    steps = {
        f"`xpc {words}` with the kernel built, and no checkpoint": words.split(),
        "The same from the checkpoint": words.split(),
        "`xpc boot -- true`, which downloads BusyBox and makes its checkpoint": BOOT,
        "The same from that checkpoint": BOOT,
    }
    _time("boot-", steps)


def first_boot() -> None:
    _time("", {"`xpc boot -- true` with an empty cache": BOOT})
