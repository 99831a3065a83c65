"""What SkyBridge costs, and what its users are told. The rules are in conformance/."""

import gzip
from pathlib import Path

from support import (
    EVERY,
    UNDER_LINUX,
    USUAL,
    Target,
    compile_with,
    on,
    per_iteration,
    refusal,
    run,
    xpc,
)
from xpc.base.paths import ROOT

USUAL_X86 = [target for target in USUAL if target.isa == "x86"]
TIMED_X86 = [target for target in EVERY if target.isa == "x86" and target.cpu != "atomic"]


def one(target, benchmark, settings, iterations=40):
    options = ["--mechanism=skybridge", "--size=64", f"--iterations={iterations}"]
    return run(target, benchmark, *options, settings=settings)[0]


@on(USUAL_X86, full=TIMED_X86)
def test_vmfunc_is_assumed_and_keeps_the_tlb(target):
    row, free = (one(target, "roundtrip", {"skybridge.vmfunc": n}) for n in (134, 0))
    assert row["counters"]["vmfuncs"] == 2 * 40
    assert row["counters"]["itlb_misses"] == row["counters"]["dtlb_misses"] == 0
    assert free["assumed_cycles"] == 0 < row["assumed_cycles"] < 2 * 40 * 134


@on(USUAL_X86, full=TIMED_X86)
def test_each_walk_reads_the_ept_and_assumes_nothing(target):
    settings = {"tlb.tagged": False, "tlb.walk_cache": 0, "skybridge.vmfunc": 0}
    row = one(target, "roundtrip", settings)
    walks = row["counters"]["itlb_misses"] + row["counters"]["dtlb_misses"]
    assert row["counters"]["ept_walks"] == walks > 0 == row["assumed_cycles"]
    # Four descriptors, and for each of them and the page two to four of the EPT's.
    assert (4 + 5 * 2) * walks < row["counters"]["walk_reads"] < (4 + 5 * 4) * walks


@on([], full=[target for target in UNDER_LINUX if target.isa == "x86"])
def test_under_linux_a_walk_under_an_ept_takes_longer(target):
    def walk(mechanism):
        options = ["--mode=fs", f"--mechanism={mechanism}", "--size=64", "--iterations=20"]
        count = run(target, *options, settings={"tlb.tagged": False})[0]["counters"]
        return count["walk_cycles"] / (count["itlb_misses"] + count["dtlb_misses"])

    assert walk("skybridge") > 2 * walk("xpc")


@on(USUAL_X86[:1], full=TIMED_X86)
def test_a_walk_may_have_a_price_too(target):
    settings = {"tlb.tagged": False, "skybridge.vmfunc": 0, "skybridge.ept_walk": 7}

    def unpaid(iterations):
        row = one(target, "roundtrip", settings, iterations)
        assert row["assumed_cycles"] > 0
        walks = row["counters"]["itlb_misses"] + row["counters"]["dtlb_misses"]
        return 7 * walks - row["assumed_cycles"]

    # A walk counts as it begins, and pays as it ends. O3's fetch may be in one when a region ends.
    assert unpaid(40) == unpaid(80) in ((0, 7) if target.cpu == "o3" else (0,))


@on(USUAL_X86[:1], full=TIMED_X86)
def test_servers_beyond_the_list_trap_on_every_call(target):
    fits, spills = (
        one(target, "servers", {"skybridge.slots": 4, "bench.servers": n}) for n in (3, 4)
    )
    assert (fits["counters"]["eptp_evictions"], spills["counters"]["eptp_evictions"]) == (0, 40)
    assert per_iteration(spills) > per_iteration(fits)


def test_it_is_refused_on_arm():
    assert "x86" in refusal("run", "--isa=arm", "--mechanism=skybridge")


def with_stray(source):
    Path("stray.c").write_text(source)
    xpc("cc", "--isa=x86", ROOT / "examples/adder.c", "stray.c", "-o", "program")
    return "program"


def movable_program():
    """gem5 loads it at 0, the embedded engine a little higher, and Linux among its mappings."""
    flags = ("-O2", "-static-pie", f"-I{ROOT}/src", "{source}", "-o", "{out}")
    return compile_with("programs/stray.c", "x86_64-linux-gnu-gcc", *flags)


@on(USUAL_X86)
def test_a_stray_is_rewritten_wherever_its_program_lies(target):
    run(target, movable_program(), "--out=out")
    assert "rewrote the bytes of VMFUNC" in Path("out/simulator.log").read_text()


@on([Target("gem5", "x86", "atomic")])
def test_a_stray_is_rewritten_in_a_program_that_the_guest_makes(target):
    Path("packed").write_bytes(gzip.compress(movable_program().read_bytes()))
    script = "gunzip <packed >server && chmod +x server && ./server"
    xpc("run", "--mode=fs", *target.options, "--add=packed", "sh", "--", "-c", script)


def test_a_stray_that_cannot_be_rewritten_is_refused():
    program = with_stray("""
        __attribute__((constructor)) static void check(void) {
            __asm__ volatile("jmp 1f; .byte 0x0f, 0x01, 0xd4; 1:");
        }""")
    done = xpc("run", program, *USUAL_X86[0].options, "--mechanism=skybridge", status=1)
    assert "cannot be rewritten" in done.stderr
