"""Shared C++ knows no mechanism and no ISA, and a unit's hooks act on both simulators."""

import re

import pytest

import support
from xpc.base.paths import ROOT

SOURCES = {
    str(path.relative_to(ROOT / "src")): path.read_text()
    for path in (ROOT / "src").rglob("*")
    if path.suffix in (".cc", ".hh", ".h")
}
LISTS = {"mem/xpc_engine/abi.h", "mem/xpc_engine/instruction_set.hh", "sim/xpc/first_format.cc"}
"""The list of units, for guests and for extensions; and the reader of old checkpoints."""
MECHANISMS = re.compile(
    r"codoms|dipc|skybridge|sky_|vmfunc|\bept|\bxcall|xret|relay|x-entry|link.?stack|\bapl|"
    r"\bprox(y|ies)\b|replay|sel4|endpoint|pkey|units/",
    re.I,
)


def test_shared_code_names_no_mechanism():
    shared = {n: text for n, text in SOURCES.items() if "/units/" not in n and n not in LISTS}
    assert len(shared) > 200
    named = {(n, found[0]) for n, text in shared.items() for found in MECHANISMS.finditer(text)}
    assert not named


def test_no_unit_includes_another():
    pairs = {
        (own[1], other)
        for name, text in SOURCES.items()
        if (own := re.search(r"/units/(\w+)/", name))
        for other in re.findall(r'#include ".*/units/(\w+)/', text)
    }
    assert pairs == {(name, name) for name in ("codoms", "replay", "skybridge", "xpc")}


def test_only_an_isas_own_files_name_it():
    naming = {name for name, text in SOURCES.items() if re.search(r"Isa::(Arm|X86)", text)}
    # VMFUNC is x86's own, and so is the unit that stands on it.
    assert naming and not {n for n in naming if not re.search("arm|x86|/skybridge/", n)}


@support.on([*support.EMBEDDED, support.Target("gem5", "arm", "o3")], full=support.EVERY)
def test_a_unit_can_delay_and_interrupt(target):
    program = support.compile_guest(target.isa, support.HERE / "programs/probe.c")
    unit = support.HERE / "programs/probe_unit.cc"
    rows = {row["region"]: row for row in support.run(target, program, "--extension", unit)}
    more = {
        kind: support.per_iteration(rows[f"{kind}-50"]) - support.per_iteration(rows[f"{kind}-20"])
        for kind in ("loads", "calls")
    }
    assert more["loads"] == pytest.approx(30, abs=3)
    assert more["calls"] >= 2 * 30 - 3  # on x86 the return address is delayed too
    # The return is the first to retire after the call's wait, and begins a wait of its own.
    assert rows["calls-50"]["assumed_cycles"] == 100 * 2 * 50
    assert rows["loads-50"]["assumed_cycles"] == 0
    assert rows["event"]["counters"]["probe_events"] == 1
    assert rows["event"]["counters"]["faults"] == 0
    assert rows["event"]["breakdown"]["probing"] > 0


@support.on([*support.EMBEDDED, support.Target("gem5", "x86", "timing")], full=support.EVERY)
def test_units_have_calls_by_name_that_cost_what_numbered_ones_do(target):
    program = support.compile_guest(target.isa, support.HERE / "programs/named_calls.c")
    unit = support.HERE / "programs/probe_unit.cc"
    named, numbered = support.run(target, program, "--extension", unit)
    # A larger number may take one more instruction to load.
    assert 0 <= named["instructions"] - numbered["instructions"] <= named["iterations"]


def test_no_two_work_items_have_one_tag():
    defined = re.compile(r"#define \w+_TAG (0x58\w\w)\b")
    tags = [tag for text in SOURCES.values() for tag in defined.findall(text)]
    assert len(set(tags)) == len(tags) > 10
