"""Where each parameter can act. A job leaves any other at its default, and is not labelled by it.

A parameter that is declared to act too widely costs a flat curve. One that is declared too
narrowly gives wrong rows, so a doubt goes in favour of acting.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from xpc.benchmarks import Benchmark
from xpc.params import Values
from xpc.targets import MECHANISMS


@dataclass(frozen=True)
class Case:
    """One job."""

    isa: str
    cpu: str
    mode: str
    mechanism: str
    values: Values
    benchmark: Benchmark | None
    """None for a user's programs, which may use any hardware."""
    reads_parameters: bool = False
    """Whether a user's programs can, in which case any parameter may act."""

    def runs(self, *programs: str) -> bool:
        return self.benchmark is not None and self.benchmark.program in programs

    def uses(self, *mechanisms: str) -> bool:
        return self.benchmark is None or self.mechanism in mechanisms


class Need(NamedTuple):
    text: str
    met: Callable[[Case], object]


def _either(words: tuple[str, ...]) -> str:
    return " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _hardware_of(*mechanisms: str) -> Need:
    return Need(f"the mechanism {_either(mechanisms)}", lambda case: case.uses(*mechanisms))


def _library_of(*mechanisms: str) -> Need:
    """libxpc reads the parameter."""
    return Need(f"the mechanism {_either(mechanisms)}", lambda case: case.mechanism in mechanisms)


def _benchmark(*programs: str) -> Need:
    return Need(f"the benchmark {_either(programs)}", lambda case: case.runs(*programs))


def _setting(name: str, value: bool) -> Need:
    return Need(f"{name}={str(value).lower()}", lambda case: case.values[name] == value)


def _evicts(case: Case) -> bool:
    """Whether it sizes its work by the caches and TLBs, to make them cold."""
    return case.runs("cold", "fork") or (case.runs("replay") and bool(case.values["replay.cold"]))


def _switches(case: Case) -> bool:
    apart = (name for name, mechanism in MECHANISMS.items() if mechanism.own_processes)
    return case.mode == "fs" or case.runs("replay") or case.uses(*apart)


def _tells_the_time(case: Case) -> bool:
    """Linux's timers, and the turns of threads, go by seconds. Any larger program may ask."""
    small = case.benchmark and not case.benchmark.application
    return case.mode == "fs" or case.values["cores"] != 1 or not small


TIMING = Need("a CPU other than atomic", lambda case: case.cpu != "atomic")
# x86's cpuid describes the caches, and glibc chooses its copy loops by them.
SIZED = Need(
    TIMING.text,
    lambda case: TIMING.met(case) or _evicts(case) or (case.isa == "x86" and not case.benchmark),
)
_CLOCKED = Need(TIMING.text, lambda case: TIMING.met(case) or _tells_the_time(case))
_X86 = Need("--isa x86", lambda case: case.isa == "x86")
_LINUX = Need("--mode fs", lambda case: case.mode == "fs")
_EMULATION = Need("--mode se", lambda case: case.mode == "se")
_KERNELS = Need(
    "--mode fs, or a trace to replay", lambda case: case.mode == "fs" or case.runs("replay")
)
_MENDED = Need("the CPU minor, or --mode fs", lambda case: case.cpu == "minor" or case.mode == "fs")
_CORES = Need("a second core", lambda case: case.values["cores"] != 1)
_TLB = _setting("tlb.model", True)
_TLB_SIZED = Need(_TLB.text, lambda case: _TLB.met(case) or _evicts(case))
_SWITCHES = Need("a mechanism that switches address spaces", _switches)
_OVER_XPC = ("xpc", "binder-xpc")
_XPC = _hardware_of(*_OVER_XPC)
_SKYBRIDGE = _hardware_of("skybridge")
_CODOMS = Need(
    "dIPC, or the benchmark domains",
    lambda case: case.uses("dipc-low", "dipc-high") or case.runs("domains"),
)
_LINUX_IPC = _library_of(*(name for name, m in MECHANISMS.items() if m.scheduled), "binder-xpc")
_APPLICATION = Need("an application", lambda case: case.benchmark and case.benchmark.application)
_MESSAGES = Need(
    "a guest that reads it", lambda case: case.benchmark and "size" in case.benchmark.vary
)

NEEDS: dict[str, tuple[Need, ...]] = {
    "cores": (),
    "clock": (_CLOCKED,),
    "line_size": (),
    **{f"{cache}.{key}": (SIZED,) for cache in ("l1i", "l1d", "l2") for key in ("size", "assoc")},
    **{f"{cache}.latency": (TIMING,) for cache in ("l1i", "l1d", "l2")},
    "l2.response_latency": (TIMING,),
    "memory.size": (),
    "memory.type": (TIMING,),
    # Even outside a region, these move it against the DRAM's refreshes and Linux's ticks.
    "cost.trap": (),
    "cost.trap_return": (),
    "cost.thread_pointer": (),
    "cost.swapgs": (_X86, _KERNELS),
    "cost.root_write": (_SWITCHES,),
    "cost.ipi": (_LINUX, _CORES),
    "x86.mend_core": (_X86, _MENDED),
    "tlb.model": (_EMULATION,),
    "tlb.entries": (_TLB_SIZED,),
    "tlb.tagged": (_SWITCHES,),
    "tlb.walk_cache": (_EMULATION, _TLB_SIZED),
    "tlb.switch_cost": (_SWITCHES, _setting("tlb.tagged", False)),
    "xpc.entries": (_XPC,),
    "xpc.link_depth": (_XPC,),
    "xpc.cap_table": (_XPC,),
    "xpc.engine_cache": (_XPC,),
    "xpc.nonblocking_link_stack": (_XPC,),
    "xpc.root_write": (_XPC,),
    "xpc.context": (_library_of(*_OVER_XPC),),
    "apl.entries": (_CODOMS,),
    "skybridge.slots": (_X86, _SKYBRIDGE),
    "skybridge.vmfunc": (_X86, _SKYBRIDGE),
    "skybridge.ept_walk": (_X86, _SKYBRIDGE, _TLB),
    "skybridge.scan": (_X86, _SKYBRIDGE),
    "skybridge.tls": (_X86, _library_of("skybridge")),
    "shared.copies": (_library_of("sel4", "skybridge", "futex"),),
    "sel4.copies": (_library_of("sel4"),),
    "linux.mitigations": (_LINUX,),
    "linux.cross_core": (_LINUX, _LINUX_IPC),
    "linux.preempt": (_LINUX,),
    "replay.cold": (Need("a trace to replay", lambda case: case.runs("replay")),),
    "size": (_MESSAGES,),
    "bench.touch": (_benchmark("roundtrip", "oneway", "chain", "servers", "cold", "multicore"),),
    "bench.surface": (_benchmark("surface"),),
    "bench.depth": (_benchmark("chain"),),
    "bench.servers": (_benchmark("servers"),),
    "bench.domains": (_benchmark("domains"),),
    "app.scale": (_APPLICATION,),
    "app.records": (_benchmark("sqlite", "oltp"),),
    "kv.delay": (_benchmark("kv"),),
    "sqlite.workload": (_benchmark("sqlite"),),
    "http.encrypt": (_benchmark("http"),),
    "oltp.policy": (_benchmark("oltp"), _library_of("dipc-high")),
}
"""For each parameter, all that must hold for it to act."""


def unmet(case: Case) -> dict[str, Need]:
    """The parameters that cannot act, each with the first thing that it lacks."""
    if case.reads_parameters:
        return {}
    lacking = (
        (name, next((need for need in needs if not need.met(case)), None))
        for name, needs in NEEDS.items()
    )
    return {name: need for name, need in lacking if need}
