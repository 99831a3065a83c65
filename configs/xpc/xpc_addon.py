"""Attaches the add-on to a system, from any gem5 script.

sys.path.append("XPC/configs/xpc")
import xpc_addon

xpc_addon.attach(board, servers=["server.elf"])
"""

from __future__ import annotations

import importlib.util
import shlex
import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import _m5.param_SubSystem
import m5
from m5.objects import BaseCache, BaseCPU, KernelWorkload, Process, SEWorkload
from m5.params import NULL, Param, RequestPort, VectorRequestPort, VectorResponsePort
from m5.SimObject import SimObject

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "src/python"))

import xpc_flush
from xpc.base.errors import InputError, choose
from xpc.base.paths import module_runner, own_python
from xpc.building import products
from xpc.isas import ISAS
from xpc.spec import core_params, gem5, handover, params, placement
from xpc.spec import extensions as extension_files

_ISAS = {f"{isa.gem5}ISA": name for name, isa in ISAS.items()}
_CORE = {param.name: param for param in core_params.CORE}
_PARAM_TYPES = {"flag": "Bool", "choice": "String", "integer": "UInt64"}


@dataclass(frozen=True)
class Member:
    """A process, and its part in the run. See ProcessSpec in src/sim/xpc/kernel/process.hh."""

    process: Any
    job: int = 0
    client: bool = False
    core: int = 0


def this_gem5() -> gem5.Gem5:
    return gem5.inspect(Path("/proc/self/exe"))


def rules_of(isa: str) -> Any:
    return importlib.import_module(f"xpc_isa_{isa}")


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


def enable_debug_flags(names: str) -> None:
    """As gem5's --debug-flags does, but with ours too. `attach` must come first."""
    for name in names.split(","):
        flag = m5.debug.flags[choose("debug flag", name.lstrip("-"), list(m5.debug.flags))]
        flag.disable() if name.startswith("-") else flag.enable()


def _override(obj: Any, method: str, function: object) -> None:
    object.__setattr__(obj, method, function)  # past SimObject's own __setattr__


def clock_hz(cpu: Any) -> int:
    domain, divider = cpu.clk_domain.unproxy(cpu), 1
    while hasattr(domain, "clk_divider"):
        domain, divider = domain.clk_domain, divider * int(domain.clk_divider)
    period: int = domain.clock[0].getValue() * divider
    return round(int(m5.ticks.fromSeconds(1.0)) / period)


def isa_of(cpu: Any) -> str:
    if len(cpu.isa) != 1 or cpu.isa[0].type not in _ISAS:
        raise InputError(f"{cpu.path()} is not an {' or '.join(ISAS)} CPU after createThreads()")
    return _ISAS[cpu.isa[0].type]


def _walker_ports(cpu: Any) -> Any:
    """Of the crossbar or sequencer that the CPU's own data page walker reaches, past any cache.

    None if it reaches neither.
    """
    # The second port, or the only one where a single walker serves both TLBs.
    part, _, port = cpu.ArchMMU.walkerPorts()[:2][-1].rpartition(".")
    owner = cpu
    for name in part.split("."):
        owner = getattr(owner, name)
    peer = getattr(owner, port).peer
    while peer and isinstance(peer.simobj, BaseCache):
        peer = peer.simobj.mem_side.peer
    if not peer or peer.name not in ("cpu_side_ports", "in_ports"):
        return None
    return getattr(peer.simobj, peer.name)


def _btb_ways(cpu: Any) -> int:
    if cpu.branchPred == NULL or "associativity" not in cpu.branchPred.btb._params:  # before v24.1
        return 1
    return int(cpu.branchPred.btb.associativity)


def _plain_params(ours: Any) -> Any:
    """For an object whose C++ class gem5 was built without."""
    if not ours._ccParams:
        # SimObject's own have no constructor, and these are the nearest.
        ours._ccParams = _m5.param_SubSystem.SubSystemParams()
        ours._ccParams.name = ours.path()
        ours._ccParams.eventq_index = int(ours.eventq_index)
    return ours._ccParams


def _hasten_start(module: Any, system: Any) -> None:
    """See src/arch/generic/xpc/internals/casts.hh. The commonest class ends up first."""
    counts = Counter((obj.type, type(obj).pybind_class) for obj in system.descendants())
    for (kind, name), _ in reversed(counts.most_common()):
        if bound := getattr(getattr(_m5, f"param_{kind}", None), name, None):
            module.search_first(bound)


class XpcSharedPort(SimObject):
    """Lets a core and its page walkers use one cache, in a system that has the add-on."""

    type = "XpcSharedPort"
    cxx_header = "arch/generic/xpc/shared_port.hh"
    cxx_class = "xpc::SharedPort"

    _ccObject: Any

    cpu_side_ports = VectorResponsePort("The core's, and then the walkers'")
    mem_side = RequestPort("To the cache")

    def getCCParams(self) -> Any:
        return _plain_params(self)

    def getCCObject(self) -> Any:
        if not self._ccObject:
            self._ccObject = self._module().SharedPort(self.getCCParams())
        return self._ccObject

    def _module(self) -> Any:
        owner = self._parent
        while "xpc" not in owner._children:
            owner = owner._parent
        return owner.xpc._module


class XpcAddOn(SimObject):
    """`system.xpc`. It looks at the system only once m5.instantiate() has completed that."""

    type = "XpcAddOn"
    cxx_header = "arch/generic/xpc/add_on.hh"
    cxx_class = "xpc::AddOn"

    _ccObject: Any

    walker = VectorRequestPort("For each core, the TLB model's page walks, and any second level's")

    def unproxyParams(self) -> None:
        super().unproxyParams()
        system = self._parent
        self._cpus = [obj for obj in system.descendants() if isinstance(obj, BaseCPU)]
        self._cores = [cpu for cpu in self._cpus if not cpu.switched_out]
        self._check()
        _hasten_start(self._module, system)
        self._settings = {p.name: p.parse(getattr(self, p.attribute)) for p in self._built.params}
        self._settings.update(cores=len(self._cores), clock=clock_hz(self._cores[0]))
        self._isa = isa_of(self._cpus[0])
        self._factories = getattr(self._module, self._isa)
        for cpu in self._cpus:
            for part in (cpu.isa[0], cpu.decoder[0], cpu.mmu):
                self._substitute(part)
            if _btb_ways(cpu) > 1:
                self._substitute(cpu.branchPred.btb)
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
        if all(_walker_ports(cpu) is not None for cpu in self._cores):
            for cpu in self._cores:
                self.walker = _walker_ports(cpu)
        rules_of(self._isa).join_full_system(system, self._cpus, self._module, self._settings)

    def _join_emulation(self, system: Any) -> None:
        self._members = self._given_members or self._find_members()
        outdir, sections = Path(m5.options.outdir), self._built.placed_sections
        for number, member in enumerate(self._members):
            program = Path(str(member.process.executable) or str(member.process.cmd[0]))
            member.process.executable = str(
                placement.place_if_needed(program, number, outdir, sections)
            )
        self._substitute(system.workload)
        resident = {id(cpu.workload[0]) for cpu in self._cores}
        for member in self._members:
            if id(member.process) not in resident:  # the add-on loads it, through a lent core
                _override(member.process, "initState", lambda: None)
        if self._settings["tlb.model"]:
            for cpu in self._cores:
                if _walker_ports(cpu) is None:
                    raise InputError(
                        f"tlb.model needs the page walkers of {cpu.path()} on a crossbar or a "
                        "sequencer; connect them, or set tlb.model to false"
                    )
                self.walker = _walker_ports(cpu)

    def _check(self) -> None:
        cores = _CORE["cores"]
        if not cores.low <= len(self._cores) <= cores.high:
            raise InputError(f"the system has {len(self._cores)} cores; xpc runs {cores.range}")
        for cpu in self._cpus:
            if "Kvm" in cpu.type or cpu.checker != NULL or int(cpu.numThreads) != 1:
                raise InputError(f"{cpu.path()}: KVM, checkers and SMT are not supported")
            if not hasattr(self._module, isa_of(cpu)):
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
        return _plain_params(self)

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


def _with_settings(own: Sequence[params.Param], settings: Mapping[str, object]) -> XpcAddOn:
    """Which parameters it has depends on the units that are built in."""
    declared = {
        p.attribute: getattr(Param, _PARAM_TYPES[p.kind])(p.default, p.meaning) for p in own
    }
    metaclass: Any = type(XpcAddOn)
    add_on: XpcAddOn = metaclass("XpcAddOnWithUnits", (XpcAddOn,), declared)()
    known = {**_CORE, **{param.name: param for param in own}}
    for name, value in settings.items():
        param = known[choose("parameter of the add-on", name, known)]
        if not param.add_on:
            names = ", ".join(p.name for p in own)
            raise InputError(f"{param.name} is for your script to set; the add-on takes {names}")
        setattr(add_on, param.attribute, param.parse(value))
    return add_on


def attach(
    system: Any,
    servers: Sequence[Any] = (),
    settings: Mapping[str, object] | None = None,
    *,
    events: str | Path = "",
    counters: Iterable[tuple[str, Any]] = (),
    extensions: str | Path | Iterable[str | Path] = (),
    members: Sequence[Member] = (),
    built: Path | None = None,
    timeline: str | Path = "",
    traces: str = "",
    place_pages: bool = False,
    study: Mapping[str, str] = handover.PLAIN_STUDY,
) -> XpcAddOn:
    """Add `system.xpc` to a classic System or a standard-library board, before it is run.

    The CPUs' own processes are the clients. Each of `servers`, a Process or an ELF's path, is
    one more process. `settings` holds values by parameter name. `events` names a file for the
    results of regions, with the misses of the caches and predictors in `counters`.
    `extensions` are units' folders, and files that add instructions. The rest are for se.py.
    """
    if not built:
        paths = [extensions] if isinstance(extensions, (str, Path)) else extensions
        built = products.built_add_on(this_gem5(), extension_files.find(map(Path, paths)))
    described = handover.AddOn.read(built)
    add_on = _with_settings(described.params, settings or {})
    add_on._built = described
    add_on._module = _import(built.with_name(described.library))
    add_on._paths = {"events": str(events), "timeline": str(timeline), "traces": traces}
    python = shlex.join(module_runner(own_python()))
    add_on._paths.update(study, placement=str(int(place_pages)), python=python)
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


def attach_built(system: Any, built: str, values: params.Values, **more: Any) -> XpcAddOn:
    """For se.py and fs.py, which have a value for every parameter of the machine."""
    own = handover.AddOn.read(Path(built)).params
    settings = {param.name: values[param.name] for param in own if param.name in values}
    return attach(system, settings=settings, built=Path(built), **more)
