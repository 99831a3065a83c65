"""What an ISA must say of itself. No field has a default, so none can fall to another ISA's."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Linux:
    arch: str
    """Kbuild's name."""
    debian: str
    """The architecture of Debian's packages."""
    release: int
    """The Debian that they come from."""
    tirpc: tuple[str, str]
    """The version of its libtirpc-dev, and the SHA-256."""
    image: str
    """The target that QEMU boots."""
    headers: Mapping[str, str]
    """Files of the host's that the build needs, each with its Debian package."""
    stub: tuple[str, int] | None
    """The source of a boot stub, and the address that it is linked at."""
    cpu: str
    """The default."""
    unfit_cpus: Mapping[str, str]
    """Each with the reason."""
    most_memory: int
    console: str
    mitigations: str
    on_gem5: Callable[[int], Sequence[str]]
    """More of the command line, given the rate of the cycle counter in hertz."""
    stock_sees: tuple[str, ...]
    """Parameters that a boot learns only without the add-on."""
    qemu: tuple[str, ...]
    """The board."""


@dataclass(frozen=True)
class Tracing:
    registers: int
    """General ones, and as many vectors."""
    lengths: Sequence[int]
    alignment: int
    """Of an instruction."""
    own_events: tuple[str, ...]
    pairs: bool
    """Whether an instruction with two accesses moves a pair of registers."""
    split_multiply: bool
    """Whether gem5 fetches a product's halves with two more micro-ops."""
    halt: bytes
    """The instruction with which an idle core waits."""
    pc: str
    """gdb's name for it."""
    qemu: tuple[str, ...]
    """The board."""


@dataclass(frozen=True)
class Isa:
    name: str
    gnu: str
    """Its name to compilers, QEMU, Unicorn and uname."""
    gem5: str
    """How the names of gem5's classes for it begin."""
    elf_machines: tuple[int, ...]
    """That of its programs, and then any other that a kernel's image may have."""
    cpus: tuple[str, ...]
    cpu: str
    """The default unless a machine names one."""
    machine: str
    """The default, wherever the CPU that it names is the one that runs."""
    defaults: Mapping[str, int | bool]
    """Of parameters, where they are its own."""
    own_parameters: tuple[str, ...]
    """These act only on the ISAs that list them."""
    argument_registers: int
    """The general ones that a C call has."""
    program_flags: tuple[str, ...]
    """For the compiler, where the code goes into a program and not a shared library."""
    indexed_loads: bool
    """A load can add two registers for its address."""
    shows_caches: bool
    """Whether a program can ask for their sizes."""
    gem5_stacks_name: bool
    """Whether gem5's loader puts a copy of the program's name on its stack, as Linux does."""
    qemu_package: str
    """Debian's."""
    linux: Linux
    tracing: Tracing

    @property
    def zig_target(self) -> str:
        return f"{self.gnu}-linux-musl"

    @property
    def embedded_cpus(self) -> tuple[str, ...]:
        """Those that the embedded engine models."""
        return self.cpu, "o3"
