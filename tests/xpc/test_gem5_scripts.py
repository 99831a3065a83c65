"""The add-on as gem5's users meet it: se.py, their own scripts, stats, traces and checkpoints."""

import json
import re
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

import support
from support import GEM5, ON_GEM5, Target, compile_guest, on
from xpc.base.paths import ROOT
from xpc.results import events
from xpc.spec import gem5
from xpc.spec.catalog import SHIPPED

pytestmark = pytest.mark.gem5
SE = ROOT / "configs/xpc/se.py"
DEFAULTS = [target for target in support.USUAL if target.engine == "gem5"]


def run_script(folder, script, *arguments, status=0):
    ON_GEM5[0].built_engine()
    command = [*gem5.command(GEM5, Path(folder)), str(script), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def stats(folder):
    """The first dump."""
    lines = (Path(folder) / "stats.txt").read_text().split("---------- End")[0].splitlines()
    return {words[0]: words[1] for words in map(str.split, lines) if len(words) > 1}


def assert_same_as_stock(target, *arguments, alike="^(?!host)"):
    as_attached = [f"--set={p.name}={p.default}" for p in SHIPPED.params.values() if p.by_isa]
    as_attached += ["--set=tlb.model=false", "--set=core.fold_constants=false", "--set=core.btb=0"]
    common = ["--cpu", target.cpu, *as_attached, *arguments]
    run_script("stock", SE, "--stock", *common)
    run_script("added", SE, *common)
    stock, added = stats("stock"), stats("added")
    assert int(stock["simInsts"]) > 50_000
    assert "system.xpc.xcalls" in " ".join(added) and "system.xpc" not in " ".join(stock)
    compared = [name for name in stock if re.search(alike, name)]
    assert {name: added[name] for name in compared} == {name: stock[name] for name in compared}


@on([*DEFAULTS, Target("gem5", "x86", "o3"), Target("gem5", "arm", "atomic")], full=ON_GEM5)
def test_unused_add_on_changes_no_statistic(target):
    # x86's corrected micro-ops have more operands, which O3's own counts show too.
    on_o3 = r"^sim|numCycles|cache|l2|memory|membus|branchPred|commitStats"
    on_x86 = on_o3 if target.cpu == "o3" else r"^(?!host|.*Reg(Reads|Writes))"
    alike = on_x86 if target.isa == "x86" else "^(?!host)"
    assert_same_as_stock(target, compile_guest(target.isa, "programs/ordinary.c"), alike=alike)


@on([Target("gem5", "x86", "timing")], full=ON_GEM5)
def test_unused_add_on_changes_no_cycle_of_glibc_and_its_heap(target):
    program = support.compile_with_glibc(target.isa, "programs/heap.c")
    # On x86's O3 a mispredicted path leads into the stack, which only stock gem5 lets it fetch.
    accesses = "" if (target.isa, target.cpu) == ("x86", "o3") else "|cache|l2|memory|membus"
    assert_same_as_stock(target, program, alike=f"^(sim|.*(numCycles{accesses}))")


@on(DEFAULTS, full=ON_GEM5)
def test_unused_add_on_changes_no_cycle_with_threads(target):
    program = compile_guest(target.isa, "programs/two_threads.c")
    # A core whose thread has ended sleeps, where stock gem5's halts, so its own counts differ.
    arguments = ["--set", "cores=2", program]
    assert_same_as_stock(target, *arguments, alike=r"^simTicks|^simInsts|cpu0\.numCycles")


@on(DEFAULTS)
def test_se_script_shows_the_add_on_in_gem5s_own_files(target):
    programs = [compile_guest(target.isa, ROOT / f"examples/{n}.c") for n in ("client", "server")]
    trace = run_script(
        "out",
        SE,
        "--machine=isca19",
        "--set",
        "xpc.link_depth=9",
        "--debug-flags=Exec,Xpc",
        *programs,
    )

    assert Path("out/guest.out").read_text() == "HELLO\n"
    config = json.loads(Path("out/config.json").read_text())["system"]["xpc"]
    assert (config["xpc_link_depth"], config["tlb_tagged"]) == (9, True)
    counted = {name: value for name, value in stats("out").items() if "xpc.xcalls" in name}
    assert set(counted.values()) == {"100"}
    # gem5's own count is the same, but for the few instructions that mark the region.
    (region,) = events.read(Path("out/events.jsonl"))[0].regions
    assert 0 <= int(stats("out")["simTicks"]) // 500 - region["cycles"] < 0.02 * region["cycles"]
    assert re.search(r"xcall (x3|rcx|a3)", trace)
    assert re.search(r"xcall\.ld_cap +: MemRead : +D=0x0*2 A=0x", trace)
    assert re.search(r"xcall\.st_link_pc +: MemWrite : +D=\S+ A=0x", trace)
    assert re.search(r"xret at 0x\w+ in process 1; next 0x\w+ in process 0", trace)


def test_se_script_refuses_bad_input():
    program = compile_guest("arm", "programs/ordinary.c")
    assert "'l1d.size'" in run_script("out", SE, "--set", "l1d.sise=1", program, status=2)


def test_unknown_debug_flag_is_refused():
    done = support.xpc("run", *DEFAULTS[0].options, "xcall", "--debug-flags", "Exek", status=2)
    assert "'Exec'" in done.stderr.splitlines()[-1]


@pytest.mark.parametrize("isa", ["arm", "x86"])
def test_standard_library_board_switches_cpu_in_mid_chain(isa):
    program = compile_guest(isa, "programs/paused_chain.c")
    log = run_script("out", ROOT / "examples/board.py", isa, program, program, program)
    assert "the chain is intact" in log
    ran = [name for name, value in stats("out").items() if name.endswith("numInsts") and int(value)]
    assert any(".switch" in name for name in ran)


def _partner(target):
    """Each model is switched away from, and to."""
    models = [t.cpu for t in ON_GEM5 if t.isa == target.isa]
    return models[models.index(target.cpu) - 1]


@on([Target("gem5", "arm", "hpi"), Target("gem5", "x86", "o3")], full=ON_GEM5)
def test_checkpoint_restore_and_switch_in_mid_chain(target):
    script = support.HERE / "gem5_scripts/classic.py"
    program = compile_guest(target.isa, "programs/paused_chain.c")
    other = _partner(target)
    first = run_script("first", script, target.isa, target.cpu, other, program)
    again = run_script("again", script, target.isa, other, target.cpu, program, "first/checkpoint")

    assert "stopped for checkpoint" in first and "stopped for checkpoint" not in again
    for folder, log in (("first", first), ("again", again)):
        assert "stopped for switchcpu" in log and "the chain is intact" in log
        (region,) = events.read(Path(folder) / "events.jsonl")[0].regions
        counters = region["counters"]
        assert (counters["xcalls"], counters["xrets"], counters["engine_cache_hits"]) == (6, 6, 3)


@pytest.mark.parametrize("isa", ["arm", "x86"])
def test_a_checkpoint_keeps_files_mappings_waits_and_timers(isa, monkeypatch):
    monkeypatch.setenv("MECHANISM", "xpc")
    program = compile_guest(isa, "programs/paused_process.c", "-DALL")
    script = [support.HERE / "gem5_scripts/classic.py", isa, "atomic", "timing", program]
    assert "the process is intact" in run_script("first", *script)
    assert "the process is intact" in run_script("again", *script, "first/checkpoint")


@pytest.mark.parametrize("isa", ["arm", "x86"])
def test_a_checkpoint_of_version_1_opens_whole(isa, monkeypatch):
    """It is of paused_process.c, from gem5 v24.0. The files in stored/ are never made again."""
    monkeypatch.setenv("MECHANISM", "xpc")
    with tarfile.open(support.HERE / f"stored/checkpoint-1-{isa}.tar.xz") as stored:
        stored.extractall(filter="data")
    upgrader = gem5.inspect(GEM5).source / "util/cpt_upgrader.py"
    subprocess.run([sys.executable, upgrader, "checkpoint/m5.cpt"], check=True)
    program = compile_guest(isa, "programs/paused_process.c")
    script = [support.HERE / "gem5_scripts/classic.py", isa, "atomic", "timing", program]
    assert "the process is intact" in run_script("again", *script, "checkpoint")


def test_a_checkpoint_is_refused_at_another_clock(monkeypatch):
    program = compile_guest("arm", "programs/paused_chain.c")
    script = [support.HERE / "gem5_scripts/classic.py", "arm", "atomic", "timing", program]
    run_script("first", *script)
    monkeypatch.setenv("CLOCK", str(10**9))
    assert "another value of clock" in run_script("again", *script, "first/checkpoint", status=1)


@pytest.mark.parametrize(
    ("isa", "first", "second", "mechanism"),
    [
        ("arm", "hpi", "o3", "dipc-high"),
        ("x86", "o3", "atomic", "dipc-low"),
        ("x86", "minor", "o3", "skybridge"),
    ],
)
def test_checkpoint_and_switch_under_the_other_hardware(isa, first, second, mechanism, monkeypatch):
    monkeypatch.setenv("MECHANISM", mechanism)
    script = support.HERE / "gem5_scripts/classic.py"
    flags = ["-include", "xpc/dipc.h"] * mechanism.startswith("dipc")
    program = compile_guest(isa, "programs/paused_service.c", *flags)
    for log in (
        run_script("first", script, isa, first, second, program),
        run_script("again", script, isa, second, first, program, "first/checkpoint"),
    ):
        assert "stopped for switchcpu" in log and "the chain is intact" in log


@pytest.mark.parametrize(
    "case",
    [
        "xpc/call_runs_the_callees_code",
        "xpc/call_saves_a_thread_pointer_just_written",
        "codoms/dipc_attack_p2_enter_elsewhere",
    ],
)
def test_a_core_with_a_decoupled_front_end(case):
    if not (gem5.inspect(GEM5).source / "configs/common/cores/arm/neoverse_v2.py").exists():
        pytest.skip("this gem5 has no Neoverse V2")
    program = compile_guest("arm", f"conformance/{case}.c")
    run_script("out", support.HERE / "gem5_scripts/neoverse.py", "--cpu=o3", program, program)
    assert int(stats("out")["system.cpu.icache.prefetcher.translationSuccess"]) > 0
    assert events.read(Path("out/events.jsonl"))[0].passed
