"""Mechanisms that are only recorded paths: Fiasco.OC's, Zircon's, and a user's own."""

from pathlib import Path

import pytest

import support
from support import ON_ARM, having, on, per_iteration, refusal, run
from xpc.spec.catalog import SHIPPED
from xpc.traces import format as trace_format

ISAS = SHIPPED.mechanisms["zircon"].isas
EMBEDDED, EVERY, USUAL = (
    having("zircon", some) for some in (support.EMBEDDED, support.EVERY, support.USUAL)
)
KERNELS = {"fiasco": "Fiasco.OC r-2026-W24", "zircon": "Zircon 50d20f112"}


def trace(kernel, isa, way, size):
    return trace_format.find(f"{kernel}-{isa}-{way}-{size}")


def recorded(kernel, isa, size):
    """The instructions of a round trip."""
    return sum(trace(kernel, isa, way, size).header["instructions"] for way in ("call", "reply"))


def instructions(target, mechanism, sizes, *options, iterations=4):
    sizes = ",".join(map(str, sizes))
    chosen = [f"--mechanism={mechanism}", f"--size={sizes}", f"--iterations={iterations}"]
    return [row["instructions"] / iterations for row in run(target, *chosen, *options)]


@pytest.mark.parametrize("isa", ISAS)
@pytest.mark.parametrize("kernel", KERNELS)
def test_each_path_switches_space_once_and_leaves_the_kernel(kernel, isa):
    for name in SHIPPED.mechanisms[kernel].traces:
        found = trace_format.find(name.format(isa=isa))
        shapes = [record.shape for record in found.records()]
        events = [shape.event for shape in shapes if shape.event.startswith("trap")]
        assert found.header["kernel"]["version"] == KERNELS[kernel]
        assert [shape.kind for shape in shapes].count("space-switch") == 1, name
        assert events == ["trap-return", "trap", "trap-return"][: 3 if kernel == "zircon" else 1]
        assert shapes[-1].event == "trap-return"


@pytest.mark.parametrize("isa", ISAS)
@pytest.mark.parametrize("way", ["call", "reply"])
def test_zircon_copies_a_message_twice(isa, way):
    def stored(size):
        records = trace("zircon", isa, way, size).records()
        return sum(a.size for record in records for a in record.memory if a.kind == "store")

    assert stored(16384) - stored(0) == pytest.approx(2 * 16384, rel=0.05)


@on([*EMBEDDED, ON_ARM[1]], full=EVERY)
def test_zircons_cost_follows_its_recordings(target):
    empty, long = instructions(target, "zircon", [0, 4096])
    assert 0 < empty - recorded("zircon", target.isa, 0) < 250
    added = recorded("zircon", target.isa, 4096) - recorded("zircon", target.isa, 0)
    assert long - empty == pytest.approx(added, abs=60)


@on(EMBEDDED)
def test_between_two_recordings_the_cost_lies_on_their_line(target):
    low, middle, high = instructions(target, "zircon", [4096, 8192, 16384], iterations=50)
    assert (middle - low) / (high - low) == pytest.approx(1 / 3, abs=0.03)


@on(EMBEDDED)
def test_a_message_past_a_channels_limit_goes_in_parts(target):
    (row,) = run(target, "--mechanism=zircon", f"--size={2 * 65520 + 64}", "--iterations=2")
    assert row["counters"]["replays"] == 2 * 2 * 5
    paths = sum(recorded("zircon", target.isa, size) for size in (65520, 65520, 0, 0, 64))
    assert row["instructions"] / 2 == pytest.approx(paths, rel=0.02)


@on(EMBEDDED, full=USUAL)
def test_fiasco_sends_only_the_address_of_a_long_message(target):
    word, most, long = run(target, "--mechanism=fiasco", "--size=8,504,512", "--iterations=10")
    assert per_iteration(long, "kernel") == pytest.approx(per_iteration(word, "kernel"), rel=0.02)
    assert per_iteration(most, "kernel") > per_iteration(long, "kernel")


def own_kernel(paths, back_end="ipc-buffer"):
    folder = Path("mine")
    folder.mkdir()
    for way in ("call", "reply"):
        (folder / f"{way}.trace.gz").write_bytes(trace("fiasco", "arm", way, 0).path.read_bytes())
    listed = ", ".join(
        f'{{ bytes = {size}, call = "call.trace.gz", reply = "reply.trace.gz" }}' for size in paths
    )
    (folder / "unit.toml").write_text(
        'name = "mine"\nisas = ["arm"]\n[[mechanism]]\nname = "my-kernel"\nsummary = "Mine"\n'
        f'back_end = "{back_end}"\npaths = [{listed}]\n'
    )
    return f"--extension={folder}"


def test_a_pair_of_traces_and_a_manifest_are_a_mechanism():
    (theirs,) = instructions(EMBEDDED[0], "my-kernel", [0], own_kernel([0]))
    assert [theirs] == instructions(EMBEDDED[0], "fiasco", [0])


@pytest.mark.parametrize(
    ("paths", "back_end", "words"),
    [
        ([8], "ipc-buffer", "must rise from 0"),
        ([0, 8, 8], "ipc-buffer", "must rise from 0"),
        ([], "channel", "back_end and paths go together"),
        ([0], "channel", "needs a path with a message"),
        ([0], "pigeon", "pigeon"),
    ],
)
def test_wrong_paths_are_refused(paths, back_end, words):
    assert words in refusal("run", "--engine=embedded", own_kernel(paths, back_end))
