"""--profile and --latencies, and the names in timelines and in reports of crashes."""

import json
from pathlib import Path

import pytest

import support
from support import EMBEDDED, compile_guest, refusal, run, xpc
from xpc.results import latency, profiles

ARM = EMBEDDED[0]
EXTRA = ("profile", "stacks", "latency")


def program(target):
    return compile_guest(target.isa, "programs/profiled.c")


def entry(row, process, function):
    (found,) = (e for e in row["profile"] if (e["process"], e["function"]) == (process, function))
    return found


def check_sums(row):
    profile = row["profile"]
    assert sum(e["cycles"] for e in profile) == row["cycles"] - row["assumed_cycles"]
    assert sum(cycles for _, cycles in profiles.stacks(row)) == row["cycles"]
    for name in profile[0].keys() - {"process", "function", "cycles"}:
        assert sum(e[name] for e in profile) == (row | row["counters"])[name], name


def check_known_work(row):
    check_sums(row)
    home = "profiled" if row["mechanism"] == "call" else "worker"
    turns = 98 * 50 + 2 * 5000
    assert 2 * turns <= entry(row, home, "spin")["instructions"] <= 3 * turns + 500
    assert (
        entry(row, "profiled", "thrash")["l1d_misses"] >= 0.8 * 6400
    )  # O3 runs ahead of retirement
    stacks = {tuple(name for _, name in stack) for stack, _ in profiles.stacks(row)}
    assert any(stack[-2:] == ("main", "thrash") for stack in stacks)
    assert any(stack[-2:] == ("handle", "spin") for stack in stacks)
    tail = row["latency"]
    assert tail["calls"] == 100
    assert tail["p50"] <= tail["p90"] < tail["p99"] - 3000 and tail["p99"] <= tail["max"]


@support.on(
    [*EMBEDDED, support.PRINCIPAL[-1]], full=[t for t in support.EVERY if t.cpu != "atomic"]
)
def test_they_find_the_known_work_and_change_no_row(target):
    few = ["--mechanism=call,xpc,dipc-high"] * (target.engine == "gem5")
    rows = run(target, program(target), "--profile", "--latencies", *few)
    for row in rows:
        check_known_work(row)
    plain = run(target, program(target), *few)
    assert [{k: v for k, v in row.items() if k not in EXTRA} for row in rows] == plain


@support.on(support.PRINCIPAL, full=[t for t in support.EVERY if t.cpu != "atomic"])
def test_a_function_has_the_misses_that_its_first_instruction_waits_for(target):
    (row,) = run(target, compile_guest(target.isa, "programs/cold_entries.c"), "--profile")
    callees = [e for e in row["profile"] if e["function"].startswith("cold")]
    assert len(callees) == 8
    assert sum(bool(e.get("l1i_misses")) for e in callees) >= 7  # a wrong path may fetch one


@support.on([], full=support.UNDER_LINUX)
def test_under_linux_the_kernel_has_its_functions_and_a_timeline_its_services(target):
    options = ["--mode=fs", "--mechanism=xpc,pipe"]
    rows = run(
        target, program(target), *options, "--profile", "--latencies", "--timeline", "--out=o"
    )
    for row in rows:
        check_known_work(row)
    assert entry(rows[1], "worker", "pipe_read [kernel]")["instructions"] > 0
    assert [r["cycles"] for r in run(target, program(target), *options)] == [
        r["cycles"] for r in rows
    ]
    events = json.loads(Path("o/timeline.json").read_text())["traceEvents"]
    for job in (1, 2):
        slices = [e["name"] for e in events if e["pid"] == job and e["ph"] == "B"]
        assert slices.count("worker") >= 100 and "kernel" in slices


@pytest.mark.parametrize("benchmark", ["oneway", "multicore", "chain", "instructions"])
@support.on(EMBEDDED)
def test_a_profile_adds_up_in_phases_and_on_several_cores(target, benchmark):
    for row in run(target, benchmark, "--profile", "--iterations=10"):
        check_sums(row)


@support.on(EMBEDDED)
def test_a_latency_is_most_of_a_round_trip_under_every_mechanism(target):
    for row in run(target, "chain", "--latencies", "--iterations=200"):
        assert row["latency"]["calls"] == 200
        assert 0 < support.per_iteration(row) - row["latency"]["p50"] < 250


def test_percentiles_are_by_rank_and_a_cdf_is_short():
    found = latency.describe((value, 1) for value in range(1, 10_001))
    assert [found[n] for n in latency.PERCENTILES] == [5000, 9000, 9900, 9990, 10_000]
    assert len(found["cdf"]) < 110 and found["cdf"][-1] == [10_000, 1]
    both = latency.pooled([latency.describe([(5, 99)]), latency.describe([(70, 1)])])
    assert (both["calls"], both["p99"], both["max"]) == (100, 5, 70)


@support.on([ARM], full=support.PRINCIPAL)
def test_load_is_met_until_the_server_is_full_and_then_the_tail_grows(target):
    (light,) = run(target, "load", "--mechanism=xpc", settings={"bench.load": 500})
    (full,) = run(target, "load", "--mechanism=sel4", settings={"bench.load": 8000})
    assert light["latency"]["calls"] == full["latency"]["calls"] == 1024
    assert 1e6 / support.per_iteration(light) == pytest.approx(500, rel=0.03)
    assert 1e6 / support.per_iteration(full) < 2000
    assert full["latency"]["p99"] > 20 * light["latency"]["p99"]


def test_a_profile_opens_in_speedscope_and_the_report_and_compare_names_the_mover():
    options = [program(ARM), "--mechanism=xpc", "--profile", "--latencies"]
    assert "thrash" in xpc("run", *ARM.options, *options, "--out=a").stdout
    run(ARM, *options, "--out=b", settings={"l2.latency": 40})
    assert (
        json.loads(xpc("compare", "a", "b", "--json").stdout)["functions"][0]["function"]
        == "thrash"
    )
    assert "functions that moved" in xpc("compare", "a", "b").stdout
    document = json.loads(Path("a/profile.speedscope.json").read_text())
    (own,), frames = document["profiles"], document["shared"]["frames"]
    assert len(own["samples"]) == len(own["weights"]) and own["type"] == "sampled"
    assert {frames[stack[0]]["name"] for stack in own["samples"]} == {"profiled", "worker"}
    xpc("report", "a", "--export=svg")
    (flame,) = Path("a/report-files").glob("*flame-graph.svg")
    assert ">spin<" in flame.read_text() and list(flame.parent.glob("*latencies.svg"))


def test_a_timeline_names_services():
    run(ARM, program(ARM), "--mechanism=xpc", "--timeline", "--out=o")
    events = json.loads(Path("o/timeline.json").read_text())["traceEvents"]
    assert {e["name"] for e in events if e["ph"] == "B"} == {"profiled (client)", "worker"}


def check_crash(target, *options):
    command = ["run", *target.options, program(target), "--mechanism=xpc", *options, "--", "crash"]
    said = xpc(*command, status=1).stderr
    assert "after a jump from handle+0x" in said and " of worker" in said


@support.on(support.PRINCIPAL)
def test_a_crash_names_where_its_jump_came_from(target):
    check_crash(target)


@support.on([], full=support.UNDER_LINUX)
def test_under_linux_too(target):
    check_crash(target, "--mode=fs")


def test_a_stripped_program_has_a_profile_by_process_and_no_latencies():
    stripped = compile_guest("arm", "programs/profiled.c", "-s")
    (row,) = run(ARM, stripped, "--mechanism=xpc", "--profile")
    check_sums(row)
    assert {e["function"] for e in row["profile"]} == {"[unknown]"} and len(row["profile"]) == 2
    assert "symbols" in refusal("run", stripped, "--latencies")
