"""xpc trace record, show and replay"""

import json
from pathlib import Path
from typing import Annotated

import typer

from xpc.analysis import tables
from xpc.base import digests, progress
from xpc.base.errors import InputError, choose
from xpc.cli import options as shared
from xpc.cli import run
from xpc.isas import DEFAULT_ISA, ISAS
from xpc.results.stored import SCHEMA
from xpc.spec.catalog import SHIPPED
from xpc.spec.plan import Options, make_plan
from xpc.traces import format as trace_format
from xpc.traces import summary

app = typer.Typer(rich_markup_mode=None, help="Record a path through a kernel, and replay it.")

Name = Annotated[str, typer.Argument(metavar="TRACE", help="A file, or a name from `xpc list`.")]
Places = list[str] | None


def _phases(marks: list[str]) -> list[tuple[str, str]]:
    pairs = [(name, place) for name, _, place in (mark.partition("=") for mark in marks)]
    for (name, place), mark in zip(pairs, marks, strict=True):
        if not place or not 0 < len(name) <= 64 or name == "all":
            raise InputError(f"--phase takes NAME=PLACE, with a name other than all, not {mark!r}")
    return pairs


@app.command(cls=run.Command)
def record(
    context: typer.Context,
    image: Annotated[
        Path, typer.Argument(help="What QEMU's -kernel takes, or with --user an ELF.")
    ],
    start: Annotated[str, typer.Option("--from", metavar="PLACE", help="The first instruction.")],
    out: Annotated[Path, typer.Option("--out", "-o", metavar="FILE", help="A new trace file.")],
    stop: Annotated[
        str | None,
        typer.Option("--to", metavar="PLACE", help="The last. [default: the path's own return]"),
    ] = None,
    returns: Annotated[
        int | None, typer.Option(min=1, help="Or end on leaving the kernel for the Nth time.")
    ] = None,
    via: Annotated[Places, typer.Option(metavar="PLACE", help="A pass must go here.")] = None,
    avoid: Annotated[Places, typer.Option(metavar="PLACE", help="A pass must not.")] = None,
    after: Annotated[Places, typer.Option(metavar="PLACE", help="First run to each.")] = None,
    skip: Annotated[int, typer.Option(min=0, help="Let this many such passes go by.")] = 0,
    phase: Annotated[Places, typer.Option(metavar="NAME=PLACE", help="A phase begins.")] = None,
    fast_strings: Annotated[
        bool, typer.Option("--fast-strings", help="Take rep movs and rep stos a line at a time.")
    ] = False,
    symbols: Annotated[
        Path | None, typer.Option(metavar="ELF", help="The recorded code. [default: the image]")
    ] = None,
    initrd: Annotated[Path | None, typer.Option(metavar="FILE", help="Or a boot module.")] = None,
    board: Annotated[str, typer.Option(metavar="KEY=VALUE,...", help="For QEMU's -machine.")] = "",
    cpu: Annotated[str, typer.Option(metavar="MODEL", help="For QEMU's -cpu.")] = "",
    cores: Annotated[int, typer.Option(min=1, max=8, help="Of the board. A pass is one's.")] = 1,
    user: Annotated[bool, typer.Option("--user", help="Run a static Linux program.")] = False,
    isa: shared.Isa = None,
    recorder: Annotated[str, typer.Option(metavar="qemu|panda")] = "qemu",
    kernel: Annotated[str, typer.Option(metavar="TEXT", help="Its name and version.")] = "unknown",
    configuration: Annotated[str, typer.Option(metavar="TEXT", help="Of the kernel.")] = "unknown",
    compiler: Annotated[
        str | None, typer.Option(metavar="TEXT", help="[default: what the ELF says]")
    ] = None,
    timeout: Annotated[float, typer.Option(min=0.001, max=1e7, help="In seconds.")] = 300,
    as_json: shared.Json = False,
) -> None:
    """Boot an image, and record one pass from one place to another.

    A PLACE is a symbol, SYMBOL+OFFSET or 0xADDRESS. Words after -- are the guest's command line.
    """
    from xpc.traces import panda, qemu
    from xpc.traces.emulator import Guest
    from xpc.traces.sampling import Selection
    from xpc.traces.symbols import Symbols

    if out.exists():
        raise InputError(f"{out} exists; name a new file with --out")
    if stop and returns:
        raise InputError("give --to or --returns, and not both")
    if (fast_strings or after or cores > 1) and recorder != "qemu":
        raise InputError("--after, --cores and --fast-strings need --recorder qemu")
    hashes = {path: digests.of_file(path) for path in (image, symbols, initrd) if path}
    known = Symbols(symbols or image)
    isa = choose("ISA", isa or known.isa or DEFAULT_ISA, ISAS)
    if known.isa not in (isa, None):
        raise InputError(f"{known.path} is for {known.isa}, not {isa}")
    marks = _phases(phase or [])
    selection = Selection(
        isa,
        known.resolve(start),
        known.resolve(stop) if stop else None,
        frozenset(map(known.resolve, via or ())),
        frozenset(map(known.resolve, avoid or ())),
        skip,
        {known.resolve(place): name for name, place in marks},
        returns,
        fast_strings,
        tuple(map(known.resolve, after or ())),
    )
    guest = Guest(isa, image, user, initrd, context.meta["guest"], board, cpu, cores)
    tool = panda if choose("recorder", recorder, ("qemu", "panda")) == "panda" else qemu
    made_by = tool.version(guest)
    with progress.task(f"recording with {made_by}"):
        records = tool.record(guest, selection, timeout)
    if missed := {name for name, _ in marks} - {record.phase for record in records}:
        progress.say(f"the path never reached the phase {', '.join(sorted(missed))}")
    code = {"version": kernel, "configuration": configuration, "sha256": hashes[known.path]}
    path: dict[str, object] = {"from": start, "to": stop}
    path |= {"via": via or [], "avoid": avoid or [], "skip": skip}
    path |= {"returns": returns, "after": after or [], "fast_strings": fast_strings}
    path |= {"board": board, "cpu": cpu, "cores": cores}
    header = {
        "isa": isa,
        "kernel": code | {"compiler": compiler or known.compiler or "unknown"},
        "recorder": made_by,
        "path": path | {"phases": phase or []},
    }
    trace_format.write(out, header, records)
    show(str(out.absolute()), as_json)


@app.command()
def show(name: Name, as_json: shared.Json = False) -> None:
    """Print a trace's origin, counts and mix."""
    found = summary.summarise(trace_format.find(name))
    if as_json:
        print(json.dumps({"schema": SCHEMA, **found}, indent=2))
        return
    header = found["header"]
    kernel = header["kernel"] if isinstance(header.get("kernel"), dict) else {}
    facts = {"isa": header["isa"], **kernel, "recorder": header.get("recorder")}
    tables.show(["trace", found["name"]], [[key, str(value)] for key, value in facts.items()])
    print()
    phases = [*found["phases"].items(), ("all", found)]
    counts = [[phase, *(str(c[count]) for count in summary.COUNTS)] for phase, c in phases]
    tables.show(["phase", *summary.COUNTS], counts, 1)
    print()
    mix = [[k, str(n), f"{n / found['instructions']:.1%}"] for k, n in found["classes"].items()]
    tables.show(["class", "instructions", "share"], mix, 1)


@app.command()
def replay(
    name: Name,
    cold: Annotated[
        bool, typer.Option("--cold", help="Fill the caches and TLBs with other work each time.")
    ] = False,
    isa: shared.Isa = None,
    engine: shared.Engine = None,
    cpu: shared.Cpu = None,
    machine: shared.Machine = None,
    settings: shared.Settings = None,
    iterations: shared.Iterations = None,
    debug_flags: shared.DebugFlags = None,
    gem5: shared.Gem5 = None,
    out: shared.Out = None,
    as_json: shared.Json = False,
) -> int:
    """Run a trace through a CPU model, and print its cycles: all, then by phase."""
    chosen = SHIPPED.split_assignments(settings or ()) | ({"replay.cold": True} if cold else {})
    options = Options(
        trace=name,
        isa=isa,
        engine=engine,
        cpu=cpu,
        machine=machine,
        settings=chosen,
        iterations=iterations,
        debug_flags=debug_flags,
        gem5=gem5,
    )
    return run.run_plan(options, make_plan(options), out, as_json)
