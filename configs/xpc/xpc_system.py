"""The simulated machine that xpc's parameters describe, made of stock gem5 parts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from m5 import objects

import xpc_addon
import xpc_cores
import xpc_ruby
from xpc.spec.core_params import PREFETCHERS
from xpc.spec.params import MiB, Values

_STRIPE_BIT = 7
"""Channels take turns by 128 bytes."""
_WAITING_FOR_A_LINE = 256
"""gem5 blocks a whole cache while so many accesses wait for one line, which no real core does.

At HPI's 8, a scan of memory would have one miss open at a time. This is more than any shipped
core's load and store queues hold, and less than the 1,024 queued answers at which gem5 stops.
"""


def _cache(values: Values, name: str, **more: object) -> Any:
    latency = values[f"{name}.latency"]
    if kind := PREFETCHERS[str(values.get(f"{name}.prefetcher", "none"))]:
        more["prefetcher"] = getattr(objects, kind)()
    return objects.Cache(
        size=f"{values[f'{name}.size']}B",
        assoc=values[f"{name}.assoc"],
        tag_latency=latency,
        data_latency=latency,
        response_latency=values.get(f"{name}.response_latency", latency),
        tgts_per_mshr=_WAITING_FOR_A_LINE,
        **more,
    )


def _tracking(bus: Any, values: Values, *levels: str) -> Any:
    """A crossbar stops gem5 if the caches above it hold more lines than it expects."""
    above = int(values["cores"]) * sum(int(values[f"{name}.size"]) for name in levels)
    bus.snoop_filter.max_capacity = f"{max(8 * MiB, 2 * above)}B"
    return bus


def _add_outer(owner: Any, name: str, values: Values, cores: int, bus: Any, below: Any) -> None:
    """An L2 or an L3 for so many cores, and its crossbar."""
    cache = _cache(values, name, mshrs=cores * int(values["l2.mshrs"]), write_buffers=16)
    cache.cpu_side, cache.mem_side = bus.mem_side_ports, below.cpu_side_ports
    setattr(owner, name, cache)
    setattr(owner, f"{name}bus", bus)


def _way_to_others(values: Values) -> int:
    """A line in another core's caches is no nearer than one in the L3.

    So these cycles of the L3's latency are spent on its crossbar, where an L2's answer pays them
    too. gem5 forgets them for an L1's answer, which pays on its own crossbar.
    """
    if not values["l3.size"] or values["l2.shared"] or values["cores"] == 1:
        return 0
    longest = int(values["clock"]) // 2_000_000  # gem5 refuses a microsecond
    return min(int(values["l3.latency"]) - 1, longest)


def _l2_bus(values: Values) -> Any:
    bus = objects.L2XBar(snoop_response_latency=1 + _way_to_others(values))
    return _tracking(bus, values, "l1i", "l1d")


def _below_l2(system: Any, values: Values) -> Any:
    return system.l3bus if values["l3.size"] else system.membus


def _channel(system: Any, values: Values, number: int) -> Any:
    whole, bits = system.mem_ranges[0], int(values["memory.channels"]).bit_length() - 1
    stripes = {"intlvHighBit": _STRIPE_BIT + bits - 1, "intlvBits": bits, "intlvMatch": number}
    own = objects.AddrRange(whole.start, size=whole.size(), **stripes) if bits else whole
    return objects.MemCtrl(
        dram=getattr(objects, str(values["memory.type"]))(range=own),
        port=system.membus.mem_side_ports,
    )


def add_memory(system: Any, values: Values, start: int = 0) -> None:
    """The clock, and for classic caches all that the cores share."""
    system.mem_ranges = [objects.AddrRange(start, size=values["memory.size"])]
    system.cache_line_size = values["line_size"]
    system.clk_domain = objects.SrcClockDomain(
        clock=f"{values['clock']}Hz", voltage_domain=objects.VoltageDomain()
    )
    if values["caches"] != "classic":
        return
    system.membus = _tracking(objects.SystemXBar(), values, "l1i", "l1d", "l2", "l3")
    system.system_port = system.membus.cpu_side_ports
    channels = [_channel(system, values, n) for n in range(int(values["memory.channels"]))]
    system.memory = channels if channels[1:] else channels[0]
    cores = int(values["cores"])
    if values["l3.size"]:
        way = _way_to_others(values)
        bus = objects.L2XBar(forward_latency=way)
        bus.point_of_unification = False
        _tracking(bus, values, "l1i", "l1d", "l2")
        rest = {**values, "l3.latency": int(values["l3.latency"]) - way}
        _add_outer(system, "l3", rest, cores, bus, system.membus)
    if values["l2.shared"]:
        _add_outer(system, "l2", values, cores, _l2_bus(values), _below_l2(system, values))


def _add_private_caches(system: Any, core: Any, first: Any, values: Values) -> None:
    if not values["l2.shared"]:
        _add_outer(core, "l2", values, 1, _l2_bus(values), _below_l2(system, values))
    bus = (system if values["l2.shared"] else core).l2bus
    # The sizes of queues that have no parameter are HPI's.
    core.icache = _cache(values, "l1i", mshrs=2)
    mshrs = int(values["l1d.mshrs"])
    core.dcache = _cache(values, "l1d", mshrs=mshrs, write_buffers=max(4, mshrs))
    first.createInterruptController()
    first.icache_port = core.icache.cpu_side
    for private in (core.icache, core.dcache):
        private.mem_side = bus.cpu_side_ports
    if values["tlb.walk_from"] == "l1d":
        bus = core.dcache_bus = xpc_addon.XpcSharedPort(mem_side=core.dcache.cpu_side)
        first.dcache_port = bus.cpu_side_ports
    else:
        first.dcache_port = core.dcache.cpu_side
    first.mmu.connectWalkerPorts(bus.cpu_side_ports, bus.cpu_side_ports)
    first.connectUncachedPorts(system.membus.cpu_side_ports, system.membus.mem_side_ports)


def add_caches(
    system: Any, isa: str, values: Values, firsts: Sequence[Any], devices: Any = None
) -> None:
    """Of system.cpu. `firsts` get connected: those cores, or the CPUs that boot for them.

    Ruby needs a full system's bus of `devices`.
    """
    if values["caches"] != "classic":
        xpc_ruby.add(system, isa, values, firsts, devices)
    else:
        for core, first in zip(system.cpu, firsts):
            _add_private_caches(system, core, first, values)
    each_way = f"{int(values['memory.latency']) / 2}ns"
    for part in (part for part in system.descendants() if isinstance(part, objects.MemCtrl)):
        part.static_frontend_latency = part.static_backend_latency = each_way


def size_tlbs(board: Any, mmu: Any, values: Values) -> None:
    """With a second level, gem5's TLBs stand for that, and the add-on for the first."""
    data, second = int(values["tlb.entries"]), int(values["tlb.l2_entries"])
    code = int(values["tlb.instruction_entries"]) or data
    board.size_tlbs(mmu, max(code, second), max(data, second))


def without_add_on(values: Values) -> Values:
    """Only the add-on can lead a walk to the L1, or mend a BTB that has several ways."""
    return {**values, "tlb.walk_from": "l2", "core.btb_ways": 1}


def make_system(isa: str, cpu: str, values: Values) -> Any:
    """For syscall emulation."""
    system = objects.System(mem_mode="atomic" if cpu == "atomic" else "timing")
    add_memory(system, values)
    system.cpu = xpc_cores.make_cores(isa, cpu, values)
    add_caches(system, isa, values, system.cpu)
    return system


def cpus_of(system: Any) -> list[Any]:
    cpus = [part for part in system.descendants() if isinstance(part, objects.BaseCPU)]
    return sorted(cpus, key=lambda cpu: int(cpu.cpu_id))


def root_of(system: Any, full_system: bool) -> Any:
    """There is only one, and a user's script may have made it."""
    root = objects.Root.getInstance() or objects.Root()
    root.full_system, root.system = full_system, system
    return root


def caches_from(port: Any) -> list[Any]:
    """The classic caches on the way from a CPU's port to memory."""
    part = port.peer.simobj if port.peer else None
    if isinstance(part, objects.BaseCache):
        return [part, *caches_from(part.mem_side)]
    if isinstance(part, xpc_addon.XpcSharedPort):
        return caches_from(part.mem_side)
    if isinstance(part, objects.BaseXBar):
        ways = [way for way in part.mem_side_ports.elements if way.peer]
        caches = [way for way in ways if isinstance(way.peer.simobj, objects.BaseCache)]
        return caches_from(caches[0]) if caches else []
    return []


def counters(cores: Sequence[Any], firsts: Sequence[Any]) -> Iterator[tuple[str, Any]]:
    """The parts whose misses each row reports."""
    if cores[0].memory_mode() == "atomic":  # it tells of no miss, and has no predictor
        return
    data = [caches_from(first.dcache_port) for first in firsts]
    for level in (2, 3):
        outer = {id(cache): cache for way in data for cache in way[level - 1 : level]}
        yield from ((f"l{level}_misses", cache) for cache in outer.values())
    for core, first, way in zip(cores, firsts, data):
        yield from (("l1i_misses", cache) for cache in caches_from(first.icache_port)[:1])
        yield from (("l1d_misses", cache) for cache in way[:1])
        if isinstance(core.branchPred, objects.BranchPredictor):
            yield "branch_mispredictions", core.branchPred
