"""`xpc report`, its exports, the timeline and the Python API."""

import csv
import json
import shutil
from collections import Counter
from pathlib import Path

import polars as pl
import pytest

import xpc as api
from support import EMBEDDED, ON_ARM, Target, compile_guest, on, refusal, xpc

HOSTILE = r"=cmd|<script>alert(1)</script><img src=x> $x^$ \input{a} & 50%_#"
SWEEP = {
    "run": {"engine": "embedded", "iterations": 5, "tlb.switch_cost": 58},
    "sweep": {
        "size": [0, 64, "4KiB"],
        "tlb.tagged": [False],
        "l1d.latency": [1, 3],
        "mechanism": ["call", "xpc", "sel4"],
    },
}


@pytest.fixture
def folder():
    """A sweep in which one mechanism has a name that is anything but text."""
    result = api.sweep(SWEEP, "out")
    Path("run").mkdir()
    text = result.to_json().replace('"sel4"', json.dumps(HOSTILE))
    Path("run/result.json").write_text(text)
    return "run"


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_page_works_offline_in_a_browser(folder):
    from playwright.sync_api import sync_playwright

    page_file = Path(xpc("report", folder).stdout.strip()).absolute()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_context(offline=True, viewport={"width": 700, "height": 900}).new_page()
        requests, complaints = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(page_file.as_uri())

        assert (requests, complaints) == ([page_file.as_uri()], [])
        assert page.locator("script, img").count() == 0
        titles = page.locator("h2").all_inner_texts()
        assert titles[:4] == [
            "roundtrip: where the cycles go",
            "roundtrip: cost against message size",
            "roundtrip: cost against l1d.latency",
            "roundtrip, call: size and l1d.latency",
        ]
        for drawing in page.locator("figure > svg").all():
            assert drawing.bounding_box()["width"] > 500 and drawing.locator("path").count() > 3
        bars, curve = (page.locator("svg").nth(n).text_content() for n in (0, 1))
        assert "assumed" in bars and "xpc, with assumed" in curve and "<script>" in curve
        assert page.locator("tbody tr").count() == 18
        assert page.locator("td").all_inner_texts().count(HOSTILE) == 6
        assert page.evaluate("document.documentElement.scrollWidth") <= 700


def test_exports_hold_the_rows_and_keep_text_as_text(folder):
    files = json.loads(xpc("report", folder, "--export=all", "--json").stdout)["exports"]
    kinds = Counter(Path(file).suffix for file in files)
    assert kinds == {".svg": 6, ".pdf": 6, ".csv": 1, ".parquet": 1, ".md": 1, ".tex": 1}
    assert Path(files[1]).read_bytes().startswith(b"%PDF")
    rows = Path("run/report-files/rows")
    assert pl.read_parquet(rows.with_suffix(".parquet")).equals(api.load(folder))
    with rows.with_suffix(".csv").open() as file:
        table = list(csv.DictReader(file))
    assert [int(line["cycles"]) for line in table] == api.load(folder)["cycles"].to_list()
    assert table[2]["mechanism"] == "'" + HOSTILE
    assert r"\$x\textasciicircum{}\$ \textbackslash{}input\{a\} \& 50\%\_\#" in (
        rows.with_suffix(".tex").read_text()
    )
    assert r"| =cmd\|\<script\>" in rows.with_suffix(".md").read_text()


def test_report_refuses_what_is_not_ours(folder):
    Path("mine.html").write_text("mine")
    assert "is no report" in refusal("report", folder, "--out=mine.html")
    assert "holds no run or sweep" in refusal("report", ".")
    assert "'parquet'" in refusal("report", folder, "--export=parqet")
    Path("run/result.json").write_text('{"schema": 1, "rows": [{"cycles": "many"}]}')
    assert "damaged: rows, item 1, cycles: expected a whole number" in refusal("report", folder)
    Path("run/result.json").write_text('{"schema": 2, "rows": []}')
    assert "has schema 2" in refusal("report", folder)


def test_api_runs_sweeps_loads_and_compares():
    fast = api.run("xcall", iterations=5, params={"l1d.latency": 1})
    slow = api.sweep({"run": {"benchmark": "xcall", "iterations": 5, "l1d.latency": 9}}, "s")
    assert api.load(fast.folder).equals(fast.frame())
    assert api.load("s").select("l1d.latency", "counters.xcalls").rows() == [(9, 5)]
    cycles = [result.rows[0]["cycles"] for result in (fast, slow)]
    assert api.compare(fast.folder, "s").stats["cycles"] == tuple(cycles)
    assert list(api.compare(fast.folder, "s", filters="assumed_").stats) == ["assumed_cycles"]
    with pytest.raises(api.InputError, match="nearest is 'cores'"):
        api.run(params={"cors": 2})
    with pytest.raises(api.SimulationError, match="invalid store"):
        api.run(compile_guest("arm", "programs/misbehave.c"), arguments="store")


def timeline(*arguments, status=0):
    xpc("run", *arguments, "--timeline", "--out=o", status=status)
    return json.loads(Path("o/timeline.json").read_text())["traceEvents"]


def deepest(events, track):
    """The slices of one core must nest, in order of time."""
    stack, most, now = [], [], 0
    for event in (e for e in events if e.get("tid") == track and e["ph"] != "M"):
        assert event["ts"] >= now
        now = event["ts"]
        if event["ph"] == "B":
            stack.append(event["name"])
        elif event["ph"] == "E":
            assert stack.pop() == event["name"]
        most = max(most, stack[:], key=len)
    assert not stack
    return most


@on([*ON_ARM, Target("gem5", "x86", "o3")])
def test_timeline_nests_calls_and_marks_returns_and_faults(target):
    program = compile_guest(target.isa, "conformance/core/death_in_the_middle_of_a_chain.c")
    events = timeline(*target.options, program, program, program)
    assert [name.partition(" ")[2] for name in deepest(events, 1)] == [
        "(client)",
        "(process 1)",
        "(process 2)",
    ]
    marks = Counter(event["name"] for event in events if event["ph"] == "i")
    assert (marks["xcall"], marks["xret"], marks["fault: invalid linkage"]) == (3, 1, 1)


def test_timeline_has_a_track_for_each_core():
    events = timeline(*EMBEDDED[0].options, "multicore", "--mechanism=sel4", "--iterations=3")
    assert [deepest(events, track)[-1] for track in (1, 2, 3, 4)] == ["kernel"] * 4
