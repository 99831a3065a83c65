"""--board brings a user's own parts, and gem5.PATH reaches any parameter of gem5's."""

import json
from pathlib import Path

import pytest

import support
import xpc as api
from support import HERE, Target, per_iteration, refusal, run, xpc
from xpc.base.errors import InputError
from xpc.base.paths import ROOT
from xpc.running import runner
from xpc.spec.plan import Options, make_plan

pytestmark = pytest.mark.gem5
EXAMPLE = ROOT / "examples/own_board.py"
WHOLE = HERE / "gem5_scripts/whole_simulation.py"
O3 = Target("gem5", "arm", "o3")
SHORT = {"size": 0, "iterations": 5, "gem5": support.GEM5}


def config(folder):
    return json.loads(Path(folder, "config.json").read_text())["system"]


def test_every_mechanism_runs_on_a_board_whose_own_values_label_the_rows():
    result = api.run(board=EXAMPLE, **SHORT)
    every = ["call", "xpc", "xpc-bare", "sel4", "fiasco", "zircon", "dipc-low", "dipc-high"]
    assert [row["mechanism"] for row in result.rows] == every
    row = result.rows[1]
    assert (row["isa"], row["cpu"], row["counters"]["xcalls"]) == ("arm", "o3", 5)
    assert (row["params"]["l2.size"], row["params"]["l3.size"]) == (512 << 10, 0)
    assert row["params"]["clock"] == pytest.approx(3e9, rel=0.002)
    assert {"l2.latency", "memory.type"} <= set(row["inert"]) and "l2_misses" in row["counters"]
    assert "cache_hierarchy" in config(result.folder)
    assert result.provenance["board"]["name"] == "own_board.py"


@pytest.mark.parametrize(
    ("mode", "mechanism"), [("se", "xpc"), pytest.param("fs", "xpc,pipe", marks=pytest.mark.full)]
)
@pytest.mark.parametrize("isa", ["Arm", "X86"])
def test_a_whole_script_serves_as_a_board(isa, mode, mechanism, monkeypatch):
    monkeypatch.setenv("BOARD_ISA", isa)
    row, *_ = api.run(board=WHOLE, mode=mode, mechanism=mechanism, **SHORT).rows
    assert (row["isa"], row["cpu"], row["counters"]["xcalls"]) == (isa.lower(), "timing", 5)
    assert [row["params"][f"{name}.size"] for name in ("l1i", "l1d", "l2")] == [8192, 16384, 0]


@pytest.mark.full
def test_linux_runs_on_a_board_of_the_standard_library():
    (row,) = api.run(board=EXAMPLE, mode="fs", mechanism="pipe", **SHORT).rows
    assert row["cpu"] == "o3" and row["counters"]["syscalls"] == 4 * 5


def test_a_sweep_is_keyed_by_what_the_board_comes_to():
    Path("sizes.py").write_text('L2 = "512KiB"\n')
    text = EXAMPLE.read_text().replace('"32KiB", "512KiB"', '"32KiB", __import__("sizes").L2')
    Path("board.py").write_text(text)
    fixed = {"board": "board.py", "mechanism": "call", "size": 0, "iterations": 5}

    def sizes():
        return [
            r["params"]["l2.size"] for r in api.sweep({"run": fixed}, "o", gem5=support.GEM5).rows
        ]

    assert sizes() == [512 << 10]
    Path("sizes.py").write_text('L2 = "1MiB"\n')
    assert sizes() == [1 << 20]


def test_a_board_that_changes_after_the_plan_gives_no_row():
    Path("sizes.py").write_text("")
    Path("board.py").write_text(f"{EXAMPLE.read_text()}import sizes\n")
    options = Options(board=Path("board.py"), mechanisms=["call"], sizes=[0], gem5=support.GEM5)
    prepared = runner.prepare(make_plan(options))
    Path("sizes.py").write_text("L2 = 1")
    with pytest.raises(InputError, match=r"sizes\.py changed while it was in use"):
        runner.execute(prepared, Path("out"))


@pytest.mark.parametrize(
    ("text", "words", "cause"),
    [
        ("x = 1", [], "one System or board in a variable, not 0"),
        ("\nimport nothing_of_the_kind", [], "line 2: ModuleNotFoundError"),
        ("import sys; sys.exit('usage')", [], "gets no arguments"),
        (None, ["--isa=x86"], "has the ISA arm, and not x86"),
        (None, ["--set=l2.size=1MiB"], "l2.size is for b.py to set"),
        (None, ["--engine=embedded"], "cannot run a --board"),
    ],
)
def test_a_board_that_does_not_fit_is_refused(text, words, cause):
    Path("b.py").write_text(text or EXAMPLE.read_text())
    assert cause in refusal("run", "--gem5", support.GEM5, "--board=b.py", *words)
    assert not Path("xpc-out").exists()


def test_a_path_sets_numbers_flags_and_parts_and_is_in_the_provenance():
    given = {
        "gem5.system.cpu.trapLatency": "30",
        "gem5.cpu[0].dcache.writeback_clean": "true",
        "gem5.system.l2.replacement_policy": "BRRIPRP",
        "gem5.system.l2.replacement_policy.btp": 7,
    }
    result = api.run(cpu="o3", mechanism="call", params=given, **SHORT)
    system = config(result.folder)
    assert system["cpu"][0]["trapLatency"] == 30 and system["cpu"][0]["dcache"]["writeback_clean"]
    assert system["l2"]["replacement_policy"]["btp"] == 7
    assert result.provenance["params"]["gem5.system.cpu.traplatency"] == 30


def test_a_sweep_over_a_path_has_a_point_for_each_value():
    fixed = {"cpu": "o3", "mechanism": "xpc", "size": 0, "iterations": 5}
    axes = {"gem5.system.cpu.commitWidth": {"from": 1, "to": 8, "times": 8}}
    api.sweep({"run": fixed, "sweep": axes}, "out", gem5=support.GEM5)
    narrow, wide = api.load("out").sort("gem5.system.cpu.commitwidth")["cycles"]
    assert narrow > wide


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("system.cpu.trapLatncy=1", "the nearest is 'trapLatency'"),
        ("system.l9.size=1", "unknown part 'l9'"),
        ("system.cpu.trapLatency=soon", "gem5.system.cpu.traplatency=soon: "),
        ("system.l2.replacement_policy=Cache", "unknown BaseReplacementPolicy 'Cache'"),
        ("system.l2.size=64KiB", "set it as l1i.size, l1d.size, l2.size or l3.size"),
    ],
)
def test_a_path_that_gem5_lacks_is_refused(setting, cause):
    words = [*O3.options, "--mechanism=call", "--size=0", f"--set=gem5.{setting}"]
    assert cause in xpc("run", *words, status=2).stderr


def test_a_path_and_our_own_parameter_agree():
    ours, theirs = (
        per_iteration(run(O3, "--mechanism=xpc", "--size=0", "--iterations=5", settings={n: 16})[0])
        for n in ("core.rob", "gem5.system.cpu.numROBEntries")
    )
    assert ours == theirs
