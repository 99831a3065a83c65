"""Runs programs in syscall emulation, with the add-on.

    gem5.opt configs/xpc/se.py [OPTIONS] CLIENT [SERVER...] [-- GUEST ARGUMENTS]

gem5's output folder also gets guest.out, and events.jsonl with a line for each region.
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
import xpc_exits
import xpc_options
import xpc_system
from xpc import folders, placement, workload
from xpc.errors import InputError

_FINISHED = "exiting with last active thread context"
_TIME_UP = "simulate() limit reached"
_PATIENCE = 5.0


def parse_arguments(words: list[str]) -> argparse.Namespace:
    parser = xpc_options.make_parser("se.py", __doc__)
    parser.add_argument("--no-regions", action="store_true", help="write no events.jsonl")
    parser.add_argument("--workload", type=Path, help=argparse.SUPPRESS)  # both from `xpc run`
    parser.add_argument("--add-on", type=Path, help=argparse.SUPPRESS)
    return xpc_options.parse(parser, words)


def describe(options: argparse.Namespace) -> workload.Workload:
    if options.workload:
        return workload.Workload.from_json(options.workload.read_text())
    return xpc_options.describe(options, "se")


def load_processes(system: Any, work: workload.Workload) -> list[xpc_addon.Member]:
    output = str(Path(m5.options.outdir).absolute() / folders.GUEST_OUTPUT)
    system.processes = [
        objects.Process(
            executable=process.path,
            cmd=process.arguments,
            env=workload.padded(process.arguments, process.environment, process.name),
            pid=pid,
            input=work.input_of(process),
            output=output,
            errout=output,
        )
        for pid, process in enumerate(work.processes, workload.FIRST_PID)
    ]
    system.workload = objects.SEWorkload.init_compatible(work.processes[0].path)
    for cpu in system.cpu:
        cpu.workload = system.processes[0]
        cpu.max_insts_any_thread = work.max_instructions
    return [
        xpc_addon.Member(process, described.job, described.client)
        for process, described in zip(system.processes, work.processes)
    ]


def simulate(system: Any, add_on: Any, work: workload.Workload) -> int:
    """Returns the exit status."""
    while True:
        before = sum(cpu.totalInsts() for cpu in system.cpu)
        event = m5.simulate(m5.ticks.fromSeconds(_PATIENCE))
        cause = event.getCause()
        if cause == _TIME_UP:
            if before < sum(cpu.totalInsts() for cpu in system.cpu) or (add_on and add_on.asleep()):
                continue
            cause = f"no instruction retired in {_PATIENCE:g} simulated seconds"
        if cause == _FINISHED or (cause in xpc_exits.BY_GUEST and not add_on):
            print(f"Exiting @ tick {m5.curTick()} because {cause}")
            return 1 if event.getCode() else 0
        if cause in xpc_exits.IGNORED:
            continue
        if not add_on:
            print(f"Stopped @ tick {m5.curTick()} because {cause}")
            return 1
        if cause in xpc_exits.BY_GUEST:
            add_on.exit_job(event.getCode())
        else:
            add_on.abandon(
                work.limit_message if cause == xpc_exits.LIMIT else f"gem5 stopped: {cause}"
            )


def main() -> int:
    options = parse_arguments(sys.argv[1:])
    scratch = tempfile.TemporaryDirectory(prefix="xpc-")
    work = placement.place_all(describe(options), Path(scratch.name))
    system = xpc_system.make_system(work.isa, work.cpu, work.values)
    members = load_processes(system, work)
    add_on = None
    if not options.stock:
        add_on = xpc_addon.attach(
            system,
            settings={p.name: work.values[p.name] for p in xpc_addon.OWN_PARAMS.values()},
            events="" if options.no_regions else Path(m5.options.outdir) / folders.EVENTS,
            counters=xpc_system.counters(system),
            extensions=options.extension,
            members=members,
            built=options.add_on,
            timeline=Path(m5.options.outdir) / folders.TIMELINE_EVENTS if work.timeline else "",
            traces=work.traces,
            # With no model of paging, one process is to run just as on stock gem5.
            place_pages=bool(work.values["tlb.model"]) or len(members) > 1,
        )
    elif len(members) > 1:
        raise InputError("--stock runs one process only")
    if options.debug_flags:
        xpc_addon.enable_debug_flags(options.debug_flags)
    objects.Root(full_system=False, system=system)
    m5.instantiate()
    if add_on:
        add_on.getCCObject().own_script = True
    return simulate(system, add_on, work)


if __name__ == "__m5_main__":
    try:
        sys.exit(main())
    except InputError as error:
        print(f"fatal: {error}", file=sys.stderr)
        sys.exit(2)
