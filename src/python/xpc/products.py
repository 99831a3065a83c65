"""What SConstruct builds, and where each build is kept. A build goes by its inputs' content."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from xpc import digests, memo
from xpc.benchmarks import Application
from xpc.errors import InputError
from xpc.gem5 import Gem5
from xpc.paths import cache_dir

_RULES = ("SConstruct", "src/python/xpc/toolchain.py")
_CORE = ("src/mem/xpc_engine", "src/sim/xpc", "guest/lib/x86/skybridge.inc")
_HEADERS = ("guest/lib/include", "src/mem/xpc_engine/abi.h")
_GUEST = ("guest/lib", "src/mem/xpc_engine/abi.h")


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

    @property
    def path(self) -> Path:
        return cache_dir() / "builds" / f"{self.target}-{self.digest[:20]}" / Path(self.output).name


def compiler() -> str:
    return os.environ.get("CXX") or "g++"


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
    digest = _digest([*_CORE, "src/embedded"], extra, _package("unicorn"), _package("capstone"))
    return Product("the embedded engine", "embedded", "embedded", digest, variables)


@memo.reads_files
def add_on(gem5: Gem5, extensions: Sequence[Path] = ()) -> Product:
    extra, variables = _extended(extensions)
    digest = _digest([*_CORE, "src/arch"], extra, gem5.sha256)
    variables += (f"GEM5={gem5.binary}",)
    return Product("the gem5 add-on", "add-on", "add-on/_xpc_gem5.so", digest, variables)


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
    sources = [*_GUEST, "guest/apps", "src/python/xpc/packages/pins.py"]
    digest = _digest(sources, name, isa, _package("ziglang"))
    target, output = f"app-{name}-{isa}", f"{isa}/apps/{name}"
    variables = (f"APP={app.manifest}",)
    return Product(f"{name} for {isa}", target, output, digest, variables, app.packages)


@memo.reads_files
def init(isa: str) -> Product:
    """gem5's interpreter finds it too, and so its digest names no package."""
    digest = _digest(["guest/linux/init", "guest/linux/arm_stub.S", *_HEADERS], isa)
    return Product(f"Linux's init for {isa}", f"init-{isa}", f"{isa}/linux", digest)


def needs_compiler(product: Product) -> None:
    if product.target in ("embedded", "add-on") and not shutil.which(compiler()):
        raise InputError(f"{product.title} needs the C++ compiler {compiler()}, which is missing")
