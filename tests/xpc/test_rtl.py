"""The RTL does what the C++ definitions do. The benches are in rtl/."""

import json
import os
import shutil
import subprocess
from functools import cache

import pytest

from xpc.base import digests
from xpc.building import build, products

pytestmark = [
    pytest.mark.skipif(not shutil.which("verilator"), reason="Verilator is not installed"),
    pytest.mark.xdist_group("rtl"),
]
ENGINES = {"blocking": 0, "nonblocking": 0, "radix": 2, "radix-nonblocking": 1}
"""With the levels of their capability tables."""


@cache
def tallies(seed):
    """By bench. A difference from the model ends the program."""
    folders = ["SConstruct", "src/mem", "src/sim", "src/rtl", "tests/xpc/rtl", "tests/xpc/unit"]
    product = products.Product("the RTL", "lockstep", "lockstep", digests.of_sources(folders))
    build.ensure(product)
    seeded = os.environ | {"XPC_SEED": str(seed)}
    done = subprocess.run([product.path], capture_output=True, text=True, env=seeded)
    assert done.returncode == 0, done.stderr
    lines = (json.loads(line) for line in done.stdout.splitlines() if line.startswith("{"))
    return {name: counts for line in lines for name, counts in line.items()}


@pytest.mark.parametrize(
    "seed", [1, *(pytest.param(seed, marks=pytest.mark.full) for seed in range(2, 10))]
)
def test_it_agrees_on_every_outcome(seed):
    for name in ENGINES:
        outcomes = [*(f"fault {cause}" for cause in range(10)), "translated", "denied", "paged"]
        assert min(tallies(seed)[name][outcome] for outcome in outcomes) > 10, name
    for name in ("apl-4", "apl-6"):
        assert min(tallies(seed)[name][f"right {right}"] for right in range(4)) > 100


@pytest.mark.parametrize("latency", range(1, 5))
@pytest.mark.parametrize("name", ENGINES)
def test_an_instruction_takes_a_cycle_for_each_word_and_waits_for_each_run(name, latency):
    def run_of(words):
        return words + latency

    push = 0 if "nonblocking" in name else run_of(10) + 1
    entry = run_of(2) + run_of(5) if push else run_of(7)
    expected = {
        "segmask": 1,
        "swapseg": 1 + run_of(4),
        "xret": 1 + run_of(10),
        "xcall": 1 + ENGINES[name] * run_of(1) + entry + push,
    } | ({} if name == "blocking" else {"xcall hit": 1 + push})
    assert {what: tallies(1)[name][f"{what} at {latency}"] for what in expected} == expected
