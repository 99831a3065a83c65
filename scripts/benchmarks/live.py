"""The replay of seL4 beside the kernel itself, whose builds $XPC_SEL4 lists."""

import os
from pathlib import Path
from typing import Any

from common import each, heading, line, run

from xpc.base.errors import InputError
from xpc.spec import sel4

CPUS = ("hpi", "o3")
SIZES = {"0 B": 0, "32 B": 32, "64 B": 64, "1 KiB": 1024}
LAYOUTS = 3


def _kernel(cores: int) -> Path:
    for name in filter(None, os.environ.get("XPC_SEL4", "").split(":")):
        if sel4.inspect(Path(name)).cores == cores:
            return Path(name)
    raise InputError(f"live needs $XPC_SEL4 to name a kernel.elf of seL4 with cores={cores}")


def _mean(rows: list[Any], **wanted: object) -> float:
    return sum(each(rows, seed=seed, **wanted) for seed in {r["seed"] for r in rows}) / LAYOUTS


def _both(benchmark: str, cpu: str, cores: int = 1, **options: Any) -> list[list[Any]]:
    kernel = _kernel(cores)
    params = sel4.inspect(kernel).fixes() | options.pop("params", {})
    options |= {"isa": "arm", "cpu": cpu, "engine": "gem5", "layouts": LAYOUTS, "params": params}
    live = run(benchmark, mode="sel4", kernel=kernel, **options)
    return [live.rows, run(benchmark, **options).rows]


def _cell(both: list[list[Any]], **wanted: object) -> str:
    real, ours = (_mean(rows, **wanted) for rows in both)
    return f"{real:,.0f}, {ours:,.0f} ({ours / real - 1:+.1%})"


def error() -> None:
    warm = [_both("roundtrip", cpu, mechanism="sel4", size=[*SIZES.values()]) for cpu in CPUS]
    cold = [_both("cold", cpu, mechanism="sel4", size=[0, 64]) for cpu in CPUS]
    apart = {"mechanism": "sel4", "size": 0, "params": {"sel4.cross_core": True}}
    across = [_both("roundtrip", cpu, cores=2, **apart) for cpu in CPUS]
    heading("Round trip", *(f"{cpu}: live, replayed" for cpu in CPUS))
    for name, size in SIZES.items():
        line(f"Warm, {name}", *(_cell(both, size=size) for both in warm))
    for size in (0, 64):
        line(f"Cold, {size} B", *(_cell(both, size=size, region="cold") for both in cold))
    line("Across cores, 0 B", *map(_cell, across))

    names = ["xpc", "xpc-bare"]
    direct = [_both("roundtrip", cpu, mechanism=names, size=0) for cpu in CPUS]
    heading("Empty round trip", *(f"{cpu}: on seL4, in syscall emulation" for cpu in CPUS))
    for name in names:
        line(f"`{name}`", *(_cell(both, mechanism=name) for both in direct))
