"""The embedded engine's speed beside gem5's, and what the add-on costs gem5."""

import re
import statistics
from pathlib import Path
from typing import Any

from common import command, heading, line, run
from counting import host_instructions
from errors import MECHANISMS, ORDINARY, ordinary

from xpc.spec import machines
from xpc.spec.catalog import SHIPPED

_CPUS = [("arm", "atomic"), ("arm", "hpi"), ("x86", "atomic"), ("x86", "o3")]


def _rates(cpu: str, target: str, **options: Any) -> tuple[float, float]:
    """Instructions in a second, of gem5 and of the embedded engine."""

    def measure(engine: str, iterations: float) -> tuple[int, float]:
        rounds = max(round(iterations), 1)
        result = run(target, engine=engine, cpu=cpu, iterations=rounds, **options)
        seconds = result.provenance["host_seconds"]
        if engine == "gem5":  # its first dump is the region's
            stats = Path(str(result.folder), "stats.txt").read_text()
            seconds = float(re.findall(r"hostSeconds +(\S+)", stats)[0])
        return result.rows[0]["instructions"], seconds

    few, start_up = measure("embedded", 1)
    each = measure("embedded", 20)[0] / 20
    slow, slow_seconds = measure("gem5", 5e5 / each)
    many, seconds = measure("embedded", 6e7 / each)
    return slow / slow_seconds, (many - few) / (seconds - start_up)


def speed() -> None:
    program = ordinary("arm")
    groups: dict[str, dict[str, dict[str, Any]]] = {
        "ordinary": {name: {"target": program, "arguments": [name]} for name in ORDINARY},
        "call-heavy": {
            f"roundtrip, {name}": {"target": "roundtrip", "size": 64, "mechanism": name}
            for name in MECHANISMS
        },
    }
    heading("Program", "gem5 HPI", "Embedded", "Ratio", "gem5 O3", "Embedded", "Ratio")
    for title, group in groups.items():
        ratios: dict[str, list[float]] = {"hpi": [], "o3": []}
        for name, arguments in group.items():
            cells: list[object] = []
            for cpu, so_far in ratios.items():
                slow, fast = _rates(cpu, **arguments)
                so_far.append(fast / slow)
                cells += [f"{slow / 1e6:.2f}", fast / 1e6, round(fast / slow)]
            line(name, *cells)
        means = (round(statistics.geometric_mean(each)) for each in ratios.values())
        line(f"Geometric mean, {title}", *(cell for mean in means for cell in ("", "", mean)))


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
    for isa, cpu in _CPUS:
        program = ordinary(isa)
        stock, added = (
            host_instructions(1, how, "--cpu", cpu, *attached, program, "--", "qsort")
            for how in ("--stock", "--no-regions")
        )
        line(f"{isa} {cpu}", round(stock / 1e6), f"{added / stock - 1:+.1%}")


def unused_under_linux() -> None:
    """There it also keeps the run's accounts, which a stock gem5 does not."""
    heading("CPU", "Stock: million host instructions", "With the add-on")
    choices: list[list[str]] = [["--stock"], []]
    for isa, cpu in _CPUS:
        source = Path(__file__).with_name("checked.c")
        command("cc", "--isa", isa, "-DCHECKED=0", source, "-o", "loop")
        for how in choices:
            command("boot", "--isa", isa, f"--machine={machines.PLAIN}", *how, "--", "true")
        stock, added = (
            host_instructions(15, *how, "--cpu", cpu, "loop", mode="fs") for how in choices
        )
        line(f"{isa} {cpu}", round(stock / 1e6), f"{added / stock - 1:+.1%}")
