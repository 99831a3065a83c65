"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from xpc.isas import DEFAULT_ISA, ISAS
from xpc.spec.targets import CPUS

ISA_NAMES, CPU_NAMES = "|".join(ISAS), "|".join(CPUS)
_USUAL_CPUS = "; ".join(
    f"on {name} {isa.cpu}" + f", or {isa.linux.cpu} under Linux" * (isa.linux.cpu != isa.cpu)
    for name, isa in ISAS.items()
)
_USUAL_MACHINES = ", ".join(f"{isa.machine} for {name}" for name, isa in ISAS.items())

Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]
Isa = Annotated[
    str | None,
    typer.Option(
        metavar=ISA_NAMES, help=f"[default: {DEFAULT_ISA}, or the machine's, or the ELF's]"
    ),
]
Engine = Annotated[
    str | None, typer.Option(metavar="gem5|embedded", help="[default: gem5 if one is known]")
]
Cpu = Annotated[
    str | None, typer.Option(metavar=CPU_NAMES, help=f"[default: the machine's, or {_USUAL_CPUS}]")
]
Machine = Annotated[
    str | None,
    typer.Option(
        metavar="NAME|FILE",
        help=f"A set of parameter values; see `xpc list`. [default: on gem5 {_USUAL_MACHINES}]",
    ),
]
Board = Annotated[
    Path | None,
    typer.Option(
        metavar="SCRIPT.py", help="Your own cores, caches and memory, from a gem5 script."
    ),
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Set a parameter; see `xpc params`."),
]
Iterations = Annotated[str | None, typer.Option(metavar="N", help="Timed iterations of a region.")]
Layouts = Annotated[
    str | None,
    typer.Option(metavar="N", help="Run in so many layouts, and give means with 95% intervals."),
]
MaxInstructions = Annotated[
    str, typer.Option(metavar="N", help="Fail once a core has run this many.")
]
Gem5 = Annotated[
    Path | None, typer.Option(metavar="PATH", help="A gem5.opt, in the folder it was built in.")
]
Extensions = Annotated[
    list[Path] | None,
    typer.Option(
        "--extension", metavar="FOLDER|FILE.cc", help="A unit, or a file that adds instructions."
    ),
]
Packages = Annotated[
    list[str] | None,
    typer.Option(
        "--package",
        metavar="NAME|FILE.deb",
        help="Give Linux a Debian package, and all that it needs.",
    ),
]
Added = Annotated[
    list[str] | None,
    typer.Option("--add", metavar="FILE", help="Copy a file or a folder to Linux's /root."),
]
Kernel = Annotated[
    str | None,
    typer.Option(metavar="ELF", help="Your own vmlinux, or seL4's kernel.elf. Not stripped."),
]
Initramfs = Annotated[
    str | None, typer.Option(metavar="FILE", help="Your own root: cpio, plain or in gzip.")
]
DebugFlags = Annotated[
    str | None, typer.Option(metavar="GEM5_FLAGS", help="Trace to debug.log in the run folder.")
]
Out = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="A new or empty folder. [default: xpc-out/NNNN-NAME]"),
]


def split(lists: list[str] | None) -> list[str]:
    """The items of an option that takes A,B and may be repeated."""
    return [item for text in lists or () for item in text.split(",")]
