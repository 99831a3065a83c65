"""Programs that know nothing of xpc do on both engines what they do on Linux."""

import platform
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import pytest

import support
from support import EMBEDDED, EVERY, MACHINES, USUAL, Target, compile_guest, on
from xpc.base import folders
from xpc.running.guest_files import View
from xpc.running.simulation import simulate
from xpc.spec import elf
from xpc.spec.catalog import SHIPPED
from xpc.spec.workload import Workload, job_processes

PROGRAMS = [path.stem for path in sorted(support.HERE.glob("ordinary/*.c"))]
HOST = next((isa for isa, name in MACHINES.items() if name == platform.machine()), None)
ATOMIC = [Target("gem5", isa, "atomic") for isa in MACHINES]
# Target, cores and C library, and whether that is left to --full.
QUICK = [
    *((target, 1, "musl") for target in USUAL),
    *((target, 2, "glibc") for target in EMBEDDED),
    *((target, 2, "glibc") for target in ATOMIC),
]
SETUPS = [(t, cores, libc) for t in EVERY for cores, libc in ((1, "musl"), (2, "glibc"))]


def build(isa, libc, name):
    return {"musl": compile_guest, "glibc": support.compile_with_glibc}[libc](
        isa, f"ordinary/{name}.c"
    )


@pytest.mark.skipif(not HOST, reason="the host has neither ISA")
@pytest.mark.parametrize("libc", ["musl", "glibc"])
@pytest.mark.parametrize("name", PROGRAMS)
def test_the_host_agrees(name, libc):
    subprocess.run([build(HOST, libc, name)], check=True, timeout=60)


@cache
def outcomes(target, cores, libc):
    """They are the jobs of one simulation, since gem5 is slow to start."""
    values = SHIPPED.resolve(SHIPPED.defaults_on(target.isa), {"cores": cores})
    left, found = PROGRAMS, {}
    while left:
        programs = [elf.inspect(build(target.isa, libc, name)) for name in left]
        processes = [job_processes(job, [one], values)[0] for job, one in enumerate(programs)]
        workload = Workload(target.isa, target.cpu, values, processes, 10_000_000)
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            records = simulate(target.built_engine(), workload, folder, 900, View(folder))
            texts = [(folder / file).read_text() for file in (folders.GUEST_OUTPUT, folders.LOG)]
        found |= {program: (record, *texts) for program, record in zip(left, records, strict=False)}
        left = left[len(records) :]
    return found


def _setups():
    for setup in SETUPS:
        label = "-".join(map(str, setup))
        marks = [*setup[0].marks, pytest.mark.xdist_group(f"ordinary-{label}")]
        yield pytest.param(setup, id=label, marks=marks + [pytest.mark.full] * (setup not in QUICK))


@pytest.mark.parametrize("name", PROGRAMS)
@pytest.mark.parametrize("setup", list(_setups()))
def test_program(setup, name):
    record, output, log = outcomes(*setup)[name]
    assert record.passed, f"{record.problems}\n{output}"
    if name == "bad_arguments":
        assert log.count("is not emulated") == log.count("system call 999 is not emulated") == 1


def output_of(target, *arguments, settings=None):
    support.run(target, "--out", "out", *arguments, settings=settings)
    return Path("out/guest.out").read_text()


@on(EMBEDDED, full=ATOMIC)
@pytest.mark.parametrize("cores", [1, 2])
def test_go_program(target, cores):
    goarch = {"arm": "arm64", "x86": "amd64", "riscv": "riscv64"}[target.isa]
    build = ("build", "-o", "{out}", "{source}")
    program = support.compile_with(
        "programs/runtime.go", "go", *build, GOARCH=goarch, CGO_ENABLED="0"
    )
    assert output_of(target, program, settings={"cores": cores}) == "14\nkept 2.50\ntrue\n"


@on([target for target in [*EMBEDDED, *ATOMIC] if target.isa == HOST])
def test_rust_program(target):
    static = ("-O", "-Ctarget-feature=+crt-static", "{source}", "-o", "{out}")
    program = support.compile_with("programs/runtime.rs", "rustc", *static)
    assert output_of(target, program) == "14\nkept 2.50\ntrue\n"


@on([*EMBEDDED, ATOMIC[0]], full=EVERY)
def test_threads_that_spin_take_turns(target):
    program = compile_guest(target.isa, "programs/spinning.c")
    support.run(target, program, settings={"clock": "100MHz"})


@on([EMBEDDED[0], ATOMIC[1]], full=[*EMBEDDED, *ATOMIC])
def test_memory_and_threads_are_used_again(target):
    threads = 70_000 if target.engine == "embedded" else 500
    program = compile_guest(target.isa, "programs/churn.c")
    limits = ["--max-instructions=1e9", "--set=memory.size=16MiB"]
    support.run(target, *limits, program, "--", threads, 40)


ENDINGS = {
    "pipe": "signal 13",
    "unblock": "signal 15",
    "alarm": "signal 14",
    "stuck": "deadlock",
    "flood": "limit of 256 MiB",
    "greedy": "raise memory.size",
    "panic": "the guest called m5_panic",
    "quiesce": "m5_quiesce is not supported",
    "later": "m5_dump_stats is not supported with a delay",
    "unclosed": "work item 7 never ended",
    "unopened": "work item 7 ended, and had not begun",
}


@on([EMBEDDED[1], ATOMIC[0]], full=USUAL)
@pytest.mark.parametrize("how", ENDINGS)
def test_a_bad_ending_fails_the_run_by_name(target, how):
    program = compile_guest(target.isa, "programs/endings.c")
    options = [*target.options, "--out=out", "--set=memory.size=16MiB"]
    assert ENDINGS[how] in support.xpc("run", *options, program, "--", how, status=1).stderr
    output = Path("out/guest.out")
    assert output.stat().st_size == (256 << 20 if how == "flood" else 0)
    output.unlink()


@on([EMBEDDED[0]], full=[ATOMIC[0]])
def test_a_long_sleep_is_no_hang(target):
    (row,) = support.run(target, compile_guest(target.isa, "programs/endings.c"), "--", "sleep")
    assert 6 <= row["cycles"] / row["params"]["clock"] < 6.001


@on(USUAL, full=EVERY)
def test_gem5s_marks_give_rows(target):
    rows = support.run(target, compile_guest(target.isa, "programs/marks.c"))
    counts = {row["region"]: row["instructions"] for row in rows}
    each = (counts["work1"] - counts["work2"]) / 100
    rounds = {name: round(count / each, -2) for name, count in counts.items()}
    expected = {"stats1": 100, "region": 200, "stats2": 300, "work2": 400, "work1": 500}
    assert rounds == expected | {"stats3": 600}


@on([*EMBEDDED, ATOMIC[1]], full=USUAL)
def test_a_servers_buffered_output_is_kept(target):
    mechanisms = ["call", "xpc", "sel4", "dipc-low", "dipc-high"]
    mechanisms += ["skybridge"] * (target.isa == "x86")
    program = compile_guest(target.isa, "programs/logging_service.c")
    output = output_of(target, program, "--mechanism", ",".join(mechanisms))
    assert output == "line 1\nline 2\nline 3\n" * len(mechanisms)
