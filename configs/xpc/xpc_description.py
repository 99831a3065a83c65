"""Where se.py and fs.py get the finished description of their run."""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

import xpc_addon
from xpc.base.errors import InputError
from xpc.base.paths import module_runner, own_python

_GIVEN = "--description="


def find(mode: str, scratch: Path) -> Path:
    """`xpc` names the file. For a user's own command line, xpc's own Python writes it."""
    words = sys.argv[1:]
    if len(words) == 1 and words[0].startswith(_GIVEN):
        return Path(words[0][len(_GIVEN) :])
    gem5, path = xpc_addon.this_gem5().binary, scratch / "description.json"
    python = own_python()
    if not python:
        raise InputError(f"{mode}.py needs xpc's own Python; run `xpc setup --gem5 {gem5}`")
    command = [*module_runner(python), "xpc.cli.scripts", mode, str(gem5), str(path), *words]
    status = subprocess.run(command).returncode
    if status or not path.exists():  # it has said why, or has given its help
        sys.exit(status)
    return path
