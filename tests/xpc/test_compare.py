"""`xpc compare`."""

import gzip
import json
from pathlib import Path

import pytest

from support import ON_ARM, refusal, xpc
from xpc.analysis.comparison import stats_file

BEGIN = "\n---------- Begin Simulation Statistics ----------\n"
END = "\n---------- End Simulation Statistics   ----------\n"
EVERY_FORM = """\
simTicks                  18446744073709551615      # Ticks (Tick)
hostSeconds                          0.25           # Real time (Second)
system.cpu.ipc                       nan            # IPC ((Count/Cycle))
system.cpu.cpi                       inf            # CPI ((Cycle/Count))
system.cpu.slack                     -inf           # Slack (Count)
system.cpu.idle                      0              # Idle (Cycle)
system.cpu.mix::IntAlu               75  75.00%  75.00% # Class (Count)
system.cpu.mix::total                100            # Class (Count)
system.cpu.wait::mean                -1.5e+02       # Wait (Tick)
system.cpu.wait::0-9                 3   nan%    nan% # Wait (Tick)
system.ruby.latency      |   4  80.00%  80.00% |   1  20.00% 100.00% # One line (Tick)
system.old                           no_value       # Old (Count)
"""


def stats(name, *dumps):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("".join(BEGIN + dump + END for dump in dumps))
    return name


def compare(*arguments, status=0):
    return json.loads(xpc("compare", "--json", *arguments, status=status).stdout)


def test_every_form_of_statistic_and_absent_apart_from_zero():
    result = compare(stats("a", EVERY_FORM), stats("b", "system.cpu.new 0\n"))
    assert result["schema"] == 1 and result["warnings"] == []
    assert result["stats"] == {
        "simTicks": [2**64 - 1, None],
        "hostSeconds": [0.25, None],
        "system.cpu.ipc": ["nan", None],
        "system.cpu.cpi": ["inf", None],
        "system.cpu.slack": ["-inf", None],
        "system.cpu.idle": [0, None],
        "system.cpu.mix::IntAlu": [75, None],
        "system.cpu.mix::total": [100, None],
        "system.cpu.wait::mean": [-150, None],
        "system.cpu.wait::0-9": [3, None],
        "system.ruby.latency::0": [4, None],
        "system.ruby.latency::1": [1, None],
        "system.cpu.new": [None, 0],
    }
    assert compare("a", "a", "--percentages", "--filter=IntAlu")["stats"] == {
        f"system.cpu.mix::IntAlu{column}": [75, 75]
        for column in ("", "::percent", "::cumulative_percent")
    }


@pytest.mark.parametrize(
    "save",
    [
        lambda text: gzip.compress(text.encode()),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: EVERY_FORM.encode(),
    ],
    ids=["gzip", "windows", "utf-16", "excerpt"],
)
def test_the_same_statistics_saved_otherwise(save):
    Path("b").write_bytes(save(Path(stats("a", EVERY_FORM)).read_text()))
    assert "None of the 12 statistics differs" in xpc("compare", "a", "b").stdout


def test_a_message_on_a_dumps_first_line_is_no_statistic():
    text = Path(stats("a", "x 1\n")).read_text()
    Path("b").write_text(text.replace("Statistics -", "Statistics : 2 rounds -", 1))
    result = compare("a", "b")
    assert (result["stats"], result["warnings"]) == ({"x": [1, 1]}, [])


def test_dumps_are_chosen_and_the_choice_is_told():
    stats("a", "x 1\n", "x 2\n", "x 3\n")
    last = compare("a", "a")
    assert last["stats"] == {"x": [3, 3]} and "has 3 dumps" in last["warnings"][0]
    assert compare("a", "a", "--dump=2")["stats"] == {"x": [2, 2]}
    assert list(compare("a", "a", "--dump=all")["stats"]) == ["dump1.x", "dump2.x", "dump3.x"]
    assert "has 3 dumps, so there is no dump 4" in refusal("compare", "a", "a", "--dump=4")


def test_no_line_is_lost_between_chunks(monkeypatch):
    path = Path(stats("a", "skipped 1\n", EVERY_FORM))
    whole = [repr(stats_file.parse(dump, None, True)) for dump in stats_file.Reader(path).dumps()]
    monkeypatch.setattr(stats_file, "_CHUNK", 101)
    assert [repr(stats_file.parse(d, None, True)) for d in stats_file.Reader(path).dumps()] == whole


@pytest.mark.parametrize("pack", [bytes, lambda data: gzip.compress(data)[:-4]])
def test_a_file_cut_short_says_so_and_gives_no_half_number(pack):
    Path("b").write_bytes(pack((BEGIN + "x 100 # X\ny 123").encode()))
    result = compare(stats("a", "x 100\ny 12345\n"), "b")
    assert result["stats"] == {"x": [100, 100], "y": [12345, None]}
    assert "b is cut short" in result["warnings"][0]
    xpc("compare", "a", "b", "--filter=x", "--threshold=5", status=1)


def test_table_has_the_largest_movers_first_and_a_geometric_mean():
    stats("a", "same 5\nsmall 100\nlarge 10\ngone 1\nhostSeconds 1\n")
    stats("b", "same 5\nsmall 200\nlarge 40\nhostSeconds 900\n")
    lines = [line.split() for line in xpc("compare", "a", "b").stdout.splitlines()]
    assert lines[2:5] == [
        ["large", "10", "40", "+30", "4.0000"],
        ["small", "100", "200", "+100", "2.0000"],
        ["gone", "1", "absent"],
    ]
    assert lines[-1][-1] == "2.0000"  # the cube root of 1 x 2 x 4
    assert list(compare("a", "b", "--filter=s*e", "--filter=arg")["stats"]) == ["same", "large"]


def test_threshold_is_a_gate():
    stats("a", "cycles 100\nipc nan\nhostSeconds 1\n")
    stats("b", "cycles 105\nipc nan\nhostSeconds 9\n")
    assert compare("a", "b", "--threshold=5%")["beyond_threshold"] == []
    assert compare("a", "b", "--threshold=4.9", status=1)["beyond_threshold"] == ["cycles"]
    compare("a", "b", "--threshold=1", "--direction=down")
    compare("a", stats("c", "ipc nan\n"), "--threshold=50", status=1)


def test_m5out_folders_show_the_parameters_that_differ():
    for name in "ab":
        stats(f"{name}/stats.txt", "x 1\n")
    Path("a/config.ini").write_text("[system.l2]\nsize=1\nassoc=8\n")
    tree = {"system": {"path": "system", "l2": {"path": "system.l2", "size": 2, "assoc": 8}}}
    Path("b/config.json").write_text(json.dumps(tree))
    assert compare("a", "b")["params"] == {"system.l2.size": ["1", "2"]}


def test_run_folders_are_matched_row_by_row():
    for name, latency, sizes in (("a", 3, "0,64"), ("b", 9, "64")):
        xpc("run", "--out", name, "--iterations=5", "--size", sizes, f"--set=l1d.latency={latency}")
    result = compare("a", "b")
    fast, slow = result["stats"]["mechanism=xpc/size=64B/cycles"]
    assert fast < slow and result["stats"]["mechanism=xpc/size=0B/cycles"][1] is None
    assert result["params"] == {"l1d.latency": ["3", "9"]}


@pytest.mark.gem5
def test_different_engines_are_pointed_out():
    for target in ON_ARM:
        xpc("run", "xcall", *target.options, "--iterations=5", "--out", target.engine)
    result = compare("embedded", "gem5")
    assert "different engines" in result["warnings"][-1]
    assert result["stats"]["counters.xcalls"] == [5, 5] and result["stats"]["simTicks"][0] is None


def test_bad_input():
    stats("a", "x 1\n")
    Path("prose").write_text("not a single number\n")
    Path("empty").write_text("")
    Path("folder").mkdir()
    assert "at least two" in refusal("compare", "a")
    assert "absent: No such file" in refusal("compare", "a", "absent")
    assert "prose holds no gem5 statistics" in refusal("compare", "a", "prose")
    assert "empty holds no gem5 statistics" in refusal("compare", "a", "empty")
    assert "neither a stats.txt" in refusal("compare", "a", "folder")
    assert "no statistic matches" in refusal("compare", "a", "a", "--filter=y")
    assert "--threshold" in refusal("compare", "a", "a", "--threshold=much")


def test_a_count_that_gem5_left_out_was_zero():
    stats("a", "cycles 100\nidle 0\n")
    stats("b", "cycles 101\nmisses::total 900000\n")
    assert compare("a", "b", "--threshold=5", status=1)["beyond_threshold"] == ["misses::total"]
    compare("a", "b", "--threshold=5", "--direction=down")
    assert xpc("compare", "a", "b").stdout.splitlines()[2].split() == [
        *("misses::total", "0", "900000", "+900000")
    ]


def test_the_mean_takes_in_no_total():
    stats("a", "x::one 1\nx::two 9\nx::total 10\n")
    stats("b", "x::one 4\nx::two 9\nx::total 13\n")
    assert compare("a", "b")["geometric_means"][1] == pytest.approx(2)
    for name, iterations in (("c", 50), ("d", 500)):
        xpc("run", "xcall", "--out", name, f"--iterations={iterations}")
    result = compare("c", "d")
    few, many = result["stats"]["cycles_per_iteration"]
    assert result["geometric_means"][1] == pytest.approx(many / few)
    assert compare("c", "d", "--filter=xcalls")["geometric_means"][1] == pytest.approx(1)
    (warning,) = result["warnings"]
    assert "the iterations differ between c (50) and d (500)" in warning


def test_different_inputs_are_pointed_out():
    xpc("run", "xcall", "--out=a", "--iterations=5")
    result = json.loads(Path("a/result.json").read_text())
    for key in ("guests", "extensions"):
        result["provenance"][key] = [{"name": "xcall", "sha256": "another"}]
    Path("b.json").write_text(json.dumps(result))
    assert compare("a", "b.json")["warnings"] == [
        f"the {what} differ between a and b.json" for what in ("guests", "extensions")
    ]
