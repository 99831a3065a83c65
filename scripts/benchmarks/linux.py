"""Full-system Linux: its mechanisms in simulated cycles, and the host's time. They need a gem5."""

import os
import resource
from pathlib import Path
from typing import Any

from common import command, heading, line

import xpc
from xpc.paths import cache_dir
from xpc.targets import ISAS, MECHANISMS

MACHINES = {"arm": "HPI", "x86": "x86 O3"}


def _rows(benchmark: str, isa: str, **options: Any) -> list[Any]:
    return xpc.run(benchmark, mode="fs", isa=isa, **options).rows


def _each(row: Any, count: str = "cycles") -> str:
    return f"{row[count] / row['iterations']:,.0f}"


def _round_trips(isa: str, names: list[str], sizes: list[int], **params: object) -> Any:
    cells: dict[str, list[str]] = {name: [] for name in names}
    for row in _rows("roundtrip", isa, mechanism=names, size=sizes, params=params):
        cells[row["mechanism"]].append(f"{_each(row)} ({_each(row, 'instructions')})")
    return cells


def mechanisms() -> None:
    for isa, machine in MACHINES.items():
        names = [name for name, m in MECHANISMS.items() if m.fits(isa, "fs") and not m.into_kernel]
        scheduled = [name for name in names if MECHANISMS[name].scheduled]
        one = _round_trips(isa, names, [0, 4096])
        two = _round_trips(isa, scheduled, [0], **{"cores": 2, "linux.cross_core": True})
        heading(machine, "0 B", "4 KiB", "0 B, across two cores")
        for name in names:
            line(f"`{name}`", *one[name], *two.get(name, [""]))
        print()


def surface() -> None:
    cases = {"buffer": [2048, 16384], "shared": [4096, 65536]}
    heading("CPU", "Surface", "`binder`", "`binder-xpc`", "Ratio")
    for isa, machine in MACHINES.items():
        for kind, sizes in cases.items():
            rows = _rows("surface", isa, size=sizes, iterations=4, params={"bench.surface": kind})
            for plain, ours in zip(rows[::2], rows[1::2], strict=True):
                case = f"{kind}, {plain['params']['size'] >> 10} KiB"
                line(machine, case, _each(plain), _each(ours), plain["cycles"] / ours["cycles"])


def _timed(step: str, *arguments: object) -> None:
    def cpu_seconds() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before, cost = cpu_seconds(), command(*arguments)
    line(step, cost.seconds, cpu_seconds() - before, f"{cost.mebibytes:.0f}")


def _use_cache(folder: Path, without: str) -> None:
    """A cache that has all of the usual one's builds but some."""
    (folder / "builds").mkdir(parents=True)
    for built in (cache_dir() / "builds").glob("[!.]*"):
        if not built.name.startswith(without):
            (folder / "builds" / built.name).symlink_to(built)
    os.environ["XPC_CACHE"] = str(folder)


def _time_steps(first_step: str, without: str) -> None:
    usual = os.environ.get("XPC_CACHE", str(cache_dir()))
    _use_cache(Path("cache").absolute(), without)
    try:
        heading("Step", "Seconds", "CPU seconds", "MiB")
        for isa in ISAS:
            _timed(f"{isa}: {first_step}", "boot", "--isa", isa, "--", "true")
            _timed(f"{isa}: the same from the checkpoint", "boot", "--isa", isa, "--", "true")
            run = ["run", "--mode=fs", "--isa", isa, "--mechanism=pipe", "--size=64"]
            _timed(f"{isa}: `run` over `pipe`, from the checkpoint", *run)
    finally:
        os.environ["XPC_CACHE"] = usual


def boot() -> None:
    for isa in ISAS:  # so that nothing is left to build
        command("run", "--mode=fs", "--isa", isa, "--mechanism=call", "--size=0")
    _time_steps("`boot -- true`, with the kernel built", without="boot-")


def first_boot() -> None:
    _time_steps("`boot -- true`, with an empty cache", without="")
