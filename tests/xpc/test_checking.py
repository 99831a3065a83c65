"""scripts/checking.py skips a file only while all that it was checked with is unchanged."""

import os
import subprocess
import sys
from pathlib import Path

from xpc.paths import ROOT

COMPILER = """#!/bin/sh
[ "$1" = --version ] || echo >>runs
exec g++ "$@"
"""
CHECK = """
import sys, checking
command = ["./compiler", "-fsyntax-only", "a.cc", *sys.argv[1:]]
sys.exit(not checking.check("./compiler", {"a.cc": command}))
"""


def check(*flags):
    """Whether it passed, and how often the compiler has run."""
    environment = os.environ | {"PYTHONPATH": str(ROOT / "scripts"), "XPC_CACHE": "cache"}
    done = subprocess.run([sys.executable, "-c", CHECK, *flags], env=environment)
    return done.returncode == 0, len(Path("runs").read_text())


def test_a_pass_is_remembered_until_a_header_or_a_flag_changes():
    subprocess.run(["git", "init", "-q"], check=True)
    Path("compiler").write_text(COMPILER)
    Path("compiler").chmod(0o755)
    Path("a.cc").write_text('#include "b.hh"\nint a = c;\n')
    Path("b.hh").write_text('#include "c.hh"\n')
    Path("c.hh").write_text("int c;\n")
    assert [check(), check(), check("-Dc=")] == [(True, 1), (True, 1), (False, 2)]
    Path("c.hh").write_text("int d;\n")
    assert [check(), check()] == [(False, 3), (False, 4)]
