"""The embedded engine's speed beside gem5's, and what the add-on costs gem5."""

import shutil
import statistics
from pathlib import Path

from common import command, heading, line, processor_seconds
from counting import host_instructions
from errors import ORDINARY, ordinary

import xpc
from xpc.spec.catalog import SHIPPED


def _rate(engine: str, instructions: float, *arguments: str) -> float:
    """Instructions in a second, from a long run less a short one, each the best of three."""
    words = ["run", *arguments[:-2], f"--engine={engine}"]
    command(*words, "--iterations=20", "--out=probe", *arguments[-2:])
    each = xpc.load("probe")["instructions"][0] / 20
    shutil.rmtree("probe")
    more = max(round(instructions / each), 1)
    short, long = (
        min(processor_seconds(*words, f"--iterations={n}", *arguments[-2:]) for _ in range(3))
        for n in (1, 1 + more)
    )
    return float(more * each / (long - short))


def speed() -> None:
    program = ordinary("arm")
    groups = {
        "ordinary": {name: (program, "--", name) for name in ORDINARY},
        "call-heavy": {
            f"roundtrip, {name}": ("roundtrip", "--size=64", f"--mechanism={name}")
            for name in ("xpc", "dipc-high", "sel4")
        },
    }
    heading("Program", "gem5 HPI, million a second", "Embedded", "Ratio")
    for title, group in groups.items():
        ratios = []
        for name, arguments in group.items():
            slow, fast = _rate("gem5", 1e6, *arguments), _rate("embedded", 6e7, *arguments)
            ratios.append(fast / slow)
            line(name, f"{slow / 1e6:.2f}", fast / 1e6, round(fast / slow))
        line(f"Geometric mean, {title}", "", "", round(statistics.geometric_mean(ratios)))


def memory() -> None:
    heading("Run", "MiB", "Ten times as long", "Ratio")
    runs = {
        "regex": (200, ordinary("arm"), "--", "regex"),
        "roundtrip": (20_000, "roundtrip", "--size=64"),
    }
    for name, (usual, *arguments) in runs.items():
        sizes = [
            command("run", "--engine=embedded", f"--iterations={n}", *arguments).mebibytes
            for n in (1, usual, 10 * usual)
        ]
        line(name, sizes[1], sizes[2], f"{sizes[2] / sizes[1]:.2f}")


def unused() -> None:
    attached = [f"--set={p.name}={p.default}" for p in SHIPPED.params.values() if p.by_isa]
    attached.append("--set=tlb.model=false")
    heading("CPU", "Stock: million host instructions", "With the add-on")
    for isa, cpu in [("arm", "atomic"), ("arm", "hpi"), ("x86", "atomic"), ("x86", "o3")]:
        program = ordinary(isa)
        stock, added = (
            host_instructions(1, how, "--cpu", cpu, *attached, program, "--", "qsort")
            for how in ("--stock", "--no-regions")
        )
        line(f"{isa} {cpu}", round(stock / 1e6), f"{added / stock - 1:+.1%}")


def unused_under_linux() -> None:
    """There it also keeps the run's accounts, which a stock gem5 does not."""
    heading("CPU", "Stock: million host instructions", "With the add-on")
    command("cc", "-DCHECKED=0", Path(__file__).with_name("checked.c"), "-o", "loop")
    choices: list[list[str]] = [["--stock"], []]
    for how in choices:
        command("boot", *how, "--", "true")
    for cpu in ("atomic", "hpi"):
        stock, added = (
            host_instructions(15, *how, "--cpu", cpu, "loop", mode="fs") for how in choices
        )
        line(f"arm {cpu}", round(stock / 1e6), f"{added / stock - 1:+.1%}")
