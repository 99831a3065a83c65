"""Where each parameter can act. A job leaves any other at its default, and is not labelled by it.

A parameter that is declared to act too widely costs a flat curve. One that is declared too
narrowly gives wrong rows, so a doubt goes in favour of acting. A unit's are in its manifest.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from xpc.isas import ISAS
from xpc.spec import boards
from xpc.spec.benchmarks import Benchmark
from xpc.spec.catalog import SHIPPED, Catalog
from xpc.spec.core_params import CACHES
from xpc.spec.manifests import Unit
from xpc.spec.params import Value, Values, for_gem5


@dataclass(frozen=True)
class Case:
    """One job."""

    catalog: Catalog
    isa: str
    cpu: str
    mode: str
    mechanism: str
    values: Values
    benchmark: Benchmark | None
    """None for a user's programs, which may use any hardware."""
    reads_parameters: bool = False
    """Whether a user's programs can, in which case any parameter may act."""
    board: boards.Board | None = None

    def runs(self, *programs: str) -> bool:
        return self.benchmark is not None and self.benchmark.program in programs

    def uses(self, *mechanisms: str) -> bool:
        return self.benchmark is None or self.mechanism in mechanisms


class Need(NamedTuple):
    text: str
    met: Callable[[Case], object]


def _either(words: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _on(isas: Sequence[str]) -> Need:
    return Need(f"--isa {_either(isas)}", lambda case: case.isa in isas)


def _hardware_of(unit: Unit, catalog: Catalog) -> Need:
    users = [m.name for m in catalog.mechanisms.values() if unit.name in (m.unit, *m.uses)]
    benchmarks = unit.manifest.benchmarks
    kinds = (("mechanism", users), ("benchmark", benchmarks))
    text = ", or ".join(f"the {kind} {_either(names)}" for kind, names in kinds if names)
    return Need(
        text or "a program of your own", lambda case: case.uses(*users) or case.runs(*benchmarks)
    )


def _reader_of(name: str, catalog: Catalog) -> Need:
    readers = catalog.readers(name)
    return Need(f"the mechanism {_either(readers)}", lambda case: case.mechanism in readers)


def _benchmark(*programs: str) -> Need:
    return Need(f"the benchmark {_either(programs)}", lambda case: case.runs(*programs))


def _setting(name: str, value: Value, catalog: Catalog = SHIPPED) -> Need:
    return Need(f"{name}={catalog.show(name, value)}", lambda case: case.values[name] == value)


def _evicts(case: Case) -> bool:
    """Whether it sizes its work by the caches and TLBs, to make them cold."""
    return case.runs("cold", "fork") or (case.runs("replay") and bool(case.values["replay.cold"]))


def _switches(case: Case) -> bool:
    apart = (name for name, mechanism in case.catalog.mechanisms.items() if mechanism.own_processes)
    return case.mode != "se" or case.runs("replay") or case.uses(*apart)


def _runs_a_kernel(case: Case) -> bool:
    mechanism = case.catalog.mechanisms.get(case.mechanism)
    return case.mode == "fs" or case.runs("replay") or bool(mechanism and mechanism.traces)


def _sends_interrupts(case: Case) -> bool:
    mechanism = case.catalog.mechanisms.get(case.mechanism)
    return case.mode != "se" or bool(mechanism and mechanism.crosses_cores(case.values))


def _tells_the_time(case: Case) -> bool:
    """Linux's timers, and the turns of threads, go by seconds. Any larger program may ask."""
    small = case.benchmark and not case.benchmark.application
    return case.mode != "se" or case.values["cores"] != 1 or not small or case.runs("load")


TIMING = Need("a CPU other than atomic", lambda case: case.cpu != "atomic" or for_gem5(case.values))
SIZED = Need(
    TIMING.text,
    lambda case: (
        TIMING.met(case) or _evicts(case) or (ISAS[case.isa].shows_caches and not case.benchmark)
    ),
)
_CLOCKED = Need(TIMING.text, lambda case: TIMING.met(case) or _tells_the_time(case))
_LINUX = Need("--mode fs", lambda case: case.mode == "fs")
_EMULATION = Need("--mode se", lambda case: case.mode == "se")
_KERNELS = Need("--mode fs, or a trace to replay", _runs_a_kernel)
_INTERRUPTS = Need("--mode fs, or a server on another core", _sends_interrupts)
_MENDED = Need("the CPU minor, or --mode fs", lambda case: case.cpu == "minor" or case.mode == "fs")
_CORES = Need("a second core", lambda case: case.values["cores"] != 1)
_TLB = _setting("tlb.model", True)
_TLB_SIZED = Need(_TLB.text, lambda case: _TLB.met(case) or _evicts(case))
_O3 = Need("the CPU o3", lambda case: case.cpu == "o3")
_PIPELINED = Need("a CPU with a pipeline", lambda case: case.cpu not in ("atomic", "timing"))
_CLASSIC = _setting("caches", "classic")
_L3 = Need("an l3.size", lambda case: case.values["l3.size"])
_L2_TLB = Need("tlb.l2_entries", lambda case: case.values["tlb.l2_entries"])
_OWN_MACHINE = Need("a machine that is no --board", lambda case: not case.board)
_SWITCHES = Need("a mechanism that switches address spaces", _switches)
_APPLICATION = Need("an application", lambda case: case.benchmark and case.benchmark.application)
_CARD = Need("the benchmark netpipe", lambda case: not case.benchmark or case.runs("netpipe"))
_MESSAGES = Need(
    "a guest that reads it", lambda case: case.benchmark and "size" in case.benchmark.vary
)

_NEEDS: dict[str, tuple[Need | str, ...]] = {
    "cores": (),
    "clock": (_CLOCKED,),
    **{f"core.{key}": (_PIPELINED,) for key in ("width", "predictor", "btb", "return_stack")},
    **{
        f"core.{key}": (_O3,)
        for key in ("issue_width", "front_end", "rob", "alus", "load_cycles", "fold_constants")
    },
    **{f"core.{key}_queue": (_O3,) for key in ("issue", "load", "store")},
    **{f"core.{key}_ports": (_O3,) for key in ("load", "store")},
    "caches": (),
    "line_size": (),
    **{f"{cache}.{key}": (SIZED,) for cache in CACHES[:3] for key in ("size", "assoc")},
    **{f"{cache}.latency": (_CLASSIC, TIMING) for cache in CACHES[:3]},
    **{f"{c}.{key}": (_CLASSIC, TIMING) for c in ("l1d", "l2") for key in ("mshrs", "prefetcher")},
    "l2.response_latency": (_CLASSIC, TIMING),
    "l2.shared": (_CLASSIC, TIMING),
    "l3.size": (_CLASSIC, SIZED),
    "l3.assoc": (_CLASSIC, _L3, SIZED),
    "l3.latency": (_CLASSIC, _L3, TIMING),
    "l3.response_latency": (_CLASSIC, _L3, TIMING),
    "memory.size": (),
    "memory.type": (TIMING,),
    "memory.channels": (TIMING,),
    "memory.latency": (TIMING,),
    # Even between regions, these move one against the DRAM's refreshes and Linux's ticks.
    "cost.trap": (),
    "cost.trap_return": (),
    "cost.thread_pointer": (),
    "cost.swapgs": (_KERNELS,),
    "cost.root_write": (_SWITCHES,),
    "cost.ipi": (_INTERRUPTS, _CORES),
    "x86.mend_core": (_MENDED,),
    "tlb.model": (_EMULATION,),
    "tlb.entries": (_TLB_SIZED,),
    "tlb.instruction_entries": (_TLB_SIZED,),
    "tlb.l2_entries": (_TLB_SIZED,),
    "tlb.l2_latency": (_TLB, _L2_TLB, TIMING),
    "tlb.walk_from": (_TLB, _CLASSIC, TIMING),
    "tlb.tagged": (_SWITCHES,),
    "tlb.walk_cache": (_EMULATION, _TLB_SIZED),
    "tlb.switch_cost": (_SWITCHES, _setting("tlb.tagged", False)),
    "shared.copies": ("reader",),
    "linux.mitigations": (_LINUX,),
    "linux.cross_core": (_LINUX, "reader"),
    "linux.preempt": (_LINUX,),
    **dict.fromkeys(("nic.latency", "nic.bandwidth"), (_LINUX, _CARD)),
    "replay.cold": (Need("a trace to replay", lambda case: case.runs("replay")),),
    "size": (_MESSAGES,),
    "bench.touch": (
        _benchmark("roundtrip", "oneway", "chain", "servers", "cold", "multicore", "load"),
    ),
    "bench.surface": (_benchmark("surface"),),
    "bench.depth": (_benchmark("chain"),),
    "bench.servers": (_benchmark("servers"),),
    "bench.domains": (_benchmark("domains"),),
    "bench.clients": (_benchmark("load"),),
    "bench.load": (_benchmark("load"),),
    "app.scale": (_APPLICATION,),
    "app.records": (_benchmark("sqlite", "oltp", "lamp"),),
    "app.clients": (_benchmark("sqlite", "oltp", "lamp"),),
    "kv.delay": (_benchmark("kv"),),
    "sqlite.workload": (_benchmark("sqlite"),),
    "http.encrypt": (_benchmark("http"),),
    "http.tcp": (_benchmark("http"),),
    "oltp.calls": (_benchmark("oltp"),),
    "oltp.policy": (_benchmark("oltp"), "reader"),
}
"""A word means what it does in a manifest."""


def _resolved(
    name: str, given: Sequence[Need | str], unit: Unit | None, catalog: Catalog
) -> Iterator[Need]:
    own = [isa.name for isa in ISAS.values() if name in isa.own_parameters]
    if isas := unit.manifest.isas if unit else own:
        yield _on(isas)
    for need in given:
        if isinstance(need, Need):
            yield need
        elif need == "reader":
            yield _reader_of(name, catalog)
        elif need == "unit" and unit:
            yield _hardware_of(unit, catalog)
        else:
            ((other, value),) = catalog.parse_all(catalog.split_assignments([need])).items()
            yield _setting(other, value, catalog)


@lru_cache(maxsize=64)
def needs(catalog: Catalog) -> dict[str, tuple[Need, ...]]:
    """For each parameter, all that must hold for it to act."""
    found = {name: tuple(_resolved(name, own, None, catalog)) for name, own in _NEEDS.items()}
    for unit in catalog.units.values():
        for param in unit.manifest.parameter:
            own = (_LINUX,) * bool(param.kernel_option) + param.needs
            found[param.name] = tuple(_resolved(param.name, own, unit, catalog))
    return {name: found[name] for name in catalog.params}


def unmet(case: Case) -> dict[str, Need]:
    """The parameters that cannot act, each with the first thing that it lacks."""

    def binds(need: Need) -> bool:
        """A guest may read any parameter, but is not told of caches that Ruby leaves out."""
        return not case.reads_parameters or need is _CLASSIC

    lacking = {
        name: next((need for need in own if binds(need) and not need.met(case)), None)
        for name, own in needs(case.catalog).items()
    }
    if case.board:
        theirs = filter(boards.decides, case.catalog.params)
        lacking |= {name: None if name in case.board.values else _OWN_MACHINE for name in theirs}
    return {name: need for name, need in lacking.items() if need}
