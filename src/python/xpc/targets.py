"""ISAs, CPU models, engines and mechanisms, and which of them go together."""

from dataclasses import dataclass

from xpc.errors import UnfitError, choose

ISAS = ("arm", "x86")
ENGINES = ("gem5", "embedded")
MODES = ("se", "fs")
CPUS = {"hpi": ("arm",), "minor": ISAS, "o3": ISAS, "timing": ISAS, "atomic": ISAS}
DEFAULT_CPU = {"arm": "hpi", "x86": "minor"}
"""Also the only CPU that the embedded engine models on each ISA."""

ZIG_TARGET = {"arm": "aarch64-linux-musl", "x86": "x86_64-linux-musl"}


@dataclass(frozen=True)
class Mechanism:
    name: str
    summary: str
    own_processes: bool
    """Whether each server runs in a process of its own."""
    traces: tuple[str, ...] = ()
    """The shipped traces that it replays, in the order that its kernel calls expect."""
    isas: tuple[str, ...] = ISAS
    modes: tuple[str, ...] = ("se",)
    shares_addresses: bool = False
    """Whether its processes lie in one global address space."""


MECHANISMS = {
    mechanism.name: mechanism
    for mechanism in (
        Mechanism("call", "A plain function call: the floor", own_processes=False, modes=MODES),
        Mechanism(
            "xpc",
            "xcall and xret, with the message in a relay segment",
            own_processes=True,
            modes=MODES,
        ),
        Mechanism(
            "sel4",
            "seL4's recorded fastpath, with long messages copied through shared memory",
            own_processes=True,
            traces=tuple(
                f"sel4-{{isa}}-{path}{message}"
                for message in ("", "-registers")
                for path in ("call", "reply-recv")
            ),
        ),
        Mechanism(
            "dipc-low",
            "A dIPC proxy with no isolation property, and a capability for the message",
            own_processes=True,
            shares_addresses=True,
        ),
        Mechanism(
            "dipc-high",
            "A dIPC proxy with all six isolation properties",
            own_processes=True,
            shares_addresses=True,
        ),
        Mechanism(
            "skybridge",
            "VMFUNC in a trampoline, with long messages copied through a shared buffer",
            own_processes=True,
            isas=("x86",),
            modes=MODES,
        ),
    )
}


def pick_cpu(isa: str, engine: str, name: str | None) -> str:
    cpu = DEFAULT_CPU[isa] if name is None else choose("CPU", name, CPUS)
    if isa not in CPUS[cpu]:
        raise UnfitError(
            f"the CPU {cpu} does not exist on {isa}; the nearest is {DEFAULT_CPU[isa]}"
        )
    if engine == "embedded" and cpu != DEFAULT_CPU[isa]:
        raise UnfitError(
            f"the embedded engine has no model of the CPU {cpu} on {isa}; "
            f"use --cpu {DEFAULT_CPU[isa]}, or --engine gem5"
        )
    return cpu
