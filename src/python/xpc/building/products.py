"""What SConstruct builds, and where each build is kept. A build goes by its inputs' content."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from xpc.base import digests, memo
from xpc.base.errors import InputError
from xpc.base.paths import ROOT, cache_dir
from xpc.building.packages.pins import PACKAGES
from xpc.isas import ISAS
from xpc.spec.extensions import Extension
from xpc.spec.gem5 import Gem5

if TYPE_CHECKING:  # gem5's interpreter could not import it
    from xpc.building.libraries import Library
    from xpc.spec.benchmarks import Application

MAPPED_CODE = sorted(str(path.relative_to(ROOT)) for path in ROOT.glob("guest/lib/units/*/*/*.inc"))
"""Each UNIT/ISA/NAME.inc is assembly that both kernels map into processes."""

# A digest covers these, and whatever they import or include.
_RULES = ("SConstruct", "src/python/xpc/building/toolchain.py")
_CORE = ("src/mem/xpc_engine", "src/sim/xpc", *MAPPED_CODE)
ADD_ON = (*_CORE, "src/arch")
LINK_PARTS = "src/python/xpc/building/link_parts.py"
_LIBRARIES = "src/python/xpc/building/libraries.py"
_GUEST = ("guest/lib", LINK_PARTS)
_DECLARATIONS = ("src/python/xpc/units", "src/python/xpc/building/add_on.py")


@dataclass(frozen=True)
class Product:
    title: str
    target: str
    """SConstruct's alias for it."""
    output: str
    """The file or folder that SConstruct leaves, under its build folder."""
    digest: str
    variables: tuple[str, ...] = ()
    packages: tuple[str, ...] = ()
    """Others' code that must be unpacked first."""
    extensions: tuple[Extension, ...] = ()
    """A unit among them is built from a copy, which `variables` name."""
    latest: Path | None = None
    """The add-on's link to keep, to the last `described`, whichever compiler made its build."""

    @property
    def path(self) -> Path:
        return cache_dir() / "builds" / f"{self.target}-{self.digest[:20]}" / Path(self.output).name

    @property
    def guest_unit(self) -> str:
        """One run of SConstruct links all of its guests with the same."""
        return next((each for each in self.variables if each.startswith("GUEST_UNIT=")), "")

    @property
    def described(self) -> Path:
        """The add-on's handover.AddOn."""
        assert self.latest
        return self.path.with_name(f"{self.latest.name}.json")


def compiler() -> str:
    return os.environ.get("CXX") or "g++"


@memo.reads_files
def _compiler_identity() -> list[str]:
    """$CXX may name a script, which gives the version of the compiler that it calls."""
    if not (found := shutil.which(compiler())):
        return []
    said = subprocess.run([found, "--version"], stdin=subprocess.DEVNULL, capture_output=True)
    chosen = digests.of_file(Path(found)) if os.environ.get("CXX") else ""
    return [compiler(), digests.of_bytes(said.stdout.partition(b"\n")[0]), chosen]


def _digest(sources: Sequence[str], *more: object) -> str:
    return digests.of_value([digests.of_sources([*_RULES, *sources]), more])


def _package(name: str) -> str:
    from importlib.metadata import version

    return version(name)


def built_in(extensions: Sequence[Extension]) -> list[str]:
    """The digests of those that a simulator holds."""
    return [extension.code_digest for extension in extensions if extension.in_simulators]


def copy_name(unit: Extension) -> str:
    return unit.code_digest[:20]


def _building_in(extensions: Sequence[Extension]) -> tuple[str, ...]:
    return tuple(
        f"UNIT={copy_name(each)}" if each.is_unit else f"EXTENSION={each.path}"
        for each in extensions
        if each.in_simulators
    )


@memo.reads_files
def embedded(extensions: tuple[Extension, ...] = ()) -> Product:
    # The executable finds Capstone's library in the cache, beside itself.
    packages = [_package(name) for name in ("unicorn", "capstone", "nlohmann-json")]
    digest = _digest([*_CORE, "src/embedded"], built_in(extensions), packages, _compiler_identity())
    variables = _building_in(extensions)
    return Product("the embedded engine", "embedded", "embedded", digest, variables, (), extensions)


def _add_on_inputs(gem5: Gem5, extensions: Sequence[Extension]) -> str:
    return _digest(ADD_ON, built_in(extensions), gem5.sha256)


def _latest_add_on(inputs: str, extensions: Sequence[Extension]) -> Path:
    declarations = [digests.of_sources(_DECLARATIONS), [each.digest for each in extensions]]
    return cache_dir() / "builds" / f"latest-add-on-{digests.of_value([inputs, declarations])[:20]}"


def built_add_on(gem5: Gem5, extensions: Sequence[Extension]) -> Path:
    """Its `described`, for a gem5 script: that builds nothing, and may have no compiler."""
    described = _latest_add_on(_add_on_inputs(gem5, extensions), extensions).resolve()
    if not described.exists():
        words = ["xpc", "setup", "--gem5", gem5.binary]
        words += [word for each in extensions for word in ("--extension", each.path)]
        raise InputError(f"the add-on is not built yet; run `{shlex.join(map(str, words))}`")
    return described


@memo.reads_files
def add_on(gem5: Gem5, extensions: tuple[Extension, ...] = ()) -> Product:
    inputs = _add_on_inputs(gem5, extensions)
    digest = digests.of_value([inputs, _compiler_identity(), _package("nlohmann-json")])
    variables = (*_building_in(extensions), f"GEM5={gem5.binary}")
    output, latest = "add-on/_xpc_gem5.so", _latest_add_on(inputs, extensions)
    return Product("the gem5 add-on", "add-on", output, digest, variables, (), extensions, latest)


def library(isa: str) -> Product:
    digest = _digest(_GUEST, isa, _package("ziglang"))
    return Product(f"libxpc for {isa}", f"libxpc-{isa}", f"{isa}/libxpc.a", digest)


@memo.reads_files
def benchmarks(isa: str) -> Product:
    digest = _digest([*_GUEST, "guest/bench"], isa, _package("ziglang"))
    return Product(f"the benchmarks for {isa}", f"bench-{isa}", f"{isa}/bench", digest)


def one_benchmark(program: str, isa: str) -> Product:
    every = benchmarks(isa)
    target, output = f"{every.target}-{program}", f"{every.output}/{program}"
    return Product(f"{program} for {isa}", target, output, every.digest)


@memo.reads_files
def application(app: Application, isa: str) -> Product:
    name = app.manifest.stem
    digest = _digest([*_GUEST, "guest/apps"], name, isa, _package("ziglang"))
    target, output = f"app-{name}-{isa}", f"{isa}/apps/{name}"
    variables = (f"APP={app.manifest}",)
    return Product(f"{name} for {isa}", target, output, digest, variables, app.packages)


@memo.reads_files
def back_end(library: Library) -> Product:
    name, isa = library.folder.name, library.isa
    pins = [PACKAGES[package].sha256 for package in library.packages]
    digest = _digest([*_GUEST, _LIBRARIES], name, isa, pins, _package("ziglang"))
    variables, output = (f"LIBRARY={isa}:{library.folder}",), f"{isa}/libraries/{name}"
    title, target = f"{name} for {isa}", f"library-{name}-{isa}"
    return Product(title, target, output, digest, variables, library.packages)


def linked_with(product: Product, unit: Extension) -> Product:
    """The same guests, with a unit's guest code after libxpc's own."""
    return replace(
        product,
        title=f"{product.title}, with {unit.path.name}",
        digest=digests.of_value([product.digest, unit.code_digest]),
        variables=(*product.variables, f"GUEST_UNIT={copy_name(unit)}"),
        extensions=(unit,),
    )


def guest_code(unit: Extension, isa: str) -> Product:
    """One object."""
    plain = replace(library(isa), target=f"unit-{isa}", output=f"{isa}/unit.o")
    return linked_with(plain, unit)


@memo.reads_files
def init(isa: str) -> Product:
    stub = ISAS[isa].linux.stub
    digest = _digest(["guest/linux/init", *([stub[0]] if stub else [])], isa, _package("ziglang"))
    return Product(f"Linux's init for {isa}", f"init-{isa}", f"{isa}/linux", digest)


@memo.reads_files
def root_task() -> Product:
    digest = _digest(["guest/sel4"], _package("ziglang"))
    return Product("seL4's root task", "root-task", "sel4/root-task", digest)


@memo.reads_files
def region_tool(isa: str) -> Product:
    digest = _digest([*_GUEST, "guest/tools"], isa, _package("ziglang"))
    return Product(f"xpc-region for {isa}", f"region-{isa}", f"{isa}/xpc-region", digest)


def needs_compiler(product: Product) -> None:
    if product.target in ("embedded", "add-on") and not shutil.which(compiler()):
        raise InputError(f"{product.title} needs the C++ compiler {compiler()}, which is missing")
