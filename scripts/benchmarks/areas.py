"""The hardware's cells, which are the same on every host."""

from common import heading, line

from xpc.area import designs, yosys

CASES: list[tuple[str, designs.Settings]] = [
    ("engine", {}),
    ("engine", {"xpc.nonblocking_link_stack": True}),
    ("engine", {"xpc.nonblocking_link_stack": True, "xpc.engine_cache": 1}),
    ("apl", {"apl.entries": 8}),
    ("apl", {"apl.entries": 32}),
]


def cells() -> None:
    rocket = yosys.synthesise(designs.PARTS["rocket"].design({}))
    heading("Design", "LUTs", "Flip-flops", "DSPs", "LUTs, of Rocket's")
    for part, values in [*CASES, ("rocket", {})]:
        design = designs.PARTS[part].design(values)
        found = yosys.synthesise(design)
        given = "".join(f", `{name}={str(value).lower()}`" for name, value in values.items())
        counts = (f"{count:,}" for count in (found["luts"], found["flip_flops"], found["dsps"]))
        title = design.title[0].upper() + design.title[1:]
        line(title + given, *counts, f"{found['luts'] / rocket['luts']:.1%}")
