"""A recorded kernel's server on another core: the paths to the interrupt and from it."""

import pytest

from support import EMBEDDED, EVERY, USUAL, per_iteration, refusal, run
from xpc.spec.catalog import SHIPPED
from xpc.traces import format as trace_format

KERNELS = ("sel4", "fiasco")
ROUNDS = 20


def pairs(kernel, isa):
    across = SHIPPED.mechanisms[kernel].across
    return [[trace_format.find(name.format(isa=isa)) for name in pair] for pair in across]


def apart(target, kernel, *arguments, **more):
    settings = {"cores": 2, f"{kernel}.cross_core": True, **more}
    options = [f"--mechanism={kernel}", f"--iterations={ROUNDS}"]
    return run(target, *arguments, *options, settings=settings)


def exists(kernel, isa):
    return isa in SHIPPED.mechanisms[kernel].isas


def under_each_kernel(quick, full=()):
    cases = [
        pytest.param(t, k, id=f"{t}-{k}", marks=t.marks + [pytest.mark.full] * (t not in quick))
        for t in dict.fromkeys([*quick, *full])
        for k in KERNELS
        if exists(k, t.isa)
    ]
    return pytest.mark.parametrize(("target", "kernel"), cases)


def test_on_riscv_both_sides_call_the_firmware_once():
    for pair in pairs("sel4", "riscv"):
        sent, woken = ([record.shape.event for record in trace.records()] for trace in pair)
        assert sent.index("trap") == len(sent) - 1
        assert [event for event in woken if event] == ["trap", "trap-return"]


@pytest.mark.parametrize("isa", SHIPPED.mechanisms["fiasco"].isas)
@pytest.mark.parametrize("kernel", KERNELS)
def test_a_sender_ends_with_its_store_and_a_receiver_with_its_return(kernel, isa):
    for sends, wakes in pairs(kernel, isa):
        sent, woken = list(sends.records()), list(wakes.records())
        last = sent[-2] if sent[-1].shape.kind == "return" else sent[-1]
        assert [access.kind for access in last.memory] == ["store"], sends.name
        assert not any(record.shape.event.startswith("trap") for record in sent)
        events = [r.shape.event for r in woken if r.shape.event.startswith("trap")]
        assert events == [woken[-1].shape.event] == ["trap-return"], wakes.name
        assert sends.header["path"]["cores"] == wakes.header["path"]["cores"] == 2


@under_each_kernel(USUAL, full=[target for target in EVERY if target.cpu != "atomic"])
def test_a_round_trip_waits_for_two_interrupts(target, kernel):
    (near,), (far,) = (apart(target, kernel, "--size=0", **{"cost.ipi": n}) for n in (2000, 5000))
    assert per_iteration(far) - per_iteration(near) == pytest.approx(2 * 3000, rel=0.02)
    assert far["assumed_cycles"] - near["assumed_cycles"] == 2 * 3000 * ROUNDS
    assert (far["counters"]["ipis"], far["counters"]["replays"]) == (2 * ROUNDS, 4 * ROUNDS)
    paths = sum(
        trace.header["instructions"] for pair in pairs(kernel, target.isa)[:2] for trace in pair
    )
    assert 0 < far["instructions"] / ROUNDS - paths < 200


@under_each_kernel(EMBEDDED)
def test_every_way_of_a_message_arrives_whole(target, kernel):
    assert len(apart(target, kernel, "--size=8,64,504,4KiB")) == 4


@pytest.mark.parametrize("benchmark", ["chain", "multicore"])
def test_servers_may_call_on_and_be_shared(benchmark):
    for row in apart(EMBEDDED[0], "sel4", benchmark, cores=3):
        assert row["counters"]["ipis"] >= 2 * row["iterations"]


def test_one_core_is_refused():
    said = refusal("run", "--engine=embedded", "--mechanism=sel4", "--set=sel4.cross_core=true")
    assert "needs a second core" in said
