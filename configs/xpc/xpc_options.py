"""The options that se.py and fs.py share."""

from __future__ import annotations

import argparse
import os
from pathlib import Path

import xpc_addon
from xpc import elf, machines, params, plan, targets, workload
from xpc.errors import InputError, choose
from xpc.traces import image


def make_parser(name: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=name, description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("programs", nargs="*", type=Path, metavar="ELF")
    add("--isa", help="default: the ELF's")
    add("--cpu", help=", ".join(targets.CPUS))
    add("--machine", default=machines.DEFAULT, metavar="NAME|FILE")
    add("--set", action="append", default=[], metavar="KEY=VALUE")
    add("--mechanism", default="xpc", help="for a program that uses ipc.h; default: xpc")
    add("--iterations", metavar="N")
    add("--max-instructions", default=workload.DEFAULT_MAX_INSTRUCTIONS, metavar="N")
    add("--stdin", type=Path, default=Path(os.devnull), metavar="FILE")
    add("--debug-flags", help="gem5's, and Xpc, XpcKernel and XpcTlb")
    add("--extension", action="append", default=[], metavar="FILE.cc")
    add("--stock", action="store_true", help="the same machine, with no add-on")
    return parser


def parse(parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    """What follows `--` is the guest's."""
    own = words.index("--") if "--" in words else len(words)
    return parser.parse_args(words[:own], argparse.Namespace(arguments=words[own + 1 :]))


def describe(options: argparse.Namespace, mode: str) -> workload.Workload:
    if not options.programs:
        raise InputError("name an ELF to run; see --help")
    programs = [elf.inspect(path) for path in options.programs]
    isa = elf.common_isa(programs, options.isa and choose("ISA", options.isa, targets.ISAS))
    xpc_addon.this_gem5().require(isa)
    chosen = params.parse_all(params.split_assignments(options.set))
    values = params.resolve(params.defaults_on(isa), machines.load(options.machine), chosen)
    mechanism = choose("mechanism", options.mechanism, targets.MECHANISMS)
    targets.MECHANISMS[mechanism].require(isa, mode)
    guest = {**values, "mechanism": mechanism}
    if options.iterations:
        guest["iterations"] = plan.count("--iterations", options.iterations)
    return workload.Workload(
        isa,
        targets.pick_cpu(isa, "gem5", options.cpu, mode),
        values,
        workload.job_processes(0, programs, guest, options.arguments),
        plan.count("--max-instructions", options.max_instructions),
        workload.check_input(options.stdin),
        image.build(workload.traces_of(isa, [mechanism])),
        mode=mode,
    )
