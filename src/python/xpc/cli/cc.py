"""xpc cc"""

import subprocess
from typing import Annotated

import typer

from xpc import build, products, toolchain
from xpc.errors import InputError, choose
from xpc.targets import ISAS


def cc(
    arguments: Annotated[list[str], typer.Argument(metavar="[COMPILER FLAGS] SOURCE... -o ELF")],
    isa: Annotated[str, typer.Option(metavar="arm|x86")] = ISAS[0],
) -> None:
    """Compile C, C++ or assembly against libxpc, into a static ELF. The default is -O2."""
    isa = choose("ISA", isa, ISAS)
    library = None
    if toolchain.links(arguments):
        product = products.library(isa)
        build.ensure(product)
        library = product.path
    command = toolchain.command(isa, arguments, library)
    if subprocess.run(command, env=toolchain.environment()).returncode:
        raise InputError("the compiler failed")
