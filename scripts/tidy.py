"""Runs clang-tidy on every C and C++ file, and says which it could not check."""

import os
import re
import runpy
import subprocess
import sys
from functools import cache
from pathlib import Path

import tutorial
from checking import as_units, check, host_flags, tracked
from xpc.base.errors import InputError
from xpc.base.paths import ROOT, cache_dir, write_atomically
from xpc.building import libraries, toolchain
from xpc.building.packages import store
from xpc.building.packages.pins import PACKAGES


def guest_flags(folder: Path) -> list[str]:
    """For AArch64. The folder gets what tests and builds would generate."""
    write_atomically(folder / "steps.h", "#define SEGMENT_BYTES 1\n{0},\n")
    for name in ("code.h", "libshop.so", "database"):
        write_atomically(folder / name, "\n")
    libc = toolchain.package_dir("ziglang") / "lib/libc/include"
    system = ("aarch64-linux-musl", "generic-musl", "aarch64-linux-any", "any-linux-any")
    return [
        *("--target=aarch64-linux-musl", "-nostdlibinc", '-DKERNEL=""', '-DROOT_TASK=""'),
        *(f"-isystem{libc / name}" for name in system),
        *(f"-I{name}" for name in (*toolchain.INCLUDES, "guest/lib", folder)),
        *(f"-D{name}_BYTES=16" for name in ("TEXT", "RODATA", "DATA", "BSS", "HEAP")),
        *('-DISA_TABLE="isa/arm.h"', "-DBYTES=8", "-DIMAGE=0L"),
        f"--embed-dir={folder}",
        *("-DXPC_STUBS", "-DPOLICY=DIPC_HIGH", "-DDOMAIN=library"),
        *("-Itests/xpc/conformance", "-Iexamples/pkeys/guest/include"),
    ]


@cache
def cxx_flags() -> list[str]:
    """What the guests' compiler adds for its C++ library."""
    command = [toolchain.zig(), "c++", *toolchain.flags("arm"), "-###", "-c", "examples/xorigin.cc"]
    said = subprocess.run(command, env=toolchain.environment(), capture_output=True, text=True)
    found = re.findall(r'"(-D)" "(_LIBC\S+)"|"(-isystem)" "(\S+libcxx\S+)"', said.stderr)
    return ["-std=gnu++17", *map("".join, found)]


@cache
def application_flags() -> list[str]:
    theirs = [f"-isystem{store.ensure(each)}" for each in tutorial.PACKAGES.values()]
    targets = runpy.run_path("guest/apps/targets.py")
    for package in targets["LIBRARIES"]:
        store.ensure(PACKAGES[package])
        theirs += targets["flags"](package)
    return theirs


def with_packages(file: str, guest: list[str]) -> list[str] | None:
    """The flags of a file that includes others' headers. None if it is no such file."""
    if file.startswith(("guest/apps/", "examples/tutorial/")):
        return [*guest, *application_flags()]
    library = libraries.Library(ROOT / Path(file).parent, "arm")
    if not (library.folder / "library.toml").exists():
        return None
    for package in library.packages:
        store.ensure(PACKAGES[package])
    first = cxx_flags() if file.endswith(".cc") else []
    return [*first, *library.flags, *library.sources[ROOT / file], *guest]


def main() -> int:
    os.chdir(ROOT)
    # What goes into Linux needs its headers. Its own build shows any warning.
    ours = [
        file
        for file in tracked("*.c", "*.cc")
        if not file.startswith(("guest/linux/tree/", "examples/provider/"))
    ]
    files = sys.argv[1:] or ours
    flags, guest = host_flags(), guest_flags(cache_dir() / "checked/generated")
    flags |= {file: guest for file in files if file.endswith(".c")}
    flags["guest/kernels/sel4/riscv_loader.c"] = [*guest, "--target=riscv64-linux-musl"]
    for file in ("sel4/root_task.c", "zircon/pair.c"):
        flags.pop(f"guest/kernels/{file}", None)  # they need their kernels' headers
    flags.pop("tests/xpc/programs/protection_keys.c", None)  # and this one glibc's
    for file in files:
        try:
            flags |= {file: own} if (own := with_packages(file, guest)) else {}
        except InputError as error:
            print(error)
            flags.pop(file, None)

    units = as_units({f: flags[f] for f in files if f in flags and f.endswith(".cc")})
    units |= {f: flags[f] for f in files if f in flags and f.endswith(".c")}
    start = ["clang-tidy", "--quiet", "--config-file=.clang-tidy"]
    commands = {unit: [*start, unit, "--", *own] for unit, own in units.items()}
    passed = check("clang-tidy", commands, Path(".clang-tidy").read_text())
    if left := [file for file in files if file not in flags]:
        print(f"clang-tidy: not checked, for want of others' headers: {' '.join(left)}")
    return 0 if passed else 1


sys.exit(main())
