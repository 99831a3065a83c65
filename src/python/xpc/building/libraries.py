"""Back ends that need others' code. A program is linked with one only for that mechanism's jobs.

Each is a folder of guest/lib, with our own sources and a library.toml that names the rest.
"""

import json
import shutil
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from xpc.base import digests, memo, shapes, tomlfile
from xpc.base.errors import UnfitError
from xpc.base.paths import ROOT, cache_dir
from xpc.building import link_parts
from xpc.building.packages.pins import PACKAGES
from xpc.isas import ISAS
from xpc.spec.elf import Program

_OWN = "."
_ORDER = "inputs.json"


class _Manifest(shapes.Table, frozen=True, kw_only=True):
    """A path begins with a package's name, or with `.` for the back end's own folder."""

    includes: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    sources: dict[str, tuple[str, ...]] = msgspec.field(default_factory=dict)
    """Each with its own flags. Those in the folder are compiled in any case."""
    archives: tuple[str, ...] = ()


@dataclass(frozen=True)
class Library:
    folder: Path
    isa: str

    @property
    def _manifest(self) -> _Manifest:
        return shapes.convert(tomlfile.read(self.folder / "library.toml", 1), _Manifest)

    def _split(self, name: str) -> tuple[str, str]:
        top, _, rest = name.format(isa=self.isa, gnu=ISAS[self.isa].gnu).partition("/")
        return top, rest

    def _path(self, name: str) -> Path:
        top, rest = self._split(name)
        return (self.folder if top == _OWN else PACKAGES[top].folder) / rest

    @property
    def packages(self) -> tuple[str, ...]:
        named = (*self._manifest.includes, *self._manifest.sources, *self._manifest.archives)
        return tuple(sorted({self._split(name)[0] for name in named} - {_OWN}))

    @property
    def flags(self) -> list[str]:
        found = [f"-isystem{self._path(name)}" for name in self._manifest.includes]
        found += [f"-ffile-prefix-map={PACKAGES[name].folder}=." for name in self.packages]
        return [*found, *self._manifest.flags]

    @property
    def sources(self) -> dict[Path, tuple[str, ...]]:
        own: dict[Path, tuple[str, ...]] = dict.fromkeys(sorted(self.folder.glob("*.c*")), ())
        return own | {self._path(name): flags for name, flags in self._manifest.sources.items()}

    @property
    def archives(self) -> list[Path]:
        return [self._path(name) for name in self._manifest.archives]


def find(unit: str, name: str, isa: str) -> Library:
    return Library(ROOT / "guest/lib/units" / unit / name, isa)


def keep_inputs(record: Path, own: list[Path], folder: Path) -> None:
    """From a trial link, our objects and every archive, the compiler's among them."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    with link_parts.recorded(record) as (inputs, arguments):
        archives = [inputs / words[0] for words in arguments if words[0].endswith(".a")]
        names = [f"{number}-{path.name}" for number, path in enumerate([*own, *archives])]
        for name, path in zip(names, [*own, *archives], strict=True):
            shutil.copyfile(path, folder / name)
    (folder / _ORDER).write_text(json.dumps(names))


@memo.reads_files
def linked(program: Program, built: Path) -> Program:
    """With the back end that `keep_inputs` has left in a folder."""
    key = digests.of_value([digests.of_file(program.path), built.parent.name])
    kept = cache_dir() / "layouts" / key[:20] / program.path.name
    if not kept.exists():
        if not (parts := link_parts.read(program.path)):
            raise UnfitError(f"{program.path} has changed since `xpc cc` linked it; build it again")
        kept.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=kept.parent) as scratch:
            out, record = Path(scratch, "program"), Path(scratch, "link.tar")
            more = [built / name for name in json.loads((built / _ORDER).read_text())]
            link_parts.link_again(parts, more, out, record)
            link_parts.attach(out, record)
            out.replace(kept)
    return replace(program, path=kept)
