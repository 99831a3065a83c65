"""The host's time and memory for our own tools, as ratios within one run."""

import gzip
import json
import os
import shutil
import subprocess
import time
from pathlib import Path

from common import command, heading, line

import xpc
from xpc.base.paths import ROOT
from xpc.traces import format as trace_format

_BEGIN = "\n---------- Begin Simulation Statistics ----------\n"
_END = "\n---------- End Simulation Statistics   ----------\n"


def waiting() -> None:
    """From the last commit, with a cache of its own."""
    subprocess.run(["git", "clone", "--quiet", ROOT, "clone"], check=True)
    own = os.environ | {"XPC_CACHE": str(Path("cache").absolute())}

    def seconds(words: str) -> float:
        started = time.monotonic()
        whole = ["clone/scripts/xpc", *words.split(), "--engine=embedded"]
        subprocess.run(whole, env=own, check=True, capture_output=True)
        return time.monotonic() - started

    heading("Command", "Seconds")
    line("`scripts/xpc run` in a fresh clone, with an empty cache", seconds("run"))
    line("The same again", min(seconds("run") for _ in range(3)))
    one = "run --mechanism xpc --size 64"
    line(f"`scripts/xpc {one}`, which is one job", min(seconds(one) for _ in range(3)))


def _moved(record: trace_format.Record, bytes_on: int) -> trace_format.Record:
    memory = tuple(access._replace(address=access.address + bytes_on) for access in record.memory)
    return record._replace(memory=memory)


def replay_scaling() -> None:
    """The shipped call path, over and over on other data, makes a trace of any length."""
    command("trace", "replay", "sel4-arm-call", "--engine=embedded")
    path = list(trace_format.find("sel4-arm-call").records())
    heading("Instructions", "Seconds", "Ratio", "MiB", "Ratio")
    first = None
    for count in (250_000, 500_000, 1_000_000):
        header = {"isa": "arm", "folder": str(Path.cwd())}  # so that no earlier image is found
        records = [_moved(path[n % len(path)], n // len(path) * 64) for n in range(count)]
        records += path[count % len(path) :]
        trace_format.write(Path("long.trace"), header, records)
        cost = command("trace", "replay", "long.trace", "--engine=embedded", "--iterations=1")
        first = first or cost
        ratios = [f"{this / base:.2f}" for this, base in zip(cost, first, strict=True)]
        line(count, cost.seconds, ratios[0], cost.mebibytes, ratios[1])


def _sweep_file(points: int, iterations: int) -> str:
    run = f'benchmark = "xcall"\nengine = "embedded"\niterations = {iterations}'
    Path("sweep.toml").write_text(
        f'[run]\n{run}\n[sweep]\n"l2.latency" = {{from = 1, to = {points}}}'
    )
    return "sweep.toml"


def sweeps() -> None:
    command("run", "xcall", "--engine=embedded")
    heading("Measure", "Result")
    file = _sweep_file(40, 50_000)
    one, two = (command("sweep", file, "--out", f"j{n}", "--jobs", n).seconds for n in (1, 2))
    line("Two workers against one, 40 points", f"{one / two:.2f} times ({one:.1f} s, {two:.1f} s)")

    file = _sweep_file(1000, 1)
    whole = command("sweep", file, "--out=wide", "--jobs=1").seconds
    results = Path("wide").glob("points/*/result.json")
    simulating = sum(json.loads(p.read_text())["provenance"]["host_seconds"] for p in results)
    assert len(xpc.load("wide")) == 1000
    line("All the time of a point, of 1,000 with one iteration each", f"{whole:.1f} ms")
    line("The part of that outside the simulator", f"{whole - simulating:.1f} ms")
    again = command("sweep", file, "--out=wide").seconds
    line("The finished sweep again", f"{again:.1f} s, {again / whole:.3f} of the first time")


def _write_stats(name: str, dumps: int, lines: int) -> None:
    with Path(name).open("w") as file:
        for dump in range(dumps):
            file.write(_BEGIN)
            for n in range(lines):
                statistic = f"system.cpu{n // 1000}.dcache.demandMisses{n % 1000}::total"
                file.write(f"{statistic:<52}{n * 7 + dump:>12}{'':22} # demand misses (Count)\n")
            file.write(_END)


def compare() -> None:
    heading("Baseline", "MB", "Seconds", "MiB", "Ratio of memory")
    _write_stats("other.txt", 1, 2000)
    first = None
    for title, dumps, lines in (
        ("45 dumps", 45, 2000),
        ("450 dumps", 450, 2000),
        ("450 dumps, gzipped", 450, 2000),
        ("One dump", 1, 900_000),
    ):
        name = "stats.txt"
        _write_stats(name, dumps, lines)
        megabytes = Path(name).stat().st_size / 1e6
        if "gzipped" in title:
            with Path(name).open("rb") as plain, gzip.open(name := name + ".gz", "wb", 1) as packed:
                shutil.copyfileobj(plain, packed)
        cost = command("compare", name, "other.txt")
        first = first or cost
        line(title, megabytes, cost.seconds, cost.mebibytes, f"{cost[1] / first[1]:.2f}")
