"""The embedded engine's cycles beside gem5's."""

import itertools
import os
import statistics
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from common import command, heading, line, run

from xpc.base.errors import InputError
from xpc.isas import ISAS
from xpc.spec import machines

ORDINARY = [
    "qsort",
    "heapsort",
    "list",
    "tree",
    "interpreter",
    "queens",
    "orbits",
    "stencil",
    "fourier",
    "gauss",
    "text",
    "regex",
]
APPLICATIONS = ["kv", "fs", "tcp", "http", "sqlite", "oltp"]
MECHANISMS = ["xpc", "dipc-high", "sel4"]
SEVERAL_CORES: dict[str, dict[str, Any]] = {
    "multicore": {},
    "chain": {"params": {"bench.depth": 4}},
    "roundtrip": {"size": 64, "params": {"cores": 2, "sel4.cross_core": True}, "mechanism": "sel4"},
}
SWEPT = {"l1d.latency": [1, 3, 6], "l1d.size": ["4KiB", "32KiB"], "tlb.tagged": [False, True]}
_LEAST_INSTRUCTIONS = 100_000

Core = dict[str, Any]
"""Options of a run."""
CORES: dict[str, Core] = {
    f"{name} {cpu}": {"isa": name, "cpu": cpu, "machine": machine}
    for in_order in (True, False)
    for name, isa in ISAS.items()
    for cpu in [isa.cpu if in_order else "o3"]
    for machine in [isa.machine if machines.load(isa.machine).cpu == cpu else machines.PLAIN]
}
Figures = dict[tuple[Any, ...], tuple[float, float]]
"""Cycles on gem5 and on the embedded engine, by point."""


def ordinary(isa: str) -> str:
    if not Path(program := f"ordinary-{isa}").exists():
        command("cc", "--isa", isa, Path(__file__).with_name("ordinary.c"), "-o", program)
    return program


def _both(target: str, core: Core, **options: Any) -> Figures:
    """A point ends with its mechanism."""
    reference, ours = (run(target, engine=e, **core, **options).rows for e in ("gem5", "embedded"))
    return {
        (str(row["params"]), row["region"], row["mechanism"]): (row["cycles"], other["cycles"])
        for row, other in zip(reference, ours, strict=True)
    }


def _errors(figures: Figures) -> list[float]:
    return [ours / reference - 1 for reference, ours in figures.values()]


def _cell(figures: Figures) -> str:
    errors = _errors(figures)
    return f"{statistics.mean(errors):+.1%}" + f" ({max(errors, key=abs):+.1%})" * (len(errors) > 1)


def _mean_and_worst(programs: Iterable[Figures]) -> tuple[str, str]:
    sizes = [[abs(error) for error in _errors(figures)] for figures in programs]
    return f"{statistics.mean(map(statistics.mean, sizes)):.1%}", f"{max(map(max, sizes)):.1%}"


def _show(names: Iterable[str], measure: Callable[[Core, str], Figures]) -> list[list[Figures]]:
    """Print each program's line as it is measured. The result has a list for each core."""
    heading("Program", *CORES)
    found: list[list[Figures]] = [[] for _ in CORES]
    for name in names:
        for core, so_far in zip(CORES.values(), found, strict=True):
            so_far.append(measure(core, name))
        line(name, *(_cell(so_far[-1]) for so_far in found))
    means, worst = zip(*map(_mean_and_worst, found), strict=True)
    line("Mean, unsigned", *means)
    line("Worst", *worst)
    return found


def _of_ordinary(core: Core, name: str) -> Figures:
    return _both(ordinary(core["isa"]), core, iterations=1, arguments=[name])


def micro() -> None:
    heading("Microbenchmarks", *CORES)
    found = []
    for core in CORES.values():
        errors = []
        for name, cores in (("micro", 1), ("sharing", 2)):
            command("cc", "--isa", core["isa"], Path(__file__).with_name(f"{name}.c"), "-o", name)
            errors += _errors(_both(name, core, params={"cores": cores}))
        found.append(list(map(abs, errors)))
    line("Median, unsigned", *(f"{statistics.median(errors):.1%}" for errors in found))
    line("Mean, unsigned", *(f"{statistics.mean(errors):.1%}" for errors in found))
    line("The worst loop", *(f"{max(errors):.1%}" for errors in found))


def programs() -> None:
    _show(ORDINARY, _of_ordinary)


def embench() -> None:
    """Each program's body runs once, or as often as makes it long enough."""
    root = Path(os.environ.get("XPC_EMBENCH", ""))
    if not (root / "support/beebsc.c").is_file():
        raise InputError("embench needs $XPC_EMBENCH to name a checkout of embench-iot")

    def measure(core: Core, name: str) -> Figures:
        if not Path(program := f"{name}-{core['isa']}").exists():
            sources = [*sorted(root.glob(f"src/{name}/*.c")), root / "support/beebsc.c"]
            flags = ["-w", f"-I{root}/support", "-DGLOBAL_SCALE_FACTOR=1", "-o", program]
            command(
                "cc", "--isa", core["isa"], Path(__file__).with_name("embench.c"), *sources, *flags
            )
        (once,) = run(program, engine="embedded", iterations=1, **core).rows
        return _both(program, core, iterations=-(-_LEAST_INSTRUCTIONS // once["instructions"]))

    _show(sorted(path.name for path in root.glob("src/*")), measure)


def _swaps(groups: Iterable[Iterable[tuple[float, float]]]) -> str:
    pairs = [pair for group in groups for pair in itertools.combinations(group, 2)]
    gaps = [abs(a[0] / b[0] - 1) for a, b in pairs if (a[0] - b[0]) * (a[1] - b[1]) < 0]
    return f"{len(gaps)} of {len(pairs)}" + (f", at most {max(gaps):.1%} apart" if gaps else "")


def _by_mechanism(programs: Iterable[Figures]) -> list[list[tuple[float, float]]]:
    return [
        [figures[point] for point in points]
        for figures in programs
        for _, points in itertools.groupby(sorted(figures), lambda point: point[:-1])
    ]


def _swept(core: Core) -> list[tuple[float, float]]:
    grid = (dict(zip(SWEPT, each, strict=True)) for each in itertools.product(*SWEPT.values()))  # type: ignore[call-overload]
    runs = (_both("kv", core, mechanism="xpc", size=64, params=point) for point in grid)
    return [cycles for figures in runs for cycles in figures.values()]


def applications() -> None:
    found = _show(APPLICATIONS, lambda core, name: _both(name, core, mechanism=MECHANISMS))
    heading("Pairs in another order than gem5's", *CORES)
    line("Mechanisms, in each application", *(_swaps(_by_mechanism(each)) for each in found))
    line("Points of a sweep of `kv`", *(_swaps([_swept(core)]) for core in CORES.values()))


def several_cores() -> None:
    def measure(core: Core, name: str) -> Figures:
        options: Mapping[str, Any] = {"mechanism": MECHANISMS} | SEVERAL_CORES[name]
        return _both(name, core, iterations=40, **options)

    _show(SEVERAL_CORES, measure)


def on_machines() -> None:
    """Those that are not among the cores above."""
    heading("Machine", "Ordinary programs: mean", "Worst", "`kv`: mean", "Worst")
    for name in sorted(set(machines.shipped()) - {core["machine"] for core in CORES.values()}):
        core = {"isa": machines.load(name).isa, "machine": name}
        own = [_of_ordinary(core, program) for program in ORDINARY]
        stores = _both("kv", core, mechanism=MECHANISMS, size=64)
        line(name, *_mean_and_worst(own), *_mean_and_worst([stores]))
