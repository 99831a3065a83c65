"""`xpc sweep` on one machine."""

import json
import resource
import shutil
import signal
from pathlib import Path

import pytest

import support
from support import EMBEDDED, compile_guest, refusal, run, xpc
from sweeping import QUICK, simulators, start, stored, sweep, wait_until, write
from xpc.base.paths import ROOT

ENDLESS = QUICK.replace("10", "1000000000") + '[sweep]\n"l2.latency" = [1, 2, 3]'


def test_rows_are_those_of_single_runs_in_the_files_order():
    write(
        '[run]\nbenchmark = "roundtrip"\niterations = 10\nsize = 64\n"xpc.context" = "partial"\n'
        '[sweep]\nmechanism = ["xpc", "sel4"]\n'
        '"l1d.size" = {from = "16KiB", to = "64KiB", times = 4}'
    )
    result = sweep()
    common = ["--iterations=10", "--size=64", "--set=xpc.context=partial"]
    assert result["schema"] == 1
    assert result["rows"] == [
        run(EMBEDDED[0], *common, "--mechanism", mechanism, f"--set=l1d.size={size}")[0]
        for mechanism in ("xpc", "sel4")
        for size in ("16KiB", "64KiB")
    ]
    assert json.loads(Path("out/result.json").read_text())["rows"] == result["rows"]


def test_what_cannot_run_is_left_out_and_listed():
    write(QUICK + '[sweep]\nisa = ["arm", "x86"]\ncpu = ["hpi", "minor"]\nl1d.assoc = [3, 4]')
    done = xpc("sweep", "s.toml", "--dry-run")
    assert done.stdout == "2 points would run, and 6 are left out.\n"
    assert "left out isa=x86, cpu=hpi, l1d.assoc=4: the CPU hpi does not exist" in done.stderr
    assert list(Path().iterdir()) == [Path("s.toml")]
    result = sweep()
    assert ([row["cpu"] for row in result["rows"]], len(result["left_out"])) == (
        ["hpi", "minor"],
        6,
    )


def test_only_new_points_run():
    write(QUICK + '[sweep]\n"l1d.latency" = [1, 2]')
    sweep()
    before = stored()
    write(QUICK + '[sweep]\n"l1d.latency" = {from = 1, to = 5, step = 2}')
    assert [row["params"]["l1d.latency"] for row in sweep()["rows"]] == [1, 3, 5]
    assert before.items() < stored().items() and len(stored()) == 4


def test_a_changed_guest_or_extension_is_run_again():
    Path("sub").mkdir()
    Path("sub/more.cc").write_text("")
    write('[run]\nbenchmark = "./guest"\nextension = "more.cc"\nmechanism = "xpc"', "sub/s.toml")

    def regions():
        done = xpc("sweep", "sub/s.toml", "--out=out", "--json")
        return [row["region"] for row in json.loads(done.stdout)["rows"]]

    shutil.copy(compile_guest("arm", ROOT / "examples/adder.c"), "sub/guest")
    assert regions() == regions() == ["add"] and len(stored()) == 1
    shutil.copy(compile_guest("arm", "programs/ordinary.c"), "sub/guest")
    assert regions() == ["all"] and len(stored()) == 2
    shutil.copy(ROOT / "examples/xorigin.cc", "sub/more.cc")
    assert regions() == ["all"] and len(stored()) == 3


def test_failed_and_timed_out_points_are_recorded_and_the_rest_go_on():
    program = compile_guest("arm", "programs/misbehave.c")
    write(f'[run]\nbenchmark = "{program}"\n[sweep]\narguments = ["store", "loop", "nothing"]')
    result = sweep("--timeout=3", status=1)
    crashed, hung = result["failures"]
    assert len(result["rows"]) == 1
    assert crashed.startswith("arguments=store") and "timed out after 3 s" in hung
    assert "invalid store" in Path(crashed.rpartition("(see ")[2][:-1]).read_text()
    assert "1 are already stored" in sweep("--timeout=1", status=1)["said"]


def test_a_killed_sweep_resumes_with_nothing_lost():
    write(QUICK.replace("10", "10000") + '[sweep]\n"l1d.latency" = {from = 1, to = 16}')
    first = start("sweep", "s.toml", "--out=out", "--jobs=1")
    wait_until(lambda: len(stored()) >= 2)
    first.kill()
    first.communicate()
    before = stored()
    assert len(before) < 16
    assert "have not run" in xpc("report", "out").stderr
    assert sweep()["rows"] == sweep(out="whole")["rows"]
    assert before.items() < stored().items()


@pytest.mark.parametrize("limit", [100, 1500])
def test_a_sweep_that_cannot_write_resumes(limit):
    """A limit on file size stands in for a full disk. It cuts each kind of file in turn."""
    write(QUICK + '[sweep]\n"l1d.latency" = [1, 2]')
    whole = sweep(out="whole")

    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    assert "too large" in xpc("sweep", "s.toml", "--out=out", status=2, preexec_fn=fill_disk).stderr
    assert sweep()["rows"] == whole["rows"]


def test_a_damaged_point_is_run_again():
    write(QUICK)
    rows = sweep()["rows"]
    next(Path("out").glob("points/*/result.json")).write_text('{"schema": 1, "ro')
    assert sweep()["rows"] == rows


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_simulator_outlives_the_sweep(how):
    write(ENDLESS)
    running = start("sweep", "s.toml", "--out=out", "--jobs=2")
    wait_until(lambda: len(simulators()) == 2)
    assert "another sweep is using" in refusal("sweep", "s.toml", "--out=out")
    running.send_signal(how)
    said = running.communicate()[1]
    assert running.returncode in (128 + how, -how) and "Traceback" not in said
    wait_until(lambda: not simulators())
    assert not list(Path("out").glob("[pf]*/*"))


@pytest.mark.gem5
def test_the_best_points_are_confirmed_on_gem5():
    write(QUICK + '[sweep]\n"l1d.latency" = [9, 1, 6, 3]')
    result = sweep("--confirm=2", "--gem5", support.GEM5)
    on_gem5 = [row for row in result["rows"] if row["engine"] == "gem5"]
    assert [row["params"]["l1d.latency"] for row in on_gem5] == [1, 3]
    assert [c["gem5"] for c in result["confirmed"]] == [
        pytest.approx(support.per_iteration(row)) for row in on_gem5
    ]
    table = xpc("sweep", "s.toml", "--out=out", "--confirm=2", "--gem5", support.GEM5).stdout
    assert table.splitlines()[-4].split() == ["point", "embedded", "gem5", "ratio"]


def test_confirming_needs_a_gem5_before_anything_runs():
    assert "no gem5 is known" in refusal("sweep", write(QUICK), "--out=out", "--confirm=1")
    assert not Path("out").exists()


def test_a_file_as_an_editor_saves_it_gives_the_same_points():
    write(QUICK + 'clock = 2000000000\n[sweep]\n"l1d.size" = [32768, 65536]')
    rows = sweep()["rows"]
    messy = '[Run]\nBenchmark = "XCall"\nEngine = "Embedded"\nIterations = "10"\nClock = "2GHz"\n'
    messy += '[SWEEP]\n"L1D.Size" = ["32kB", "32 KiB", "64K"]\n'
    Path("s.toml").write_bytes(messy.replace("\n", "\r\n").encode("utf-8-sig"))
    assert sweep()["rows"] == rows and len(stored()) == 2


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('[sweep]\n"l1d.sise" = [1]', "s.toml: unknown key 'l1d.sise'; the nearest is 'l1d.size'"),
        ("[run]\nmechansim = 1", "s.toml: unknown key 'mechansim'; the nearest is 'mechanism'"),
        ("[swep]\ncores = [1]", "the nearest is 'sweep'"),
        ("[sweep]\ncores = [1, 99]", "s.toml: cores=99 is out of range"),
        ("[sweep]\ncores = []", "no values"),
        ("[sweep]\ncores = {from = 4, to = 1}", "from <= to"),
        ("[sweep]\ncores = {form = 1, to = 2}", "the nearest is 'from'"),
        ("[sweep]\ncpu = [3]", "cpu: 3 is not text"),
        ('[sweep]\nbenchmark = ["rountrip"]', "s.toml: 'rountrip' is no benchmark"),
        ("[sweep]\nsize = {from = 0, to = 99999999999}", "100000000000 points, and the limit is"),
        ('[run]\ncpu = "timing"', "no point can run: the embedded engine has no model"),
        ("version = 2", "has version 2"),
        ("", "nothing in a [run] or [sweep]"),
    ],
)
def test_bad_sweep_files(text, said):
    assert said in refusal("sweep", write(text), "--out=out")
    assert not Path("out").exists()


def test_a_folder_that_is_no_sweeps_is_left_alone():
    Path("out/work").mkdir(parents=True)
    Path("out/.lock").touch()
    assert "not an empty folder" in refusal("sweep", write(QUICK), "--out=out")
    Path("out/sweep.json").write_text('{"version": 2, "points": []}')
    assert "has version 2" in refusal("sweep", "s.toml", "--out=out")
    assert Path("out/work").exists()


def test_points_that_differ_in_no_parameter_are_told_apart():
    program = compile_guest("arm", "programs/ordinary.c")
    for out, words in (("both", '"a", "bbbb"'), ("second", '"bbbb", "cc"')):
        write(f'[run]\nbenchmark = "{program}"\n[sweep]\narguments = [{words}]')
        rows = sweep(out=out)["rows"]
    assert [row["variant"] for row in rows] == ["arguments=bbbb", "arguments=cc"]
    stats = json.loads(xpc("compare", "both", "second", "--json").stdout)["stats"]
    assert stats["variant=arguments=bbbb/cycles"] == [rows[0]["cycles"]] * 2
    assert stats["variant=arguments=cc/cycles"] == [None, rows[1]["cycles"]]
    assert "arguments=cc" in Path(xpc("report", "second").stdout.strip()).read_text()
