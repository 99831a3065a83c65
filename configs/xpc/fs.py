"""Runs programs under Linux, with the add-on.

    gem5.opt configs/xpc/fs.py [OPTIONS] CLIENT [SERVER...] [-- GUEST ARGUMENTS]

It starts from the checkpoint that `xpc boot` or `xpc run` has kept of the same machine, and boots
if there is none. It builds nothing, so run `xpc boot --isa ISA` once first. gem5's output folder
also gets guest.out, the console in system.terminal, and events.jsonl with a line for each region.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
from pathlib import Path
from typing import Any

import m5
from m5 import objects

import xpc_addon
import xpc_board_arm
import xpc_board_x86
import xpc_exits
import xpc_options
import xpc_stats
import xpc_system
from xpc import events, folders, products, workload
from xpc.errors import InputError
from xpc.linux import initramfs, kernel, launch, machine, payload
from xpc.linux.launch import Launch, Outcome
from xpc_watch import PoweredOffError, StoppedError, Watch

_BOARDS: dict[str, Any] = {"arm": xpc_board_arm, "x86": xpc_board_x86}


def describe(options: argparse.Namespace, scratch: Path) -> Launch:
    if options.launch:
        return Launch.read(options.launch)
    work = xpc_options.describe(options, "fs")
    machine.check(work.isa, work.values)
    vmlinux, init = kernel.describe(work.isa).vmlinux, products.init(work.isa).path
    if not (vmlinux.exists() and init.exists()):
        raise InputError(f"Linux is not built yet; run `xpc boot --isa {work.isa}`")
    booted = machine.Machine(work.isa, work.values, str(vmlinux), str(init), stock=options.stock)
    checkpoint = booted.checkpoint(xpc_addon.this_gem5())
    (scratch / "payload").write_bytes(payload.of_workload(work))
    return Launch(
        booted,
        restore=str(checkpoint) if checkpoint.exists() else "",
        cpu=work.cpu,
        payload=str(scratch / "payload"),
        jobs=1,
        max_instructions=work.max_instructions,
        debug_flags=options.debug_flags or "",
    )


def make_system(told: Launch, scratch: Path) -> Any:
    """Linux boots on system.boot_cpu, and programs run on system.cpu."""
    booted, board = told.machine, _BOARDS[told.machine.isa]
    values = booted.boot_values if told.save else booted.values
    system = board.new_system()
    system.mem_mode = "atomic_noncaching"
    system.readfile = told.payload
    xpc_system.add_memory(system, values, board.MEMORY_START)
    system.cpu = xpc_system.make_cores(booted.isa, told.cpu, values)
    # Stalls make simulated time pass quickly wherever Linux waits for it in a loop.
    system.boot_cpu = xpc_system.make_cores(booted.isa, "boot", values, simulate_data_stalls=True)
    for first, core in zip(system.boot_cpu, system.cpu):
        core.switched_out = True
        core.max_insts_any_thread = told.max_instructions
        xpc_system.add_caches(system, core, first, values)
        board.size_tlbs(first.mmu, booted.boot_values["tlb.entries"])  # as in the checkpoint
        board.size_tlbs(core.mmu, values["tlb.entries"])
    system.terminal = objects.Terminal()
    board.add_devices(system, list(system.boot_cpu))
    theirs = Path(booted.initramfs) if booted.initramfs and not told.restore else None
    (scratch / "initramfs").write_bytes(initramfs.make(Path(booted.init, "init"), theirs))
    board.load_kernel(system, booted, scratch / "initramfs", scratch)
    return system


def attach(system: Any, told: Launch, extensions: list[str]) -> Any:
    values = told.machine.boot_values if told.save else told.machine.values
    return xpc_addon.attach(
        system,
        settings={p.name: values[p.name] for p in xpc_addon.OWN_PARAMS.values()},
        events=Path(m5.options.outdir) / folders.EVENTS,
        counters=xpc_system.counters(system),
        extensions=extensions,
        built=Path(told.add_on) if told.add_on else None,
    )


def await_request(watch: Watch, cause: str, booting: bool = False) -> None:
    if (found := watch.next_event(booting).getCause()) != cause:
        raise StoppedError(f"gem5 stopped: {found}")


def end_jobs(add_on: Any, told: Launch, status: int) -> None:
    """A program's own m5_exit or m5_fail ends its job, and Linux with it."""
    add_on.exit_job(status)
    if len(events.read(Path(m5.options.outdir) / folders.EVENTS)) < told.jobs:
        raise StoppedError("the job before this one ended Linux, by m5_exit or m5_fail")


def simulate(root: Any, add_on: Any, told: Launch) -> int:
    """Returns what init exits with."""
    system = root.system
    watch, statistics = Watch(system, add_on), xpc_stats.Span(root)
    if not told.restore:
        await_request(watch, "checkpoint", booting=True)
    if told.save:
        m5.checkpoint(told.save)
        return 0
    await_request(watch, "switchcpu")
    m5.switchCpus(system, list(zip(system.boot_cpu, system.cpu)), verbose=False)
    statistics.begin()
    watch.attach(told.keyboard, told.input)
    while True:
        event = watch.next_event()
        cause = event.getCause()
        if cause in xpc_exits.BY_GUEST:
            if add_on:
                end_jobs(add_on, told, event.getCode())
            return int(event.getCode())
        if cause == xpc_exits.LIMIT:
            raise StoppedError(workload.limit_message(told.max_instructions))
        if cause not in xpc_exits.IGNORED:
            raise StoppedError(f"gem5 stopped: {cause}")


def jobs_passed(folder: Path) -> bool:
    return all(job.passed for job in events.read(folder / folders.EVENTS).values())


def report_stop(folder: Path, add_on: Any, told: Launch, why: str) -> None:
    if told.jobs and (lines := launch.last_lines(folder)):
        with (folder / folders.GUEST_OUTPUT).open("a") as output:
            print("The console's last lines:", *lines, sep="\n", file=output)
    if add_on:
        add_on.abandon(why)
    if jobs_passed(folder):  # none was running, to take the blame
        print(f"fatal: {why}", file=sys.stderr)


def main(scratch: Path) -> int:
    parser = xpc_options.make_parser("fs.py", __doc__)
    parser.add_argument("--launch", type=Path, help=argparse.SUPPRESS)  # from `xpc`
    options = xpc_options.parse(parser, sys.argv[1:])
    told = describe(options, scratch)
    system = make_system(told, scratch)
    add_on = None if told.machine.stock else attach(system, told, options.extension)
    if told.debug_flags:
        xpc_addon.enable_debug_flags(told.debug_flags)
    root = objects.Root(full_system=True, system=system)
    m5.instantiate(told.restore or None)
    folder = Path(m5.options.outdir)
    try:
        outcome = Outcome(simulate(root, add_on, told))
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
