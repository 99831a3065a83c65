"""A row depends on its own description alone."""

import itertools
import json
import re
import shutil
import threading
from dataclasses import replace
from pathlib import Path

import pytest

import support
import xpc as api
from support import EMBEDDED, ON_ARM, UNDER_LINUX, USUAL, Target, compile_guest, on, run, xpc
from xpc.analysis.comparison import stats_file
from xpc.base import children, memo
from xpc.linux import payload
from xpc.results import events
from xpc.running import runner
from xpc.spec import benchmarks, elf, workload
from xpc.spec.catalog import SHIPPED
from xpc.spec.plan import Options, make_plan

ATOMIC = [Target("gem5", isa, "atomic") for isa in ("arm", "x86")]


def alone(target, row, varied, *options):
    settings = {name: row["params"][name] for name in varied}
    return run(target, *options, "--mechanism", row["mechanism"], settings=settings)


def assert_rows_equal_their_jobs_alone(target, name, **options):
    options |= {"isa": target.isa, "engine": target.engine}
    options |= {"gem5": support.GEM5} if target.engine == "gem5" else {}
    varied = benchmarks.all_benchmarks(SHIPPED)[name].vary

    def job_of(row):
        return row["mechanism"], {key: row["params"][key] for key in varied}

    rows = api.run(name, **options).rows
    for (mechanism, chosen), own in itertools.groupby(rows, job_of):
        assert api.run(name, mechanism=mechanism, params=chosen, **options).rows == list(own)
    return rows


@on(EMBEDDED[:1])
def test_every_row_equals_the_same_job_alone(target):
    assert len(assert_rows_equal_their_jobs_alone(target, "servers", iterations=64)) >= 20


@pytest.mark.parametrize("name", support.MICROBENCHMARKS)
@on([], full=USUAL)
def test_every_row_of_a_default_run_equals_the_same_job_alone(target, name):
    """On gem5 long rows are cut. A test below compares what it is told of the whole ones."""
    usual = benchmarks.all_benchmarks(SHIPPED)[name].iterations
    short = {"iterations": min(usual, 8)} if target.engine == "gem5" else {}
    assert assert_rows_equal_their_jobs_alone(target, name, **short)


@on(ON_ARM[1:], full=USUAL[len(EMBEDDED) :])
def test_jobs_on_gem5_are_fresh_and_their_files_are_joined(target):
    options = ["--iterations=5", "--size=64"]
    more = ["--mechanism=sel4,xpc", "--out=o", "--debug-flags=XpcKernel", "--timeline"]
    rows = run(target, *options, *more)
    assert alone(target, rows[1], [], *options) == rows[1:]

    records = events.read(Path("o/events.jsonl"))
    assert [records[job].regions[0]["cycles"] for job in records] == [r["cycles"] for r in rows]
    dumps = [
        stats_file.parse(d, None, False)[0] for d in stats_file.Reader(Path("o/stats.txt")).dumps()
    ]
    assert len(dumps) == len(rows) + 1
    for dump, row in zip(dumps, rows, strict=False):
        assert dump["system.cpu.numCycles"] == pytest.approx(row["cycles"], abs=200)
    shown = json.loads(Path("o/timeline.json").read_text())["traceEvents"]
    machines = [event["args"]["name"] for event in shown if event["name"] == "process_name"]
    assert machines == ["roundtrip, sel4", "roundtrip, xpc"]
    assert "xpc:mechanism=sel4" in Path("o/config.json").read_text()
    assert "xpc:mechanism=xpc" in Path("o/jobs/1/config.json").read_text()
    assert Path("o/debug.log").stat().st_size and not Path("o/jobs/1/debug.log").exists()
    xpc("compare", "o", "o", "--threshold=0")


@on([], full=UNDER_LINUX)
def test_jobs_under_linux_are_fresh(target):
    options = ["--mode=fs", "--iterations=3", "--size=64"]
    rows = run(target, *options, "--mechanism=xpc,pipe")
    assert alone(target, rows[1], [], *options) == rows[1:]


def test_a_manifest_may_vary_the_machine(monkeypatch):
    known = benchmarks.all_benchmarks(SHIPPED)
    monkeypatch.setitem(known, "xcall", replace(known["xcall"], vary={"l1d.latency": [1, 9]}))
    fast, slow = api.run("xcall", iterations=10).rows
    assert fast["cycles"] < slow["cycles"]
    assert api.run("xcall", iterations=10, params={"l1d.latency": 9}).rows == [slow]


@pytest.mark.parametrize("command", ["run", "sweep"])
def test_jobs_fill_the_cores_and_no_more(command, monkeypatch):
    """Three jobs must be under way before any of them may go on."""
    simulate, together, threads = runner.simulate, threading.Barrier(3, timeout=300), set()

    def in_threes(*arguments):
        threads.add(threading.get_ident())
        together.wait()
        return simulate(*arguments)

    monkeypatch.setattr(runner, "simulate", in_threes)
    monkeypatch.setattr(children, "host_cores", lambda: 3)
    options = {"mechanism": "call,xpc,sel4", "size": "0,8", "iterations": 2}
    if command == "run":
        assert len(api.run(**options).rows) == 6
    else:
        assert len(api.sweep({"run": options, "sweep": {"l2.latency": [1, 2]}}, "out").rows) == 12
    assert len(threads) == 3


def stack_and_cycles(target, program, *arguments, options=(), settings=None):
    shutil.rmtree("o", ignore_errors=True)
    (row,) = run(target, *options, "--out=o", program, "--", *arguments, settings=settings)
    return int(Path("o/guest.out").read_text(), 16), row["cycles"]


def renamed(program):
    other = Path("another folder/a-longer-name-for-the-same-program-é")
    other.parent.mkdir()
    return shutil.copy(program, other)


@on([*EMBEDDED, *(Target("gem5", isa, "atomic") for isa in support.ISAS)], full=USUAL)
def test_nothing_moves_the_stack(target):
    program = compile_guest(target.isa, "programs/stack_pointer.c")
    first = stack_and_cycles(target, program)
    assert stack_and_cycles(target, renamed(program), "x" * 3001, settings={"size": 4096}) == first
    if target.engine == "embedded":
        assert stack_and_cycles(target, program, *"abcdef") == first
        assert stack_and_cycles(target, program, "x" * 5000)[0] == first[0] - 4096


@on([], full=UNDER_LINUX)
def test_nothing_moves_the_stack_or_the_drams_refreshes_under_linux(target):
    program = compile_guest(target.isa, "programs/stack_pointer.c", "-DMAP_FIRST")

    def measure(*words):
        found = stack_and_cycles(target, *words, options=["--mode=fs", "--debug-flags=DRAMState"])
        stats = Path("o/stats.txt").read_text()
        end, length, reads, hits = (
            int(re.search(rf"{name} +(\d+)", stats)[1])
            for name in ("finalTick", "simTicks", "dram.readBursts", "dram.readRowHits")
        )
        log = Path("o/debug.log").read_text()
        openings, closings, refreshes = (
            [int(tick) - (end - length) for tick in re.findall(rf"(\d+): \S+: {event}", log)]
            for event in ("Scheduling .* to state 4", "All banks precharged", "Refreshing")
        )
        opened = max(since for since in openings if since <= 0)
        refresh = min(since for since in refreshes if since > 0)
        assert min(since for since in closings if since > opened) < refresh / 10
        return *found, reads - hits, refresh

    first = measure(program)
    for words in ([renamed(program)], [program, "x" * 3001], [program, *"abc"]):
        assert measure(*words) == first


def test_the_programs_folder_does_not_move_glibcs_heap():
    program = support.compile_with_glibc("arm", "programs/heap.c")
    Path("a much longer name than that of any cache" * 3).mkdir()
    moved = shutil.copy(program, next(Path().iterdir()))
    assert api.run(program).rows == api.run(moved).rows


@pytest.mark.gem5
@pytest.mark.parametrize("isa", support.ISAS)
def test_gem5_is_told_the_same_of_each_job_of_a_default_run_as_of_that_job_alone(isa):
    def workloads(name, **options):
        options |= {"isa": isa, "gem5": support.GEM5, "targets": [name]}
        prepared = runner.prepare(make_plan(Options(**options)))
        return zip(prepared.plan.jobs, prepared.workloads, strict=True)

    with memo.files_unchanged():
        jobs = [(name, *pair) for name in support.MICROBENCHMARKS for pair in workloads(name)]
        for name, job, among_others in jobs:
            varied = {key: job.values[key] for key in benchmarks.all_benchmarks()[name].vary}
            ((_, alone),) = workloads(name, mechanisms=[job.mechanism], settings=varied)
            assert alone == among_others
    assert len(jobs) > 100


def test_a_program_that_names_every_parameter_gets_them_all():
    names = "".join(f'xpc_param("{name}", 0) + ' for name in SHIPPED.params)
    Path("all.c").write_text(
        f"#include <xpc/measure.h>\nint main(void) {{ volatile long sum = {names}0;\n"
        'return xpc_param("l3.assoc", 0) != 7; }'
    )
    xpc("cc", "all.c", "-o", "all")
    assert run(EMBEDDED[0], "./all", settings={"l3.assoc": 7})


def test_no_parameter_changes_what_the_stack_holds_in_all():
    def stack(values):
        variables = workload.in_slots(workload.guest_environment(values))
        return ["a", *workload.padded(["a"], variables)]

    def size(values):
        return sum(len(text) + 9 for text in stack(values)), len(stack(values)) % 2

    def places(values):
        ends = itertools.accumulate(len(text) + 1 for text in stack(values))
        return [end - len(t) for end, t in zip(ends, stack(values), strict=True) if "xpc:" in t]

    told = [param for param in SHIPPED.params.values() if param.always_told]
    usual = {param.name: param.default for param in told}
    largest = {param.name: param.high or max(param.choices or [1], key=repr) for param in told}
    assert size({}) == size({"one": 1}) == size(usual) == size(largest)
    assert places(usual) == places(largest)
    assert len(stack(largest)[1]) > workload.ARGUMENTS_STEP + 1024  # with room for a job's own


def test_nor_the_size_of_what_linux_is_handed():
    program = elf.inspect(compile_guest("arm", "programs/stack_pointer.c"))
    values = SHIPPED.resolve()

    def size(*arguments):
        processes = workload.job_processes(0, [program], values, arguments)
        return len(payload.of_workload(workload.Workload("arm", "hpi", values, processes)))

    assert size() == size("x" * 4000) == size(*"abcdefgh" * 10)
