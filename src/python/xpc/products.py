"""What SConstruct builds, and where each build is kept. A build goes by its inputs' content."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from xpc import digests, memo
from xpc.benchmarks import Application
from xpc.errors import InputError
from xpc.gem5 import Gem5
from xpc.paths import cache_dir

# A digest covers these, and whatever they import or include.
_RULES = ("SConstruct", "src/python/xpc/toolchain.py")
_CORE = ("src/mem/xpc_engine", "src/sim/xpc", "guest/lib/x86/skybridge.inc")
ADD_ON = (*_CORE, "src/arch")
_GUEST = ("guest/lib",)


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
    latest: Path | None = None
    """A link to keep, to the last build that was asked for, whichever compiler made it."""

    @property
    def path(self) -> Path:
        return cache_dir() / "builds" / f"{self.target}-{self.digest[:20]}" / Path(self.output).name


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


def _with_headers(path: Path) -> list[Path]:
    """A file, and all that it includes by a quoted name that counts from the including file."""
    files = [path.resolve()]
    for file in files:
        for name in re.findall(rb'^\s*#\s*include\s*"([^"\0]+)"', file.read_bytes(), re.MULTILINE):
            header = (file.parent / os.fsdecode(name)).resolve()
            if header.is_file() and header not in files:
                files.append(header)
    return files


def _extended(extensions: Sequence[Path]) -> tuple[list[str], tuple[str, ...]]:
    """The digests of files that add instructions, and the variables that name them."""
    for path in extensions:
        if not path.is_file() or path.suffix not in (".cc", ".cpp"):
            raise InputError(f"--extension: {path} is not a C++ source file")
    return (
        [digests.of_file(file) for path in extensions for file in _with_headers(path)],
        tuple(f"EXTENSION={path.absolute()}" for path in extensions),
    )


@memo.reads_files
def embedded(extensions: Sequence[Path] = ()) -> Product:
    extra, variables = _extended(extensions)
    # The executable finds Capstone's library in the cache, beside itself.
    packages = [_package(name) for name in ("unicorn", "capstone")]
    digest = _digest([*_CORE, "src/embedded"], extra, packages, _compiler_identity())
    return Product("the embedded engine", "embedded", "embedded", digest, variables)


def latest_add_on(gem5: Gem5, extensions: Sequence[Path] = ()) -> Path:
    """For a user's own script, which builds nothing, and may run where there is no compiler."""
    digest = _digest(ADD_ON, _extended(extensions)[0], gem5.sha256)
    return cache_dir() / "builds" / f"latest-add-on-{digest[:20]}"


@memo.reads_files
def add_on(gem5: Gem5, extensions: Sequence[Path] = ()) -> Product:
    latest = latest_add_on(gem5, extensions)
    digest = digests.of_value([latest.name, _compiler_identity()])
    variables = (*_extended(extensions)[1], f"GEM5={gem5.binary}")
    output = "add-on/_xpc_gem5.so"
    return Product("the gem5 add-on", "add-on", output, digest, variables, latest=latest)


def library(isa: str) -> Product:
    digest = _digest(_GUEST, isa, _package("ziglang"))
    return Product(f"libxpc for {isa}", f"libxpc-{isa}", f"{isa}/libxpc.a", digest)


@memo.reads_files
def benchmarks(isa: str) -> Product:
    digest = _digest([*_GUEST, "guest/bench"], isa, _package("ziglang"))
    return Product(f"the benchmarks for {isa}", f"bench-{isa}", f"{isa}/bench", digest)


@memo.reads_files
def application(app: Application, isa: str) -> Product:
    name = app.manifest.stem
    digest = _digest([*_GUEST, "guest/apps"], name, isa, _package("ziglang"))
    target, output = f"app-{name}-{isa}", f"{isa}/apps/{name}"
    variables = (f"APP={app.manifest}",)
    return Product(f"{name} for {isa}", target, output, digest, variables, app.packages)


@memo.reads_files
def init(isa: str) -> Product:
    """gem5's interpreter finds it too, and so its digest names no package."""
    digest = _digest(["guest/linux/init", "guest/linux/arm_stub.S"], isa)
    return Product(f"Linux's init for {isa}", f"init-{isa}", f"{isa}/linux", digest)


def needs_compiler(product: Product) -> None:
    if product.target in ("embedded", "add-on") and not shutil.which(compiler()):
        raise InputError(f"{product.title} needs the C++ compiler {compiler()}, which is missing")
