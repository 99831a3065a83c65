"""xpc area"""

import json
from typing import Annotated

import typer

from xpc.analysis import tables
from xpc.base.errors import UnfitError, choose
from xpc.cli import options as shared
from xpc.results.stored import SCHEMA
from xpc.spec.catalog import SHIPPED


def area(
    settings: shared.Settings = None,
    part: Annotated[
        str | None,
        typer.Option(metavar="engine|apl|rocket", help="[default: what --set shapes, or engine]"),
    ] = None,
    as_json: shared.Json = False,
) -> None:
    """Synthesise the XPC engine for a Xilinx 7 part, and count its LUTs, flip-flops and DSPs."""
    from xpc.area import designs, yosys

    given = SHIPPED.parse_all(SHIPPED.split_assignments(settings or ()))
    shaped = (name for name, each in designs.PARTS.items() if given.keys() & each.parameters)
    name = choose("part", part, designs.PARTS) if part else next(shaped, "engine")
    chosen = designs.PARTS[name]
    for other in (other for other in given if other not in chosen.parameters):
        takes = ", ".join(chosen.parameters) or "no parameter"
        raise UnfitError(f"{other} does not change the part {name}, which takes {takes}")
    values = {each: given.get(each, SHIPPED.params[each].default) for each in chosen.parameters}
    design = chosen.design(values)
    ours = yosys.synthesise(design)
    paper = designs.PAPER if name == "engine" else None
    tool = f"Yosys {yosys.version()}"
    if as_json:
        about = {"schema": SCHEMA, "part": name, "params": values, "tool": tool}
        print(json.dumps({**about, **ours, "paper": paper}))
        return
    shown = "".join(f", {each}={SHIPPED.show(each, value)}" for each, value in values.items())
    print(f"Cells of {design.title}, by {tool}{shown}")
    lines = [["ours", *(f"{number:,}" for number in ours.values())]]
    if paper:
        lines.append(["the paper's, by Vivado", *(f"{n:,}" for n in paper.values()), "0"])
    tables.show(["", "LUTs", "flip-flops", "DSPs", "block RAMs"], lines, 1)
