"""Every parameter, declared once. The checks, both engines and the reference come from here."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Dict, Union

from xpc import units
from xpc.errors import InputError, UnfitError, choose

Value = Union[int, bool, str]
Values = Dict[str, Value]

KiB, MiB, GiB = 1 << 10, 1 << 20, 1 << 30
_TRUTH = {
    **dict.fromkeys(("true", "on", "yes", "1"), True),
    **dict.fromkeys(("false", "off", "no", "0"), False),
}


@dataclass(frozen=True)
class Param:
    name: str
    default: Value
    meaning: str
    unit: str = ""
    low: int = 0
    high: int = 0
    choices: tuple[str, ...] = ()
    add_on: bool = False
    """Whether it belongs to the add-on itself, and so applies in a user's own gem5 script."""
    by_isa: tuple[tuple[str, Value], ...] = ()
    """Other defaults. `attach` has none of them."""

    @property
    def kind(self) -> str:
        return "flag" if isinstance(self.default, bool) else "choice" if self.choices else "integer"

    @property
    def range(self) -> str:
        if self.kind == "integer":
            return f"{self.show(self.low)} to {self.show(self.high)}"
        return ", ".join(self.choices or ("true", "false"))

    @property
    def defaults(self) -> str:
        others = (f"{self.show(value)} on {isa}" for isa, value in self.by_isa)
        return "; ".join([self.show(self.default), *others])

    def show(self, value: Value) -> str:
        if isinstance(value, bool):
            return str(value).lower()
        return value if isinstance(value, str) else units.show(value, self.unit)

    def parse(self, given: object) -> Value:
        if self.kind == "flag":
            truth = _TRUTH.get(str(given).strip().lower())
            if truth is None:
                raise InputError(f"{self.name} must be true or false, not {given!r}")
            return truth
        if self.choices:
            return choose(f"value of {self.name}:", str(given), self.choices)
        number = units.parse(given, self.unit)
        if number is None:
            raise InputError(f"{self.name} must be a whole number from {self.range}, not {given!r}")
        if not self.low <= number <= self.high:
            closest = self.show(min(max(number, self.low), self.high))
            raise InputError(
                f"{self.name}={str(given).strip()} is out of range ({self.range}); "
                f"the nearest valid value is {closest}"
            )
        return number


def _cache(name: str, title: str, size: int, assoc: int, latency: int) -> list[Param]:
    return [
        Param(f"{name}.size", size, f"Capacity of {title}", "bytes", KiB, 256 * MiB),
        Param(f"{name}.assoc", assoc, f"Ways of {title}", "", 1, 64),
        Param(f"{name}.latency", latency, f"Tag and data latency of {title}", "cycles", 1, 1000),
    ]


def _price(name: str, event: str, skylake: int = 0) -> Param:
    """Skylake's are from section 2 and Table 2 of the SkyBridge paper."""
    meaning = f"Whole latency of {event}; 0 for as simulated"
    x86 = (("x86", skylake),) if skylake else ()
    return Param(f"cost.{name}", 0, meaning, "cycles", 0, 100_000, add_on=True, by_isa=x86)


# fmt: off
_DECLARED = [
    Param("cores", 1, "Cores, each with its own L1 caches, TLBs and engine", "", 1, 8),
    Param("clock", 2 * 10**9, "Clock of the cores, caches and buses", "Hz", 10**8, 10**10),
    Param("line_size", 64, "Cache line; a power of two", "bytes", 32, 128),
    *_cache("l1i", "each L1 instruction cache", 32 * KiB, 2, 3),
    *_cache("l1d", "each L1 data cache", 32 * KiB, 4, 3),
    *_cache("l2", "the shared L2 cache", MiB, 16, 13),
    Param("l2.response_latency", 5, "Time for the L2 to pass on a miss's data", "cycles", 1, 1000),
    Param("memory.size", 512 * MiB, "Physical memory; a power of two", "bytes", 16 * MiB, 16 * GiB),
    Param("memory.type", "LPDDR3_1600_1x32", "DRAM timing, by gem5's name for it",
          choices=("LPDDR3_1600_1x32", "DDR3_1600_8x8", "DDR4_2400_8x8")),
    _price("trap", "an entry to the kernel", 82),
    _price("trap_return", "a return from the kernel", 75),
    _price("swapgs", "x86's swapgs", 26),
    _price("root_write", "a write of the page-table root", 186),
    _price("thread_pointer", "a write of the thread pointer"),
    _price("ipi", "an interrupt from another core", 1913),
    Param("x86.mend_core", False,
          "Let Minor predict x86's branches, and shorten the microcode of Linux's system calls",
          add_on=True, by_isa=(("x86", True),)),
    Param("tlb.model", True, "Charge page walks, which stock syscall emulation leaves out",
          add_on=True),
    Param("tlb.entries", 256, "Entries in each instruction TLB and each data TLB", "", 1, 65536,
          add_on=True),
    Param("tlb.tagged", True, "Tag TLB entries by address space; if false, a switch flushes them",
          add_on=True),
    Param("tlb.walk_cache", 16, "Last-level page tables that a walker remembers", "", 0, 1024,
          add_on=True),
    Param("tlb.switch_cost", 0,
          "Added to each untagged switch, for its flush; the XPC paper adds 58",
          "cycles", 0, 100_000, add_on=True),
    Param("xpc.entries", 512, "Slots in the x-entry table; slot 0 is never used", "", 2, 1 << 20,
          add_on=True),
    Param("xpc.link_depth", 512, "Records in each thread's link stack", "", 1, 65536, add_on=True),
    Param("xpc.cap_table", "bitmap", "Form of a thread's capability table",
          choices=("bitmap", "radix"), add_on=True),
    Param("xpc.engine_cache", 0, "Entries in the engine cache, which prefetches fill", "", 0, 4096,
          add_on=True),
    Param("xpc.nonblocking_link_stack", False,
          "Let xcall commit before its linkage record has reached the cache", add_on=True),
    Param("xpc.root_write", True,
          "Whether xcall and xret pay cost.root_write, or only their own micro-ops", add_on=True),
    Param("xpc.context", "full",
          "Whether the trampolines keep and hide registers, or save only the return address",
          choices=("full", "partial")),
    Param("apl.entries", 32, "Domains in each core's APL cache", "", 4, 256, add_on=True),
    Param("skybridge.slots", 512, "Entries of an EPTP list in use; the first is the client's own",
          "", 3, 512, add_on=True),
    Param("skybridge.vmfunc", 134,
          "Whole latency of VMFUNC; 0 for as simulated",
          "cycles", 0, 100_000, add_on=True),
    Param("skybridge.ept_walk", 30,
          "Assumed second-level part of a page walk: ten reads of a 1 GiB EPT, from a 3-cycle L1",
          "cycles", 0, 100_000, add_on=True),
    Param("skybridge.scan", True, "Refuse code with VMFUNC's bytes, at registration and later",
          add_on=True),
    Param("skybridge.tls", True,
          "Give a server its own thread-local storage; the paper's trampoline does not"),
    Param("shared.copies", 1,
          "Copies of a message each way through shared memory; with 2 the server has a private one",
          "", 1, 2),
    Param("sel4.copies", 1, "The same for sel4 alone; the larger of the two holds", "", 1, 2),
    Param("linux.mitigations", False,
          "Force on Linux's page-table isolation and, on x86, its retpolines"),
    Param("linux.cross_core", False,
          "Run a server of Linux's own IPC on the core after its client's"),
    Param("linux.preempt", 0, "Period of a timer that preempts every core under Linux; 0 for none",
          "ns", 0, 10**9),
    Param("replay.cold", False, "Fill the caches and TLBs with other work before each replay"),
    Param("size", 0, "Message size", "bytes", 0, 256 * MiB),
    Param("bench.touch", "few", "Whether both ends touch a message's last byte, or all of it",
          choices=("few", "all")),
    Param("bench.surface", "buffer", "Whether a surface travels in the parcel, or in shared memory",
          choices=("buffer", "shared")),
    Param("bench.depth", 1, "Servers in the benchmark chain", "", 1, 127),
    Param("bench.servers", 1, "Servers in the benchmark servers", "", 1, 512),
    Param("bench.domains", 1, "Domains that the benchmark domains calls in turn", "", 1, 512),
    Param("app.scale", "quick", "Whether an application has its quick size, or its paper's",
          choices=("quick", "paper")),
    Param("app.records", 1000, "Records of sqlite, or products of oltp; each app.scale has its own",
          "", 16, 10_000),
    Param("kv.delay", False, "Also run kv in one process, with a delay loop for each crossing"),
    Param("sqlite.workload", "all", "The YCSB workload that sqlite runs",
          choices=("all", "a", "b", "c", "d", "e", "f")),
    Param("http.encrypt", False, "Pass http's requests and responses through its AES server"),
    Param("oltp.policy", "asymmetric",
          "Under dipc-high, whether oltp's script tier trusts the others, or no tier trusts any",
          choices=("asymmetric", "mutual")),
]
# fmt: on

PARAMS = {param.name: param for param in _DECLARED}


def find(name: str) -> Param:
    return PARAMS[choose("parameter", name, PARAMS)]


def parse_all(given: Mapping[str, object]) -> Values:
    return {find(name).name: find(name).parse(value) for name, value in given.items()}


def split_assignments(assignments: Iterable[str]) -> dict[str, object]:
    """What `--set KEY=VALUE` gave. Of two values for a key, the later holds."""
    given: dict[str, object] = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f"--set takes KEY=VALUE, not {assignment!r}")
        given[find(name).name] = value
    return given


def _nearest_power_of_two(number: float) -> int:
    return min((1 << shift for shift in range(40)), key=lambda power: abs(power - number))


def _check_multiple(values: Values, name: str, step: int, why: str) -> None:
    size = int(values[name])
    valid = step * _nearest_power_of_two(size / step)
    if size != valid:
        show = PARAMS[name].show
        raise UnfitError(f"{name}={show(size)} {why}; the nearest valid value is {show(valid)}")


def defaults_on(isa: str) -> Values:
    """The first layer of a run's values."""
    return {p.name: value for p in _DECLARED for own, value in p.by_isa if own == isa}


def resolve(*layers: Mapping[str, Value]) -> Values:
    """A value for every parameter. Later layers win over earlier ones, and all over defaults."""
    values: Values = {param.name: param.default for param in _DECLARED}
    for layer in layers:
        values.update(layer)
    for name in ("line_size", "memory.size"):
        _check_multiple(values, name, 1, "is not a power of two")
    for cache in ("l1i", "l1d", "l2"):
        ways = int(values[f"{cache}.assoc"])
        why = f"does not give a power of two of sets with {cache}.assoc={ways}"
        _check_multiple(values, f"{cache}.size", ways * int(values["line_size"]), why)
    return values


def as_text(values: Mapping[str, Value]) -> dict[str, str]:
    """The form in which C++ and guests read values: plain numbers, and flags as 0 or 1."""
    return {name: v if isinstance(v, str) else str(int(v)) for name, v in values.items()}
