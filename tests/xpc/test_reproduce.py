"""xpc reproduce runs the papers' experiments, and says what it did not run."""

import json
import re
import subprocess
from pathlib import Path

import pytest

import support
from support import refusal, xpc
from xpc.building.packages import binaries
from xpc.reproduction import document, experiments, overview, rendering, strays
from xpc.reproduction.evidence import Outcome
from xpc.reproduction.papers import PAPERS
from xpc.sweeps import driver, spec


def test_a_failures_text_stays_text():
    outcomes = {"e": Outcome(failures=["<script>a|b</script> [x](y)"])}
    blocks = list(document.compose("xpc reproduce", [], [], outcomes, None))
    assert "<script>" not in rendering.html(blocks)
    assert r"\<script\>a\|b\</script\> \[x\](y)" in rendering.markdown(blocks)


@pytest.mark.parametrize("name", experiments.shipped())
def test_every_experiment_is_a_sweep_whose_points_all_can_run(name):
    sweep = spec.load(experiments.shipped()[name])
    assert name.startswith((*PAPERS, overview.NAME))
    if not support.GEM5 and sweep.fixed.get("mode") == "fs":
        pytest.skip("no gem5 is known (see `xpc setup --gem5`)")
    settings = experiments.Settings("gem5" if support.GEM5 else "embedded")
    planner, plans = driver.plan(
        driver.Request(experiments.adapt(sweep, settings), gem5=support.GEM5 or None)
    )
    assert plans and not planner.left_out


def test_only_an_application_at_its_papers_size_takes_the_application_engine():
    settings = experiments.Settings("gem5", application_engine="embedded", quick=True)
    engines = [
        experiments.adapt(spec.load(experiments.shipped()[name]), settings).fixed["engine"]
        for name in ("xpc-sqlite", "dipc-oltp", "dipc-netpipe", "skybridge-pollution")
    ]
    assert engines == ["embedded", "gem5", "gem5", "gem5"]


def test_each_experiment_is_on_its_papers_machine():
    machines = {}
    for name, path in experiments.shipped().items():
        sweep = experiments.adapt(spec.load(path), experiments.Settings("gem5"))
        machines.setdefault(name.split("-")[0], set()).add(sweep.fixed["machine"])
    assert machines == {
        "xpc": {"rocket", "isca19"},
        "dipc": {"ivybridge"},
        "skybridge": {"skylake"},
        "fastcalls": {"zen2", "haswell", "neoverse-n1"},
        "every": {"skylake"},
    }


def test_without_gem5_linux_is_listed_as_not_run():
    record = json.loads(xpc("reproduce", "fastcalls", "--json").stdout)
    assert record["not_run"] and all("gem5" in reason for reason in record["not_run"].values())
    assert [figure["figure"] for figure in record["figures"]] == ["Table 1", "Figure 5", "Figure 6"]
    assert all(value["ours"] is None for f in record["figures"] for value in f["values"])
    assert "needs gem5" in Path("xpc-reproduce/report.html").read_text()


def test_a_paper_is_reproduced_from_its_sweeps_and_resumes():
    support.need_packages("kv")
    command = ["reproduce", "skybridge", "--quick", "--json", "--out=out"]
    command += ["--skip=skybridge-ycsb,skybridge-statements,skybridge-statements-cross-core"]
    record = json.loads(xpc(*command).stdout)
    rows = json.loads(Path("out/skybridge-roundtrip/result.json").read_text())["rows"]
    cycles = {row["mechanism"]: row["cycles"] / row["iterations"] for row in rows}
    (figure,) = [figure for figure in record["figures"] if figure["figure"] == "Figure 7"]
    assert figure["our_platforms"] == ["`skylake`, embedded, x86 o3, syscall emulation"]
    assert figure["values"][0]["paper"] == 396
    assert figure["values"][0]["ratio"] == (cycles["skybridge"] - cycles["call"]) / 396
    assert [part["what"] for part in figure["breakdowns"]] == [f"`{name}`" for name in cycles]
    assert "Table 5" in [entry["figure"] for entry in record["not_reproduced"]]
    lacking = [f["figure"] for f in record["figures"] if any(v["not_run"] for v in f["values"])]
    assert lacking == ["Table 4", "Table 6", "Figure 9", "Figure 10", "Figure 11"]
    again = xpc(*command)
    assert json.loads(again.stdout) == record
    counts = re.findall(r"(\d+) points, of which (\d+) are", again.stderr)
    assert len(counts) == 5 and all(points == stored for points, stored in counts)


@pytest.mark.full
def test_quick_runs_all_that_needs_no_gem5():
    support.need_packages("kv", "tcp", "oltp")
    record = json.loads(xpc("reproduce", "--quick", "--json").stdout)
    lines = [line for f in record["figures"] for line in (*f["values"], *f["checks"])]
    reasons = {"", "it runs under Linux, which needs gem5", "it is too long for --quick"}
    assert {line["not_run"] for line in lines} == reasons
    (ours,) = [entry for entry in record["mechanisms"] if entry["mechanism"] == "xpc"]
    assert ours["lower_bound"] < ours["cycles"]
    assert "skybridge" in Path("xpc-reproduce/every-mechanism.svg").read_text()


def test_a_packages_programs_are_scanned_and_its_other_files_are_not():
    for folder in ("DEBIAN", "usr/bin"):
        Path("tree", folder).mkdir(parents=True)
    fields = "Package: mine\nVersion: 1\nArchitecture: amd64\nMaintainer: x\nDescription: x\n"
    Path("tree/DEBIAN/control").write_text(fields)
    Path("tree/usr/bin/data").write_bytes(bytes.fromhex("0f01d4"))
    Path("stray.c").write_text('int main(void) { __asm__ volatile("vmfunc"); }')
    xpc("cc", "--isa=x86", "stray.c", "-o", "tree/usr/bin/program")
    subprocess.run(["dpkg-deb", "--build", "tree", "mine.deb"], check=True)
    survey = strays.survey_of(binaries.inspect(Path("mine.deb"), "x86"))
    assert survey.scanned == 1
    assert [f.case for found in survey.findings.values() for f in found] == ["vmfunc"]


def test_bad_input_is_refused_before_anything_runs():
    Path("mine").mkdir()
    Path("mine/notes").write_text("keep")
    assert "not an empty folder" in refusal("reproduce", "--out=mine")
    assert "the nearest is 'skybridge'" in refusal("reproduce", "skybrige")
    assert "unknown experiment" in refusal("reproduce", "--skip=xpc-nothing")
    assert "no gem5 is known" in refusal("reproduce", "--engine=gem5")
    assert sorted(map(str, Path().rglob("*"))) == ["mine", "mine/notes"]
