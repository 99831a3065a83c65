"""A quick sample of the driver's and Fastcalls' suites, from one boot. x86 has every unit."""

from functools import cache

import pytest

import support
import test_conformance as suite
from test_fastcalls import PROGRAM, passed
from test_linux_driver import Machine
from xpc.linux import source

pytestmark = [
    pytest.mark.gem5,
    pytest.mark.xdist_group("linux-sample"),
    pytest.mark.skipif(
        not source.location().exists(), reason="Linux's source is missing (see docs/linux.md)"
    ),
]

MACHINE = Machine(support.Target("gem5", "x86", "atomic"), "plain", 1, 0)
NAMES = [
    "death_in_the_middle_of_a_chain",
    "linux_callee_acts_as_its_process",
    "linux_signal_waits_for_the_return",
    "grant_and_revoke",
    "handover_is_revoked_with_its_owner",
    "codoms_each_permission",
    "linux_system_calls_obey_domains",
    "dipc_death_unwinds_to_a_live_caller",
    "dipc_timeout_splits_the_thread",
    "linux_dipc_fork_leaves_and_exec_joins",
    "linux_segments_travel_by_descriptor",
    "linux_io_uring_excludes_the_engine",
    "sky_failures_unwind_the_call",
    "sky_timeout_names_its_connection",
]
DRIVER = {case.name: case for case in MACHINE.cases if case.name in NAMES}
FASTCALLS = suite.Case(
    "fastcalls",
    PROGRAM,
    servers=0,
    arguments=(
        "bad_index_is_an_error",
        "echo_changes_shared_pages",
        "fork_resets_the_table",
        "space_is_out_of_reach",
    ),
)


@cache
def outcomes():
    return suite.run_all(MACHINE.target, MACHINE.values, [*DRIVER.values(), FASTCALLS], "fs")


@pytest.mark.parametrize("name", NAMES)
def test_the_driver(name):
    suite.check(DRIVER[name], *outcomes()[DRIVER[name]])


def test_fastcalls():
    record, output = outcomes()[FASTCALLS]
    suite.check(FASTCALLS, record, output)
    assert passed(output) == list(FASTCALLS.arguments)
