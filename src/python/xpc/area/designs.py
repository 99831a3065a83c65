"""The designs that can be synthesised, and the parameters that shape each."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from xpc.area import yosys
from xpc.area.yosys import Design
from xpc.base.errors import UnfitError
from xpc.base.headers import constant
from xpc.base.paths import ROOT
from xpc.building import toolchain
from xpc.results.rows import Row
from xpc.spec.catalog import SHIPPED, Catalog
from xpc.spec.params import Value

PAPER = {"luts": 888, "flip_flops": 1007, "dsps": 1}
"""What the engine adds in Table 6 of the XPC paper, by Vivado and with no engine cache."""
_MOST = {"xpc.engine_cache": 64, "apl.entries": 128}
"""The time of a synthesis grows with these, and the APL cache's with the square."""
_ROCKET = "generated-src/freechips.rocketchip.system.LitexFullConfig"

Settings = Mapping[str, Value]


def _number(values: Settings, name: str) -> int:
    number = int(values.get(name, SHIPPED.params[name].default))
    if number > _MOST.get(name, number):
        raise UnfitError(f"{name}={number}: area is limited to {_MOST[name]}")
    return number


def _engine(values: Settings) -> Design:
    entries, levels = _number(values, "xpc.entries"), 0
    if values.get("xpc.cap_table") == "radix":
        above_leaves = (entries - 1).bit_length() - constant("XPC_RADIX_LEAF_SHIFT")
        levels = max(1, -(-above_leaves // constant("XPC_RADIX_NODE_SHIFT")))
    parameters = {
        "Entries": entries,
        "CapLevels": levels,
        "CacheLines": _number(values, "xpc.engine_cache"),
        "Nonblocking": _number(values, "xpc.nonblocking_link_stack"),
    }
    files = tuple(sorted(ROOT.glob("src/rtl/xpc/*.sv*")))
    return Design("the XPC engine", "xpc_engine", files, parameters)


def _apl_cache(values: Settings) -> Design:
    files = (ROOT / "src/rtl/codoms/apl_cache.sv",)
    return Design("the APL cache", "apl_cache", files, {"Entries": _number(values, "apl.entries")})


def _rocket(values: Settings) -> Design:
    yosys.require("pythondata-cpu-rocket")
    folder = toolchain.package_dir("pythondata_cpu_rocket") / "verilog"
    names = (f"{_ROCKET}.v", f"{_ROCKET}.behav_srams.v", "vsrc/plusarg_reader.v")
    return Design("a Rocket tile", "RocketTile", tuple(folder / name for name in names))


class Part(NamedTuple):
    design: Callable[[Settings], Design]
    parameters: tuple[str, ...] = ()
    unit: str = ""
    """The one whose hardware it is."""


PARTS = {
    "engine": Part(
        _engine,
        ("xpc.entries", "xpc.cap_table", "xpc.engine_cache", "xpc.nonblocking_link_stack"),
        "xpc",
    ),
    "apl": Part(_apl_cache, ("apl.entries",), "codoms"),
    "rocket": Part(_rocket),
}


def luts_of(row: Row, catalog: Catalog) -> int | None:
    """Those that its mechanism adds to a core, if we have that as RTL."""
    mechanism = catalog.mechanisms.get(row["mechanism"])
    units = (mechanism.unit, *mechanism.uses) if mechanism else ()
    for part in (part for part in PARTS.values() if part.unit in units):
        return yosys.synthesise(part.design(row["params"]))["luts"]
    return None


SHAPING = tuple(name for part in PARTS.values() for name in part.parameters)
