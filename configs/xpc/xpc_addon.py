"""Attaches the add-on to a system, from any gem5 script.

sys.path.append("XPC/configs/xpc")
import xpc_addon

xpc_addon.attach(board, servers=["server.elf"])
"""

from __future__ import annotations

import importlib.util
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import _m5.param_SubSystem
import m5
from m5.objects import BaseCache, BaseCPU, KernelWorkload, Process, SEWorkload
from m5.params import NULL, Param, VectorRequestPort
from m5.SimObject import SimObject

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "src/python"))

import xpc_flush
from xpc import gem5, params, placement, products
from xpc.errors import InputError, choose

OWN_PARAMS = {p.name.replace(".", "_"): p for p in params.PARAMS.values() if p.add_on}
_ISAS = {"ArmISA": "arm", "X86ISA": "x86"}
_PARAM_TYPES = {"flag": "Bool", "choice": "String", "integer": "Unsigned"}


@dataclass(frozen=True)
class Member:
    """A process, and its part in the run. See ProcessSpec in src/sim/xpc/process.hh."""

    process: Any
    job: int = 0
    client: bool = False
    core: int = 0


def this_gem5() -> gem5.Gem5:
    return gem5.inspect(Path("/proc/self/exe"))


@lru_cache(maxsize=None)
def _import(path: Path) -> Any:
    spec = importlib.util.spec_from_file_location("_xpc_gem5", path)
    assert spec and spec.loader
    try:
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module
    except ImportError as error:
        raise InputError(
            f"this gem5 cannot load the add-on ({error}); "
            "was it built by another compiler than $CXX, or from other sources?"
        ) from None


def load(extensions: Iterable[str | Path] = (), built: Path | None = None) -> Any:
    """The compiled add-on for this gem5. Loading it declares its debug flags."""
    if not built:
        paths = [Path(path) for path in extensions]
        built = products.latest_add_on(this_gem5(), paths).resolve()
        if not built.exists():
            more = "".join(f" --extension {path}" for path in paths)
            raise InputError(
                f"the add-on is not built yet; run `xpc setup --gem5 {this_gem5().binary}{more}`"
            )
    return _import(built)


def enable_debug_flags(names: str) -> None:
    """As gem5's --debug-flags does, but with ours too. `load` must come first."""
    for name in names.split(","):
        flag = m5.debug.flags[choose("debug flag", name.lstrip("-"), list(m5.debug.flags))]
        flag.disable() if name.startswith("-") else flag.enable()


def _override(obj: Any, method: str, function: object) -> None:
    object.__setattr__(obj, method, function)  # past SimObject's own __setattr__


def _clock_hz(cpu: Any) -> int:
    domain, divider = cpu.clk_domain.unproxy(cpu), 1
    while hasattr(domain, "clk_divider"):
        domain, divider = domain.clk_domain, divider * int(domain.clk_divider)
    period: int = domain.clock[0].getValue() * divider
    return round(int(m5.ticks.fromSeconds(1.0)) / period)


def _walker_bus(cpu: Any) -> Any:
    """The crossbar that the CPU's own data page walker reaches, past any cache."""
    # The second port, or the only one where a single walker serves both TLBs.
    part, _, port = cpu.ArchMMU.walkerPorts()[:2][-1].rpartition(".")
    owner = cpu
    for name in part.split("."):
        owner = getattr(owner, name)
    peer = getattr(owner, port).peer
    while peer and isinstance(peer.simobj, BaseCache):
        peer = peer.simobj.mem_side.peer
    if not peer or "cpu_side_ports" not in peer.simobj._ports:
        raise InputError(
            f"tlb.model needs the page walkers of {cpu.path()} on a classic crossbar; "
            "connect them, or set tlb.model to false"
        )
    return peer.simobj


class XpcAddOn(SimObject):
    """`system.xpc`. It looks at the system only once m5.instantiate() has completed that."""

    type = "XpcAddOn"
    cxx_header = "arch/generic/xpc/add_on.hh"
    cxx_class = "xpc::AddOn"

    _ccParams: Any
    _ccObject: Any

    walker = VectorRequestPort("For each core, the page walks of the TLB model")
    locals().update(
        (name, getattr(Param, _PARAM_TYPES[p.kind])(p.default, p.meaning))
        for name, p in OWN_PARAMS.items()
    )

    def unproxyParams(self) -> None:
        super().unproxyParams()
        system = self._parent
        self._cpus = [obj for obj in system.descendants() if isinstance(obj, BaseCPU)]
        self._cores = [cpu for cpu in self._cpus if not cpu.switched_out]
        self._check()
        self._settings = params.parse_all(
            {p.name: getattr(self, name) for name, p in OWN_PARAMS.items()}
        )
        self._settings.update(cores=len(self._cores), clock=_clock_hz(self._cores[0]))
        self._factories = getattr(self._module, _ISAS[self._cpus[0].isa[0].type])
        for cpu in self._cpus:
            for part in (cpu.isa[0], cpu.decoder[0], cpu.mmu):
                self._substitute(part)
        if isinstance(system.workload, SEWorkload):
            self._join_emulation(system)
        else:
            self._join_full_system(system)

    def _join_full_system(self, system: Any) -> None:
        if not isinstance(system.workload, KernelWorkload):
            raise InputError(
                "the add-on needs an SEWorkload or a kernel, and this system has neither"
            )
        if self._servers:
            raise InputError(
                "servers are for syscall emulation; under Linux, the guest starts them"
            )
        self._members: list[Member] = []
        for cpu in self._cpus:
            if cpu.isa[0].type == "ArmISA":
                cpu.isa[0].id_aa64afr0_el1 = self._module.ARM_FEATURE
        if cycles := self._settings["cost.ipi"]:
            for part in system.descendants():
                if part.type in ("X86LocalApic", "GicV2"):
                    part.int_latency = f"{int(cycles) * 1e12 / int(self._settings['clock']):.0f}ps"

    def _join_emulation(self, system: Any) -> None:
        self._members = self._given_members or self._find_members()
        for number, member in enumerate(self._members):
            program = Path(str(member.process.executable) or str(member.process.cmd[0]))
            member.process.executable = str(
                placement.place_if_needed(program, number, Path(m5.options.outdir))
            )
        self._substitute(system.workload)
        resident = {id(cpu.workload[0]) for cpu in self._cores}
        for member in self._members:
            if id(member.process) not in resident:  # the add-on loads it, through a lent core
                _override(member.process, "initState", lambda: None)
        if self._settings["tlb.model"]:
            for cpu in self._cores:
                self.walker = _walker_bus(cpu).cpu_side_ports

    def _check(self) -> None:
        cores = params.PARAMS["cores"]
        if not cores.low <= len(self._cores) <= cores.high:
            raise InputError(f"the system has {len(self._cores)} cores; xpc runs {cores.range}")
        for cpu in self._cpus:
            if "Kvm" in cpu.type or cpu.checker != NULL or int(cpu.numThreads) != 1:
                raise InputError(f"{cpu.path()}: KVM, checkers and SMT are not supported")
            if len(cpu.isa) != 1 or cpu.isa[0].type not in _ISAS:
                raise InputError(f"{cpu.path()} is not an arm or x86 CPU after createThreads()")
        if not hasattr(self._module, _ISAS[self._cpus[0].isa[0].type]):
            raise InputError("the add-on was built for a gem5 without this ISA")

    def _find_members(self) -> list[Member]:
        clients: dict[int, Member] = {}
        for core, cpu in enumerate(self._cores):
            clients.setdefault(id(cpu.workload[0]), Member(cpu.workload[0], 0, True, core))
        return [*clients.values(), *map(Member, self._servers)]

    def _substitute(self, stock: Any) -> None:
        """Have our subclass made from the stock object's parameters."""
        factory = getattr(self._factories, stock.type, None)
        if not factory:
            raise InputError(f"{stock.path()} is a {stock.type}, which the add-on cannot extend")

        def create() -> Any:
            if not stock._ccObject:
                stock._ccObject = factory(stock.getCCParams(), self.getCCObject())
            return stock._ccObject

        _override(stock, "getCCObject", create)

    def getCCParams(self) -> Any:
        if not self._ccParams:
            # SimObject's own have no constructor, and these are the nearest.
            self._ccParams = _m5.param_SubSystem.SubSystemParams()
            self._ccParams.name = self.path()
            self._ccParams.eventq_index = int(self.eventq_index)
        return self._ccParams

    def getCCObject(self) -> Any:
        if not self._ccObject:
            self._ccObject = self._factories.add_on(
                self.getCCParams(), {**params.as_text(self._settings), **self._paths}
            )
        return self._ccObject

    def connectPorts(self) -> None:
        super().connectPorts()
        add_on = self.getCCObject()
        add_on.set_system(self._parent.getCCObject())
        for cpu in sorted(self._cpus, key=lambda cpu: bool(cpu.switched_out)):
            connected = next((c for c in self._cores if int(c.cpu_id) == int(cpu.cpu_id)), cpu)
            add_on.add_cpu(cpu.getCCObject(), *xpc_flush.cycles(cpu, connected))
        for m in self._members:
            name = Path(str(m.process.cmd[0])).name
            add_on.add_process(m.process.getCCObject(), name, m.job, m.client, m.core)
        for name, source in self._counters:
            add_on.add_counter(name, source.getCCObject())


def attach(
    system: Any,
    servers: Sequence[Any] = (),
    settings: Mapping[str, object] | None = None,
    *,
    events: str | Path = "",
    counters: Iterable[tuple[str, Any]] = (),
    extensions: Iterable[str | Path] = (),
    members: Sequence[Member] = (),
    built: Path | None = None,
    timeline: str | Path = "",
    traces: str = "",
    place_pages: bool = False,
) -> XpcAddOn:
    """Add `system.xpc` to a classic System or a standard-library board, before it is run.

    The CPUs' own processes are the clients. Each of `servers`, a Process or an ELF's path, is
    one more process. `settings` holds values by parameter name. `events` names a file for the
    results of regions, with the misses of the caches and predictors in `counters`.
    `extensions` are files that add instructions. The rest are for se.py.
    """
    add_on = XpcAddOn()
    for name, value in params.parse_all(settings or {}).items():
        if not params.PARAMS[name].add_on:
            own = ", ".join(p.name for p in OWN_PARAMS.values())
            raise InputError(f"{name} is for your script to set; the add-on takes {own}")
        setattr(add_on, name.replace(".", "_"), value)
    add_on._module = load(extensions, built)
    add_on._paths = {"events": str(events), "timeline": str(timeline), "traces": traces}
    add_on._paths["placement"] = str(int(place_pages))
    add_on._counters = list(counters)
    add_on._given_members = list(members)
    add_on._servers = [
        server if isinstance(server, Process) else Process(cmd=[str(server)]) for server in servers
    ]
    # Clear of the numbers that scripts give their own processes.
    for pid, server in enumerate(add_on._servers, 2000):
        if "pid" not in server._values.local:
            server.pid = pid
    if orphans := [server for server in add_on._servers if not server.has_parent()]:
        add_on.servers = orphans
    system.xpc = add_on
    return add_on
