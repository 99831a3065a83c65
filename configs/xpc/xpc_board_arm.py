"""The least that AArch64 Linux boots on: a GIC, the generic timer and a UART."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple

from m5 import objects

from xpc.isas.arm import MEMORY_START
from xpc.spec.handover import Boot
from xpc.spec.params import MiB
from xpc_device_tree import cells, node, write

_STUB_BYTES = 2 * MiB
"""The boot stub and its spin table lie below the kernel, in memory that Linux is not told of."""
_SPIN_TABLE = MEMORY_START + MiB
_TREE_BYTES = 2 * MiB
_DISTRIBUTOR, _CPU_INTERFACE, _UART = 0x2C00_1000, 0x2C00_2000, 0x1C09_0000
_MOST_FOR_GICV2 = 8
"""Cores. More get a GICv3, with a redistributor for each."""
_V3_DISTRIBUTOR, _V3_REDISTRIBUTORS = 0x2C00_0000, 0x2C01_0000
_V3_DISTRIBUTOR_BYTES, _V3_REDISTRIBUTOR_BYTES = 0x1_0000, 0x2_0000
_V3_MAINTENANCE = 25
_FIRST_PPI, _FIRST_SPI, _UART_INTERRUPT = 16, 32, 37
_TIMERS = {"el3_phys": 29, "el1_phys": 30, "el1_virt": 27, "el2_ns_phys": 26}
_UNUSED_TIMERS = {"el2_ns_virt": 28, "el2_s_phys": 20, "el2_s_virt": 19}
_LEVEL_HIGH, _LEVEL_LOW_ON_EVERY_CORE = 0x4, 0xF08
_GIC_HANDLE, _CLOCK_HANDLE = 1, 2
_COUNTER_HZ = 25_000_000


class Devices(NamedTuple):
    distributor: int
    cpu_interface: int
    uart: int
    counter_hz: int


_FOR_LINUX = Devices(_DISTRIBUTOR, _CPU_INTERFACE, _UART, _COUNTER_HZ)


def new_system(devices: Devices = _FOR_LINUX) -> Any:
    """Armv8.0 with neither EL2 nor EL3, so that cores start where Linux runs."""
    extensions = ["LPAE", "FEAT_AES", "FEAT_PMULL", "FEAT_SHA1", "FEAT_SHA256", "FEAT_CRC32"]
    return objects.ArmSystem(
        release=objects.ArmRelease(extensions=extensions),
        have_large_asid_64=True,
        gic_cpu_addr=devices.cpu_interface,
    )


def _write_tree(path: Path, cores: int, memory: int) -> None:
    cpu = {"device_type": ["cpu"], "compatible": ["arm,armv8"], "enable-method": ["spin-table"]}
    cpus = [
        node(f"cpu@{core}", {**cpu, "reg": [core], "cpu-release-addr": cells(_SPIN_TABLE)})
        for core in range(cores)
    ]
    start = MEMORY_START + _STUB_BYTES
    if cores > _MOST_FOR_GICV2:
        kind, distributor = "arm,gic-v3", (_V3_DISTRIBUTOR, _V3_DISTRIBUTOR_BYTES)
        interfaces = (_V3_REDISTRIBUTORS, cores * _V3_REDISTRIBUTOR_BYTES)
    else:
        kind, distributor, interfaces = (
            "arm,gic-400",
            (_DISTRIBUTOR, 0x1000),
            (_CPU_INTERFACE, 0x2000),
        )
    gic = {
        "compatible": [kind],
        "interrupt-controller": [],
        "#interrupt-cells": [3],
        "reg": cells(*distributor, *interfaces),
        "phandle": [_GIC_HANDLE],
    }
    ppis = [(1, number - _FIRST_PPI, _LEVEL_LOW_ON_EVERY_CORE) for number in _TIMERS.values()]
    timer = {"compatible": ["arm,armv8-timer"], "interrupts": [c for ppi in ppis for c in ppi]}
    clock = {
        "compatible": ["fixed-clock"],
        "#clock-cells": [0],
        "clock-frequency": [24_000_000],
        "phandle": [_CLOCK_HANDLE],
    }
    uart = {
        "compatible": ["arm,pl011", "arm,primecell"],
        "reg": cells(_UART, 0x1000),
        "interrupts": [0, _UART_INTERRUPT - _FIRST_SPI, _LEVEL_HIGH],
        "clocks": [_CLOCK_HANDLE, _CLOCK_HANDLE],
        "clock-names": ["uartclk", "apb_pclk"],
    }
    ram = {"device_type": ["memory"], "reg": cells(start, memory - _STUB_BYTES)}
    parts = [
        node("cpus", {"#address-cells": [1], "#size-cells": [0]}, cpus),
        node(f"memory@{start:x}", ram),
        node(f"interrupt-controller@{distributor[0]:x}", gic),
        node("timer", {**timer, "always-on": []}),
        node("clock", clock),
        node(f"serial@{_UART:x}", uart),
    ]
    write(path, {"interrupt-parent": [_GIC_HANDLE]}, parts)


def _add_gic(system: Any, devices: Devices) -> Any:
    if len(system.boot_cpu) <= _MOST_FOR_GICV2:
        system.board.gic = objects.Gic400(
            dist_addr=devices.distributor, cpu_addr=devices.cpu_interface
        )
        return system.board.gic
    # It counts the cores as it starts, and parts start in the order of their names.
    system.gic = objects.Gicv3(
        dist_addr=_V3_DISTRIBUTOR,
        redist_addr=_V3_REDISTRIBUTORS,
        maint_int=objects.ArmPPI(num=_V3_MAINTENANCE),
        gicv4=False,
        its=objects.NULL,
    )
    return system.gic


def add_devices(
    system: Any, membus: Any, devices: Devices = _FOR_LINUX, to_gic: Any = None
) -> None:
    """With no `membus`, Ruby is to connect system.iobus. `to_gic` is a port in place of a bus's."""
    if membus is None:
        system.iobus = objects.IOXBar()
    timers = {
        f"int_{name}": objects.ArmPPI(num=number, int_type="IRQ_TYPE_LEVEL_LOW")
        for name, number in {**_TIMERS, **_UNUSED_TIMERS}.items()
    }
    board = system.board = objects.RealView()
    gic = _add_gic(system, devices)
    board.counter = objects.SystemCounter(freqs=[devices.counter_hz])
    board.timer = objects.GenericTimer(cntfrq=devices.counter_hz, **timers)
    board.uart = objects.Pl011(
        pio_addr=devices.uart, interrupt=objects.ArmSPI(num=_UART_INTERRUPT), device=system.terminal
    )
    bus = system.iobus if membus is None else membus
    gic.pio = bus.mem_side_ports if to_gic is None else to_gic
    board.uart.pio = bus.mem_side_ports


def load_kernel(system: Any, boot: Boot, initramfs: Path, scratch: Path) -> None:
    memory = int(boot.values["memory.size"])
    _write_tree(scratch / "board.dtb", int(boot.values["cores"]), memory)
    system.workload = objects.ArmFsLinux(
        object_file=boot.kernel,
        command_line=boot.command_line,
        boot_loader=[f"{boot.init}/stub"],
        cpu_release_addr=_SPIN_TABLE,
        load_addr_offset=MEMORY_START + _STUB_BYTES,
        dtb_filename=str(scratch / "board.dtb"),
        dtb_addr=MEMORY_START + memory // 2 - _TREE_BYTES,
        initrd_filename=str(initramfs),
        initrd_addr=MEMORY_START + memory // 2,
        on_panic="Continue",  # until the console has all of the message
        on_oops="Continue",
    )


def size_tlbs(mmu: Any, code: int, data: int) -> None:
    """Without gem5's own second level."""
    mmu.itb = objects.ArmTLB(entry_type="instruction", size=code)
    mmu.dtb = objects.ArmTLB(entry_type="data", size=data)
