"""`xpc trace record`, on guests of our own."""

import json
import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path

import pytest

from support import HERE, Target, compile_guest, on, per_iteration, refusal, run, xpc
from xpc.building import build, products, toolchain
from xpc.traces import format as trace_format
from xpc.traces.symbols import Symbols

needs_qemu = pytest.mark.skipif(
    not all(map(shutil.which, ["qemu-aarch64", "qemu-x86_64", "qemu-system-aarch64"])),
    reason="QEMU is not installed",
)


def record(*arguments, out="t.trace"):
    xpc("trace", "record", "--out", out, *arguments)
    return list(trace_format.find(out).records())


def table_accesses(program, records):
    table = Symbols(Path(program)).resolve("table")
    made = [access for record in records for access in record.memory]
    return [(a.kind, (a.address - table) // 8) for a in made if 0 <= a.address - table < 128]


THREE_ROUNDS = [pair for n in range(3) for pair in (("load", n + 8), ("store", n))] + [
    ("store", 15)
]


@pytest.fixture
def bare_image():
    flags = ["-target", "aarch64-freestanding", "-O2", "-DBARE", "-Wl,--image-base=0x41000000"]
    flags += ["-g", "-fno-sanitize=undefined", "-mgeneral-regs-only"]
    command = [toolchain.zig(), "cc", *flags, HERE / "programs/recorded.c", "-o", "bare"]
    subprocess.run(command, env=toolchain.environment(), check=True)
    return "bare"


@needs_qemu
@pytest.mark.parametrize("isa", ["arm", "x86"])
def test_a_function_is_recorded_with_its_accesses_calls_and_phases(isa):
    program = compile_guest(isa, "programs/recorded.c")
    marks = ["--phase=start=path", "--phase=rounds=middle"]
    records = record("--user", program, "--from=path", "--via=middle", "--skip=2", *marks)
    assert table_accesses(program, records) == THREE_ROUNDS
    kinds = [record.shape.kind for record in records]
    assert (kinds.count("call"), kinds.count("return"), kinds[-1]) == (3, 4, "return")
    assert (records[0].phase, records[-1].phase) == ("start", "rounds")
    rows = json.loads(xpc("trace", "replay", "t.trace", "--json", "--iterations=1").stdout)["rows"]
    assert rows[0]["instructions"] == len(records)


@needs_qemu
def test_fast_strings_go_by_lines_and_after_runs_past_the_first_calls():
    program = compile_guest("x86", "programs/strings.c")
    target = Symbols(program).resolve("target")

    def stores(out, *options):
        records = record("--user", program, "--from=path", *options, out=out)
        made = [a for r in records for a in r.memory if a.kind == "store"]
        return [(a.address - target, a.size) for a in made if 0 <= a.address - target < 1024]

    twice = ["--after=path"] * 2
    assert stores("a", *twice) == [(offset, 1) for offset in range(200)]
    assert stores("b.gz", *twice, "--fast-strings") == [(0, 64), (64, 64), (128, 64), (192, 8)]
    assert stores("c", "--fast-strings") == []


def build_with(compiler, source, *flags):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    subprocess.run([compiler, "-O2", *flags, HERE / source, "-o", "program"], check=True)
    return "program"


@needs_qemu
@pytest.mark.parametrize("compiler", ["aarch64-linux-gnu-gcc", "x86_64-linux-gnu-gcc"])
def test_a_program_is_recorded_with_its_events(compiler):
    records = record("--user", build_with(compiler, "programs/events.c", "-static"), "--from=path")
    assert [(r.shape.kind, r.shape.event, r.taken) for r in records] == [
        ("system-read", "thread-pointer", False),
        ("system-write", "thread-pointer", False),
        ("system-read", "", False),
        ("alu", "", False),
        ("serializing", "trap", False),
        ("return", "", True),
    ]


def bytes_in(symbol, records, program="program"):
    start = Symbols(Path(program)).resolve(symbol)
    made = [a for record in records for a in record.memory if 0 <= a.address - start < 1024]
    return [(a.kind, a.address - start, a.size) for a in made]


@needs_qemu
@pytest.mark.parametrize("compiler", ["aarch64-linux-gnu-gcc", "x86_64-linux-gnu-gcc"])
def test_a_program_that_qemu_moves_keeps_its_own_addresses(compiler):
    program = build_with(compiler, "programs/recorded.c", "-static-pie", "-fno-unroll-loops")
    records = record("--user", program, "--from=path", "--via=middle", "--skip=2")
    assert records[0].pc == Symbols(Path(program)).resolve("path")
    assert table_accesses(program, records) == THREE_ROUNDS


@needs_qemu
def test_sve_is_recorded_by_its_active_bytes_or_refused():
    program = build_with("aarch64-linux-gnu-gcc", "programs/sve.c", "-static", "-march=armv8-a+sve")
    records = record("--user", program, "--from=copies")
    assert bytes_in("from", records) == [("load", 0, 24), ("load", 0, 64), ("load", 64, 6)]
    assert bytes_in("to", records) == [("store", 0, 24), ("store", 0, 64), ("store", 64, 6)]
    rows = json.loads(xpc("trace", "replay", "t.trace", "--json", "--iterations=1").stdout)["rows"]
    assert rows[0]["instructions"] == len(records)

    records = record("--user", program, "--from=widths", out="widths.trace")
    assert bytes_in("from", records) == [("load", 32, 3 * 2), ("load", 40, 3 * 8)]
    assert bytes_in("to", records) == [("store", 64, 64), ("store", 8, 8), ("store", 512, 512)]

    said = xpc("trace", "record", "--out=g", "--user", program, "--from=gather", status=1).stderr
    assert "cannot tell which bytes `ld1d" in said and not Path("g").exists()
    assert len(record("--user", program, "--from=gather", "--skip=1", out="g")) < 9


@needs_qemu
def test_a_booted_image_is_recorded_from_one_place_to_another(bare_image):
    assert table_accesses(bare_image, record(bare_image, "--from=path", "--skip=3")) == THREE_ROUNDS
    short = record(bare_image, "--from=path", "--to=middle+4", "--skip=1", out="short.trace")
    assert short[-1].pc == Symbols(Path(bare_image)).resolve("middle") + 4


@needs_qemu
@pytest.mark.skipif(not find_spec("pandare"), reason="PANDA is not installed")
def test_panda_agrees_with_qemu(bare_image):
    qemu, panda = (
        record(bare_image, "--from=path", "--skip=3", f"--recorder={name}", out=f"{name}.trace")
        for name in ("qemu", "panda")
    )
    assert qemu == panda


@needs_qemu
def test_a_path_that_never_runs_exits_1(bare_image):
    options = ["trace", "record", "--out=t", "--from=table"]
    assert "no pass" in xpc(*options, bare_image, "--timeout=1", status=1).stderr
    program = compile_guest("arm", "programs/recorded.c")
    assert "stopped before" in xpc(*options, "--user", program, status=1).stderr
    assert not Path("t").exists()


def test_bad_places_and_an_existing_trace_are_refused():
    start = ["trace", "record", "--user", compile_guest("arm", "programs/recorded.c")]
    assert "the nearest is 'middle'" in refusal(*start, "--out=t", "--from=midle")
    assert "NAME=PLACE" in refusal(*start, "--out=t", "--from=path", "--phase=path")
    assert "is for arm, not x86" in refusal(*start, "--out=t", "--from=path", "--isa=x86")
    Path("t").write_text("mine")
    assert "t exists" in refusal(*start, "--out=t", "--from=path")


@needs_qemu
@on([Target("gem5", "arm", "o3")], full=[Target("gem5", "arm", "hpi")])
def test_replay_costs_what_the_function_itself_does(target):
    build.ensure(products.benchmarks("arm"))
    program = products.benchmarks("arm").path / "functions"
    record("--user", program, "--from=format", "--skip=1", "--", "format", "plain")
    (direct,) = run(target, program, "--iterations=5", "--", "format")
    done = xpc("trace", "replay", "t.trace", *target.options, "--iterations=5", "--json")
    replayed = json.loads(done.stdout)["rows"][0]
    assert per_iteration(replayed) == pytest.approx(per_iteration(direct), rel=0.1)
