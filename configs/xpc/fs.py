"""Runs programs under Linux, with the add-on.

    gem5.opt configs/xpc/fs.py [OPTIONS] CLIENT [SERVER...] [-- GUEST ARGUMENTS]

--help lists the options.
"""

from __future__ import annotations

import sys
import tempfile
from importlib import import_module
from pathlib import Path
from typing import Any

import m5
from m5 import objects

import xpc_addon
import xpc_cores
import xpc_description
import xpc_exits
import xpc_overrides
import xpc_pages
import xpc_stats
import xpc_switching
import xpc_system
import xpc_user_board
from xpc.base import folders
from xpc.base.errors import InputError
from xpc.linux import initramfs
from xpc.linux.outcome import Outcome, last_lines
from xpc.results import events
from xpc.spec.handover import Launch, limit_message
from xpc.spec.params import Values
from xpc_watch import PoweredOffError, StoppedError, Watch


def _add_parts(system: Any, board: Any, told: Launch, values: Values) -> list[Any]:
    """Returns the cores that programs run on."""
    if told.board:
        theirs = xpc_user_board.load_unchanged(told.board, values)
        cores = xpc_system.cpus_of(theirs)
        bus = xpc_user_board.transplant(theirs, system, board.MEMORY_START)
        xpc_user_board.hand_over(cores, system.boot_cpu)
        board.add_devices(system, bus)
        return cores
    xpc_system.add_memory(system, values, board.MEMORY_START)
    system.cpu = xpc_cores.make_cores(told.boot.isa, told.cpu, values)
    if values["caches"] == "classic":
        xpc_system.add_caches(system, told.boot.isa, values, system.boot_cpu)
        board.add_devices(system, system.membus)
    else:
        board.add_devices(system, None)
        xpc_system.add_caches(system, told.boot.isa, values, system.boot_cpu, system.iobus)
    return list(system.cpu)


def make_system(told: Launch, scratch: Path) -> tuple[Any, list[Any]]:
    """Linux boots on system.boot_cpu, and programs run on the cores that it returns too."""
    booted, board = told.boot, import_module(f"xpc_board_{told.boot.isa}")
    values = booted.boot_values if told.save else booted.values
    values = xpc_system.without_add_on(values) if booted.stock else values
    system = board.new_system()
    system.mem_mode = "atomic_noncaching"
    system.readfile = told.payload
    system.terminal = objects.Terminal()
    # Stalls make simulated time pass quickly wherever Linux waits for it in a loop.
    system.boot_cpu = xpc_cores.make_cores(booted.isa, "boot", values, simulate_data_stalls=True)
    cores = _add_parts(system, board, told, values)
    for first, core in zip(system.boot_cpu, cores):
        core.switched_out = True
        core.max_insts_any_thread = told.max_instructions
        xpc_system.size_tlbs(board, first.mmu, booted.boot_values)  # as in the checkpoint
        xpc_system.size_tlbs(board, core.mmu, values)
    if told.study["timing"] != "all":
        system.untimed_cpu = xpc_switching.make_stand_ins(booted.isa, cores, values)
        for stand_in, core in zip(system.untimed_cpu, cores):
            stand_in.switched_out = True
            stand_in.clear_child("mmu")
            stand_in.mmu = core.mmu
    theirs = Path(booted.initramfs) if booted.initramfs and not told.restore else None
    vmlinux = None if told.restore else Path(booted.kernel)
    root = initramfs.make(Path(booted.init, "init"), theirs, vmlinux=vmlinux)
    (scratch / "initramfs").write_bytes(root)
    board.load_kernel(system, booted, scratch / "initramfs", scratch)
    if not told.board:
        xpc_overrides.apply(system, values, own_machine=True)
    return system, cores


def attach(system: Any, cores: list[Any], told: Launch) -> Any:
    return xpc_addon.attach_built(
        system,
        told.add_on,
        told.boot.boot_values if told.save else told.boot.values,
        events=Path(m5.options.outdir) / folders.EVENTS,
        counters=xpc_system.counters(cores, system.boot_cpu),
        timeline=Path(m5.options.outdir) / folders.TIMELINE_EVENTS if told.timeline else "",
        study=told.study,
    )


def await_request(watch: Watch, cause: str, booting: bool = False) -> None:
    if (found := watch.next_event(booting).cause) != cause:
        raise StoppedError(f"gem5 stopped: {found}")


def end_jobs(add_on: Any, told: Launch, status: int) -> None:
    """A program's own m5_exit or m5_fail ends its job, and Linux with it."""
    add_on.exit_job(status)
    if len(events.read(Path(m5.options.outdir) / folders.EVENTS)) < told.jobs:
        raise StoppedError("the job before this one ended Linux, by m5_exit or m5_fail")


def simulate(root: Any, cores: list[Any], add_on: Any, told: Launch) -> int:
    """Returns what init exits with."""
    system = root.system
    stand_ins = list(getattr(system, "untimed_cpu", ()))
    watch = Watch(system, add_on, xpc_switching.Runner(system, add_on, stand_ins, cores))
    statistics = xpc_stats.Span(root)
    if told.save or not told.restore:
        await_request(watch, "checkpoint", booting=not told.restore)
    if told.save:
        m5.checkpoint(told.save)
        if add_on:
            xpc_pages.save(add_on, Path(told.save))
        return 0
    await_request(watch, "switchcpu")
    m5.switchCpus(system, list(zip(system.boot_cpu, stand_ins or cores)), verbose=False)
    statistics.begin()
    watch.attach(told.keyboard, told.input)
    while True:
        cause, code = watch.next_event()
        if cause in xpc_exits.BY_GUEST:
            if add_on:
                end_jobs(add_on, told, code)
            return code
        if cause == xpc_exits.LIMIT:
            raise StoppedError(limit_message(told.max_instructions))
        if cause not in xpc_exits.IGNORED:
            raise StoppedError(f"gem5 stopped: {cause}")


def jobs_passed(folder: Path) -> bool:
    return all(job.passed for job in events.read(folder / folders.EVENTS).values())


def report_stop(folder: Path, add_on: Any, told: Launch, why: str) -> None:
    if told.jobs and (lines := last_lines(folder)):
        with (folder / folders.GUEST_OUTPUT).open("a") as output:
            print("The console's last lines:", *lines, sep="\n", file=output)
    if add_on:
        add_on.abandon(why)
    if jobs_passed(folder):  # none was running, to take the blame
        print(f"fatal: {why}", file=sys.stderr)


def main(scratch: Path) -> int:
    told = Launch.read(xpc_description.find("fs", scratch))
    system, cores = make_system(told, scratch)
    add_on = None if told.boot.stock else attach(system, cores, told)
    if told.debug_flags:
        xpc_addon.enable_debug_flags(told.debug_flags)
    root = xpc_system.root_of(system, full_system=True)
    m5.instantiate(told.restore or None)
    if add_on:
        add_on.getCCObject().rephases_dram = True
        if told.restore:
            xpc_pages.restore(add_on, Path(told.restore))
    folder = Path(m5.options.outdir)
    try:
        outcome = Outcome(simulate(root, cores, add_on, told))
    except StoppedError as stop:
        # A command may end by powering off. A job has no result unless its client ends.
        done = isinstance(stop, PoweredOffError) and not told.jobs and not told.save
        outcome = Outcome(problem="" if done else str(stop))
    if outcome.problem:
        report_stop(folder, add_on, told, outcome.problem)
    outcome.write(folder)
    print(f"Exiting @ tick {m5.curTick()}")
    return 0 if outcome == Outcome() and jobs_passed(folder) else 1


if __name__ == "__m5_main__":
    try:
        with tempfile.TemporaryDirectory(prefix="xpc-") as name:
            sys.exit(main(Path(name)))
    except InputError as error:
        print(f"fatal: {error}", file=sys.stderr)
        sys.exit(2)
