"""A unit outside the tree, by --extension FOLDER, in every command."""

import json
import pickle
import shutil
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest

import support
import xpc as api
from support import EMBEDDED, GEM5, ON_GEM5, per_iteration, refusal, xpc
from sweeping import stored, sweep, write
from xpc.analysis import tables
from xpc.base.paths import ROOT
from xpc.building import products
from xpc.spec import catalog, gem5
from xpc.spec.plan import Options, make_plan

MANIFEST = """
name = "spin"
assumes = "A <loop> stands in for a gate."
counters = ["gates"]

[[mechanism]]
name = "spin"
summary = "A call after a loop"
reads = ["spin.turns"]

[[parameter]]
name = "spin.turns"
meaning = "Turns of the loop"
default = 10
default_on = { x86 = 20 }
range = [0, 1024]
unit = "bytes"
needs = ["reader"]

[[parameter]]
name = "spin.wide"
meaning = "For the add-on"
default = false
add_on = true
"""
BACK_END = """
#include <spin.h>
#include "core/mechanism.h"

static struct ipc_server server;
static long turns;

static long call(struct ipc_port *port, long op, void *message, size_t length)
{
    spin(turns);
    return server.service->handle(server.state, op, message, length);
}

static struct ipc_port *connect(const char *name, const struct ipc_server *local)
{
    static struct ipc_port port = {call};
    server = *local;
    turns = xpc_param("spin.turns", 0);
    return &port;
}

IPC_MECHANISM(spin, "spin", NULL, connect, ipc_private_buffer);
"""
LOOP = "void spin(long turns) { while (turns-- > 0) __asm__ volatile(%s); }\n"
FILES = {
    "unit.toml": MANIFEST,
    "guest/back_end.c": BACK_END,
    "guest/include/spin.h": "void spin(long turns);\n",
    "guest/arm/loop.c": LOOP % '"add x9, x9, #1" ::: "x9"',
    "guest/x86/loop.c": LOOP % '"inc %%r11" ::: "r11"',
    "guest/riscv/loop.c": LOOP % '"addi t0, t0, 1" ::: "t0"',
}
QUICK = {"engine": "embedded", "size": 0, "iterations": 10}


def make_unit(folder="my $unit, #1", **changed):
    for name, text in (FILES | changed).items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text)
    return folder


def figures(row):
    """Every row has a unit's parameters and counters, whether it uses the unit or not."""
    counted = {name: count for name, count in row["counters"].items() if count}
    return row | {"params": None, "inert": None, "counters": counted}


def test_list_and_params_show_it():
    option = ("--extension", make_unit(), "--json")
    listed = json.loads(xpc("list", *option).stdout)
    assert listed["mechanisms"][-1]["name"] == listed["units"][-1]["name"] == "spin"
    takes = {b["name"]: "spin" in b["mechanisms"] for b in listed["benchmarks"]}
    assert takes["roundtrip"] and takes["sqlite"] and not takes["xcall"]
    Path("m.toml").write_text("[spin]\nwide = true")
    shown = json.loads(xpc("params", "--isa=x86", "--machine=m.toml", *option).stdout)["params"]
    assert [(p["name"], p["value"]) for p in shown[-2:]] == [
        ("spin.turns", 20),
        ("spin.wide", True),
    ]
    assert "unknown parameter 'spin.turns'" in refusal("params", "--set=spin.turns=1")


@support.on(EMBEDDED[:1], full=support.USUAL)
def test_it_runs_beside_the_others_and_moves_nothing_of_theirs(target):
    options = {**QUICK, "engine": target.engine, "isa": target.isa, "gem5": GEM5}
    plain = api.run(mechanism="call,xpc", **options)
    options |= {"extensions": make_unit(), "mechanism": "call,xpc,spin"}
    both, longer = api.run(**options), api.run(**options, params={"spin.turns": 1000})
    for result in (both, longer):
        assert list(map(figures, result.rows[:2])) == list(map(figures, plain.rows))
    assert both.provenance["guests"][0] == plain.provenance["guests"][0]
    assert both.provenance["extensions"][0]["name"] == "spin"
    assert ["spin.turns" in row["inert"] for row in longer.rows] == [True, True, False]
    turns = 1000 - both.rows[2]["params"]["spin.turns"]
    assert longer.rows[2]["instructions"] - both.rows[2]["instructions"] >= 2 * 10 * turns


def test_a_program_has_it_if_it_was_compiled_with_it():
    unit, source = make_unit(), ROOT / "examples/adder.c"
    xpc("cc", "--extension", unit, "-include", "spin.h", source, "-o", "with")
    xpc("cc", source, "-o", "without")

    def mechanisms(program):
        plan = make_plan(Options([program], engine="embedded", extensions=[Path(unit)]))
        return [job.mechanism for job in plan.jobs]

    assert mechanisms("with") == [*mechanisms("without"), "spin"]
    option = ("--extension", unit, "--mechanism=spin")
    assert "`xpc cc --extension '" in refusal("run", "without", *option)
    assert support.run(EMBEDDED[0], "with", *option)[0]["mechanism"] == "spin"


def test_a_sweep_has_it_and_opens_without_it():
    make_unit("in/a unit")
    text = '[run]\nengine = "embedded"\nsize = 0\niterations = 10\nextension = "a unit"\n'
    write(text + '[sweep]\nmechanism = ["call", "spin"]\n"spin.turns" = [1, "1KiB"]', "in/s.toml")
    rows = api.sweep("in/s.toml", "out").rows
    assert [row["mechanism"] for row in rows] == ["call", "spin", "spin"]
    shutil.move("in", "moved")
    assert api.sweep("moved/s.toml", "out").rows == rows and len(stored()) == 3
    page = Path(xpc("report", "out", "--extension", "moved/a unit").stdout.strip()).read_text()
    assert "spin: A &lt;loop&gt; stands in" in page and "<td>1KiB</td>" in page

    shutil.rmtree("moved")
    assert api.load("out")["spin.turns"].to_list() == [None, 1, 1024]
    assert "<td>1024</td>" in Path(xpc("report", "out").stdout.strip()).read_text()
    assert "spin.turns=1024/cycles" in xpc("compare", "out", "out", "--json").stdout


def test_a_point_without_the_unit_is_left_out():
    make_unit("u")
    write('[sweep]\nextension = [[], "u"]\nmechanism = ["call", "spin"]')
    done = xpc("sweep", "s.toml", "--dry-run")
    assert done.stdout.startswith("3 points") and "spin needs its unit" in done.stderr
    write('[sweep]\n"spin.turns" = {from = 1, to = 4}')
    assert xpc("sweep", "s.toml", "--dry-run", "--extension=u").stdout.startswith("5 points")


def test_a_worker_needs_no_folder():
    plan = make_plan(Options(engine="embedded", extensions=[Path(make_unit("u"))]))
    sent = pickle.dumps(plan)
    shutil.rmtree("u")
    assert pickle.loads(sent).catalog.show("spin.turns", 1024) == "1KiB"


@pytest.mark.parametrize("name", [*FILES, "hardware.cc", "hardware.hh", "conformance/case.c"])
def test_all_of_it_is_in_the_keys(name):
    def keys(folder, **changed):
        (unit,) = given = catalog.with_extensions([Path(make_unit(folder, **changed))]).extensions
        guests = products.linked_with(products.benchmarks("arm"), unit)
        return unit.digest, guests.digest, products.embedded(given).digest

    before, after = keys("a"), keys("b", **{name: FILES.get(name, "") + "\n"})
    assert keys("elsewhere") == before and before[2] == products.embedded().digest
    code = not name.startswith(("unit", "conformance"))
    assert [a != b for a, b in zip(before, after, strict=True)] == [True, code, ".cc" in name]


def test_counters_and_parts_that_only_a_unit_knows_are_shown():
    result = api.run(mechanism="call", **QUICK, out="run")
    document = json.loads(result.to_json())
    (row,) = document["rows"]
    row["counters"]["gates"], row["breakdown"]["gate"] = 20, 70
    Path("run/result.json").write_text(json.dumps(document))
    assert api.load("run").select("counters.gates", "breakdown.gate").rows() == [(20, 70)]
    table = tables.summarise([row], catalog.with_extensions([Path(make_unit())]))
    cells = dict(zip(table.headings, table.cells[0], strict=True))
    assert (cells["gate"], cells["gates"]) == ("7.0", "2.00")


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('name = "spin"\nassumes', "assumes", "the key 'name' is missing"),
        ("assumes", "asumes", "unknown key 'asumes'; the nearest is 'assumes'"),
        ("needs", "need", "parameter, item 1: unknown key 'need'; the nearest is 'needs'"),
        ("add_on = true", 'add_on = "yes"', "item 2, add_on: expected true or false, got text"),
        ('"spin"\nassumes', '"codoms"\nassumes', "there is already a unit codoms"),
        ('"spin"\nsummary', '"sel4"\nsummary', "there is already a mechanism sel4"),
        ('"spin.wide"', '"tlb.model"', "there is already a parameter tlb.model"),
        ('"spin.wide"', '"wide"', "item 2, name: expected text matching"),
        ("default = 10", "default = 2000", "spin.turns=2000 is out of range"),
        ("range = [0, 1024]", "", "spin.turns needs one of: a range"),
        ("x86 = 20", "x68 = 20", "unknown ISA 'x68'"),
        ('["reader"]', '["tlb.modl=true"]', "the nearest is 'tlb.model'"),
        ('["reader"]', '["readers"]', "the nearest is 'reader'"),
        ('reads = ["spin.turns"]', "", "no mechanism reads it"),
        ("reads =", 'uses = ["codom"]\nreads =', "the nearest is 'codoms'"),
        ("counters =", 'benchmarks = ["domain"]\ncounters =', "the nearest is 'domains'"),
        ("counters =", "version = 2\ncounters =", "has version 2"),
        ("[[mechanism]]", "[[mechanism]", "not valid TOML"),
    ],
)
def test_a_bad_manifest_is_refused(old, new, said):
    assert old in MANIFEST
    make_unit("u", **{"unit.toml": MANIFEST.replace(old, new)})
    with pytest.raises(api.InputError) as error:
        api.run(extensions="u")
    assert "u/unit.toml: " in str(error.value) and said in str(error.value)


def test_a_bad_folder_is_refused():
    assert "there is no folder or file u" in refusal("list", "--extension=u")
    Path("u").mkdir()
    assert "u has no unit.toml" in refusal("list", "--extension=u")
    Path("u/unit.toml").write_text(MANIFEST)
    assert "no back end for arm in guest/" in refusal("list", "--extension=u")
    make_unit("u", **{"guest/back_end.c": "not C"})
    said = xpc("run", "--extension=u", "--mechanism=spin", status=2).stderr
    assert f"{Path('u').resolve()}/guest/back_end.c:1:1: error" in said


@pytest.mark.gem5
def test_a_gem5_script_takes_it():
    unit = make_unit()
    xpc("cc", "--extension", unit, ROOT / "examples/adder.c", "-o", "adder")
    xpc("setup", "--gem5", GEM5, "--extension", unit)
    options = ["--extension", unit, "--mechanism=spin", "--set=spin.wide=true", "--cpu=atomic"]
    subprocess.run(
        [*gem5.command(GEM5, Path("out")), ROOT / "configs/xpc/se.py", *options, "adder"],
        check=True,
    )
    assert json.loads(Path("out/config.json").read_text())["system"]["xpc"]["spin_wide"] is True


@pytest.fixture
def pkeys():
    return shutil.copytree(ROOT / "examples/pkeys", "a copy of pkeys")


@support.on(EMBEDDED[1:2], full=[t for t in support.USUAL if t.isa != "riscv"])
def test_pkeys_pays_its_price_beside_the_other_mechanisms(target, pkeys):
    options = ["--size=0", "--iterations=20"]
    plain = support.run(target, *options)
    *others, own = support.run(target, *options, "--extension", pkeys)
    assert list(map(figures, others)) == list(map(figures, plain)) and own["mechanism"] == "pkeys"
    options += ["--extension", pkeys, "--mechanism=pkeys"]
    low, high = (support.run(target, *options, settings={"pkeys.wrpkru": n})[0] for n in (100, 200))
    assert per_iteration(high) - per_iteration(low) == pytest.approx(2 * 100, abs=4)


def test_an_application_runs_over_pkeys(pkeys):
    support.need_packages("kv")
    options = ["kv", "--size=24", "--iterations=4", "--mechanism=call,pkeys", "--out=out"]
    plain, gated = support.run(EMBEDDED[1], *options, "--extension", pkeys)
    lines = Path("out/guest.out").read_text().splitlines()
    first, second = (line for line in lines if line.startswith("kv: digest "))
    assert first == second and plain["cycles"] < gated["cycles"]
    # Each operation goes through both servers, and each call writes PKRU twice.
    assert plain["counters"]["pkru_writes"] == 0
    assert gated["counters"]["pkru_writes"] == 4 * gated["iterations"]


def test_two_workers_sweep_the_price_of_pkeys(pkeys):
    text = '[run]\nengine = "embedded"\nisa = "x86"\nmechanism = "pkeys"\nsize = 0\n'
    write(text + 'iterations = 20\n[sweep]\n"pkeys.wrpkru" = [100, 200, 300]')
    rows = sweep("--jobs=2", "--extension", pkeys)["rows"]
    assert [row["params"]["pkeys.wrpkru"] for row in rows] == [100, 200, 300]
    steps = [per_iteration(high) - per_iteration(low) for low, high in pairwise(rows)]
    assert steps == pytest.approx([2 * 100] * 2, abs=4)


@support.on([], full=[t for t in ON_GEM5 if t.cpu == "timing" and t.isa != "riscv"])
def test_attach_takes_pkeys(target, pkeys, monkeypatch):
    xpc("cc", "--isa", target.isa, "--extension", pkeys, ROOT / "examples/adder.c", "-o", "adder")
    xpc("setup", "--gem5", GEM5, "--extension", pkeys)
    monkeypatch.setenv("EXTENSION", str(pkeys))
    monkeypatch.setenv("MECHANISM", "pkeys")
    script = [support.HERE / "gem5_scripts/classic.py", target.isa, "timing", "atomic", "adder"]
    subprocess.run([*gem5.command(GEM5, Path("out")), *script], check=True)
    assert json.loads(Path("out/config.json").read_text())["system"]["xpc"]["pkeys_wrpkru"] == 0
