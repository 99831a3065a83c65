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
from xpc import elf, folders, params
from xpc.simulator import simulate
from xpc.workload import Workload, job_processes

LINK_DEPTH = 4
MAX_INSTRUCTIONS = 10_000_000
HARDWARE = {
    "plain": {"xpc.entries": 1024},
    # With no TLB model, gem5's accesses take a shorter way.
    "walkless": {"xpc.entries": 1024, "tlb.model": False},
    "optimised": {
        "xpc.entries": 40_000,
        "xpc.cap_table": "radix",
        "xpc.engine_cache": 2,
        "xpc.nonblocking_link_stack": True,
        "tlb.tagged": False,
        "apl.entries": 4,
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


PRINCIPAL = [*support.USUAL, support.Target("gem5", "x86", "o3")]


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
    files: dict = field(default_factory=dict, hash=False)

    def suits(self, isa, hardware, cores):
        fits = self.isa in ("any", isa) and self.hardware in ("any", hardware)
        return fits and self.mode != "fs" and (self.cores == "many") == (cores > 1)


def _file_case(path):
    keys = "servers|cores|hardware|counters|isa|mode"
    told = dict(re.findall(rf"^// ({keys}): (.*)", path.read_text(), re.M))
    return Case(path.stem, str(path), int(told.pop("servers", 1)), **told)


def _walk(seed):
    return random_model.walk(seed, 250, LINK_DEPTH)


SEEDS = (1, 2, 3)
CASES = [_file_case(path) for path in sorted(support.HERE.glob("conformance/*.c"))]
CASES += [
    Case(f"random_{seed}", "programs/random_sequence.c", 2, files={"steps.h": text})
    for seed in SEEDS
    for text in [random_model.header(_walk(seed))]
]


CASES += [
    Case(f"codoms_random_{seed}", "programs/random_domains.c", 0, files=random_domains.files(seed))
    for seed in SEEDS
]


def run_cases(target, values, cases):
    """A record for each case up to the one that stopped the simulator, and the guests' output."""
    processes = []
    for job, case in enumerate(cases):
        program = elf.inspect(support.compile_guest(target.isa, case.source, files=case.files))
        processes += job_processes(job, [program] * (1 + case.servers), values)
    workload = Workload(target.isa, target.cpu, values, processes, MAX_INSTRUCTIONS)
    with tempfile.TemporaryDirectory() as folder:
        seconds = 900 if target.engine == "gem5" else 30
        records = simulate(target.built_engine(), workload, Path(folder), seconds)
        return records, (Path(folder) / folders.GUEST_OUTPUT).read_text(errors="replace")


@cache
def outcomes(target, hardware, cores):
    own = {"cores": cores, "xpc.link_depth": LINK_DEPTH}
    values = params.resolve(params.defaults_on(target.isa), HARDWARE[hardware], own)
    left = [case for case in CASES if case.suits(target.isa, hardware, cores)]
    found = {}
    while left:
        records, output = run_cases(target, values, left)
        found |= {case: (record, output) for case, record in zip(left, records, strict=False)}
        left = left[len(records) :]
    return found


def _combinations():
    for target in support.EVERY:
        for hardware, cores, long in MACHINES:
            machine = f"{target}-{hardware}-{cores}"
            later = long or (hardware != "optimised" and target not in PRINCIPAL)
            marks = [*target.marks, pytest.mark.xdist_group(machine), *[pytest.mark.full] * later]
            for case in CASES:
                if case.suits(target.isa, hardware, cores):
                    yield pytest.param(
                        target, hardware, cores, case, id=f"{machine}-{case.name}", marks=marks
                    )


@pytest.mark.parametrize(("target", "hardware", "cores", "case"), list(_combinations()))
def test_case(target, hardware, cores, case):
    record, output = outcomes(target, hardware, cores)[case]
    assert record.passed, f"{record.problems}\n{output}"
    for name, count in (word.split("=") for word in case.counters.split()):
        assert record.regions[0]["counters"][name] == int(count), name


def test_the_random_walks_meet_every_fault():
    causes = {row[4] for seed in SEEDS for row in _walk(seed)}
    assert causes == {0, 2, 3, 4, 5, 6, 7, 11, 12}


def test_the_random_programs_meet_every_fault():
    causes = {step.cause for seed in SEEDS for step in random_domains.generate(seed)[1]}
    assert causes == {0, 12, 16, 17, 18, 19, 20}
