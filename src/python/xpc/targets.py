"""ISAs, CPU models, engines and mechanisms, and which of them go together."""

from __future__ import annotations

from dataclasses import dataclass

from xpc.errors import UnfitError, choose

ISAS = ("arm", "x86")
ENGINES = ("gem5", "embedded")
MODES = ("se", "fs")
CPUS = {"hpi": ("arm",), "minor": ISAS, "o3": ISAS, "timing": ISAS, "atomic": ISAS}
DEFAULT_CPU = {"arm": "hpi", "x86": "minor"}
"""Also the only CPU that the embedded engine models on each ISA."""
_DEFAULT_UNDER_LINUX = {"arm": "hpi", "x86": "o3"}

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
    scheduled: bool = False
    """Whether Linux's scheduler switches to a server's thread for each call."""
    into_kernel: bool = False
    """Whether the kernel itself answers, so that it can serve no program's own handler."""

    def fits(self, isa: str, mode: str) -> bool:
        return isa in self.isas and mode in self.modes

    def require(self, isa: str, mode: str) -> None:
        if isa not in self.isas:
            raise UnfitError(f"{self.name} does not exist on {isa}; use --isa {self.isas[0]}")
        if mode not in self.modes:
            raise UnfitError(f"{self.name} needs --mode {self.modes[0]}")


def _of_linux(name: str, summary: str, scheduled: bool = True) -> Mechanism:
    return Mechanism(name, summary, own_processes=True, modes=("fs",), scheduled=scheduled)


def _into_kernel(name: str, summary: str) -> Mechanism:
    return Mechanism(name, summary, own_processes=False, modes=("fs",), into_kernel=True)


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
            "seL4's recorded paths, with long messages copied through shared memory",
            own_processes=True,
            traces=tuple(
                f"sel4-{{isa}}-{path}{message}"
                for message in ("", "-registers", "-slow")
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
            "VMFUNC in a trampoline, with messages copied through a shared buffer",
            own_processes=True,
            isas=("x86",),
            modes=MODES,
        ),
        _of_linux("pipe", "A pipe each way"),
        _of_linux("unix", "A Unix stream socket"),
        _of_linux("futex", "A futex, with messages copied through shared memory"),
        _of_linux("rpc", "Sun RPC, with XDR and record marking, over a Unix socket"),
        _of_linux("binder", "Transactions through Linux's Binder driver"),
        _of_linux("binder-xpc", "Binder's interface over xcall and a relay segment", False),
        _into_kernel("vdso", "A function that the kernel maps into the process"),
        _into_kernel("fastcall", "A Fastcall: a kernel function on a short path from the trap"),
        _into_kernel("syscall", "A system call"),
        _into_kernel("ioctl", "An ioctl on a device"),
    )
}
FOR_ANY_SERVICE = tuple(name for name, m in MECHANISMS.items() if not m.into_kernel)


def pick_cpu(isa: str, engine: str, name: str | None, mode: str = "se") -> str:
    usual = (_DEFAULT_UNDER_LINUX if mode == "fs" else DEFAULT_CPU)[isa]
    cpu = usual if name is None else choose("CPU", name, CPUS)
    if isa not in CPUS[cpu]:
        raise UnfitError(f"the CPU {cpu} does not exist on {isa}; the nearest is {usual}")
    if (mode, isa, cpu) == ("fs", "x86", "minor"):
        raise UnfitError(
            f"gem5's minor takes no interrupts on x86, so it cannot run Linux; use --cpu {usual}"
        )
    if engine == "embedded" and cpu != DEFAULT_CPU[isa]:
        raise UnfitError(
            f"the embedded engine has no model of the CPU {cpu} on {isa}; "
            f"use --cpu {DEFAULT_CPU[isa]}, or --engine gem5"
        )
    return cpu
