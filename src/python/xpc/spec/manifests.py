"""A unit's manifest, unit.toml. See docs/adding-a-mechanism.md."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from xpc.base import shapes, tomlfile
from xpc.base.errors import InputError, UnfitError, choose
from xpc.isas import ISAS
from xpc.spec.extensions import MANIFEST, Extension
from xpc.spec.params import Param, Value, Values
from xpc.spec.targets import USUAL_MODES

VERSION = 1
# A guest gets a mechanism's name, and a choice, in a slot of one size.
_Name = Annotated[str, Meta(pattern=r"\A[a-z][a-z0-9_-]*\Z", max_length=22)]
_Choice = Annotated[str, Meta(pattern=r"\A[A-Za-z0-9_.-]+\Z", max_length=22)]
_Dotted = Annotated[str, Meta(pattern=r"\A[a-z][a-z0-9_]*(\.[a-z0-9_]+)+\Z", max_length=48)]
_Count = Annotated[int, Meta(ge=0, lt=1 << 62)]
_Trace = Annotated[str, Meta(pattern=r"\A\w[^/]*\Z")]
_Names = Annotated[tuple[str, ...], Meta(min_length=1)]


class _Path(shapes.Table, frozen=True, kw_only=True):
    """A kernel's work for a message of one length, each way."""

    bytes: Annotated[int, Meta(ge=0, le=1 << 20)]
    call: _Trace
    reply: _Trace


class _Mechanism(shapes.Table, frozen=True, kw_only=True):
    name: _Name
    summary: str
    own_processes: bool = False
    """Whether each server runs in a process of its own."""
    scheduled: bool = False
    """Whether a kernel's scheduler switches to a server's thread for each call."""
    into_kernel: bool = False
    """Whether the kernel itself answers, so that it can serve no program's own handler."""
    traces: tuple[_Trace, ...] = ()
    """Those that it replays, in the order that its kernel calls expect."""
    back_end: Literal["", "ipc-buffer", "channel"] = ""
    """One of libxpc's that replay `paths`, in place of one with its own name."""
    paths: Annotated[tuple[_Path, ...], Meta(max_length=32)] = ()
    across: tuple[tuple[_Trace, _Trace], ...] = ()
    """For each of its traces, the two that stand for it across cores: to the IPI, and from it."""
    uses: tuple[str, ...] = ()
    """Other units, whose hardware it runs on."""
    library: str = ""
    """The folder of a back end that needs others' code, and is linked only for its own jobs."""
    live: bool = False
    """Whether it also runs in the mode sel4,"""
    live_library: str = ""
    """and the folder of the back end that it then takes, whose name ends in -live."""
    isas: tuple[str, ...] = ()
    """Unless they are its unit's."""
    reads: tuple[str, ...] = ()
    """The parameters that its back end reads."""


def _cross_core(mechanism: _Mechanism) -> str:
    return f"{mechanism.name.replace('-', '_')}.cross_core"


class Mechanism(_Mechanism, frozen=True, kw_only=True):
    """With what its unit says for all of its mechanisms."""

    unit: str
    modes: tuple[str, ...]

    @property
    def in_guest(self) -> str:
        """The name by which a program knows it."""
        return self.back_end or self.name

    def crosses_cores(self, values: Values) -> bool:
        return bool(self.across and values[_cross_core(self)])

    def traces_with(self, values: Values) -> tuple[str, ...]:
        return sum(self.across, ()) if self.crosses_cores(values) else self.traces

    def library_in(self, mode: str) -> str:
        return self.live_library if mode == "sel4" else self.library

    def fits(self, isa: str, mode: str) -> bool:
        return isa in self.isas and mode in self.modes

    def require(self, isa: str, mode: str) -> None:
        if isa not in self.isas:
            raise UnfitError(f"{self.name} does not exist on {isa}; use --isa {self.isas[0]}")
        if mode not in self.modes:
            raise UnfitError(f"{self.name} needs --mode {self.modes[0]}")


class _Parameter(shapes.Table, frozen=True, kw_only=True):
    name: _Dotted
    meaning: str
    default: Value
    default_on: dict[str, Value] = msgspec.field(default_factory=dict)
    range: tuple[_Count, _Count] | None = None
    choices: tuple[_Choice, ...] = ()
    unit: Literal["", "cycles", "bytes", "ns", "Hz"] = ""
    add_on: bool = False
    driver: bool = False
    kernel_option: str = ""
    needs: tuple[str, ...] = ()


class Manifest(shapes.Table, frozen=True, kw_only=True):
    name: _Name
    isas: _Names = tuple(ISAS)
    modes: _Names = ("se",)
    assumes: str = ""
    counters: tuple[str, ...] = ()
    """Shown beside the cycles."""
    lower_bound: str = ""
    """A counter of the cycles that the lower bound leaves out."""
    benchmarks: tuple[str, ...] = ()
    """Those that use it under any mechanism."""
    section: Annotated[str, Meta(pattern=r"\A(xpc_\w+)?\Z")] = ""
    """A program that has this section uses it under any mechanism,"""
    excludes: tuple[str, ...] = ()
    """and cannot run over these mechanisms."""
    global_addresses: bool = False
    """Whether the processes that use it lie in one global address space."""
    domain_sections: str = ""
    """How the name of a section begins that has the code of one domain of a program."""
    listed_after: str = ""
    """The parameter that its own follow."""
    mechanism: tuple[_Mechanism, ...] = ()
    parameter: tuple[_Parameter, ...] = ()


@dataclass(frozen=True, eq=False)
class Unit:
    manifest: Manifest
    path: Path
    """Of the manifest."""
    extension: Extension | None
    """None if it is shipped."""
    mechanisms: tuple[Mechanism, ...]
    params: tuple[Param, ...]

    @property
    def name(self) -> str:
        return self.manifest.name

    def trace(self, name: str, isa: str) -> str:
        """A file of its own, or else the name of a shipped one."""
        own = self.path.with_name(name.replace("{isa}", isa))
        return str(own) if own.suffix in (".trace", ".gz") else own.name


def _param(declared: _Parameter) -> Param:
    name, flag = declared.name, isinstance(declared.default, bool)
    if [flag, bool(declared.choices), bool(declared.range)].count(True) != 1:
        raise InputError(f"{name} needs one of: a range, choices, or a default of true or false")
    low, high = declared.range or (0, 0)
    if low > high:
        raise InputError(f"the range of {name} must be [least, most]")
    blank = Param(
        name, declared.default, declared.meaning, declared.unit, low, high, declared.choices
    )
    by_isa = tuple(
        (choose("ISA", isa, ISAS), blank.parse(value)) for isa, value in declared.default_on.items()
    )
    return replace(
        blank,
        default=blank.parse(declared.default),
        add_on=declared.add_on,
        by_isa=by_isa,
        always_told=not declared.kernel_option,
    )


def _replaying(own: _Mechanism, modes: tuple[str, ...]) -> _Mechanism:
    """With all that follows from its paths."""
    if not (own.back_end or own.paths):
        return own
    lengths = [path.bytes for path in own.paths]
    if not (own.back_end and own.paths) or own.traces or modes != ("se",):
        raise InputError(f"{own.name}: back_end and paths go together, with no traces, in mode se")
    if lengths[0] or lengths != sorted(set(lengths)):
        raise InputError(f"{own.name}: the bytes of its paths must rise from 0, not {lengths}")
    if own.back_end == "channel" and not lengths[-1]:
        raise InputError(f"{own.name}: a channel needs a path with a message too")
    return msgspec.structs.replace(
        own,
        own_processes=True,
        traces=tuple(name for path in own.paths for name in (path.call, path.reply)),
        reads=(*own.reads, *["shared.copies"] * (own.back_end == "ipc-buffer")),
    )


def _crossing(own: _Mechanism) -> _Parameter:
    """The parameter that chooses its paths across cores."""
    if len(own.across) != len(own.traces):
        raise InputError(
            f"{own.name}: across needs a pair for each of its {len(own.traces)} traces"
        )
    meaning = f"Run {own.name}'s servers on another core than their callers"
    return _Parameter(name=_cross_core(own), meaning=meaning, default=False, needs=("reader",))


def _reading_its_own(own: _Mechanism) -> _Mechanism:
    return msgspec.structs.replace(own, reads=(*own.reads, _cross_core(own))) if own.across else own


def _with_back_ends(extension: Extension, isas: tuple[str, ...], named: bool) -> tuple[str, ...]:
    """A manifest that names no ISA has those for which there is code."""
    lacking = [isa for isa in isas if not extension.guest_sources(isa)]
    if lacking and (named or len(lacking) == len(isas)):
        raise InputError(f"it has a mechanism, but no back end for {lacking[0]} in guest/")
    return tuple(isa for isa in isas if isa not in lacking)


def _on_isas(own: _Mechanism, isas: tuple[str, ...]) -> _Mechanism:
    return msgspec.structs.replace(
        own, isas=tuple(choose("ISA", n, ISAS) for n in own.isas) or isas
    )


def read(folder: Path, extension: Extension | None = None) -> Unit:
    """What it says of other units is checked in the catalog."""
    path = folder / MANIFEST
    tables = tomlfile.read(path, VERSION)
    try:
        manifest = shapes.convert(tables, Manifest)
        isas = tuple(choose("ISA", isa, ISAS) for isa in manifest.isas)
        modes = tuple(choose("mode", mode, USUAL_MODES) for mode in manifest.modes)
        params = tuple(map(_param, manifest.parameter))
        if extension and any(declared.driver for declared in manifest.parameter):
            raise InputError("driver: only a shipped unit has a part in Linux's driver")
        if extension and any(declared.kernel_option for declared in manifest.parameter):
            raise InputError("kernel_option: only a shipped unit has a part in Linux")
        if extension and any(mechanism.library for mechanism in manifest.mechanism):
            raise InputError("library: only a shipped unit has one")
        if extension and any(own.live or own.live_library for own in manifest.mechanism):
            raise InputError("live: only a shipped unit runs on seL4")
        declared = [_replaying(own, modes) for own in manifest.mechanism]
        crossing = tuple(_crossing(own) for own in declared if own.across)
        params += tuple(replace(_param(each), always_told=False) for each in crossing)
        with_code = any(not own.back_end for own in declared)
        if extension and with_code:
            isas = _with_back_ends(extension, isas, named="isas" in tables)
        declared = [_on_isas(own, isas) for own in declared]
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    mechanisms = tuple(
        Mechanism(
            **msgspec.structs.asdict(_reading_its_own(own)),
            unit=manifest.name,
            modes=(*modes, *["sel4"] * own.live),
        )
        for own in declared
    )
    manifest = msgspec.structs.replace(
        manifest, isas=isas, modes=modes, parameter=manifest.parameter + crossing
    )
    return Unit(manifest, path, extension, mechanisms, params)
