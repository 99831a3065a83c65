"""Boots the user's seL4 with our root task, which runs one job. Only `xpc` starts it."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import _m5.core
import m5
from m5 import objects

import xpc_addon
import xpc_board_arm as board
import xpc_cores
import xpc_exits
import xpc_overrides
import xpc_stats
import xpc_system
from xpc.base import folders
from xpc.base.errors import InputError
from xpc.base.headers import constant
from xpc.isas import arm
from xpc.results import events
from xpc.spec.handover import Live, limit_message

_DEVICES = board.Devices(
    arm.VIRT_DISTRIBUTOR, arm.VIRT_CPU_INTERFACE, arm.VIRT_UART, counter_hz=62_500_000
)
_CLEAR_SGIS, _HIGHEST_PENDING = 0xF10, 0x18
_UNHEARD_INTERRUPT = 21
_TIME_UP = "simulate() limit reached"
_HANG_SECONDS = 0.1
"""The kernel's longest work here is to clear a block of memory."""


def _way_to_gic(system: Any) -> Any:
    """gem5's GIC would panic at two registers, neither of which is on the path of a call.

    By one seL4 clears pending SGIs as it boots. By the other it asks, while it clears memory,
    whether an interrupt is waiting. Here none is.
    """
    bus, sgis = system.membus.mem_side_ports, _DEVICES.distributor + _CLEAR_SGIS
    pending = _DEVICES.cpu_interface + _HIGHEST_PENDING
    system.no_sgis = objects.IsaFake(pio_addr=sgis, pio_size=16, pio=bus)
    system.none_pending = objects.IsaFake(pio_addr=pending, pio_size=4, ret_data32=1023, pio=bus)
    ranges = [
        objects.AddrRange(_DEVICES.distributor, sgis),
        objects.AddrRange(_DEVICES.cpu_interface, pending),
        objects.AddrRange(pending + 4, _DEVICES.cpu_interface + 0x2000),
    ]
    system.gic_window = objects.RangeAddrMapper(
        original_ranges=ranges, remapped_ranges=ranges, cpu_side_port=bus
    )
    return system.gic_window.mem_side_port


def make_system(told: Live) -> Any:
    values = told.values
    system = board.new_system(_DEVICES)
    system.mem_mode = "atomic_noncaching"
    system.terminal = objects.Terminal()
    system.boot_cpu = xpc_cores.make_cores("arm", "boot", values)
    xpc_system.add_memory(system, values, arm.VIRT_MEMORY)
    system.cpu = xpc_cores.make_cores("arm", told.cpu, values)
    xpc_system.add_caches(system, "arm", values, system.boot_cpu)
    board.add_devices(system, system.membus, _DEVICES, _way_to_gic(system))
    if not told.ticks:
        system.board.timer.int_el1_virt.num = _UNHEARD_INTERRUPT
    # seL4 maps all of the addresses below memory too, and O3 reads them on wrong paths.
    system.nothing = objects.IsaFake(
        pio_addr=0, pio_size=arm.VIRT_MEMORY, fake_mem=True, pio=system.membus.default
    )
    for first, core in zip(system.boot_cpu, system.cpu):
        core.switched_out = True
        core.max_insts_any_thread = told.max_instructions
        xpc_system.size_tlbs(board, first.mmu, values)
        xpc_system.size_tlbs(board, core.mmu, values)
    system.workload = objects.ArmFsWorkload(
        object_file=told.kernel,
        boot_loader=[told.root_task],
        cpu_release_addr=arm.VIRT_MEMORY,  # gem5 wants one, and leaves it alone
        load_addr_mask=(1 << 32) - 1,
        extras=[told.job],
        extras_addrs=[constant("XPC_SEL4_JOB")],
    )
    xpc_overrides.apply(system, values, own_machine=True)
    return system


def simulate(root: Any, add_on: Any, told: Live) -> str:
    """Returns why it has stopped early, if it has."""
    system, statistics = root.system, xpc_stats.Span(root)
    while True:
        before = add_on.user_instructions()
        cause = m5.simulate(m5.ticks.fromSeconds(_HANG_SECONDS)).getCause()
        _m5.core.setLogLevel(_m5.core.LogLevel.WARN)
        if cause == "switchcpu":
            m5.switchCpus(system, list(zip(system.boot_cpu, system.cpu)), verbose=False)
            statistics.begin()
        elif cause in xpc_exits.BY_GUEST:
            return ""
        elif cause == xpc_exits.LIMIT:
            return limit_message(told.max_instructions)
        elif cause == _TIME_UP and add_on.user_instructions() == before:
            return f"a hang: seL4 ran no program for {_HANG_SECONDS:g} simulated seconds"
        elif cause != _TIME_UP and cause not in xpc_exits.IGNORED:
            return f"gem5 stopped: {cause}"


def main() -> int:
    told = Live.read(Path(sys.argv[1].partition("=")[2]))
    system, log = make_system(told), Path(m5.options.outdir) / folders.EVENTS
    counters = xpc_system.counters(list(system.cpu), system.boot_cpu)
    add_on = xpc_addon.attach_built(
        system,
        told.add_on,
        told.values,
        events=log,
        counters=counters,
        timeline="",
        study=told.study,
    )
    if told.debug_flags:
        xpc_addon.enable_debug_flags(told.debug_flags)
    root = xpc_system.root_of(system, full_system=True)
    m5.instantiate()
    add_on.getCCObject().rephases_dram = True
    if why := simulate(root, add_on, told):
        add_on.abandon(why)
    passed = all(job.passed for job in events.read(log).values())
    if why and passed:  # no job had begun, to take the blame
        print(f"fatal: {why}", file=sys.stderr)
    return int(bool(why) or not passed)


if __name__ == "__m5_main__":
    try:
        sys.exit(main())
    except InputError as error:
        print(f"fatal: {error}", file=sys.stderr)
        sys.exit(2)
