"""Runs clang-tidy on every C and C++ file, and says which it could not check."""

import os
import runpy
import sys
from pathlib import Path

from checking import check, host_flags, tracked
from xpc import toolchain
from xpc.errors import InputError
from xpc.packages import store
from xpc.packages.pins import PACKAGES
from xpc.paths import ROOT, cache_dir, write_atomically


def guest_flags(folder: Path) -> list[str]:
    """For AArch64. The folder gets what tests and builds would generate."""
    write_atomically(folder / "steps.h", "#define SEGMENT_BYTES 1\n{0},\n")
    write_atomically(folder / "code.h", "")
    libc = toolchain.package_dir("ziglang") / "lib/libc/include"
    system = ("aarch64-linux-musl", "generic-musl", "aarch64-linux-any", "any-linux-any")
    return [
        *("--target=aarch64-linux-musl", "-nostdlibinc", '-DKERNEL=""', '-DROOT_TASK=""'),
        *(f"-isystem{libc / name}" for name in system),
        *(f"-I{name}" for name in (*toolchain.INCLUDES, "guest/lib", folder)),
    ]


def application_flags() -> list[str] | None:
    """None if their packages cannot be had."""
    try:
        for package in PACKAGES.values():
            store.ensure(package)
    except InputError as error:
        print(error)
        return None
    flags = runpy.run_path("guest/apps/targets.py")["flags"]
    return [flag for package in PACKAGES for flag in flags(package)]


def main() -> int:
    os.chdir(ROOT)
    # What goes into Linux needs its headers. Its own build shows any warning.
    ours = [file for file in tracked("*.c", "*.cc") if not file.startswith("guest/linux/tree/")]
    files = sys.argv[1:] or ours
    flags, guest = host_flags(), guest_flags(cache_dir() / "checked/generated")
    flags |= {file: guest for file in files if file.endswith(".c")}
    flags.pop("guest/sel4/root_task.c", None)
    applications = [file for file in files if file.startswith("guest/apps/")]
    more = application_flags() if applications else None
    for file in applications:
        del flags[file]
        flags |= {} if more is None else {file: [*guest, *more]}

    commands = {f: ["clang-tidy", "--quiet", f, "--", *flags[f]] for f in files if f in flags}
    settings = "".join(name + Path(name).read_text() for name in tracked("*.clang-tidy"))
    passed = check("clang-tidy", commands, settings)
    if left := [file for file in files if file not in flags]:
        print(f"clang-tidy: not checked, for want of others' headers: {' '.join(left)}")
    return 0 if passed else 1


sys.exit(main())
