"""Every file in conformance/, and random walks, on every target that exists.

The cases of one machine run as the jobs of one simulation, since gem5 is slow to start.
"""

import re
import tempfile
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import pytest

import random_domains
import random_model
import support
from xpc.base import folders
from xpc.running.simulation import simulate
from xpc.spec import elf
from xpc.spec.catalog import SHIPPED
from xpc.spec.workload import Workload, job_processes

LINK_DEPTH = 4
# By mode: instructions, and seconds on gem5.
LIMITS = {"se": (10_000_000, 900), "fs": (1_000_000_000, 3600)}
HARDWARE = {
    "plain": {"xpc.entries": 1024},
    # With no TLB model, gem5's accesses take a shorter way.
    "walkless": {"xpc.entries": 1024, "tlb.model": False},
    "optimised": {
        "xpc.entries": 40_000,
        "core.fold_constants": True,
        "xpc.cap_table": "radix",
        "xpc.engine_cache": 2,
        "xpc.nonblocking_link_stack": True,
        "tlb.tagged": False,
        "apl.entries": 4,
        "dipc.emulated": True,
        "skybridge.slots": 4,
        "skybridge.scan": False,
    },
}
# Hardware, cores, and whether it is left to --full.
MACHINES = [
    ("plain", 1, False),
    ("walkless", 1, False),
    ("optimised", 1, False),
    ("optimised", 2, False),
    ("plain", 4, True),
    ("optimised", 8, True),
]


# The CPUs of gem5's that run each kind of hardware without --full. HPI is a Minor.
QUICK_ON_GEM5 = {
    "plain": ("arm-hpi", "riscv-rocket"),
    "walkless": ("x86-minor",),
    "optimised": ("arm-atomic", "arm-o3", "x86-timing", "x86-o3"),
}


@dataclass(frozen=True)
class Case:
    name: str
    source: str
    servers: int = 1
    cores: str = "one"
    hardware: str = "any"
    counters: str = ""
    isa: str = "any"
    mode: str = "any"
    arguments: tuple = ()
    files: dict = field(default_factory=dict, hash=False)

    def suits(self, isa, hardware, cores):
        fits = {"any", isa} & {*self.isa.split()} and self.hardware in ("any", hardware)
        return fits and self.mode != "fs" and (self.cores == "many") == (cores > 1)


def file_case(path):
    keys = "servers|cores|hardware|counters|isa|mode"
    told = dict(re.findall(rf"^// ({keys}): (.*)", path.read_text(), re.M))
    return Case(path.stem, str(path), int(told.pop("servers", 1)), **told)


def _walk(seed):
    return random_model.walk(seed, 250, LINK_DEPTH)


SEEDS = (1, 2, 3)
CASES = [file_case(path) for path in sorted(support.HERE.glob("conformance/*/*.c"))]
CASES += [
    Case(f"random_{seed}", "programs/random_sequence.c", 2, files={"steps.h": text})
    for seed in SEEDS
    for text in [random_model.header(_walk(seed))]
]


CASES += [
    Case(f"codoms_random_{seed}", "programs/random_domains.c", 0, files=random_domains.files(seed))
    for seed in SEEDS
]


def compiled(isa, case):
    return support.compile_guest(isa, case.source, files=case.files)


def run_cases(target, values, cases, mode="se", extensions=(), compiler=compiled):
    """A record for each case up to the one that stopped the simulator, and the guests' output."""
    processes = []
    for job, case in enumerate(cases):
        program = elf.inspect(compiler(target.isa, case))
        processes += job_processes(job, [program] * (1 + case.servers), values, case.arguments)
    instructions, seconds = LIMITS[mode]
    workload = Workload(target.isa, target.cpu, values, processes, instructions, mode=mode)
    with tempfile.TemporaryDirectory() as folder:
        seconds = seconds if target.engine == "gem5" else 30
        records = simulate(target.built_engine(extensions), workload, Path(folder), seconds)
        return records, (Path(folder) / folders.GUEST_OUTPUT).read_text(errors="replace")


def run_all(target, values, cases, mode="se", **more):
    """Each case's record and output. The simulator starts again after one that stops it."""
    found = {}
    while cases:
        records, output = run_cases(target, values, cases, mode, **more)
        found |= {case: (record, output) for case, record in zip(cases, records, strict=False)}
        cases = cases[len(records) :]
    return found


def check(case, record, output):
    assert record.passed, f"{record.problems}\n{output}"
    for name, count in (word.split("=") for word in case.counters.split()):
        assert record.regions[0]["counters"][name] == int(count), name


@cache
def outcomes(target, hardware, cores):
    own = {"cores": cores, "xpc.link_depth": LINK_DEPTH}
    values = SHIPPED.resolve(SHIPPED.defaults_on(target.isa), HARDWARE[hardware], own)
    return run_all(target, values, [c for c in CASES if c.suits(target.isa, hardware, cores)])


def _combinations():
    for target in support.EVERY:
        for hardware, cores, long in MACHINES:
            machine = f"{target}-{hardware}-{cores}"
            quick = f"{target.isa}-{target.cpu}" in QUICK_ON_GEM5[hardware]
            later = long or (target.engine == "gem5" and not quick)
            marks = [*target.marks, pytest.mark.xdist_group(machine), *[pytest.mark.full] * later]
            for case in CASES:
                if case.suits(target.isa, hardware, cores):
                    yield pytest.param(
                        target, hardware, cores, case, id=f"{machine}-{case.name}", marks=marks
                    )


@pytest.mark.parametrize(("target", "hardware", "cores", "case"), list(_combinations()))
def test_case(target, hardware, cores, case):
    check(case, *outcomes(target, hardware, cores)[case])


def test_the_random_walks_meet_every_fault():
    causes = {row[4] for seed in SEEDS for row in _walk(seed)}
    assert causes == {0, 2, 3, 4, 5, 6, 7, 11, 12}


def test_the_random_programs_meet_every_fault():
    causes = {step.cause for seed in SEEDS for step in random_domains.generate(seed)[1]}
    assert causes == {0, 12, 16, 17, 18, 19, 20}
