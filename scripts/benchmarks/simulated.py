"""Figures in simulated cycles, which are the same on every host. They need a gem5."""

from typing import Any

from common import command, heading, line

import xpc
from xpc import build, products

MACHINES = [("arm", "hpi"), ("arm", "o3"), ("x86", "minor"), ("x86", "o3")]
NAMES = [f"{isa} {cpu}" for isa, cpu in MACHINES]


def cycles(*targets: Any, **options: Any) -> dict[str, float]:
    rows: list[Any] = xpc.run(*targets, **{"engine": "gem5", **options}).rows
    return {row["region"]: row["cycles"] / row["iterations"] for row in rows}


def roundtrip() -> None:
    machines = [("gem5", *machine) for machine in MACHINES]
    machines += [("embedded", *machine) for machine in MACHINES[::2]]
    sizes = ["0B", "64B", "4KiB"]
    heading("Engine, CPU", "call, 0 B", *(f"{m}, {s}" for m in ("xpc", "sel4") for s in sizes))
    for engine, isa, cpu in machines:
        rows = xpc.run(
            engine=engine, isa=isa, cpu=cpu, size=sizes, mechanism=["call", "xpc", "sel4"]
        ).rows
        figures = [row["cycles"] / row["iterations"] for row in rows]
        line(f"{engine}, {isa} {cpu}", figures[0], *figures[1::3], *figures[2::3])


def optimisations() -> None:
    """As in Figure 5 of the XPC paper, each line adds to those above."""
    steps: dict[str, dict[str, Any]] = {
        "Full context, flushed TLB": {"tlb.tagged": False},
        "Partial context": {"xpc.context": "partial"},
        "Tagged TLB": {"tlb.tagged": True},
        "Non-blocking link stack": {"xpc.nonblocking_link_stack": True},
        "Engine cache, prefetched": {"xpc.engine_cache": 1},
    }
    heading("Round trip, 0 B", *NAMES)
    chosen: dict[str, Any] = {}
    for name, more in steps.items():
        chosen |= more
        options = {"mechanism": "xpc", "size": 0, "params": chosen, "iterations": 200}
        line(name, *(cycles(isa=i, cpu=c, **options)["roundtrip"] for i, c in MACHINES))
    print()
    heading("`l1d.latency`", "Bare `xcall` and `xret`, arm hpi")
    for latency in (1, 3, 6, 12):
        line(latency, cycles("xcall", params={"l1d.latency": latency})["xcall"])


def table5() -> None:
    heading("CPU", "seL4 logic", "`xcall`, `xret`", "seL4 entry to exit")
    for (isa, cpu), name in zip(MACHINES, NAMES, strict=True):
        paths = [cycles(trace=f"sel4-{isa}-{path}", cpu=cpu) for path in ("call", "reply-recv")]
        bare = cycles("instructions", isa=isa, cpu=cpu, iterations=200)
        pairs = [
            [p["logic"] for p in paths],
            [bare["xcall"], bare["xret"]],
            [p["all"] for p in paths],
        ]
        line(name, *(f"{call:.0f}, {reply:.0f}" for call, reply in pairs))
    print()
    _account()


def _account() -> None:
    """From gem5's Exec trace: the wait before each micro-op commits, summed by kind."""
    folder = xpc.run(
        "instructions", engine="gem5", iterations=100, debug_flags="Exec,-ExecMacro"
    ).folder
    assert folder
    lines = (folder / "debug.log").read_text().splitlines()
    steps = [(int(text.split(":")[0]) // 500, text.split(":")[4].split()[0]) for text in lines]
    heading("Instruction", "Loads", "Checks", "Stores", "Commit", "Refill")
    for name in ("xcall", "xret"):
        # The later rounds are warm. A call, unlike a prefetch, is the last xcall before an xret.
        ends = [n for n, (_, op) in enumerate(steps) if op == "xret.commit"][-90:]
        waits = dict.fromkeys(("ld", "check", "st", "commit", "refill"), 0)
        for at in ends:
            while steps[at][1] != f"{name}.commit":
                at -= 1
            waits["refill"] += steps[at + 1][0] - steps[at][0]
            while steps[at][1].startswith(name):
                waits[steps[at][1].split(".")[1].split("_")[0]] += steps[at][0] - steps[at - 1][0]
                at -= 1
        line(f"`{name}`", *(wait / len(ends) for wait in waits.values()))


def replay_error() -> None:
    heading("Function", *(f"{name}: direct, replayed" for name in NAMES))
    for name in ("sort", "chase", "hash", "multiply", "format"):
        cells = []
        for isa, cpu in MACHINES:
            built = products.benchmarks(isa)
            build.ensure(built)
            program, trace = built.path / "functions", f"{isa}-{name}.trace"
            if cpu != "o3":  # the first of each ISA
                where = ["--from", name, "--skip", 1, "--out", trace]
                command("trace", "record", "--user", program, *where, "--", name, "plain")
            direct = cycles(program, cpu=cpu, iterations=10, arguments=[name])[name]
            replayed = cycles(trace=trace, cpu=cpu, iterations=10)["all"]
            cells.append(f"{direct:.0f}, {replayed:.0f} ({replayed / direct - 1:+.1%})")
        line(name, *cells)
