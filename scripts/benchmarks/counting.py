"""gem5's own work in host instructions, where the clock would vary by more than the difference."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from xpc import build, gem5, products
from xpc.paths import ROOT


def host_instructions(iterations: int, *arguments: object) -> int:
    """For se.py with these arguments: what so many iterations take, less what one does."""
    binary = gem5.locate()
    if not binary or not shutil.which("valgrind"):
        sys.exit("benchmark: this part needs a gem5, and valgrind")
    add_on = products.add_on(gem5.inspect(binary))
    build.ensure(add_on)
    counter = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=counts"]
    counts = []
    for count in (1, iterations):
        script = [ROOT / "configs/xpc/se.py", f"--add-on={add_on.path}", f"--iterations={count}"]
        words = [*counter, *gem5.command(binary, Path("m5out")), *script, *arguments]
        environment = gem5.environment() | {"PYTHONHASHSEED": "0"}
        subprocess.run(list(map(str, words)), env=environment, check=True, capture_output=True)
        counts.append(int(re.findall(r"summary: (\d+)", Path("counts").read_text())[0]))
    return counts[1] - counts[0]
