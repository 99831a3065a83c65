"""The driver: the conformance suite under Linux, servers killed at random, and no engine."""

import re
from dataclasses import dataclass
from functools import cache

import pytest

import support
import test_conformance as suite
from xpc.linux import qemu
from xpc.spec.catalog import SHIPPED

pytestmark = pytest.mark.full

FAST_TIMER_NS = 20_000
ATOMIC = [support.Target("gem5", isa, "atomic") for isa in support.ISAS]
DETAILED = [*support.UNDER_LINUX, support.Target("gem5", "riscv", "rocket")]
RACES = re.compile(
    "another_core|other_cores|second_core|one_winner|between_cores|callers_core|revocation_is"
    "|callees_code|apl_miss|timeout_unwinds|signal_waits|system_calls_obey"
    "|dipc_call_switches|dipc_timeout_splits|dipc_death|no_way_in"
)
"""The cases for the detailed CPUs, on which each takes ten seconds or more."""


@dataclass(frozen=True)
class Machine:
    target: support.Target
    hardware: str
    cores: int
    preempt: int

    def __str__(self):
        return f"{self.target}-{self.hardware}-{self.cores}" + "-timer" * bool(self.preempt)

    @property
    def values(self):
        own = {"cores": self.cores, "linux.preempt": self.preempt}
        own["xpc.link_depth"] = suite.LINK_DEPTH
        return SHIPPED.resolve(
            SHIPPED.defaults_on(self.target.isa), suite.HARDWARE[self.hardware], own
        )

    @property
    def cases(self):
        """Two cores also run the cases for one, which Linux may then move about."""
        return [
            case
            for case in suite.CASES
            if case.mode != "se"
            and {"any", self.target.isa} & {*case.isa.split()}
            and case.hardware in ("any", self.hardware)
            and (case.cores == "one" or self.cores > 1)
            and (self.target in ATOMIC or RACES.search(case.name))
        ]


MACHINES = [
    *(Machine(target, "plain", 1, 0) for target in ATOMIC),
    *(Machine(target, "optimised", 2, FAST_TIMER_NS) for target in ATOMIC + DETAILED),
]


@cache
def outcomes(machine):
    return suite.run_all(machine.target, machine.values, machine.cases, "fs")


@pytest.mark.gem5
@pytest.mark.parametrize(
    ("machine", "case"),
    [
        pytest.param(m, case, id=f"{m}-{case.name}", marks=pytest.mark.xdist_group(f"linux-{m}"))
        for m in MACHINES
        for case in m.cases
    ],
)
def test_case(machine, case):
    suite.check(case, *outcomes(machine)[case])


@pytest.mark.gem5
@pytest.mark.parametrize(
    "target",
    [
        # A large group starts early, so that this is not left running alone at the end.
        pytest.param(m.target, id=str(m.target), marks=pytest.mark.xdist_group(f"linux-{m}"))
        for m in MACHINES
        if m.preempt and m.target in ATOMIC
    ],
)
@pytest.mark.parametrize(
    ("program", "period", "kills"),
    [("killed_servers", FAST_TIMER_NS, 40), ("killed_dipc_servers", 100_000, 18)],
)
def test_100000_calls_survive_preemption_and_kills(target, program, period, kills):
    """init makes any warning of the kernel's a panic, which fails the job.

    Each new server of dIPC's is an exec, which the fast timer would slow to minutes.
    """
    own = {"cores": 2, "linux.preempt": period, "xpc.link_depth": 8}
    values = SHIPPED.resolve(SHIPPED.defaults_on(target.isa), own)
    case = suite.Case(program, f"programs/{program}.c", servers=0)
    (record,), output = suite.run_cases(target, values, [case], "fs")
    assert record.passed, f"{record.problems}\n{output}"
    seen = {name: int(count) for name, count in re.findall(r"(\w+)=(\d+)", output)}
    assert seen["calls"] == 100_000 and seen["kills"] >= kills
    assert 0 < seen["unwound"] <= seen["failed"] < 10 * seen["kills"]
    assert seen["switches"] > 100


@pytest.mark.parametrize("isa", support.ISAS)
def test_without_an_engine_the_driver_declines(isa):
    status, console = qemu.run(isa, support.compile_guest(isa, "programs/no_engine.c"))
    assert status == 0, console
    assert "xpc: no engine" in console and "lacks the hardware or its driver" in console
