"""The trace format, the shipped recordings, replay and the sel4 mechanism."""

import gzip
import json
from pathlib import Path

import pytest

from support import (
    EMBEDDED,
    EVERY,
    ON_ARM,
    PRINCIPAL,
    USUAL,
    Target,
    compile_guest,
    on,
    per_iteration,
    refusal,
    run,
    xpc,
)
from xpc.traces import format as trace_format
from xpc.traces.format import Access, Record, Shape

O3 = Target("gem5", "arm", "o3")
TIMED = [target for target in EVERY if target.cpu != "atomic"]
CALL = trace_format.shipped()["sel4-arm-call"]


def replay(target, trace, *options):
    done = xpc("trace", "replay", trace, *target.options, "--json", *options)
    return {row["region"]: row for row in json.loads(done.stdout)["rows"]}


def show(name):
    return json.loads(xpc("trace", "show", name, "--json").stdout)


def straight_line(isa, name, shapes, address=lambda n: 0x9000):
    records = [
        Record(0x1000 + 4 * n, s, (Access("load", address(n), 8),) * (s.kind == "load"), False, "p")
        for n, s in enumerate(shapes)
    ]
    trace_format.write(Path(name), {"isa": isa}, records)
    return name


@pytest.mark.parametrize("isa", ["arm", "x86"])
@pytest.mark.parametrize("path", ["call", "reply-recv"])
def test_shipped_traces_run_from_entry_to_exit(isa, path):
    plain, registers, slow = (show(f"sel4-{isa}-{path}{k}") for k in ("", "-registers", "-slow"))
    for found in (plain, registers, slow):
        assert list(found["phases"]) == ["trap", "logic", "switch", "restore"]
        assert found["classes"]["space-switch"] == 1
        assert found["header"]["kernel"]["version"] == "seL4 16.0.0"
        assert "12.2" in found["header"]["kernel"]["compiler"]
    assert (registers["loads"], registers["stores"]) == (plain["loads"] + 4, plain["stores"] + 4)
    assert slow["instructions"] > 2 * plain["instructions"]


def test_a_trace_holds_measurements_and_no_code():
    keys = {key for line in CALL.read_text().splitlines()[1:] for key in json.loads(line)}
    assert keys <= {"pc", "length", "class", "memory", "taken", "phase", *Shape._fields[2:]}


@on(EVERY)
def test_replay_retires_every_recorded_instruction_in_its_phase(target):
    name = f"sel4-{target.isa}-reply-recv-slow"
    rows, recorded = replay(target, name, "--iterations=3"), show(name)
    assert list(rows) == ["all", *recorded["phases"]]
    for phase, counts in recorded["phases"].items():
        assert rows[phase]["instructions"] == 3 * counts["instructions"]
    assert rows["all"]["cycles"] == sum(rows[phase]["cycles"] for phase in recorded["phases"])


@on([EMBEDDED[0], ON_ARM[1]], full=TIMED)
def test_cold_replay_misses_where_warm_does_not(target):
    small = ["--set=l2.size=64KiB", "--set=tlb.entries=16", "--iterations=2"]
    warm, cold = (
        replay(target, f"sel4-{target.isa}-call", *small, *c)["all"] for c in ([], ["--cold"])
    )
    assert 10 * warm["counters"]["l2_misses"] < cold["counters"]["l2_misses"]
    assert cold["cycles"] > 2 * warm["cycles"]


@on([*ON_ARM, O3], full=TIMED)
def test_dependent_loads_each_wait_for_the_cache(target):
    trace = straight_line(target.isa, "t", [Shape(4, "load", (), ("r1",), ("r1",))] * 50)
    fast, slow = (
        per_iteration(replay(target, trace, "--iterations=5", f"--set=l1d.latency={n}")["all"])
        for n in (13, 23)
    )
    assert slow - fast == pytest.approx(50 * 10, abs=20)


@on([EMBEDDED[0], O3], full=TIMED)
def test_privileged_instructions_keep_their_cost(target):
    if target.cpu == "timing":
        pytest.skip("it has no pipeline to drain")
    plain, privileged = (
        per_iteration(replay(target, straight_line(target.isa, k, [Shape(4, k)] * 20))["all"])
        for k in ("alu", "serializing")
    )
    assert privileged > plain + 20 * 4


@on([*ON_ARM, O3], full=TIMED)
def test_each_round_of_a_loop_has_its_own_address(target):
    """The loads are independent, so O3 has many rounds in flight."""
    load, branch = Shape(4, "load", (), ("r1",)), Shape(4, "branch")
    records = []
    for n in range(200):
        records.append(Record(0x1000, load, (Access("load", 0x100000 + 64 * n, 8),), False, "p"))
        records.append(Record(0x1004, branch, (), n < 199, "p"))
    trace_format.write(Path("loop"), {"isa": target.isa}, records)
    row = replay(target, "loop", "--iterations=2", "--set=l1d.size=4KiB")["all"]
    assert row["instructions"] == 2 * 400
    assert row["counters"]["l1d_misses"] == pytest.approx(2 * 200, abs=20)


@on(EMBEDDED[:1], full=ON_ARM)
def test_an_untagged_switch_is_assumed_and_shown_apart(target):
    cost = ["--iterations=10", "--set=tlb.switch_cost=58"]
    assert replay(target, "sel4-arm-call", *cost)["all"]["assumed_cycles"] == 0
    rows = replay(target, "sel4-arm-call", *cost, "--set=tlb.tagged=false")
    assert rows["all"]["assumed_cycles"] == rows["switch"]["breakdown"]["assumed"] == 10 * 58
    for row in run(target, *cost, "--set=tlb.tagged=false", "--size=0"):
        switches = not row["mechanism"].startswith(("call", "dipc"))  # one address space
        assert row["assumed_cycles"] == switches * 10 * 2 * 58
        assert sum(row["breakdown"].values()) == row["cycles"]


@on(PRINCIPAL, full=EVERY)
def test_sel4_mechanism_replays_both_paths_and_never_uses_xcall(target):
    empty, short, long = run(target, "--mechanism=sel4", "--size=0,32,2KiB", "--iterations=10")
    for row in (empty, short, long):
        counters = row["counters"]
        assert (counters["replays"], counters["space_switches"], counters["xcalls"]) == (20, 20, 0)
    assert 0 < empty["breakdown"]["kernel"] < short["breakdown"]["kernel"]
    assert per_iteration(long, "transfer") > 2 * 2048 / 16


@on(USUAL[:1], full=USUAL)
def test_a_second_copy_doubles_the_transfer(target):
    options = ["--mechanism=sel4", "--size=4KiB", "--iterations=5"]
    once, twice = (run(target, *options, settings={"sel4.copies": n})[0] for n in (1, 2))
    assert twice["breakdown"]["transfer"] == pytest.approx(
        2 * once["breakdown"]["transfer"], rel=0.1
    )


@on([EMBEDDED[0], Target("gem5", "arm", "atomic")], full=EVERY)
def test_replays_survive_being_interrupted_by_other_cores(target):
    """Each core's first call stops the others, to share its buffer."""
    options = ["--mechanism=sel4", "--iterations=3", "--max-instructions=1e6"]
    assert run(target, "multicore", *options)[0]["counters"]["replays"] > 2 * 3


@on(ON_ARM)
def test_a_crashing_service_fails_its_caller(target):
    program = compile_guest(target.isa, "programs/stray_messages.c")
    for mechanism in ("xpc", "sel4"):
        options = [*target.options, "--mechanism", mechanism, "--", "crash"]
        said = xpc("run", program, *options, status=1).stderr
        assert "the callee is dead" in said and "process 1 (stray_messages) at pc" in said


def _with(number, old, new):
    lines = CALL.read_bytes().splitlines(keepends=True)
    assert old in lines[number]
    lines[number] = lines[number].replace(old, new)
    return b"".join(lines)


@pytest.mark.parametrize(
    ("contents", "said"),
    [
        (
            lambda: b"".join(CALL.read_bytes().splitlines(True)[:50]),
            "cut short before record 50 of",
        ),
        (lambda: b"".join(CALL.read_bytes().splitlines(True)[:50])[:-9], "record 49 is cut short"),
        (lambda: gzip.compress(CALL.read_bytes())[:-200], "cut short"),
        (lambda: CALL.read_bytes() + CALL.read_bytes().splitlines(True)[1], "is one more than"),
        (lambda: b"", "header record"),
        (lambda: _with(0, b'"version": 1', b'"version": 2'), "header record has version 2"),
        (lambda: _with(0, b'"isa": "arm"', b'"isa": "mips"'), "unknown ISA 'mips'"),
        (lambda: _with(0, b'"isa": "arm"', b'"isa": "x86"'), "record 2 names 'r31'"),
        (lambda: _with(0, b'"instructions": ', b'"instructions": 99999'), "from 1 to 5000000"),
        (lambda: _with(2, b'"length":4', b'"length":3'), "record 2 has a length of 3"),
        (
            lambda: _with(2, b'"class":"store"', b'"class":"magic"'),
            "record 2 has the unknown class",
        ),
        (lambda: _with(2, b'"pc":"0x', b'"pc":"'), "record 2 is malformed"),
        (lambda: _with(1, b'"taken":true', b'"taken":false'), "record 2 does not follow"),
    ],
)
def test_a_bad_trace_is_refused_by_record(contents, said):
    Path("bad").write_bytes(contents())
    assert said in refusal("trace", "show", "bad")
    assert said in refusal("trace", "replay", "bad")


def test_a_trace_for_the_other_isa_is_refused():
    assert "header record says arm, not x86" in refusal("trace", "replay", CALL, "--isa", "x86")


def test_a_gzipped_trace_with_windows_line_ends_is_the_same():
    Path("t.gz").write_bytes(gzip.compress(CALL.read_bytes().replace(b"\n", b"\r\n")))
    assert show("t.gz")["phases"] == show(CALL)["phases"]
