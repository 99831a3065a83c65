"""The least that RISC-V Linux boots on: memory, and the add-on for its firmware."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from m5 import objects

from xpc.base.errors import InputError
from xpc.base.headers import constant
from xpc.isas.riscv import MEMORY_START
from xpc.spec.handover import Boot
from xpc.spec.params import MiB
from xpc_device_tree import cells, node, write

_KERNEL = MEMORY_START + 2 * MiB
"""The boot stub lies below, in memory that Linux is not told of."""
_TREE_BYTES = 2 * MiB


def new_system() -> Any:
    system = objects.System()
    system._has_our_firmware = True
    return system


def add_devices(system: Any, membus: Any) -> None:
    """With no `membus`, Ruby is to connect system.iobus."""
    if membus is None:
        system.iobus = objects.IOXBar()


def _cpu(number: int) -> Any:
    interrupts = {
        "compatible": ["riscv,cpu-intc"],
        "interrupt-controller": [],
        "#interrupt-cells": [1],
    }
    own = {
        "device_type": ["cpu"],
        "compatible": ["riscv"],
        "reg": [number],
        "riscv,isa": ["rv64imafdc"],
        "mmu-type": ["riscv,sv39"],
    }
    return node(f"cpu@{number}", own, [node("interrupt-controller", interrupts)])


def load_kernel(system: Any, boot: Boot, initramfs: Path, scratch: Path) -> None:
    if boot.stock:
        raise InputError("--stock cannot boot RISC-V, whose firmware is the add-on")
    end = MEMORY_START + int(boot.values["memory.size"])
    middle = (MEMORY_START + end) // 2
    cpus = {"#address-cells": [1], "#size-cells": [0]}
    cpus["timebase-frequency"] = [constant("XPC_RISCV_TIMER_HZ")]
    root = {
        "linux,initrd-start": cells(middle),
        "linux,initrd-end": cells(middle + initramfs.stat().st_size),
    }
    parts = [
        node("cpus", cpus, [_cpu(number) for number in range(int(boot.values["cores"]))]),
        node(
            f"memory@{_KERNEL:x}", {"device_type": ["memory"], "reg": cells(_KERNEL, end - _KERNEL)}
        ),
        node("chosen", root),
    ]
    write(scratch / "board.dtb", {}, parts)
    system.workload = objects.RiscvLinux(
        object_file=f"{boot.init}/stub",
        extras=[boot.kernel, str(initramfs)],
        extras_addrs=[_KERNEL, middle],
        command_line=boot.command_line,
        dtb_filename=str(scratch / "board.dtb"),
        dtb_addr=middle - _TREE_BYTES,
    )


def size_tlbs(mmu: Any, code: int, data: int) -> None:
    mmu.itb.size, mmu.dtb.size = code, data
    mmu.pmp.pmp_entries = 0  # there is no firmware in memory to protect
    if "misaligned" in mmu.pma_checker._params:  # which firmware would have to emulate
        mmu.pma_checker.misaligned = [objects.AddrRange(MEMORY_START, size="16GiB")]
