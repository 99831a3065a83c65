"""What the tests of sweeps share."""

import json
import subprocess
import sys
import time
from pathlib import Path

from support import xpc

QUICK = '[run]\nbenchmark = "xcall"\nengine = "embedded"\niterations = 10\n'


def write(text, name="s.toml"):
    Path(name).write_text(text)
    return name


def sweep(*options, out="out", status=0):
    done = xpc("sweep", "s.toml", "--out", out, "--json", *options, status=status)
    return json.loads(done.stdout) | {"said": done.stderr}


def start(*arguments):
    command = [sys.executable, "-m", "xpc", *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def wait_until(condition):
    deadline = time.monotonic() + 600
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def stored(out="out"):
    return {path.name: path.stat().st_ino for path in Path(out).glob("points/*")}


def simulators():
    """The ids of the embedded engines that are running in this test's folder."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (process / "exe").resolve(True).name == "xpc-embedded":
                found += [int(process.name)] * (process / "cwd").samefile(".")
        except OSError:
            continue
    return found
