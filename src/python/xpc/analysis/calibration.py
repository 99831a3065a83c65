"""Measures a machine's basic costs from inside. See docs/accuracy.md."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TypedDict

from xpc.base import folders
from xpc.base.errors import InputError, SimulationError, choose
from xpc.building import build, products
from xpc.isas import ISAS
from xpc.results.rows import Row
from xpc.results.stored import Result
from xpc.running import runner
from xpc.spec import machines
from xpc.spec.params import KiB, Values
from xpc.spec.plan import Options, Plan, make_plan
from xpc.traces import format as trace_format
from xpc.units import KERNEL_PATH

UNITS = {
    "l1_latency": "cycles",
    "l2_latency": "cycles",
    "l3_latency": "cycles",
    "dram_latency": "cycles",
    "l1_tlb_reach": "pages",
    "l2_tlb_latency": "cycles",
    "tlb_reach": "pages",
    "misprediction": "cycles",
    "l2_copy_bandwidth": "bytes a cycle",
    "dram_copy_bandwidth": "bytes a cycle",
    "trap": "cycles",
    "address_space_switch": "cycles",
}
"""Of each check."""
_PAGE = 4 * KiB
_UNCACHED_COPY = 128 * KiB


class Check(TypedDict):
    name: str
    published: float | None
    ours: float
    unit: str
    source: str | None
    input: bool


def _fitting(inner: int, own: int) -> int:
    """Bytes that a cache holds, and the one inside it does not."""
    return max(_PAGE, min(4 * inner or own, own * 3 // 4 if inner else own // 2) // _PAGE * _PAGE)


def _probes(values: Values) -> Iterator[tuple[str, str, int]]:
    """Each region, with its probe in guest/bench/calibrate.c and that probe's size."""
    l1, l2, l3 = (int(values[f"{name}.size"]) for name in ("l1d", "l2", "l3"))
    for name, inner, own in (("l1", 0, l1), ("l2", l1, l2), ("l3", max(l1, l2), l3)):
        if own > inner:
            yield name, "cached", _fitting(inner, own)
    yield "dram", "uncached", 0
    first, second = int(values["tlb.entries"]), int(values["tlb.l2_entries"])
    if values["tlb.model"]:
        yield "all pages", "to_and_fro", max(first, second) * 3 // 2 + 1
    if values["tlb.model"] and second > 2 * first:
        for name, probe in (("past the first level", "around"), ("first level", "to_and_fro")):
            yield name, probe, 2 * first
            yield f"{name}, loop alone", f"{probe}_near", 2 * first
    yield "steady", "branches", 0
    yield "random", "branches", 0x9E3779B97F4A7C15
    if l2 > l1:
        yield "l2 copy", "copy_cached", max(_PAGE, _fitting(l1, l2) // 2 // _PAGE * _PAGE)
    yield "dram copy", "copy_uncached", _UNCACHED_COPY
    yield "trap", "traps", 0


def _each(row: Row, counter: str = "") -> float:
    return (row["counters"].get(counter, 0) if counter else row["cycles"]) / row["iterations"]


def _figures(rows: dict[str, Row], sizes: dict[str, int], isa: str) -> Iterator[tuple[str, float]]:
    adding = 0 if ISAS[isa].indexed_loads else 1  # the cycle that makes each load's address
    for level in (level for level in ("l1", "l2", "l3", "dram") if level in rows):
        yield f"{level}_latency", _each(rows[level]) - adding
    if "first level" in rows:
        always, partly = (
            _each(rows[name]) - _each(rows[f"{name}, loop alone"])
            for name in ("past the first level", "first level")
        )
        if always > 0:
            yield "l1_tlb_reach", sizes["first level"] * (1 - partly / always)
            yield "l2_tlb_latency", always
    if "all pages" in rows:
        yield "tlb_reach", sizes["all pages"] * (1 - _each(rows["all pages"], "dtlb_misses"))
    steady, random = rows["steady"], rows["random"]
    if more := _each(random, "branch_mispredictions") - _each(steady, "branch_mispredictions"):
        yield "misprediction", (_each(random) - _each(steady)) / more
    for level in (level for level in ("l2", "dram") if f"{level} copy" in rows):
        yield f"{level}_copy_bandwidth", 1 / _each(rows[f"{level} copy"])
    yield "trap", _each(rows["trap"])


def _run(options: Options, folder: Path) -> Result:
    result = runner.execute(runner.prepare(make_plan(options)), folders.claim(folder))
    if result.failures:
        raise SimulationError("; ".join(result.failures))
    return result


def _without_switch(trace: Path, copy: Path) -> Path:
    records = [json.loads(line) for line in trace.read_text().splitlines()]
    for record in (record for record in records if record.get("class") == "space-switch"):
        record["class"] = "alu"
    copy.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return copy


def _switch(options: Options, isa: str, folder: Path) -> float:
    """A kernel's path, less the same path with no write of the root."""
    whole = trace_format.find(KERNEL_PATH.format(isa=isa)).path
    traces = {"switch": whole, "no-switch": _without_switch(whole, folder / "no-switch.trace")}
    with_it, without = (
        _each(_run(replace(options, trace=str(path), iterations=20), folder / name).rows[0])
        for name, path in traces.items()
    )
    return with_it - without


def plan(options: Options) -> Plan:
    """Refuses what cannot be calibrated. Builds nothing."""
    found = make_plan(options)
    if found.cpu == "atomic":
        raise InputError("the CPU atomic has no timing to calibrate")
    for name in machines.load(found.machine).published:
        if choose(f"check in {found.machine}:", name, UNITS) != name:
            raise InputError(f"{found.machine}: write the check {name!r} in lower case")
    return found


def calibrate(options: Options, planned: Plan, folder: Path) -> tuple[list[Check], Result]:
    """`folder` gets a run folder for each measurement. The result is that of the probes."""
    probes = list(_probes(planned.jobs[0].machine))
    guest = products.one_benchmark("calibrate", planned.isa)
    build.ensure(guest)
    words = [str(word) for probe in probes for word in probe]
    result = _run(replace(options, targets=[str(guest.path)], arguments=words), folder / "probes")
    rows = {row["region"]: row for row in result.rows}
    ours = dict(_figures(rows, {name: size for name, _, size in probes}, planned.isa))
    ours["address_space_switch"] = _switch(options, planned.isa, folder)
    published = machines.load(planned.machine).published
    checks = [
        Check(
            name=name,
            published=known.value if known else None,
            ours=round(value, 2),
            unit=UNITS[name],
            source=known.source if known else None,
            input=bool(known and known.input),
        )
        for name, value in ours.items()
        for known in [published.get(name)]
    ]
    return checks, result
