"""The figures of CODOMs, dIPC and SkyBridge. They need a gem5."""

from pathlib import Path
from typing import Any

from common import command, heading, line, processor_seconds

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
        ["1", "64", "4KiB", "32KiB"],
    )
    print()
    heading("CPU", "Bytes", "`call`", *(f"`{name}` adds" for name in mechanisms[1:]))
    for (isa, cpu), name in zip(MACHINES, NAMES, strict=True):
        for size in sizes:
            iterations = {"4KiB": 8, "32KiB": 2}.get(size, 50)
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
    """gem5's processor time for the same instructions, with CODOMs off and on, start-up apart."""
    heading("CPU", "Off, s", "On, s", "Ratio")
    source = Path(__file__).with_name("checked.c")
    for isa, cpu, iterations in [("arm", "atomic", 300), ("arm", "hpi", 100), ("x86", "o3", 100)]:
        runs = [(state, n) for state in ("off", "on") for n in (1, iterations)]
        for state in ("off", "on"):
            command("cc", "--isa", isa, f"-DCHECKED={int(state == 'on')}", source, "-o", state)
        rounds = [
            [
                processor_seconds("run", "--engine=gem5", state, "--cpu", cpu, "--iterations", n)
                for state, n in runs
            ]
            for _ in range(3)
        ]
        least = [min(seconds) for seconds in zip(*rounds, strict=True)]
        off, on = least[1] - least[0], least[3] - least[2]
        line(f"{isa} {cpu}", off, on, f"{on / off:.2f}")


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
