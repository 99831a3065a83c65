"""A machine can be described, each parameter reaches it, and `xpc calibrate` finds it again."""

import json
import re
from pathlib import Path

import pytest
from pytest import approx

import support
import xpc as api
from support import (
    EMBEDDED,
    EMBEDDED_O3,
    UNDER_LINUX,
    Target,
    compile_guest,
    on,
    per_iteration,
    refusal,
    run,
    xpc,
)
from xpc.analysis import tables
from xpc.base.paths import ROOT
from xpc.spec import gem5, limits, machines
from xpc.spec.catalog import SHIPPED
from xpc.spec.plan import Options, make_plan

O3 = [Target("gem5", isa, "o3") for isa in ("arm", "x86")]
HPI = Target("gem5", "arm", "hpi")
REAL = machines.real()
SHORT = ("--size=0", "--iterations=5")
DEEP = {
    "l2.shared": False,
    "l2.size": "128KiB",
    "l3.size": "1MiB",
    "l3.latency": 30,
    "tlb.entries": 16,
    "tlb.l2_entries": 128,
    "tlb.l2_latency": 9,
    "tlb.walk_from": "l1d",
    "l1d.prefetcher": "stride",
    "l1d.mshrs": 8,
    "memory.type": "DDR5_4400_4x8",
    "memory.channels": 2,
}


def calibrate(*words, settings=None):
    chosen = [f"--set={name}={value}" for name, value in (settings or {}).items()]
    checks = json.loads(xpc("calibrate", "--json", *words, *chosen).stdout)["checks"]
    return {check["name"]: check for check in checks}


def measured(target, settings):
    return {n: check["ours"] for n, check in calibrate(*target.options, settings=settings).items()}


def test_a_machine_names_its_isa_and_cpu_and_its_core_is_for_that_cpu_alone():
    Path("m.toml").write_text('ISA = "x86"\ncpu = "o3"\ncore.width = 4\nl3.size = "2MiB"')
    own = make_plan(Options(machine="m.toml"))
    assert (own.isa, own.cpu, own.jobs[0].values["core.width"]) == ("x86", "o3", 4)
    plan = make_plan(Options(machine="m.toml", cpu="minor"))
    assert (plan.isa, plan.cpu) == ("x86", "minor")
    assert [plan.jobs[0].values[name] for name in ("core.width", "l3.size")] == [0, 2 << 20]
    assert make_plan(Options(machine="m.toml", isa="arm", cpu="hpi")).isa == "arm"


@pytest.mark.gem5
def test_x86_defaults_to_skylake_wherever_its_cpu_runs():
    def chosen(**options):
        plan = make_plan(Options(gem5=support.GEM5, **options))
        return plan.machine, plan.cpu

    assert chosen(isa="x86") == chosen(isa="x86", mode="fs") == ("skylake", "o3")
    assert (
        chosen(isa="x86", engine="embedded")
        == chosen(isa="x86", cpu="minor")
        == ("isca19", "minor")
    )
    assert chosen(cpu="o3") == ("isca19", "o3")


@pytest.mark.gem5
@pytest.mark.parametrize(
    ("axes", "confirm"),
    [({"cpu": ["minor", "o3"]}, None), ({"engine": ["gem5", "embedded"]}, None), ({}, 1)],
)
def test_a_sweep_across_cpus_or_engines_stays_on_one_machine(axes, confirm):
    fixed = {"isa": "x86", "mechanism": "call", "size": 0, "iterations": 2}
    rows = api.sweep({"run": fixed, "sweep": axes}, "out", confirm=confirm, gem5=support.GEM5).rows
    assert [row["params"]["l3.size"] for row in rows] == [0, 0]


@pytest.mark.parametrize(
    "setting",
    [
        "core.width=4",
        "core.predictor=bimode",
        "l2.prefetcher=ampm",
        "caches=MESI_Two_Level",
        "gem5.a.b=1",
    ],
)
def test_the_embedded_engine_refuses_what_it_has_no_model_of(setting):
    assert f"no model of {setting};" in refusal("run", "--engine=embedded", f"--set={setting}")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--set=cores=65", "1 to 64"),
        ("--set=cores=17 --mode=fs", "1 to 16 cores"),
        ("--set=memory.channels=3", "is not a power of two"),
        ("--set=l3.size=3MiB", "power of two of sets"),
        ("--set=core.front_end=2", "takes 0, or 4 and up"),
        ("--set=l1d.prefetcher=stride --set=l1d.mshrs=2", "needs l1d.mshrs of 3"),
        ("--set=gem5.a..b=1", "is no path of gem5's"),
    ],
)
def test_a_machine_that_cannot_be_is_refused(words, cause):
    assert cause in refusal("run", *words.split())


def test_a_name_gets_a_suggestion_only_when_one_is_near():
    assert "the nearest is 'core.rob'" in refusal("run", "--set=core.robs=1")
    for words in (
        "--set=frobnicate=1",
        "--set=core.warp_drive=1",
        "--machine=pentium",
        "quicksort",
    ):
        assert "nearest" not in refusal("run", words)


@on(EMBEDDED[:1], full=[*EMBEDDED, Target("gem5", "x86", "timing")])
def test_sixty_four_cores_call_one_server(target):
    words = ["multicore", "--mechanism=xpc", "--iterations=2"]
    (row,) = run(target, *words, settings={**DEEP, "cores": 64})
    assert row["counters"]["xcalls"] > 32


@on([*EMBEDDED, O3[0]], full=[*O3, HPI])
def test_calibration_finds_each_level_as_it_was_described(target):
    near = measured(target, DEEP)
    assert near["l1_latency"] < near["l2_latency"] < near["l3_latency"] < near["dram_latency"]
    assert near["l1_tlb_reach"] == approx(16, abs=2.5)
    assert near["tlb_reach"] == approx(128, rel=0.1)
    assert near["l2_tlb_latency"] == approx(9, abs=1.5)
    farther = {
        "l3.latency": 50,
        "memory.latency": "70ns",
        "cost.trap": 300,
        "cost.trap_return": 200,
    }
    far = measured(target, {**DEEP, **farther, "cost.root_write": 400})
    assert far["l2_latency"] == approx(near["l2_latency"], abs=0.1)
    assert far["l3_latency"] - near["l3_latency"] == approx(20, rel=0.1)
    assert far["dram_latency"] - near["dram_latency"] == approx(20 + 2 * 50, rel=0.1)
    assert far["trap"] == approx(500, rel=0.05)
    assert far["address_space_switch"] == approx(400, rel=0.1)


@on([], full=[HPI])
def test_the_embedded_engine_follows_gem5_through_a_deep_hierarchy(target):
    ours, theirs = measured(EMBEDDED[0], DEEP), measured(target, DEEP)
    for name in (name for name in theirs if name.endswith(("_latency", "_reach"))):
        assert ours[name] == approx(theirs[name], rel=0.12), name


@on(EMBEDDED[:1], full=[HPI, *O3])
def test_a_prefetcher_speeds_a_copy(target):
    without, ahead = (
        measured(target, {"l2.prefetcher": kind, "l2.mshrs": 16}) for kind in ("none", "stride")
    )
    assert ahead["dram_copy_bandwidth"] > 1.2 * without["dram_copy_bandwidth"]


SCAN = """
#include <xpc/measure.h>
enum { LINES = 256 };
static volatile unsigned long few[LINES][8], all[LINES][8];
int main(void)
{
    for (int i = 0; i < LINES; i += 64)
        few[i][0], all[i][0];
    xpc_region_begin("one word", LINES);
    for (int i = 0; i < LINES; ++i)
        few[i][0];
    xpc_region_end();
    xpc_region_begin("every word", LINES);
    for (int i = 0; i < LINES; ++i)
        all[i][0], all[i][1], all[i][2], all[i][3], all[i][4], all[i][5], all[i][6], all[i][7];
    xpc_region_end();
}
"""


@on([EMBEDDED_O3[0], O3[0]], full=[*EMBEDDED_O3, *O3])
def test_misses_overlap_however_many_loads_wait_for_each(target):
    Path("scan.c").write_text(SCAN)
    xpc("cc", "--isa", target.isa, "scan.c", "-o", "scan")
    settings = {"core.load_queue": 64, "l1d.prefetcher": "none", "l2.prefetcher": "none"}
    one, every = run(target, "./scan", settings=settings | {"l1d.mshrs": 4})
    assert every["cycles"] == approx(one["cycles"], rel=0.2)


@on([EMBEDDED[0], HPI], full=[*EMBEDDED, *O3])
def test_walks_start_where_they_are_told(target):
    def walks(place):
        settings = {"tlb.tagged": False, "tlb.walk_from": place}
        return per_iteration(run(target, "--mechanism=xpc", *SHORT, settings=settings)[0], "tlb")

    assert 0 < walks("l1d") < 0.8 * walks("l2")


@on(EMBEDDED[:1], full=[HPI])
def test_cold_is_cold_in_an_l3_and_a_second_level_tlb(target):
    cold, _ = run(target, "cold", "--mechanism=xpc", "--iterations=1", settings=DEEP)
    assert cold["counters"]["l3_misses"] > 0.9 * cold["counters"]["l2_misses"] > 20
    assert cold["counters"]["dtlb_misses"] >= 4


@on(O3[1:], full=O3)
def test_the_cores_parameters_reach_gem5(target):
    shape = {"width": 3, "issue_width": 5, "front_end": 9, "rob": 400, "load_queue": 20}
    shape |= {"store_queue": 21, "predictor": "tage", "btb": 512, "return_stack": 7, "alus": 2}
    settings = {f"core.{name}": value for name, value in shape.items()}
    run(target, "--mechanism=xpc", *SHORT, "--out=out", settings=settings)
    (core,) = json.loads(Path("out/config.json").read_text())["system"]["cpu"]
    names = ["renameWidth", "issueWidth", "fetchToDecodeDelay", "numROBEntries", "LQEntries"]
    assert [core[name] for name in (*names, "SQEntries")] == [3, 5, 6, 400, 20, 21]
    assert core["numPhysIntRegs"] > 400 and "TAGE" in json.dumps(core["branchPred"])
    assert [core["branchPred"][part]["numEntries"] for part in ("btb", "ras")] == [512, 7]


@pytest.mark.parametrize(
    "setting",
    [
        *(
            f"core.predictor={kind}"
            for kind in ("local", "bimode", "ltage", "tage-sc-l", "perceptron")
        ),
        *(
            f"l2.prefetcher={kind}"
            for kind in ("next-line", "best-offset", "ampm", "signature-path")
        ),
    ],
)
@on([], full=[HPI, O3[1]])
def test_each_predictor_and_prefetcher_runs(target, setting):
    name, kind = setting.split("=")
    rows = run(
        target,
        "transfer",
        "--mechanism=sel4",
        "--size=4KiB",
        "--iterations=2",
        "--out=out",
        settings={name: kind},
    )
    assert rows[0]["params"][name] == kind
    stats = Path("out/stats.txt").read_text()
    assert ("l2.prefetcher." in stats) == name.endswith("prefetcher")


@on(O3[1:])
def test_folding_spares_micro_ops_live_and_replayed_and_changes_no_instruction(target):
    def count(mechanism, folds):
        out, settings = f"{mechanism}{folds}", {"core.fold_constants": folds}
        (row,) = run(target, f"--mechanism={mechanism}", *SHORT, "--out", out, settings=settings)
        micro_ops = re.search(r"commitStats0.numOps +(\d+)", Path(out, "stats.txt").read_text())
        return row["instructions"], int(micro_ops[1])

    for mechanism in ("call", "sel4"):
        (same, plain), (instructions, folded) = count(mechanism, False), count(mechanism, True)
        assert same == instructions < folded < 0.85 * plain


def need_ruby():
    if "MESI_Two_Level" not in gem5.inspect(support.GEM5).protocols:
        pytest.skip("this gem5 has no MESI_Two_Level")
    return {"caches": "MESI_Two_Level", "cores": 2}


@on(O3[1:], full=[*O3, HPI])
def test_calls_run_on_ruby(target):
    words = ["multicore", "--mechanism=xpc,sel4,dipc-high", "--iterations=5", "--out=out"]
    row, *_ = run(target, *words, settings=need_ruby())
    assert row["counters"]["xcalls"] >= 5 and "l2.latency" in row["inert"]
    assert "system.ruby.l1_cntrl1" in Path("out/stats.txt").read_text()


@pytest.mark.gem5
def test_ruby_says_that_it_has_no_l3_even_to_a_guest_that_reads_parameters():
    program = str(support.compile_guest("x86", "programs/file_work.c"))
    plan = make_plan(Options([program], settings=need_ruby(), gem5=support.GEM5))
    assert plan.machine == "skylake" and plan.jobs[0].values["l3.size"] == 0
    assert "l3.size has no effect on any row: it needs caches=classic" in plan.no_effect


@on([], full=UNDER_LINUX)
def test_linux_runs_on_ruby(target):
    settings = need_ruby() | {"linux.cross_core": True}
    xpcs, pipes = run(target, "--mode=fs", "--mechanism=xpc,pipe", *SHORT, settings=settings)
    assert xpcs["counters"]["xcalls"] == 5 and pipes["counters"]["ipis"] >= 5


@on([], full=UNDER_LINUX)
def test_linux_runs_on_sixteen_cores_and_prices_their_interrupts(target):
    def pipe(price):
        settings = {"cores": 16, "linux.cross_core": True, "cost.ipi": price}
        return run(target, "--mode=fs", "--mechanism=pipe", *SHORT, settings=settings)[0]

    near, far = pipe(10_000), pipe(20_000)
    ipis = near["counters"]["ipis"] / 5
    assert ipis >= 2
    assert per_iteration(far) - per_iteration(near) == approx(10_000 * ipis, rel=0.15)
    words = ["--isa", target.isa, "--gem5", support.GEM5, "--set=cores=16", "--quiet"]
    assert xpc("boot", *words, "--", "cat", "/sys/devices/system/cpu/online").stdout == "0-15\n"


@on([], full=UNDER_LINUX)
def test_under_linux_a_second_level_tlb_spares_walks_and_takes_its_time(target):
    def pipe(**more):
        settings = {"tlb.entries": 4, **{f"tlb.{name}": value for name, value in more.items()}}
        return run(target, "--mode=fs", "--mechanism=pipe", *SHORT, settings=settings)[0]

    alone, quick, slow = (
        pipe(),
        pipe(l2_entries=512, l2_latency=2),
        pipe(l2_entries=512, l2_latency=20),
    )
    assert quick["counters"]["dtlb_misses"] < alone["counters"]["dtlb_misses"] / 3
    assert quick["cycles"] < slow["cycles"]


@pytest.mark.parametrize("name", REAL)
def test_a_shipped_machine_has_sources_and_its_caches_run_on_the_embedded_engine(name):
    machine = machines.load(name)
    assert len(machine.published) >= {"o3": 8, "rocket": 4}[machine.cpu]
    assert all(value.source for value in machine.published.values())
    cpu = support.ISAS[machine.isa].cpu
    assert api.run(machine=name, cpu=cpu, mechanism="xpc", size=0, iterations=2).rows


@pytest.mark.gem5
@pytest.mark.parametrize(
    "name", [n if n == "skylake" else pytest.param(n, marks=pytest.mark.full) for n in REAL]
)
def test_a_shipped_machine_comes_out_as_it_went_in(name):
    checks = calibrate("--machine", name, "--gem5", support.GEM5)
    assert machines.load(name).published.keys() <= checks.keys()
    for check in (check for check in checks.values() if check["input"]):
        assert check["ours"] == approx(check["published"], rel=0.15), check["name"]


RETARGETED = """
#include <string.h>
#include <sys/mman.h>
#include <xpc/measure.h>

int main(void) {
    unsigned char *code = mmap(0, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int back = 4; back < 6; ++back) {
        mprotect(code, 4096, PROT_READ | PROT_WRITE);
        memcpy(code, "\\x90\\xff\\xcf\\x75\\x00\\xc3", 6); /* nop; dec edi; jnz; ret */
        code[4] = -back;
        mprotect(code, 4096, PROT_READ | PROT_EXEC);
        xpc_region_begin(back == 4 ? "first" : "second", 2000);
        ((void (*)(int))code)(2000);
        xpc_region_end();
    }
}"""


@on([support.Target(engine, "x86", "o3") for engine in ("gem5", "embedded")])
def test_a_branch_learns_its_new_target(target):
    assert_learns(*target.options, "--machine=skylake")


@on([support.Target("gem5", "x86", "o3")])
def test_so_it_does_with_ways_that_a_user_has_given(target):
    assert_learns(*target.options, "--set=gem5.cpu.branchPred.btb.associativity=4")


@pytest.mark.gem5
def test_so_it_does_on_a_users_board():
    text = (ROOT / "examples/own_board.py").read_text().replace("ISA.ARM", "ISA.X86")
    ways = "board.processor.cores[0].core.branchPred.btb.associativity = 4\n"
    Path("board.py").write_text(text + ways)
    assert_learns("--board=board.py", "--gem5", support.GEM5)


def assert_learns(*options):
    Path("retargeted.c").write_text(RETARGETED)
    xpc("cc", "--isa=x86", "retargeted.c", "-o", "retargeted")
    first, second = json.loads(xpc("run", "retargeted", "--json", *options).stdout)["rows"]
    assert second["counters"]["branch_mispredictions"] < 50
    assert second["cycles"] < 1.5 * first["cycles"]


def test_a_sweep_names_its_real_machines_and_not_their_parameters():
    fixed = {"isa": "x86", "cpu": "minor", "mechanism": "call", "size": 0, "iterations": 2}
    axes = {"machine": ["isca19", "zen2"], "l1d.latency": [2, 3]}
    summary = tables.summarise(api.sweep({"run": fixed, "sweep": axes}, "out").rows)
    assert summary.headings[: summary.numeric_from] == ["mechanism", "variant", "l1d.latency"]
    assert summary.cells[-1][:3] == ["call", "machine=zen2", "3"]
    assert "against l1d.latency" in Path(xpc("report", "out").stdout.strip()).read_text()


def test_a_users_machine_brings_its_own_published_values():
    Path("m.toml").write_text('[published.l1_latency]\nvalue = 2.5\nsource = "[b]a data sheet"')
    checks = calibrate("--machine=m.toml")
    assert [checks["l1_latency"][key] for key in ("published", "input")] == [2.5, False]
    assert checks["trap"]["published"] is checks["trap"]["source"] is None
    assert "l1_latency: [b]a data sheet" in xpc("calibrate", "--machine=m.toml").stdout
    Path("m.toml").write_text('[published.l1_latncy]\nvalue = 2\nsource = ""')
    assert "the nearest is 'l1_latency'" in refusal("calibrate", "--machine=m.toml")


@pytest.mark.parametrize("name", REAL)
def test_every_shipped_machine_suits_linux(name):
    machine = machines.load(name)
    values = SHIPPED.resolve(SHIPPED.defaults_on(machine.isa), machine.values)
    limits.check_mode(machine.isa, "fs", values)


@on([EMBEDDED_O3[0], Target("gem5", "arm", "o3")])
@pytest.mark.parametrize("l1_size", ["32KiB", "1KiB"], ids=["in its L1", "in its L2"])
def test_a_line_that_another_core_wrote_is_as_far_as_the_l3(target, l1_size):
    program = compile_guest("arm", ROOT / "scripts/benchmarks/sharing.c")

    def each(latency):
        settings = ["cores=2", "l2.shared=0", "l3.size=2MiB", f"l3.latency={latency}"]
        words = [f"--set={setting}" for setting in (*settings, f"l1d.size={l1_size}")]
        rows = json.loads(xpc("run", program, "--json", *target.options, *words).stdout)["rows"]
        return rows[0]["cycles"] / rows[0]["iterations"]

    assert each(80) - each(30) == pytest.approx(50, abs=5)
