"""xpc setup"""

from pathlib import Path
from typing import Annotated

import typer

from xpc import build, gem5, products
from xpc.cli import options as shared
from xpc.errors import InputError


def setup(
    binary: Annotated[
        str | None,
        typer.Option("--gem5", metavar="PATH", help="Your gem5.opt, where it was built."),
    ] = None,
    forget: Annotated[bool, typer.Option("--forget", help="Forget the stored gem5.")] = False,
    extensions: shared.Extensions = None,
) -> None:
    """Build the add-on for a gem5, and make that gem5 the default engine.

    With no --gem5, build for the engine that `xpc run` would use.
    """
    if forget:
        if binary:
            raise InputError("--forget and --gem5 do not go together")
        gem5.register(None)
        print("No gem5 is stored.")
        return
    path = gem5.locate(Path(binary) if binary else None)
    if not path:
        build.ensure(products.embedded(extensions or ()))
        print("The embedded engine is ready. `xpc setup --gem5 PATH` adds a gem5.")
        return
    found = gem5.inspect(path)
    add_on = products.add_on(found, extensions or ())
    build.ensure(add_on)
    if binary:
        gem5.register(found.binary)
    print(f"gem5 {found.version} ({', '.join(found.isas)}) is ready: {found.binary}")
    print(f"Its add-on is {add_on.path}")
