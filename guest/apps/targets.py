"""SConstruct's targets for the applications, and how others' code is compiled for them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from xpc.base.paths import ROOT
from xpc.building import products, toolchain
from xpc.building.packages.pins import PACKAGES
from xpc.isas import ISAS
from xpc.spec import benchmarks

HERE = ROOT / "guest/apps"
GLIBC = "2.36"
"""Debian 12's."""


@dataclass(frozen=True)
class Library:
    sources: tuple[str, ...]
    """Patterns, within its tree."""
    includes: tuple[str, ...]
    defines: tuple[str, ...] = ()
    configuration: str = ""
    """A folder of ours, with headers that it reads."""


LIBRARIES = {
    "sqlite": Library(
        ("sqlite3.c",),
        (".",),
        (
            "SQLITE_OS_OTHER=1",
            "SQLITE_THREADSAFE=0",
            "SQLITE_TEMP_STORE=3",
            "SQLITE_ENABLE_MEMSYS5",
            "SQLITE_OMIT_LOAD_EXTENSION",
            "SQLITE_OMIT_WAL",
            "LONGDOUBLE_TYPE=double",  # gem5's x87 is incomplete
        ),
    ),
    "lwip": Library(("src/core/*.c", "src/core/ipv4/ip4*.c"), ("src/include",), (), "lwip"),
    "bearssl": Library(
        ("src/symcipher/aes_big_[ce][tn][rc].c", "src/symcipher/aes_common.c"), ("inc", "src")
    ),
    # Its usual seed is the time and some addresses, which would change the cycles.
    "lua": Library(("src/l[!u]*.c", "src/lundump.c"), ("src",), ("luai_makeseed(L)=0",)),
}


def flags(package: str) -> list[str]:
    """For the library itself, and for whatever includes its headers."""
    library, tree = LIBRARIES[package], PACKAGES[package].folder
    found = [f"-isystem{tree / name}" for name in library.includes]
    found += [f"-I{HERE / library.configuration}"] if library.configuration else []
    return found + [f"-D{name}" for name in library.defines]


def declare(env: Any, build: Any, isa: str, libxpc: Any, manifests: list[str]) -> None:
    """The alias app-NAME-ISA for each. Their packages must be unpacked."""
    made: dict[str, Any] = {}

    def compiled(name: str, source: Path, *more: str) -> Any:
        if name not in made:
            extra = [env.Literal(flag) for flag in more]
            target = build.File(f"objects/{isa}/apps/{name}.o")
            made[name] = env.Object(target, env.File(str(source)), CCFLAGS=extra)
        return made[name]

    def archive(package: str) -> Any:
        if package not in made:
            library, tree = LIBRARIES[package], PACKAGES[package].folder
            paths = sorted(path for pattern in library.sources for path in tree.glob(pattern))
            hidden = f"-ffile-prefix-map={tree}=."
            parts = [
                compiled(f"{package}/{p.name}", p, *flags(package), hidden, "-w") for p in paths
            ]
            if library.configuration:
                env.Depends(parts, [str(p) for p in (HERE / library.configuration).rglob("*.h")])
            made[package] = env.Library(build.File(f"{isa}/packages/lib{package}.a"), parts)
        return made[package]

    def dynamic(app: str, name: str, sources: tuple[str, ...]) -> Any:
        own = env.Clone(CPPDEFINES=["_GNU_SOURCE"], LINKCOM="$LINK -o $TARGET $LINKFLAGS $SOURCES")
        usual = [
            f"{ISAS[isa].gnu}-linux-gnu.{GLIBC}" if "musl" in f else f for f in toolchain.flags(isa)
        ]
        own.Replace(CFLAGS=[*usual, "-fPIC", "-Wall"], LINKFLAGS=[*usual, "-s"])
        own.Append(LINKFLAGS=["-shared"] if name.endswith(".so") else ["-pie", "-rdynamic"])
        parts = [
            own.Object(
                build.File(f"objects/{isa}/apps/{app}.{name}/{Path(s).name}.o"), str(HERE / s)
            )
            for s in sources
        ]
        return own.Program(
            build.File(f"objects/{isa}/apps/{app}.dynamic/{name}"), parts, PROGSUFFIX=""
        )

    for manifest in manifests:
        app = benchmarks.all_benchmarks()[Path(manifest).stem]
        assert app.application
        packages = app.application.packages
        own = [flag for package in packages for flag in flags(package)]
        own += [f"-D{name}={word}" for name, word in app.application.words_on(isa).items()]
        embedded = [dynamic(app.name, *each) for each in app.application.dynamic]
        own += [f"--embed-dir={each[0].dir.abspath}" for each in embedded[:1]]
        sources = [f"{app.program}.c", *app.application.sources]
        parts = [compiled(f"{app.name}.own/{name}", HERE / name, *own) for name in sources]
        env.Depends(parts, [str(p) for p in HERE.rglob("*") if p.suffix in (".h", ".lua", ".php")])
        env.Depends(parts, embedded)
        inputs = [parts, *map(archive, packages), libxpc]
        program = env.Program(build.File(f"{isa}/apps/{app.name}/{app.program}"), inputs)
        env.Depends(program, [f"#{toolchain.LINKER_SCRIPT}", f"#{products.LINK_PARTS}"])
        env.Alias(f"app-{app.name}-{isa}", program)
