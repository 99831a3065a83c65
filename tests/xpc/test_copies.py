"""Each mechanism copies what docs/programs.md says, and seL4 takes the path that it would."""

import subprocess
from pathlib import Path

import pytest

from support import EMBEDDED, HOST, UNDER_LINUX, USUAL, compile_guest, on, per_iteration, run, xpc
from xpc.spec.catalog import SHIPPED
from xpc.traces import format as trace_format

COUNTER = "programs/count_copies.c"
SHARING = ("sel4", "skybridge", "futex", "fiasco")
IPC_BUFFER = 120


def expected(mechanism, kind, room, copies):
    """The bytes that libxpc copies in the client, and in its server."""
    sent, back = (3, 5) if kind == "request" else (room, room)
    both, relayed = sent + back, kind == "relayed"
    if mechanism in SHARING:
        private = copies == 2 and room > {"sel4": IPC_BUFFER, "fiasco": 504}.get(mechanism, -1)
        return both, both * (private + relayed)
    if mechanism in ("xpc", "xpc-bare", "binder-xpc"):
        return both * (kind == "elsewhere"), 0
    if mechanism == "binder":
        return back + sent * (kind == "elsewhere"), sent + back * relayed
    if mechanism == "ashmem-xpc":
        return both * (kind == "elsewhere"), sent * (kind == "elsewhere")
    if mechanism == "dipc-rpc":
        return 0, both
    return 0, 0


def check(output, mechanisms, copies):
    lines = [line.split() for line in output.splitlines()]
    assert len(lines) == 24 * len(mechanisms)
    for number, (kind, room, client, server) in enumerate(lines):
        case = mechanisms[number // 24], kind, int(room), copies
        assert (int(client), int(server)) == expected(*case), case


def counted(target, mechanisms, *options):
    program = compile_guest(target.isa, COUNTER)
    xpc("run", *target.options, program, "--mechanism", ",".join(mechanisms), "--out=o", *options)
    return Path("o/guest.out").read_text()


def fitting(target, mode):
    return [
        name for name in SHIPPED.for_any_service if SHIPPED.mechanisms[name].fits(target.isa, mode)
    ]


@pytest.mark.parametrize("copies", [1, 2])
@on(EMBEDDED, full=USUAL)
def test_copies_in_syscall_emulation(target, copies):
    mechanisms = fitting(target, "se")
    check(counted(target, mechanisms, f"--set=shared.copies={copies}"), mechanisms, copies)


@pytest.mark.parametrize("copies", [1, 2])
@pytest.mark.parametrize("mechanism", ["futex", "pipe", "unix"])
def test_copies_on_the_host(mechanism, copies):
    environment = {"xpc:mechanism": mechanism, "xpc:shared.copies": str(copies)}
    command = [compile_guest(HOST, COUNTER), "spawn"]
    output = subprocess.check_output(
        command, env=environment, text=True, timeout=60, start_new_session=True
    )
    check(output, [mechanism], copies)


@on([], full=UNDER_LINUX)
def test_copies_under_linux(target):
    mechanisms = fitting(target, "fs")
    check(counted(target, mechanisms, "--mode=fs", "--cpu=atomic"), mechanisms, 1)


@on(EMBEDDED[1:2])
def test_sel4_has_a_parameter_of_its_own(target):
    lines = counted(target, ["sel4", "skybridge"], "--set=sel4.copies=2").splitlines(keepends=True)
    check("".join(lines[:24]), ["sel4"], 2)
    check("".join(lines[24:]), ["skybridge"], 1)


@on(EMBEDDED, full=[*USUAL, *UNDER_LINUX])
def test_a_copy_is_as_fast_as_memcpy_and_an_odd_length_costs_no_more(target):
    rows = run(target, compile_guest(target.isa, "programs/copy_lengths.c"))
    by_name = {row["region"]: row for row in rows}
    assert by_name["long"]["cycles"] < 1.05 * by_name["memcpy"]["cycles"]
    tail = 7 * 7 if target.isa == "riscv" else 0  # where the last word cannot overlap
    assert instructions(by_name["odd"]) < instructions(by_name["round"]) + 1 + tail


def slow_adds(isa, path):
    """The instructions that the slow path has over the fastpath."""
    slow, fast = (trace_format.find(f"sel4-{isa}-{path}-{way}") for way in ("slow", "registers"))
    return slow.header["instructions"] - fast.header["instructions"]


def instructions(row):
    return row["instructions"] / row["iterations"]


@on(EMBEDDED, full=USUAL)
def test_sel4_takes_its_slow_path_between_the_registers_and_shared_memory(target):
    sizes = f"--size=32,33,{IPC_BUFFER},{IPC_BUFFER + 1}"
    registers, least, most, shared = run(target, "--mechanism=sel4", sizes, "--iterations=10")
    added = slow_adds(target.isa, "call") + slow_adds(target.isa, "reply-recv")
    byte = 16 if target.isa == "riscv" else 0  # which is copied by itself, each way
    assert instructions(most) - instructions(shared) == pytest.approx(added - byte)
    assert added <= instructions(least) - instructions(registers) < 1.1 * added
    assert per_iteration(least, "kernel") > 2 * per_iteration(registers, "kernel")


@on(EMBEDDED)
def test_each_way_of_a_request_chooses_its_own_path(target):
    program = compile_guest(target.isa, "programs/request_paths.c")
    neither, *others = run(target, program, "--mechanism=sel4")
    for row in others:
        added = slow_adds(target.isa, row["region"])
        assert instructions(row) - instructions(neither) == pytest.approx(added, abs=12)
