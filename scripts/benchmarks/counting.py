"""gem5's own work in host instructions, where the clock would vary by more than the difference."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from xpc import build, gem5, products
from xpc.paths import ROOT


def host_instructions(iterations: int, *arguments: object) -> int:
    """For se.py with these arguments. Python's part is left out, as it varies by millions."""
    binary = gem5.locate()
    if not binary or not shutil.which("valgrind"):
        sys.exit("benchmark: this part needs a gem5, and valgrind")
    add_on = products.add_on(gem5.inspect(binary))
    build.ensure(add_on)
    counter = ["valgrind", "--tool=callgrind", "--callgrind-out-file=counts"]
    counter.append("--toggle-collect=gem5::simulate(*")
    script = [ROOT / "configs/xpc/se.py", f"--add-on={add_on.path}", f"--iterations={iterations}"]
    words = [*counter, *gem5.command(binary, Path("m5out")), *script, *arguments]
    subprocess.run(list(map(str, words)), env=gem5.environment(), check=True, capture_output=True)
    if count := int(re.findall(r"summary: (\d+)", Path("counts").read_text())[0]):
        return count
    sys.exit("benchmark: this part needs a gem5 that has its symbols")
