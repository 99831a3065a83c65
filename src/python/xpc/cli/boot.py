"""xpc boot"""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from xpc.base import folders
from xpc.base.errors import InputError, choose
from xpc.building import build, products
from xpc.cli import options as shared
from xpc.isas import ISAS
from xpc.linux import checkpoints, console, payload, roots
from xpc.spec import elf, limits, machines, plan, userland
from xpc.spec import gem5 as gem5_builds
from xpc.spec.catalog import SHIPPED
from xpc.spec.handover import DEFAULT_MAX_INSTRUCTIONS, Launch
from xpc.spec.targets import pick_cpu
from xpc.spec.userland import Command, Userland


def _static(program: Path | None, started: Command | None) -> list[elf.Program]:
    """`program` is the command's file, if it was added."""
    if program and not started and program.is_file() and elf.is_elf(program):
        return [elf.inspect(program)]
    return []


def _pick_isa(
    asked: str | None, given: Userland, command: Command | None, static: list[elf.Program]
) -> str | None:
    isa = asked and choose("ISA", asked, ISAS)
    programs = [elf.inspect_kernel(Path(given.kernel))] if given.kernel else []
    isa = elf.common_isa(programs + static, isa) if programs or static else isa
    return userland.isa_of(command, given, isa)


def boot(
    command: Annotated[
        list[str] | None, typer.Argument(metavar="[-- COMMAND]", show_default=False)
    ] = None,
    isa: shared.Isa = None,
    add: shared.Added = None,
    packages: shared.Packages = None,
    cpu: Annotated[
        str, typer.Option(metavar=shared.CPU_NAMES, help="What COMMAND runs on.")
    ] = "atomic",
    machine: shared.Machine = None,
    settings: shared.Settings = None,
    terminal: Annotated[
        bool, typer.Option("--terminal", help="Type at the console. COMMAND defaults to sh.")
    ] = False,
    quiet: Annotated[bool, typer.Option("--quiet", help="Leave out the boot's messages.")] = False,
    kernel: shared.Kernel = None,
    initramfs: shared.Initramfs = None,
    stock: Annotated[bool, typer.Option("--stock", help="Leave the add-on out.")] = False,
    max_instructions: shared.MaxInstructions = str(DEFAULT_MAX_INSTRUCTIONS),
    gem5: shared.Gem5 = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep gem5's files in a new or empty folder.")
    ] = None,
) -> int:
    """Boot Linux on gem5, run a command, and return its exit status.

    The kernel is built on first use, and each machine is booted only once.
    """
    words = command or (["sh"] if terminal else ["uname", "-a"])
    given = Userland(shared.split(packages), add or (), kernel, initramfs)
    given.check("fs")
    files = userland.added(given.add)
    program = files.get(os.path.normpath(Path(userland.HOME, words[0])))
    started = userland.inspect(program, words[0]) if program else None
    static = _static(program, started)
    isa = _pick_isa(isa, given, started, static)
    isa = isa or machines.load(machine or machines.PLAIN).isa
    described = machines.load(machine or machines.default_for(isa, cpu, on_gem5=True))
    cpu = pick_cpu(isa, "gem5", cpu, "fs")
    chosen = SHIPPED.parse_all(SHIPPED.split_assignments(settings or ()))
    values = SHIPPED.resolve(SHIPPED.defaults_on(isa), described.values_on(cpu), chosen)
    limits.check_mode(isa, "fs", values)
    limit = plan.count("--max-instructions", max_instructions)
    if terminal and stock:
        raise InputError("--terminal types through the add-on, which --stock leaves out")
    on_console = terminal or kernel is not None  # the user's kernel may lack our driver
    stream = payload.CONSOLE if on_console else payload.HOST
    stdin = console.whole_input(payload.room(values)) if kernel and not terminal else stream
    work = payload.of_command(words, files, values, stdin, stream)
    if out:
        folders.check_unused(out)
    found = gem5_builds.for_linux(gem5)
    found.require(isa)
    limits.check_simulator(found, cpu, values)
    runs = None if static else Command(words[0])
    root = roots.prepare(replace(given, add=()), isa, values, runs, static)
    roots.check_room(root, len(work), values)

    booted = checkpoints.prepare(isa, values, given, stock)
    add_on = ""
    if not stock:
        build.ensure(products.add_on(found))
        add_on = str(products.add_on(found).described)
    checkpoint = checkpoints.ensure(found, booted, add_on, root.packages)
    if not quiet:
        console.show_messages((checkpoint / folders.CONSOLE).read_bytes(), sys.stderr)
    launch = Launch(booted, add_on, restore=str(checkpoint), cpu=cpu, max_instructions=limit)
    return console.run(found.binary, launch, work, out and folders.claim(out), terminal, on_console)
