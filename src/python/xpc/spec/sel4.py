"""The mode sel4: which kernels it boots, and what it can run on them."""

from __future__ import annotations

import struct
from dataclasses import dataclass
from pathlib import Path

from xpc.base import memo
from xpc.base.errors import InputError, UnfitError
from xpc.isas.arm import VIRT_CPU_INTERFACE, VIRT_DISTRIBUTOR, VIRT_MEMORY
from xpc.spec import elf
from xpc.spec.catalog import SHIPPED
from xpc.spec.params import Values

ISA = "arm"
_MOST_CORES = 2
_STACK_BYTES = 4096
_UNFIT = {
    "ksCurSC": "MCS",
    "invokeSchedControl_ConfigureFlags": "MCS",
    "vcpu_switch": "hypervisor support",
    "armHSCurVCPU": "hypervisor support",
    "setBreakpoint": "the hardware debug API",
}
"""Symbols of the options that change its interface."""


@dataclass(frozen=True)
class Kernel:
    path: Path
    entry: int
    memory: int
    cores: int

    def fixes(self) -> Values:
        return {"memory.size": self.memory, "cores": self.cores}

    def check(self, settings: Values) -> None:
        for name, value in self.fixes().items():
            if settings.get(name, value) != value:
                built = f"{name}={SHIPPED.show(name, value)}"
                raise UnfitError(f"{self.path.name} was built for {built}, and takes no other")


@memo.reads_files
def inspect(path: Path) -> Kernel:
    from elftools.elf.elffile import ELFFile
    from elftools.elf.sections import SymbolTableSection

    if (isa := elf.inspect(path).isa) != ISA:
        raise UnfitError(f"{path} is for {isa}, and seL4 runs live only on arm")
    with path.open("rb") as stream:
        file = ELFFile(stream)
        table = file.get_section_by_name(".symtab")
        named = table.iter_symbols() if isinstance(table, SymbolTableSection) else ()
        symbols = {symbol.name: symbol.entry for symbol in named}
        if not {"avail_p_regs", "kernel_device_frames", "kernel_stack_alloc"} <= symbols.keys():
            raise InputError(f"{path} is not seL4's own kernel.elf, or is stripped")

        def words(name: str) -> tuple[int, ...]:
            stream.seek(next(file.address_offsets(symbols[name].st_value)))
            count = symbols[name].st_size // 8
            return struct.unpack(f"<{count}Q", stream.read(8 * count))

        memory, devices = words("avail_p_regs"), words("kernel_device_frames")
    for name in sorted(_UNFIT.keys() & symbols.keys()):
        raise UnfitError(f"{path} has {_UNFIT[name]}; build it without")
    if memory[::2] != (VIRT_MEMORY,) or not {VIRT_DISTRIBUTOR, VIRT_CPU_INTERFACE} <= set(devices):
        raise UnfitError(f"{path} is not for the platform qemu-arm-virt with a GICv2")
    cores = symbols["kernel_stack_alloc"].st_size // _STACK_BYTES
    if cores > _MOST_CORES:
        raise UnfitError(f"{path} is for {cores} cores, and the limit is {_MOST_CORES}")
    return Kernel(path.absolute(), file.header.e_entry, memory[1] - memory[0], cores)
