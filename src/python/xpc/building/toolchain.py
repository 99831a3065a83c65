"""The guest compiler: clang with static musl, from the package ziglang."""

import os
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from xpc.base.errors import InputError
from xpc.base.paths import ROOT, cache_dir, write_atomically
from xpc.isas import ISAS

INCLUDES = ("guest/lib/include", "src")
LINKER_SCRIPT = "guest/lib/guest.ld"


def package_dir(name: str) -> Path:
    spec = find_spec(name)
    if not spec or not spec.origin:
        raise InputError(f"the Python package {name} is missing")
    return Path(spec.origin).parent


def zig() -> str:
    return str(package_dir("ziglang") / "zig")


def environment() -> dict[str, str]:
    cache = str(cache_dir() / "zig")
    return {**os.environ, "ZIG_GLOBAL_CACHE_DIR": cache, "ZIG_LOCAL_CACHE_DIR": cache}


def flags(isa: str) -> list[str]:
    """With no debug information, a binary does not depend on where it was built."""
    return ["-target", ISAS[isa].zig_target, "-O2", "-UNDEBUG", "-g0", "-fno-sanitize=undefined"]


def position_flags(isa: str, linking: bool) -> list[str]:
    """Such a program can be moved to the global address space. Else it lies where it is linked."""
    return ["-fPIE", *ISAS[isa].program_flags, *(["-pie"] if linking else [])]


def links(arguments: Sequence[str]) -> bool:
    return not {"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "--version"} & set(arguments)


def linker_script(arguments: Sequence[str]) -> Path:
    if not any(argument.startswith("-g") and argument != "-g0" for argument in arguments):
        return ROOT / LINKER_SCRIPT
    lines = (ROOT / LINKER_SCRIPT).read_text().splitlines(keepends=True)
    keeping = cache_dir() / "debug.ld"
    write_atomically(keeping, "".join(line for line in lines if "/DISCARD/" not in line))
    return keeping


def command(
    isa: str, arguments: Sequence[str], library: Path | None, units: Sequence[Path] = ()
) -> list[str]:
    """A user's compilation. Their flags come after ours, and so win. `units` are objects."""
    cxx = any(argument.endswith((".cc", ".cpp", ".cxx")) for argument in arguments)
    script = library and not any(a.startswith(("-T", "-Wl,-T")) for a in arguments)
    fixed = {"-no-pie", "-fno-pie", "-fno-PIE", "-fno-pic", "-fno-PIC"} & set(arguments)
    return [
        zig(),
        "c++" if cxx else "cc",
        *flags(isa),
        *([] if fixed else position_flags(isa, library is not None)),
        *(f"-I{ROOT / include}" for include in INCLUDES),
        *(["-T", str(linker_script(arguments))] if script else []),
        *arguments,
        *(["-static", "-x", "none", str(library), *map(str, units)] if library else []),
    ]
