"""Checks that other C++ compilers accept our code: compilers.py COMPILER...

Each file is compiled alone, since one unit would hide a missing #include.
"""

import os
import subprocess
import sys

from checking import check, host_flags, tracked
from xpc.paths import ROOT


def main() -> int:
    os.chdir(ROOT)
    flags = host_flags()
    files = [file for file in tracked("*.cc") if file in flags]
    passed = True
    for compiler in sys.argv[1:]:
        print(subprocess.check_output([compiler, "--version"], text=True).splitlines()[0])
        # One with its own system headers still needs the host's GoogleTest and Python.
        start = [compiler, "-fsyntax-only", "-idirafter", "/usr/include"]
        commands = {file: [*start, file, *flags[file]] for file in files}
        passed &= check(compiler, commands)
    return 0 if passed else 1


sys.exit(main())
