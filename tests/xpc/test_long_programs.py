"""--fast-forward and --sample."""

import random
from pathlib import Path

import pytest

import support
from support import EMBEDDED, Target, compile_guest, refusal, run, xpc
from xpc.results.statistics import margin_of_sampling

HPI, O3 = Target("gem5", "arm", "hpi"), Target("gem5", "x86", "o3")
TIMED = [target for target in support.ON_GEM5 if target.cpu != "atomic"]


def program(target):
    return compile_guest(target.isa, "programs/long_region.c")


def check_warm(target, *options):
    """A cold L1 or predictor would have several times the misses, in so short a region."""
    whole = run(target, program(target), *options, "--iterations=4")
    quick = run(target, program(target), *options, "--iterations=4", "--fast-forward")
    for full, own in zip(whole, quick, strict=True):
        assert own["instructions"] == pytest.approx(full["instructions"], abs=2)
        assert own["cycles"] == pytest.approx(full["cycles"], rel=0.1)
        assert own["counters"]["l2_misses"] <= full["counters"]["l2_misses"] + 10


def check_estimate(target, *options):
    whole = run(target, program(target), *options, "--iterations=400")
    sampled = run(target, program(target), *options, "--iterations=400", "--sample")
    for full, own in zip(whole, sampled, strict=True):
        windows = own["sampled"]
        assert windows["timed_instructions"] < 0.7 * own["instructions"]
        assert own["cycles"] == sum(own["breakdown"].values())
        assert own["counters"]["dtlb_misses"] <= full["counters"]["dtlb_misses"] + 50
        assert own["cycles"] == pytest.approx(full["cycles"], rel=0.03)
        assert windows["low"] < support.per_iteration(own) < windows["high"] < 1.05 * windows["low"]


@support.on([HPI, O3], full=TIMED)
def test_fast_forward_arrives_warm(target):
    check_warm(target)


@support.on([HPI], full=TIMED)
def test_a_sample_estimates_each_phase(target):
    check_estimate(target)


@support.on([HPI], full=TIMED)
def test_a_switch_repeats_no_atomic_access(target):
    counter = compile_guest(target.isa, "programs/atomic_count.c", "-O2")
    turns = {"arm": 300_000, "x86": 1_200_000, "riscv": 1_200_000}[
        target.isa
    ]  # enough instructions for gaps
    (row,) = run(target, counter, f"--iterations={turns}", "--sample", "--out=o")
    assert row["sampled"]["timed_instructions"] < 0.9 * row["instructions"]
    assert len(Path("o/simulator.log").read_text().splitlines()) < 60


@support.on([], full=support.UNDER_LINUX)
def test_under_linux(target):
    check_warm(target, "--mode=fs")
    check_estimate(target, "--mode=fs")


@support.on([HPI], full=[O3])
def test_every_mechanism_survives_the_switch_and_a_short_region_is_all_timed(target):
    options = ["roundtrip", "--size=64", "--iterations=100"]
    for full, own in zip(run(target, *options), run(target, *options, "--sample"), strict=True):
        assert own["sampled"]["low"] == own["sampled"]["high"]
        # A timed core would have fetched some more lines, ahead and on wrong paths.
        assert own["cycles"] == pytest.approx(full["cycles"], rel=0.05, abs=1500)


@support.on([HPI])
def test_a_row_that_was_not_timed_is_a_failure(target):
    unmarked = compile_guest("arm", "ordinary/pipes.c")
    assert "not timed" in xpc("run", *target.options, unmarked, "--fast-forward", status=1).stderr
    assert "one core" in refusal("run", *target.options, "multicore", "--sample")
    assert "--profile" in refusal("run", *target.options, "--profile", "--sample")


def test_the_embedded_engine_times_everything_and_says_so():
    options = ["run", *EMBEDDED[0].options, "xcall"]
    done = xpc(*options, "--sample")
    assert "--sample has no effect" in done.stderr and done.stdout == xpc(*options).stdout


def test_the_interval_holds_the_truth_19_times_in_20():
    draw, held = random.Random(1), 0
    for _ in range(400):
        costs = [draw.expovariate(1 / 3000) for _ in range(1000)]
        windows, untimed = [(9, cycles, 2000) for cycles in costs[::10]], 900 * 2000
        held += abs(10 * sum(costs[::10]) - sum(costs)) <= margin_of_sampling(windows, untimed)
    assert 365 <= held <= 392
