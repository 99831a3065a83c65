"""The simulated machine that xpc's parameters describe, made of stock gem5 parts."""

import importlib.util
from collections.abc import Iterator
from functools import cache
from typing import Any

from m5 import objects

import xpc_addon
from xpc.errors import InputError
from xpc.params import Values

_MODELS = {
    "minor": "MinorCPU",
    "o3": "O3CPU",
    "timing": "TimingSimpleCPU",
    "atomic": "AtomicSimpleCPU",
}


@cache
def _hpi() -> Any:
    """HPI is one of gem5's scripts, and not part of its binary."""
    path = xpc_addon.this_gem5().source / "configs/common/cores/arm/HPI.py"
    spec = importlib.util.spec_from_file_location("HPI", path)
    if not path.is_file() or not spec or not spec.loader:
        raise InputError(f"the CPU hpi needs {path}, which is missing")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.HPI


def cpu_class(isa: str, cpu: str) -> Any:
    return _hpi() if cpu == "hpi" else getattr(objects, isa.capitalize() + _MODELS[cpu])


def _cache(values: Values, name: str, **more: object) -> Any:
    latency = values[f"{name}.latency"]
    return objects.Cache(
        size=f"{values[f'{name}.size']}B",
        assoc=values[f"{name}.assoc"],
        tag_latency=latency,
        data_latency=latency,
        response_latency=values.get(f"{name}.response_latency", latency),
        tgts_per_mshr=8,
        **more,
    )


def make_system(isa: str, cpu: str, values: Values) -> Any:
    """Private L1s, a shared L2 and one DRAM channel. Queue sizes are those of HPI's caches."""
    system = objects.System(
        mem_mode="atomic" if cpu == "atomic" else "timing",
        mem_ranges=[objects.AddrRange(values["memory.size"])],
        cache_line_size=values["line_size"],
        clk_domain=objects.SrcClockDomain(
            clock=f"{values['clock']}Hz", voltage_domain=objects.VoltageDomain()
        ),
    )
    cores = int(values["cores"])
    system.membus = objects.SystemXBar()
    system.system_port = system.membus.cpu_side_ports
    system.memory = objects.MemCtrl(
        dram=getattr(objects, str(values["memory.type"]))(range=system.mem_ranges[0]),
        port=system.membus.mem_side_ports,
    )
    system.l2bus = objects.L2XBar()
    system.l2 = _cache(values, "l2", mshrs=4 * cores, write_buffers=16)
    system.l2.cpu_side = system.l2bus.mem_side_ports
    system.l2.mem_side = system.membus.cpu_side_ports

    system.cpu = [cpu_class(isa, cpu)(cpu_id=core) for core in range(cores)]
    for core in system.cpu:
        if cpu == "o3":
            core.fetchBufferSize = min(int(core.fetchBufferSize), int(values["line_size"]))
        core.createThreads()
        core.createInterruptController()
        core.addPrivateSplitL1Caches(
            _cache(values, "l1i", mshrs=2), _cache(values, "l1d", mshrs=4, write_buffers=4)
        )
        core.connectAllPorts(
            system.l2bus.cpu_side_ports, system.membus.cpu_side_ports, system.membus.mem_side_ports
        )
    return system


def counters(system: Any) -> Iterator[tuple[str, Any]]:
    """The parts whose misses each row reports."""
    if str(system.mem_mode) == "atomic":  # its caches tell of no miss, and it has no predictor
        return
    yield "l2_misses", system.l2
    for core in system.cpu:
        yield "l1i_misses", core.icache
        yield "l1d_misses", core.dcache
        if isinstance(core.branchPred, objects.BranchPredictor):
            yield "branch_mispredictions", core.branchPred
