"""Runs a checker on each C or C++ file, but for those that it has passed just as they are."""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from xpc import digests, gem5
from xpc.paths import ROOT, cache_dir, write_atomically

_HEADER = re.compile(r"^\.+ (.+)\n", re.MULTILINE)


def host_flags() -> dict[str, list[str]]:
    """As SConstruct compiles each C++ file."""
    found = gem5.locate()
    with tempfile.TemporaryDirectory() as folder:
        variables = [f"BUILD={folder}", *([f"GEM5={found}"] if found else [])]
        command = [sys.executable, "-m", "SCons", "-Q", "-s", *variables, "commands"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        entries = json.loads(Path(folder, "compile_commands.json").read_text())
    flags = {}
    for entry in entries:
        if entry["file"].endswith(".cc"):
            words = shlex.split(entry["command"])
            own = words[words.index("-c") + 1 : -1]
            flags[entry["file"]] = [word for word in own if "semantic-interposition" not in word]
    return flags | {"examples/xorigin.cc": ["-std=c++17", "-Isrc"]}


def tracked(*patterns: str) -> list[str]:
    return subprocess.check_output(["git", "ls-files", *patterns], text=True).split()


@cache
def _digest(file: str) -> str | None:
    return digests.of_file(Path(file)) if Path(file).is_file() else None


def _passes(file: str, command: list[str], checker: object) -> bool:
    """A pass is noted with the digest of every file that was read. It holds for any checkout."""
    command = [word.replace(f"{ROOT}/", "") for word in command]
    note = cache_dir() / "checked" / digests.of_value([checker, command])
    if note.exists() and all(_digest(f) == d for f, d in json.loads(note.read_text()).items()):
        return True
    done = subprocess.run([*command, "-H"], capture_output=True, text=True)
    if done.returncode:
        said = _HEADER.sub("", done.stderr).partition("Multiple include guards may be useful")[0]
        print(done.stdout or said, flush=True)
        return False
    read = [file, *_HEADER.findall(done.stderr)]
    write_atomically(note, json.dumps({name: _digest(name) for name in read}))
    return True


def check(name: str, commands: dict[str, list[str]], settings: str = "") -> bool:
    """Each command ends with a compiler's flags. `settings` is all else that the verdict needs."""
    checker = [subprocess.check_output([name, "--version"], text=True), settings]
    for file in tracked("*.[ch]", "*.cc", "*.hh"):  # now, so that a later edit is never passed
        _digest(file)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = list(pool.map(lambda file: _passes(file, commands[file], checker), commands))
    print(f"{Path(name).name}: {sum(passed)} of {len(passed)} files pass", flush=True)
    return all(passed)
