"""The benchmarks run, and each parameter moves the cycles that it should."""

import pytest

from support import (
    BRIEF,
    EMBEDDED,
    EVERY,
    MICROBENCHMARKS,
    ON_ARM,
    USUAL,
    Target,
    on,
    per_iteration,
    run,
)
from xpc.spec.benchmarks import all_benchmarks
from xpc.spec.catalog import SHIPPED

O3 = Target("gem5", "x86", "o3")
TIMED = [target for target in EVERY if target.cpu != "atomic"]
IN_ORDER = [target for target in EVERY if target.cpu in ("hpi", "minor")]
SMALL = {
    "cold": {"l2.size": "64KiB", "tlb.entries": 16},
    "servers": {"bench.servers": 4},
    "chain": {"bench.depth": 3},
    "transfer": {"size": "4KiB"},
    "domains": {"bench.domains": 3},
    "load": {"cores": 2, "bench.clients": 2, "bench.load": 2000},
    "roundtrip": {"size": "4KiB"},
    "oneway": {"size": 0},
}


def one(target, benchmark, **settings):
    """The one row of xpc's side of a benchmark. Double underscores stand for dots."""
    chosen = {name.replace("__", "."): value for name, value in settings.items()}
    if benchmark != "xcall":
        chosen.setdefault("size", 64)
    (row,) = run(target, benchmark, "--mechanism=xpc", "--iterations=40", settings=chosen)
    return row


def assert_accounts_for_every_cycle(target, name):
    iterations = 1 if name == "cold" else 3
    rows = run(target, name, f"--iterations={iterations}", settings=SMALL.get(name))
    fitting = {
        m for m in all_benchmarks()[name].mechanisms if SHIPPED.mechanisms[m].fits(target.isa, "se")
    }
    assert {row["mechanism"] for row in rows} == fitting
    for row in rows:
        assert {"trampoline", "instruction", "tlb", "transfer"} < set(row["breakdown"])
        assert sum(row["breakdown"].values()) == row["cycles"]
        assert row["mechanism"] in ("xpc", "xpc-bare") or row["counters"]["xcalls"] == 0
        assert row["counters"]["refill_cycles"] <= row["breakdown"]["instruction"]
        assert row["mechanism"] not in ("call", "sel4") or row["breakdown"]["instruction"] == 0


@pytest.mark.parametrize("name", MICROBENCHMARKS)
@on(EMBEDDED, full=EVERY)
def test_every_benchmark_accounts_for_every_cycle(target, name):
    assert_accounts_for_every_cycle(target, name)


@on(ON_ARM[1:])
def test_a_chain_accounts_for_every_cycle_under_each_mechanism(target):
    assert_accounts_for_every_cycle(target, "chain")


@on(BRIEF, full=EVERY)
def test_a_round_trip_costs_more_than_a_call_and_the_same_at_any_size(target):
    rows = run(target, "--mechanism=call,xpc", "--size=64,4KiB", "--iterations=40")
    call, small, _, large = (per_iteration(row) for row in rows)
    assert [row["counters"]["xrets"] for row in rows] == [0, 40, 0, 40]
    assert call < small == pytest.approx(large, rel=0.1)


@on(BRIEF, full=USUAL)
def test_bare_calls_grow_with_the_l1_latency(target):
    fast, slow = (per_iteration(one(target, "xcall", l1d__latency=n)) for n in (3, 13))
    assert slow >= fast + 2 * 10  # each of xcall and xret waits for at least one load


@on(EMBEDDED, full=TIMED)
def test_partial_context_shrinks_the_trampoline(target):
    full, partial = (one(target, "roundtrip", xpc__context=c) for c in ("full", "partial"))
    assert per_iteration(partial, "trampoline") < per_iteration(full, "trampoline")


@on(EMBEDDED, full=TIMED)
def test_the_papers_trampolines_are_lighter_than_ours(target):
    rows = {
        (row["mechanism"], context): row
        for context in ("full", "partial")
        for row in run(
            target,
            "--mechanism=xpc,xpc-bare",
            "--size=0",
            "--iterations=40",
            settings={"xpc.context": context},
        )
    }
    order = [("xpc-bare", "partial"), ("xpc", "partial"), ("xpc-bare", "full"), ("xpc", "full")]
    counts = [rows[each]["instructions"] for each in order]
    assert counts == sorted(set(counts))
    assert rows["xpc-bare", "full"]["cycles"] < rows["xpc", "full"]["cycles"]
    assert [rows[each]["counters"]["mask_writes"] for each in order] == [0, 40, 0, 40]


@on(BRIEF, full=IN_ORDER)
def test_the_refill_is_the_part_that_waits_for_the_instruction_cache(target):
    def parts(latency):
        rows = run(target, "instructions", "--iterations=40", settings={"l1i.latency": latency})
        return {row["region"]: row["counters"]["refill_cycles"] / 40 for row in rows}

    near, far = parts(1), parts(21)
    assert near["empty"] == near["segmask"] == 0 < near["xcall"]
    assert all(far[name] >= near[name] + 15 for name in ("xcall", "xret", "swapseg"))


@on([*EMBEDDED, O3], full=TIMED)
def test_untagged_tlb_walks_after_every_switch(target):
    tagged, flushed = (one(target, "roundtrip", tlb__tagged=t) for t in (True, False))
    assert tagged["counters"]["tlb_flushes"] == tagged["breakdown"]["tlb"] == 0
    assert flushed["counters"]["tlb_flushes"] == 2 * 40
    assert flushed["counters"]["itlb_misses"] >= 2 * 40
    l2_latency = flushed["params"]["l2.latency"]
    assert flushed["counters"]["walk_cycles"] >= flushed["counters"]["walk_reads"] * l2_latency
    added = flushed["cycles"] - tagged["cycles"]
    assert flushed["breakdown"]["tlb"] > 0.75 * added > 0


@on([*BRIEF, O3], full=USUAL)
def test_nonblocking_link_stack_saves_a_store(target):
    waits, goes_on = (one(target, "xcall", xpc__nonblocking_link_stack=n) for n in (False, True))
    assert goes_on["cycles"] < waits["cycles"]


@on([*EMBEDDED, O3], full=TIMED)
def test_engine_cache_saves_the_table_reads(target):
    none, cached = (one(target, "xcall", xpc__engine_cache=n) for n in (0, 1))
    assert (none["counters"]["engine_cache_hits"], cached["counters"]["engine_cache_hits"]) == (
        0,
        40,
    )
    assert cached["cycles"] < none["cycles"]


@on(BRIEF, full=IN_ORDER)
def test_radix_table_costs_a_load_for_each_level(target):
    flat, deep = (
        per_iteration(one(target, "xcall", xpc__cap_table=form, xpc__entries=1 << 16))
        for form in ("bitmap", "radix")
    )
    assert deep > flat


@on(EMBEDDED[:1])
def test_servers_beyond_the_engine_cache_miss(target):
    row = one(target, "servers", bench__servers=4, xpc__engine_cache=3)
    assert (row["counters"]["engine_cache_hits"], row["counters"]["engine_cache_misses"]) == (
        30,
        10,
    )


@on(EMBEDDED[:1], full=USUAL)
def test_a_message_of_one_mebibyte_arrives_whole(target):
    (row,) = run(target, "transfer", "--mechanism=xpc", "--size=1MiB", "--iterations=1")
    assert row["breakdown"]["transfer"] > (1 << 20) / 8


@on(EMBEDDED[:1], full=USUAL)
def test_cold_is_slower_than_warm(target):
    cold, warm = run(target, "cold", "--mechanism=xpc", settings=SMALL["cold"])
    assert per_iteration(cold, "tlb") > per_iteration(warm, "tlb") == 0
    assert per_iteration(cold) > 2 * per_iteration(warm)


@on(EMBEDDED, full=EVERY)
def test_eight_cores_call_at_once(target):
    assert one(target, "multicore", cores=8)["counters"]["xcalls"] > 4 * 40
