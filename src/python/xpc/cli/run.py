"""xpc run"""

import os
import sys
from functools import partial
from pathlib import Path
from typing import Annotated, Any, cast

import typer
from typer.core import TyperCommand

from xpc.analysis import tables
from xpc.base import folders, progress
from xpc.cli import options as shared
from xpc.running import whole
from xpc.spec.catalog import NO_MECHANISM, with_extensions
from xpc.spec.handover import DEFAULT_MAX_INSTRUCTIONS
from xpc.spec.plan import Options, Plan, make_plan
from xpc.spec.study import Study
from xpc.spec.userland import Userland

_ECHO_BYTES = 4096


class Command(TyperCommand):
    """Keeps what follows `--` apart from the ELFs."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        own = args.index("--") if "--" in args else len(args)
        ctx.meta["guest"] = args[own + 1 :]
        return super().parse_args(ctx, args[:own])


def _echo_guest(path: Path) -> None:
    with path.open("rb") as file:
        skipped = file.seek(max(0, os.fstat(file.fileno()).st_size - _ECHO_BYTES))
        text = file.read().decode(errors="replace")
    if skipped:
        progress.say(f"the end of {path}:")
    for line in text.splitlines():
        print(progress.printable(line.expandtabs()), file=sys.stderr)


def run_plan(options: Options, plan: Plan, out: Path | None, as_json: bool) -> int:
    """Build, simulate and print. Returns the exit status."""
    title = f"running {plan.name} on {plan.simulator} ({plan.isa}, {plan.cpu})"
    result = whole.run(options, plan, out, partial(progress.task, title))
    folder = cast(Path, result.folder)
    _echo_guest(folder / folders.GUEST_OUTPUT)
    progress.say(f"results are in {folder}")
    if any(folder.glob(f"{folders.JOBS}/*/{folders.FILES}*")):
        progress.say(f"each job's own files are in {folder / folders.JOBS}")
    if as_json:
        sys.stdout.write(result.to_json())
    elif result.rows:
        tables.show_rows(result.rows, plan.catalog)
    for failure in result.failures:
        progress.say(failure)
    return 1 if result.failures else 0


def run(
    context: typer.Context,
    targets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[BENCHMARK | ELF... | COMMAND] [-- GUEST ARGUMENTS]", show_default=False
        ),
    ] = None,
    isa: shared.Isa = None,
    engine: shared.Engine = None,
    mode: Annotated[
        str, typer.Option(metavar="se|fs|sel4", help="Syscall emulation, Linux, or your seL4.")
    ] = "se",
    cpu: shared.Cpu = None,
    mechanism: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="[default: every one that fits]")
    ] = None,
    size: Annotated[
        list[str] | None, typer.Option(metavar="0,64,4KiB", help="Message sizes.")
    ] = None,
    machine: shared.Machine = None,
    board: shared.Board = None,
    settings: shared.Settings = None,
    iterations: shared.Iterations = None,
    max_instructions: shared.MaxInstructions = str(DEFAULT_MAX_INSTRUCTIONS),
    stdin: Annotated[Path | None, typer.Option(metavar="FILE", help="The client's input.")] = None,
    debug_flags: shared.DebugFlags = None,
    timeline: Annotated[
        bool, typer.Option("--timeline", help="Write timeline.json, which opens in Perfetto.")
    ] = False,
    seed: Annotated[
        str | None, typer.Option(metavar="N", help="Another layout of code and data, or the first.")
    ] = None,
    layouts: shared.Layouts = None,
    profile: Annotated[
        bool, typer.Option("--profile", help="Give cycles and misses by process and function.")
    ] = False,
    latencies: Annotated[
        bool, typer.Option("--latencies", help="Give percentiles of the client's calls.")
    ] = False,
    fast_forward: Annotated[
        bool, typer.Option("--fast-forward", help="On gem5, time nothing before the first region.")
    ] = False,
    sample: Annotated[
        bool, typer.Option("--sample", help="The same, and time only windows of a long region.")
    ] = False,
    packages: shared.Packages = None,
    add: shared.Added = None,
    kernel: shared.Kernel = None,
    initramfs: shared.Initramfs = None,
    gem5: shared.Gem5 = None,
    extensions: shared.Extensions = None,
    out: shared.Out = None,
    as_json: shared.Json = False,
) -> int:
    """Run a benchmark, or programs of your own, and print their cycles.

    Several ELFs are several processes, and the first is the client. Under Linux, a script, a
    dynamic program or a package's command runs too.
    """
    options = Options(
        targets=targets or (),
        isa=isa,
        engine=engine,
        mode=mode,
        cpu=cpu,
        mechanisms=shared.split(mechanism),
        sizes=shared.split(size),
        machine=machine,
        board=board,
        settings=with_extensions(extensions).split_assignments(settings or ()),
        iterations=iterations,
        max_instructions=max_instructions,
        stdin=stdin,
        debug_flags=debug_flags,
        timeline=timeline,
        gem5=gem5,
        extensions=extensions or (),
        arguments=context.meta["guest"],
        study=Study(seed, layouts, profile, latencies, fast_forward, sample),
        userland=Userland(shared.split(packages), add or (), kernel, initramfs),
    )
    plan = make_plan(options)
    if mechanism and plan.jobs[0].mechanism == NO_MECHANISM:
        progress.say(f"{plan.name} declares no IPC_SERVICE, so --mechanism has no effect on it")
    return run_plan(options, plan, out, as_json)
