"""Runs clang-tidy on every C and C++ file, and says which it could not check."""

import json
import os
import runpy
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from xpc import gem5, toolchain
from xpc.errors import InputError
from xpc.packages import store
from xpc.packages.pins import PACKAGES
from xpc.paths import ROOT


def host_flags(folder: Path) -> dict[str, list[str]]:
    """As SConstruct compiles each file."""
    found = gem5.locate()
    variables = [f"BUILD={folder}", *([f"GEM5={found}"] if found else [])]
    command = [sys.executable, "-m", "SCons", "-Q", "-s", *variables, "commands"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    flags = {}
    for entry in json.loads((folder / "compile_commands.json").read_text()):
        if entry["file"].endswith(".cc"):
            words = shlex.split(entry["command"])
            own = words[words.index("-c") + 1 : -1]
            flags[entry["file"]] = [word for word in own if "semantic-interposition" not in word]
    return flags | {"examples/xorigin.cc": ["-std=c++17", "-Isrc"]}


def guest_flags(folder: Path) -> list[str]:
    """For AArch64. The folder gets what tests and builds would generate."""
    (folder / "steps.h").write_text("#define SEGMENT_BYTES 1\n{0},\n")
    (folder / "code.h").touch()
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
    listed = subprocess.run(["git", "ls-files", "*.c", "*.cc"], capture_output=True, text=True)
    # What goes into Linux needs its headers. Its own build shows any warning.
    ours = [file for file in listed.stdout.split() if not file.startswith("guest/linux/tree/")]
    files = sys.argv[1:] or ours
    with tempfile.TemporaryDirectory() as name:
        flags, guest = host_flags(Path(name)), guest_flags(Path(name))
        flags |= {file: guest for file in files if file.endswith(".c")}
        flags.pop("guest/sel4/root_task.c", None)
        applications = [file for file in files if file.startswith("guest/apps/")]
        more = application_flags() if applications else None
        for file in applications:
            del flags[file]
            flags |= {} if more is None else {file: [*guest, *more]}

        def check(file: str) -> bool:
            command = ["clang-tidy", "--quiet", file, "--", *flags[file]]
            done = subprocess.run(command, capture_output=True, text=True)
            if done.returncode:
                print(done.stdout or done.stderr, flush=True)
            return done.returncode == 0

        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            passed = list(pool.map(check, [file for file in files if file in flags]))
    print(f"clang-tidy: {sum(passed)} of {len(passed)} files pass")
    if left := [file for file in files if file not in flags]:
        print(f"clang-tidy: not checked, for want of others' headers: {' '.join(left)}")
    return 0 if all(passed) else 1


sys.exit(main())
