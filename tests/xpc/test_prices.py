"""The same event has the same price: its whole latency, once, whoever causes it."""

from pathlib import Path

import pytest
from pytest import approx

from support import (
    EMBEDDED,
    EVERY,
    UNDER_LINUX,
    USUAL,
    Target,
    compile_guest,
    on,
    per_iteration,
    run,
    xpc,
)

EVENTS = ("trap", "trap_return", "swapgs", "root_write", "thread_pointer", "ipi")
FREE = {**{f"cost.{event}": 0 for event in EVENTS}, "skybridge.vmfunc": 0}
ON_X86 = [target for target in EVERY if target.isa == "x86"]
X86_O3 = Target("gem5", "x86", "o3")
SLACK = 2
"""Cycles by which the instructions around an event may move it."""


def alone(target, settings, *arguments):
    program = compile_guest(target.isa, "programs/priced_events.c")
    rows = run(target, program, *arguments, settings=settings)
    return {row["region"]: row for row in rows}


def round_trips(target, mechanisms, settings, *arguments, iterations=20):
    chosen = ["--mechanism", ",".join(mechanisms), "--size=0", f"--iterations={iterations}"]
    return {row["mechanism"]: row for row in run(target, *chosen, *arguments, settings=settings)}


def count(row, counter):
    return round(row["counters"][counter] / row["iterations"])


@pytest.mark.parametrize("latency", [3, pytest.param(7, marks=pytest.mark.full)])
@on([target for target in EVERY if target.isa != "riscv" or target in USUAL], full=EVERY)
def test_a_price_is_the_whole_latency(target, latency):
    prices = {"cost.trap": 300, "cost.trap_return": 200, "cost.thread_pointer": 150}
    rows = alone(target, {**prices, "l1i.latency": latency}, "--out=out")
    # gem5's timing CPU fetches each instruction, and only then starts it.
    slack = SLACK + (3 * latency if target.cpu == "timing" else 0)
    assert per_iteration(rows["syscall"]) == approx(500, abs=slack)
    pointer = 0 if target.isa == "riscv" else 150  # there it is an ordinary register
    if pointer:
        assert per_iteration(rows["pointer"]) == approx(pointer, abs=slack)
        assert count(rows["pointer"], "thread_pointer_writes") == 1
    for row in rows.values():
        assert 0 < row["assumed_cycles"] == row["breakdown"]["assumed"] < row["cycles"]
        assert sum(row["breakdown"].values()) == row["cycles"]
    assert (count(rows["syscall"], "syscalls"), count(rows["syscall"], "traps")) == (1, 1)
    # The guest's own clock sees them. A cycle is half a nanosecond.
    assert 1 <= 2 * int(Path("out/guest.out").read_text()) / 50 / (500 + pointer) < 2


@on(EMBEDDED, full=USUAL)
def test_a_price_below_the_simulated_time_adds_nothing(target):
    low = alone(target, {"cost.trap": 2, "cost.trap_return": 2})["syscall"]
    assert low["cycles"] == alone(target, FREE)["syscall"]["cycles"]
    assert low["assumed_cycles"] == 0


@pytest.mark.parametrize(
    ("price", "paid"),
    [
        ("cost.trap", {"sel4": 2}),
        ("cost.trap_return", {"sel4": 2}),
        ("cost.root_write", {"sel4": 2, "xpc": 2}),
        ("cost.thread_pointer", {"sel4": 2, "xpc": 2, "dipc-high": 2, "skybridge": 2}),
        ("skybridge.vmfunc", {"skybridge": 2}),
    ],
)
@on(EMBEDDED[1:2], full=EVERY)
def test_each_mechanism_pays_once_for_each_event(target, price, paid):
    mechanisms = ["xpc", "sel4", "dipc-high", *["skybridge"] * (target.isa == "x86")]
    # A region has a cold miss, which may wait hundreds of cycles for a refresh of the DRAM.
    low, high = (
        round_trips(target, mechanisms, {price: cycles}, iterations=100) for cycles in (400, 900)
    )
    if (target.isa, price) == ("riscv", "cost.thread_pointer"):
        paid = {}
    for name in mechanisms:
        rise = per_iteration(high[name]) - per_iteration(low[name])
        assert rise == approx(500 * paid.get(name, 0), abs=10), name


@on([Target("embedded", "x86", "minor"), X86_O3], full=ON_X86)
def test_vmfunc_does_not_pay_for_its_refill_twice(target):
    free, priced = (
        round_trips(target, ["skybridge"], {"skybridge.vmfunc": cycles, "skybridge.tls": False})
        for cycles in (0, 134)
    )
    own = per_iteration(priced["skybridge"], "instruction")
    # That part runs on to the end of the next instruction, which may be a load.
    assert 2 * 134 <= own + per_iteration(priced["skybridge"], "assumed") < 2 * (134 + 8)
    assert priced["skybridge"]["cycles"] - free["skybridge"]["cycles"] < 20 * (2 * 134 - own / 2)


@on([Target("embedded", "x86", "minor"), X86_O3], full=ON_X86)
def test_the_thread_pointer_does_not_ride_free_on_xcall(target):
    """At just the price that a write takes by itself, xcall is no slower than as simulated."""
    if target.cpu == "timing":
        # With no pipeline, a write by itself also waits for its own bytes. Its flush is one fetch.
        flush = 7
        slow = {"l1i.latency": flush}
    else:
        flush, slow = round(per_iteration(alone(target, FREE)["pointer"])), {}
    simulated, priced = (
        per_iteration(round_trips(target, ["xpc"], slow | {"cost.thread_pointer": cycles})["xpc"])
        for cycles in (0, flush)
    )
    assert priced == approx(simulated, abs=4 * SLACK)


@on(EMBEDDED[1:2], full=ON_X86)
def test_a_row_gives_both_of_xcalls_bounds(target):
    upper, lower = (round_trips(target, ["xpc"], {"xpc.root_write": on})["xpc"] for on in (1, 0))
    spent = upper["counters"]["xcall_root_cycles"]
    assert (upper["cycles"] - spent) / 20 == approx(per_iteration(lower), abs=4 * SLACK)
    assert 2 * 150 < spent / 20 < 2 * 186 and lower["assumed_cycles"] == 0


def test_the_table_shows_the_lower_bound():
    arguments = ["run", "--engine=embedded", "--mechanism=xpc,call", "--size=0", "--iterations=9"]
    assert "lower bound" not in xpc(*arguments).stdout
    _, headings, _, *lines = xpc(*arguments, "--isa=x86").stdout.splitlines()
    assert "lower bound" in headings
    with_xcall, plain = ([float(word) for word in line.split()[1:3]] for line in lines[:2])
    assert with_xcall[0] - with_xcall[1] > 300 and plain[0] == plain[1]


def test_nothing_is_taken_from_cycles_that_follow_a_clock():
    arguments = ["load", "--engine=embedded", "--isa=x86", "--mechanism=xpc", "--iterations=16"]
    table = xpc("run", *arguments, "--set=bench.load=500").stdout
    assert "assumed" in table and "lower bound" not in table


@on([Target("embedded", "x86", "minor"), Target("gem5", "x86", "minor")])
def test_minor_predicts_x86s_branches(target):
    stock, mended = (
        round_trips(target, ["call", "sel4"], {"x86.mend_core": flag}) for flag in (False, True)
    )
    assert mended["call"]["cycles"] < 0.7 * stock["call"]["cycles"]
    assert count(mended["call"], "branch_mispredictions") == 0
    assert mended["sel4"]["breakdown"]["kernel"] < stock["sel4"]["breakdown"]["kernel"]


@pytest.mark.full
@on(UNDER_LINUX)
def test_under_linux_each_event_is_paid_once(target):
    def measure(cycles):
        prices = {"cost.trap": cycles, "cost.trap_return": cycles, "cost.root_write": 3 * cycles}
        return round_trips(target, ["fastcall", "xpc", "pipe"], prices, "--mode=fs")

    low, high = measure(400), measure(900)
    for name, traps, roots in (("fastcall", 1, 0), ("xpc", 0, 2), ("pipe", 4, 2)):
        assert [count(low[name], n) for n in ("syscalls", "root_writes")] == [traps, roots]
        rise = per_iteration(high[name]) - per_iteration(low[name])
        assert rise == approx(1000 * traps + 1500 * roots, rel=0.1), name


@pytest.mark.full
@on(UNDER_LINUX)
def test_linux_keeps_its_tlb_entries_and_switches_once(target):
    def measure(**settings):
        return round_trips(target, ["pipe"], settings, "--mode=fs")["pipe"]

    tagged = measure()
    assert count(tagged, "space_switches") == 2 and count(tagged, "tlb_flushes") == 0
    flushed, priced = (measure(**{"tlb.tagged": 0, "tlb.switch_cost": n}) for n in (0, 1000))
    # A mispredicted path may miss in any case, on a page that is not mapped.
    assert count(flushed, "itlb_misses") > 4 * count(tagged, "itlb_misses")
    extra = per_iteration(priced, "assumed") - per_iteration(flushed, "assumed")
    assert extra == approx(2000, rel=0.02)


@pytest.mark.full
@on(UNDER_LINUX)
def test_xcall_costs_under_linux_what_it_does_in_emulation(target):
    """A walk on a wrong path, overtaken by the switch, must evict nothing of the other space."""
    emulated, real = (round_trips(target, ["xpc"], {}, f"--mode={m}")["xpc"] for m in ("se", "fs"))
    assert real["cycles"] == approx(emulated["cycles"], rel=0.05)


@pytest.mark.full
@on([X86_O3])
def test_a_fastcall_costs_little_more_than_its_trap_and_return(target):
    row = round_trips(target, ["fastcall"], {}, "--mode=fs")["fastcall"]
    prices = 82 + 75 + 26 * 2
    assert 82 + 75 < per_iteration(row) < prices + 60


@pytest.mark.full
@on([*UNDER_LINUX, *(Target("gem5", isa, "atomic") for isa in ("arm", "x86"))])
def test_an_interrupt_from_another_core_takes_its_price(target):
    across = {"cores": 2, "linux.cross_core": True}
    low, high = (
        round_trips(target, ["futex"], {**across, "cost.ipi": cycles}, "--mode=fs")["futex"]
        for cycles in (20_000, 30_000)
    )
    assert count(low, "ipis") == 2
    assert per_iteration(high) - per_iteration(low) == approx(20_000, rel=0.1)
    assert per_iteration(high, "assumed") - per_iteration(low, "assumed") == approx(20_000, rel=0.1)


@pytest.mark.full
@on(UNDER_LINUX)
def test_across_cores_each_side_of_a_futex_sleeps_in_each_call(target):
    across = {"cores": 2, "linux.cross_core": True}
    row = round_trips(target, ["futex"], across, "--mode=fs")["futex"]
    assert (count(row, "ipis"), count(row, "syscalls")) == (2, 4)
