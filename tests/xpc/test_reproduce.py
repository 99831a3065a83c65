"""xpc reproduce gives a ratio only where two figures compare, and says what it did not run."""

import json
import re
from pathlib import Path

import pytest

import support
from support import refusal, xpc
from xpc.reproduction import document, experiments, rendering, verdicts
from xpc.reproduction.evidence import Outcome
from xpc.reproduction.figures import Check, Claim, Figure, Paper
from xpc.reproduction.papers import PAPERS
from xpc.sweeps import driver, spec


def row(mechanism, cycles, size=0):
    named = {"benchmark": "b", "engine": "embedded", "isa": "arm", "cpu": "hpi", "mode": "se"}
    named |= {"mechanism": mechanism, "region": "r", "params": {"size": size}}
    return named | {"iterations": 10, "cycles": 10 * cycles}


def judged(outcome, *claims, checks=()):
    figure = Figure("Table 1", "calls", "a board", "", list(claims), list(checks))
    return verdicts.judge(Paper("p", "P", [figure]), figure, {"e": outcome})


def cost(e):
    return e("e").of("xpc")


@pytest.mark.parametrize(
    ("ours", "note"), [(125, ""), (75, ""), (126, "slower"), (74, verdicts.UNEXPLAINED)]
)
def test_a_gap_over_a_quarter_gets_the_cause_for_its_direction(ours, note):
    claim = Claim("a call", 100, cost, if_higher="slower")
    (value,) = judged(Outcome([row("xpc", ours), row("sel4", 999)]), claim)["values"]
    assert (value["ours"], value["ratio"], value["note"]) == (ours, ours / 100, note)


def test_a_baseline_that_we_lack_gives_no_ratio():
    (value,) = judged(Outcome([row("xpc", 5)]), Claim("", 100, cost, lacking="no Zircon"))["values"]
    assert (value["ours"], value["ratio"], value["note"]) == (5, None, "no Zircon")


@pytest.mark.parametrize(
    ("outcome", "reason"),
    [
        (Outcome(not_run="it needs gem5"), "it needs gem5"),
        (Outcome([row("sel4", 1)], ["a crash"]), "e failed"),
        (Outcome([row("xpc", 1), row("xpc", 2, size=64)]), "several rows"),
    ],
)
def test_what_is_missing_is_neither_a_number_nor_a_disagreement(outcome, reason):
    check = Check("trend", "it is cheap", lambda e: cost(e) < 10)
    verdict = judged(outcome, Claim("a call", 100, cost), checks=[check])
    ((value,), (agreement,)) = verdict["values"], verdict["checks"]
    assert (value["ours"], value["ratio"], agreement["agrees"]) == (None, None, None)
    assert reason in value["not_run"] and reason in agreement["not_run"]


def test_a_failures_text_stays_text():
    outcomes = {"e": Outcome(failures=["<script>a|b</script> [x](y)"])}
    blocks = list(document.compose("xpc reproduce", [], [], outcomes, None))
    assert "<script>" not in rendering.html(blocks)
    assert r"\<script\>a\|b\</script\> \[x\](y)" in rendering.markdown(blocks)


@pytest.mark.parametrize("name", experiments.shipped())
def test_every_experiment_is_a_sweep_whose_points_all_can_run(name):
    sweep = spec.load(experiments.shipped()[name])
    assert name.startswith((*PAPERS, experiments.OVERVIEW))
    if not support.GEM5 and sweep.fixed.get("mode") == "fs":
        pytest.skip("no gem5 is known (see `xpc setup --gem5`)")
    settings = experiments.Settings("gem5" if support.GEM5 else "embedded")
    planner, plans = driver.plan(
        driver.Request(experiments.adapt(sweep, settings), gem5=support.GEM5 or None)
    )
    assert plans and not planner.left_out


def test_without_gem5_linux_is_listed_as_not_run():
    record = json.loads(xpc("reproduce", "fastcalls", "--json").stdout)
    assert record["not_run"] and all("gem5" in reason for reason in record["not_run"].values())
    assert [figure["figure"] for figure in record["figures"]] == ["Table 1", "Figure 5", "Figure 6"]
    assert all(value["ours"] is None for f in record["figures"] for value in f["values"])
    assert "needs gem5" in Path("xpc-reproduce/report.html").read_text()


def test_a_paper_is_reproduced_from_its_sweeps_and_resumes():
    support.need_packages("kv")
    command = ["reproduce", "skybridge", "--quick", "--json", "--out=out"]
    record = json.loads(xpc(*command).stdout)
    rows = json.loads(Path("out/skybridge-roundtrip/result.json").read_text())["rows"]
    cycles = {row["mechanism"]: row["cycles"] / row["iterations"] for row in rows}
    (figure,) = [figure for figure in record["figures"] if figure["figure"] == "Figure 7"]
    assert figure["our_platforms"] == ["embedded, x86 minor, syscall emulation"]
    assert figure["values"][0]["paper"] == 396
    assert figure["values"][0]["ratio"] == (cycles["skybridge"] - cycles["call"]) / 396
    assert not any(v["not_run"] for f in record["figures"] for v in (*f["values"], *f["checks"]))
    again = xpc(*command)
    assert json.loads(again.stdout) == record
    assert re.findall(r"(\d+) points, of which (\d+) are", again.stderr) == [("4", "4"), ("1", "1")]


@pytest.mark.full
def test_quick_runs_all_that_needs_no_gem5_and_explains_every_gap():
    support.need_packages("kv", "tcp", "oltp")
    record = json.loads(xpc("reproduce", "--quick", "--json").stdout)
    lines = [line for f in record["figures"] for line in (*f["values"], *f["checks"])]
    assert {line["not_run"] for line in lines} == {"", "it runs under Linux, which needs gem5"}
    assert verdicts.UNEXPLAINED not in {line["note"] for line in lines}
    assert "skybridge" in Path("xpc-reproduce/every-mechanism.svg").read_text()


def test_bad_input_is_refused_before_anything_runs():
    Path("mine").mkdir()
    Path("mine/notes").write_text("keep")
    assert "not an empty folder" in refusal("reproduce", "--out=mine")
    assert "the nearest is 'skybridge'" in refusal("reproduce", "skybrige")
    assert "unknown experiment" in refusal("reproduce", "--skip=xpc-nothing")
    assert "no gem5 is known" in refusal("reproduce", "--engine=gem5")
    assert sorted(map(str, Path().rglob("*"))) == ["mine", "mine/notes"]
