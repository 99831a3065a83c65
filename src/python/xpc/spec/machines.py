"""Machine files: named sets of parameter values, with what is published of the real machine."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta

from xpc.base import memo, shapes, tomlfile
from xpc.base.errors import InputError, choose
from xpc.base.paths import ROOT
from xpc.isas import DEFAULT_ISA, ISAS
from xpc.spec.catalog import SHIPPED, Catalog
from xpc.spec.params import Values
from xpc.spec.targets import CPUS

VERSION = 1
PLAIN = "isca19"
"""Every CPU model and both engines have it. Its values are the parameters' defaults."""


class Published(shapes.Table, frozen=True):
    value: Annotated[float, Meta(gt=0, lt=1e15)]
    source: str
    input: bool = False
    """Whether a parameter was set from it, so that to measure it again predicts nothing."""


class _About(shapes.Table, frozen=True):
    summary: str = ""
    isa: str = ""
    cpu: str = ""
    published: dict[str, Published] = msgspec.field(default_factory=dict)


@dataclass(frozen=True)
class Machine:
    summary: str
    isa: str
    cpu: str
    """Empty if it names none."""
    values: Values
    published: dict[str, Published]

    def values_on(self, cpu: str) -> Values:
        """Its `core.` values describe the CPU model that it names, and no other."""
        foreign = self.cpu not in ("", cpu)
        return {n: v for n, v in self.values.items() if not (foreign and n.startswith("core."))}


def shipped() -> dict[str, Path]:
    return {path.stem: path for path in sorted((ROOT / "configs/xpc/machines").glob("*.toml"))}


def real() -> list[str]:
    return [name for name in shipped() if name != PLAIN]


@memo.reads_files
def load(name_or_file: str, catalog: Catalog = SHIPPED) -> Machine:
    """A shipped name wins over a file of that name."""
    path = Path(name_or_file)
    known = shipped()
    if name_or_file in known or not (path.suffix or "/" in name_or_file or path.is_file()):
        path = known[choose("machine", name_or_file, known)]
    tables = tomlfile.read(path, VERSION)
    try:
        own = [key for key in tables if key.strip().lower() in _About.__struct_fields__]
        about = shapes.convert({key.strip().lower(): tables.pop(key) for key in own}, _About)
        return Machine(
            about.summary,
            choose("ISA", about.isa or DEFAULT_ISA, ISAS),
            about.cpu and choose("CPU", about.cpu, CPUS),
            catalog.parse_all(tomlfile.flatten(tables)),
            about.published,
        )
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def default_for(isa: str, cpu: str | None, on_gem5: bool) -> str:
    """`cpu` is the one that the user has asked for."""
    own = ISAS[isa].machine
    usual = load(own).cpu if on_gem5 else ISAS[isa].cpu
    return own if ((cpu or "").strip().lower() or usual) == load(own).cpu else PLAIN
