"""The figures of CODOMs, dIPC and SkyBridge. They need a gem5."""

from pathlib import Path
from typing import Any

from common import command, heading, line
from counting import host_instructions

import xpc
from xpc.benchmarks import all_benchmarks

MACHINES = [("arm", "hpi"), ("arm", "o3"), ("x86", "o3")]
NAMES = [f"{isa} {cpu}" for isa, cpu in MACHINES]


def _rows(benchmark: str, isa: str, cpu: str, **options: Any) -> list[Any]:
    return xpc.run(benchmark, engine="gem5", isa=isa, cpu=cpu, **options).rows


def _each(row: Any, part: str | None = None) -> float:
    return float((row["breakdown"][part] if part else row["cycles"]) / row["iterations"])


def dipc() -> None:
    """The dIPC paper's Figures 5 and 6."""
    policies = [f"{policy}{where}" for policy in ("Low", "High") for where in ("", ", +proc")]
    heading("CPU", "Function", *policies, "Capability refetches")
    for (isa, cpu), name in zip(MACHINES, NAMES, strict=True):
        rows = _rows("proxy", isa, cpu, iterations=200)
        refetches = sum(row["counters"]["capability_refetches"] for row in rows)
        line(name, *(_each(rows[n]) for n in (0, 1, 2, 4, 5)), refetches)

    mechanisms, sizes = (
        ["call", "dipc-low", "dipc-high", "xpc", "sel4"],
        ["1", "64", "4KiB"],
    )
    print()
    heading("CPU", "Bytes", "`call`", *(f"`{name}` adds" for name in mechanisms[1:]))
    for (isa, cpu), name in zip(MACHINES, NAMES, strict=True):
        for size in sizes:
            iterations = 8 if size == "4KiB" else 50
            base, *rest = map(
                _each,
                _rows("transfer", isa, cpu, mechanism=mechanisms, size=size, iterations=iterations),
            )
            line(name, size, base, *(cycles - base for cycles in rest))


def apl_cache() -> None:
    heading("CPU", "`apl.entries`", *all_benchmarks()["domains"].vary["bench.domains"])
    for (isa, cpu), name in zip(MACHINES[::2], NAMES[::2], strict=True):
        for entries in (4, 8, 16, 32, 64):
            cycles = [*map(_each, _rows("domains", isa, cpu, params={"apl.entries": entries}))]
            pairs = zip(cycles[::2], cycles[1::2], strict=True)
            line(name, entries, *(round(crossing - plain) for plain, crossing in pairs))


def crossing() -> None:
    heading("CPU", "Call and return", "The same across domains")
    for (isa, cpu), name in zip(MACHINES, NAMES, strict=True):
        line(
            name,
            *map(_each, _rows("domains", isa, cpu, iterations=2000, params={"bench.domains": 1})),
        )


def checking() -> None:
    """The same guest instructions, with CODOMs off and on."""
    heading("CPU", "Off: million host instructions", "On")
    source = Path(__file__).with_name("checked.c")
    for isa, cpu, iterations in [("arm", "atomic", 21), ("arm", "hpi", 9), ("x86", "o3", 9)]:
        for checked in (0, 1):
            command("cc", "--isa", isa, f"-DCHECKED={checked}", source, "-o", f"checked-{checked}")
        off, on = (
            host_instructions(iterations, *run) - host_instructions(1, *run)
            for run in (("--cpu", cpu, f"checked-{checked}") for checked in (0, 1))
        )
        line(f"{isa} {cpu}", round(off / 1e6), f"{on / off - 1:+.1%}")


def skybridge() -> None:
    """The SkyBridge paper's Figure 7: an empty round trip."""
    parts = ["assumed", "instruction", "trampoline", "kernel", "other"]
    heading("CPU", "Mechanism", "Cycles", *(f"`{part}`" for part in parts))
    for cpu in ("o3", "minor"):
        for mechanism, tls in [
            ("skybridge", False),
            ("skybridge", True),
            ("sel4", True),
            ("xpc", True),
        ]:
            (row,) = _rows(
                "roundtrip", "x86", cpu, mechanism=mechanism, size=0, params={"skybridge.tls": tls}
            )
            name = f"`{mechanism}`" + ("" if tls else ", `skybridge.tls=false`")
            line(f"x86 {cpu}", name, _each(row), *(_each(row, part) for part in parts))
