"""A setting that cannot act labels no row and no curve."""

import json
from pathlib import Path

import pytest

import support
import xpc as api
from support import EMBEDDED, UNDER_LINUX, Target, compile_guest, on, xpc
from sweeping import stored, sweep, write
from xpc.analysis import tables
from xpc.analysis.reports import charts
from xpc.running import runner
from xpc.spec import core_params, effects
from xpc.spec.catalog import SHIPPED

ROUNDTRIP = '[run]\nengine = "embedded"\nsize = 0\niterations = 10\n'


def test_every_parameter_declares_where_it_acts():
    assert set(effects._NEEDS) == {param.name for param in core_params.CORE}
    of_units = [param for unit in SHIPPED.units.values() for param in unit.manifest.parameter]
    assert all(effects.needs(SHIPPED)[param.name] for param in of_units)


def other_value(param, usual):
    """Valid beside the other values of all other parameters."""
    if param.name.startswith("core.") and param.kind == "integer":
        return 8
    if param.name == "l3.size":
        return 2 << 20
    if param.kind == "integer":
        return usual * 2 if 0 < usual * 2 <= param.high else usual // 2 or 64
    return next(value for value in param.choices or (False, True) if value != usual)


def assert_inert_changes_nothing(monkeypatch, *targets, **options):
    """With the declarations out of the way, so that the values do reach the simulation."""
    rows = api.run(*targets, **options).rows
    monkeypatch.setattr(effects, "unmet", lambda case: {})
    refused = ("size", *(("tlb.model", "tlb.walk_cache") if "mode" in options else ()))
    refused += ("linux.cross_core",) if "mode" in options else ("linux.",)  # it needs two cores
    refused += ("sel4.cross_core", "fiasco.cross_core")  # so do these
    refused += ("core.",) if options.get("engine") == "embedded" else ()
    # Every process would branch on this as it starts, which a predictor or a race can show.
    refused += ("xpc.context",)
    for row in {repr([row["mechanism"], row["params"]]): row for row in rows}.values():
        names = [name for name in row["inert"] if not name.startswith(refused)]
        changed = {name: other_value(SHIPPED.params[name], row["params"][name]) for name in names}
        own = {"mechanism": row["mechanism"], "params": row["params"] | changed}
        again = api.run(*targets, **options | own).rows
        assert {name: again[0]["params"][name] for name in changed} == changed
        counts = [{**other, "params": row["params"], "inert": row["inert"]} for other in again]
        assert row in counts, (row["mechanism"], changed)


QUICK = {
    "roundtrip": {"size": 64},
    "xcall": {},
    "proxy": {},
    "chain": {"params": {"bench.depth": 4}},
    "domains": {"params": {"bench.domains": 32}},
    "fs": {"size": 64},
}
LONG = {name: {} for name in ("cold", "oneway", "instructions", "multicore", "servers")}


@on(EMBEDDED[1:2], full=EMBEDDED)
@pytest.mark.parametrize("name", [*QUICK, *(pytest.param(n, marks=pytest.mark.full) for n in LONG)])
def test_what_is_declared_inert_is(target, name, monkeypatch):
    options = {"isa": target.isa, "engine": "embedded", "iterations": 2, **(QUICK | LONG)[name]}
    assert_inert_changes_nothing(monkeypatch, name, **options)


@on([Target("gem5", "arm", "atomic")], full=[Target("gem5", "x86", "atomic")])
def test_caches_are_inert_on_atomic_but_still_show_in_gem5s_statistics(target, monkeypatch):
    options = {"isa": target.isa, "cpu": "atomic", "gem5": support.GEM5, "iterations": 5}
    result = api.run("xcall", params={"l2.size": "64KiB"}, **options)
    assert {"l2.size", "l1d.latency", "clock"} <= set(result.rows[0]["inert"])
    assert json.loads((result.folder / "config.json").read_text())["system"]["l2"]["size"] == 65536
    assert_inert_changes_nothing(monkeypatch, "xcall", **options)


@pytest.mark.parametrize("mechanism", ["call", "xpc", "futex", "fastcall"])
@on([], full=[*UNDER_LINUX, *(Target("gem5", target.isa, "atomic") for target in UNDER_LINUX)])
def test_what_is_declared_inert_is_under_linux(target, mechanism, monkeypatch):
    """Linux reads the text of every value as it starts the guest, which caches and predictors
    remember. So only on the atomic CPU is the guest told the other values too."""
    if target.cpu != "atomic":
        told, usual = {}, runner._guest_values
        monkeypatch.setattr(runner, "_guest_values", lambda *job: told.setdefault(0, usual(*job)))
    options = {"isa": target.isa, "mode": "fs", "gem5": support.GEM5, "iterations": 2, "size": 0}
    options["cpu"] = target.cpu
    assert_inert_changes_nothing(monkeypatch, "roundtrip", mechanism=mechanism, **options)


def test_a_sweep_merges_points_and_says_so():
    write(ROUNDTRIP + 'mechanism = "xpc"\n[sweep]\n"tlb.switch_cost" = [7, 58, 1000]')
    said = "tlb.switch_cost has no effect on any row: it needs tlb.tagged=false; points that"
    done = xpc("sweep", "s.toml", "--dry-run")
    assert done.stdout.startswith("1 points") and said in done.stderr
    result = sweep()
    assert [row["params"]["tlb.switch_cost"] for row in result["rows"]] == [0]
    assert said in result["said"] and len(stored()) == 1
    page = Path(xpc("report", "out").stdout.strip()).read_text()
    assert said in page and "cost against" not in page


def test_only_the_rows_on_which_it_acts_are_labelled_and_drawn():
    fixed = {"mechanism": "call,xpc", "size": 0, "iterations": 10}
    axes = {"xpc.context": ["partial", "full"], "l1d.latency": [2, 3]}
    result = api.sweep({"run": fixed, "sweep": axes}, "out")
    labels = [("call", None, n) for n in (2, 3)]
    labels += [("xpc", context, n) for context in ("full", "partial") for n in (2, 3)]
    frame = api.load("out").select("mechanism", "xpc.context", "l1d.latency")
    assert frame.sort(frame.columns).rows() == labels
    assert ["call", "2", ""] in [cells[:3] for cells in tables.summarise(result.rows).cells]
    curves = {c.axes: c for c in charts.choose_charts(result.rows)[0] if c.kind == "curve"}
    assert {
        axes: {name: len(rows) for name, rows in c.series.items()} for axes, c in curves.items()
    } == {
        ("xpc.context",): {"xpc": 2},
        ("l1d.latency",): {"call": 2, "xpc": 2},
    }
    assert "xpc.context=full" in curves["l1d.latency",].caption


def test_a_run_says_so_and_has_no_column_for_it():
    done = xpc("run", "--size=0", "--mechanism=call,xpc", "--set=xpc.link_depth=64", "--out=a")
    assert "xpc.link_depth has no effect on call: it needs the mechanism xpc" in done.stderr
    assert "link_depth" not in done.stdout
    api.run(size=0, mechanism="call,xpc", params={"apl.entries": 8}, out="b")
    assert api.compare("a", "b").params == {"xpc.link_depth": ["64", "512"]}


@pytest.mark.parametrize(
    ("source", "name", "points"),
    [
        ("programs/stack_pointer.c", "bench.depth", 1),
        ("programs/stack_pointer.c", "apl.entries", 2),  # it might use any hardware
        ("programs/file_work.c", "bench.depth", 2),  # it has xpc_param
    ],
)
def test_a_users_program_is_merged_only_where_it_cannot_differ(source, name, points):
    program = compile_guest("arm", source)
    write(f'[run]\nbenchmark = "{program}"\nmechanism = "call"\n[sweep]\n"{name}" = [4, 5]')
    assert xpc("sweep", "s.toml", "--dry-run").stdout.startswith(f"{points} points")
