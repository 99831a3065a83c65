"""The figures of CODOMs, dIPC and SkyBridge. They need a gem5."""

from functools import partial
from pathlib import Path
from typing import Any

from common import AT_LOWER_BOUND, LOWER_BOUND, command, each, heading, line, run
from counting import host_instructions

from xpc.spec.benchmarks import all_benchmarks

MACHINES = [("arm", "hpi"), ("arm", "o3"), ("x86", "o3")]
NAMES = [f"{isa} {cpu}" for isa, cpu in MACHINES]


def _rows(benchmark: str, isa: str, cpu: str, **options: Any) -> list[Any]:
    return run(benchmark, engine="gem5", isa=isa, cpu=cpu, **options).rows


def dipc() -> None:
    """The dIPC paper's Figures 5 and 6."""
    calls = {
        f"{policy}{suffix}": {"mechanism": f"dipc-{policy.lower()}", "region": region}
        for policy in ("Low", "High")
        for suffix, region in (("", "within"), (", +proc", "across"))
    }
    heading("CPU", "Function", *calls, "Capability refetches")
    for (isa, cpu), name in zip(MACHINES, NAMES, strict=True):
        rows = _rows("proxy", isa, cpu, iterations=200)
        refetches = sum(row["counters"]["capability_refetches"] for row in rows)
        plain = each(rows, mechanism="dipc-low", region="plain")
        line(name, plain, *(each(rows, **wanted) for wanted in calls.values()), refetches)

    others = ["dipc-low", "dipc-high", "sel4", "xpc"]
    heading("CPU", "Bytes", "`call`", *(f"`{name}` adds" for name in others), AT_LOWER_BOUND)
    for (isa, cpu), name in zip(MACHINES, NAMES, strict=True):
        for size, iterations in (("1", 50), ("64", 50), ("4KiB", 8)):
            measure = partial(_rows, "transfer", isa, cpu, size=size, iterations=iterations)
            rows = measure(mechanism=["call", *others])
            base = each(rows, mechanism="call")
            least = (
                each(measure(mechanism="xpc", params=LOWER_BOUND)) - base if isa == "x86" else ""
            )
            line(name, size, base, *(each(rows, mechanism=m) - base for m in others), least)


def apl_cache() -> None:
    counts = all_benchmarks()["domains"].vary["bench.domains"]
    heading("CPU", "`apl.entries`", *counts)
    for (isa, cpu), name in zip(MACHINES[::2], NAMES[::2], strict=True):
        for entries in (4, 8, 16, 32, 64):
            rows = _rows("domains", isa, cpu, params={"apl.entries": entries})
            by_count = (partial(each, rows, **{"bench.domains": count}) for count in counts)
            added = (cycles(region="crossing") - cycles(region="plain") for cycles in by_count)
            line(name, entries, *map(round, added))


def crossing() -> None:
    heading("CPU", "Call and return", "The same across domains")
    for (isa, cpu), name in zip(MACHINES, NAMES, strict=True):
        rows = _rows("domains", isa, cpu, iterations=2000, params={"bench.domains": 1})
        line(name, each(rows, region="plain"), each(rows, region="crossing"))


def checking() -> None:
    """The same loop, with CODOMs off and on. Each count includes the program's start."""
    heading("CPU", "Off: million host instructions", "On")
    source = Path(__file__).with_name("checked.c")
    for isa, cpu, iterations in [("arm", "atomic", 40), ("arm", "hpi", 15), ("x86", "o3", 15)]:
        for checked in (0, 1):
            command("cc", "--isa", isa, f"-DCHECKED={checked}", source, "-o", f"checked-{checked}")
        off, on = (
            host_instructions(iterations, "--cpu", cpu, f"checked-{checked}") for checked in (0, 1)
        )
        line(f"{isa} {cpu}", round(off / 1e6), f"{on / off - 1:+.1%}")


def skybridge() -> None:
    """The SkyBridge paper's Figure 7: an empty round trip."""
    parts = ["assumed", "instruction", "trampoline", "other"]
    heading("CPU", "`skybridge.tls`", "Cycles", *(f"`{part}`" for part in parts))
    for cpu in ("o3", "minor"):
        for tls in (True, False):
            params = {"skybridge.tls": tls}
            (row,) = _rows("roundtrip", "x86", cpu, mechanism="skybridge", size=0, params=params)
            split = (row["breakdown"][part] / row["iterations"] for part in parts)
            line(f"x86 {cpu}", str(tls).lower(), each([row]), *split)
