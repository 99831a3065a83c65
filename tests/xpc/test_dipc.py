"""What CODOMs and dIPC cost, and what their users are told. The rules are in conformance/."""

from pathlib import Path

import pytest

from support import (
    BRIEF,
    EMBEDDED,
    EVERY,
    USUAL,
    Target,
    compile_guest,
    on,
    per_iteration,
    refusal,
    run,
    xpc,
)
from xpc.base.paths import ROOT

O3 = [Target("gem5", isa, "o3") for isa in ("arm", "x86")]
TIMED = [target for target in EVERY if target.cpu != "atomic"]


def call_domains(target, count, entries=32, iterations=120):
    settings = {"bench.domains": count, "apl.entries": entries}
    return run(target, "domains", f"--iterations={iterations}", settings=settings)


@on([*BRIEF, *O3], full=EVERY)
def test_an_allowed_crossing_costs_nothing(target):
    # So many, since O3 runs some ahead while the first region's mark waits for cold misses.
    plain, crossing = call_domains(target, 1, iterations=1000)
    assert (plain["counters"]["crossings"], crossing["counters"]["crossings"]) == (0, 2000)
    assert crossing["counters"]["apl_hits"] >= 2000
    assert per_iteration(crossing) < per_iteration(plain) + 0.5  # a flush would be ten or more


@on(EMBEDDED)
def test_the_papers_emulation_adds_its_accesses_to_a_proxy(target):
    def instructions(emulated):
        rows = run(target, "proxy", "--iterations=50", settings={"dipc.emulated": emulated})
        return {(row["mechanism"], row["region"]): row["instructions"] / 50 for row in rows}

    plain, emulated = instructions(False), instructions(True)
    added = {key: emulated[key] - plain[key] for key in plain}
    # Low saves, makes and restores the return capability.
    assert added["dipc-low", "within"] == pytest.approx(8 + 4 + 8, abs=1)
    assert added["dipc-high", "within"] > added["dipc-low", "within"] + 2 * 6 * 4
    assert added["dipc-high", "plain"] == 0


@pytest.mark.parametrize("entries", [4, 16])
@on(EMBEDDED, full=TIMED)
def test_misses_begin_when_the_domains_outgrow_the_apl_cache(target, entries):
    # The caller's own domain takes one entry.
    fits, spills = (call_domains(target, count, entries)[1] for count in (entries - 1, entries))
    assert fits["counters"]["apl_misses"] == fits["breakdown"]["kernel"] == 0
    assert spills["counters"]["apl_misses"] > 0
    assert spills["breakdown"]["kernel"] > 20 * spills["counters"]["apl_misses"]


@on([*BRIEF, O3[1]], full=TIMED)
def test_more_isolation_costs_more(target):
    rows = run(target, "proxy", "--iterations=40")
    plain, low, low_across, _, high, high_across = (per_iteration(row) for row in rows)
    assert plain < low < high < high_across and low < low_across < high_across
    for row in rows:
        proxied = row["region"] != "plain"
        assert row["counters"]["crossings"] == 4 * 40 * proxied
        assert row["counters"]["space_switches"] == row["counters"]["apl_misses"] == 0


@on(EMBEDDED)
def test_low_handles_no_capability_but_that_for_the_return(target):
    """It saves the caller's, makes its own, and puts the caller's back."""
    rows = run(target, "proxy", "--mechanism=dipc-low", "--iterations=40")
    assert [row["counters"]["capability_ops"] for row in rows] == [0, 3 * 40, 3 * 40]


@on([*BRIEF, O3[1]], full=TIMED)
def test_a_message_is_never_copied(target):
    small, large = run(
        target,
        "chain",
        "--mechanism=dipc-high",
        "--size=64,4KiB",
        "--iterations=40",
        settings={"bench.depth": 3},
    )
    assert small["instructions"] == large["instructions"]


def program(text, *flags):
    Path("p.c").write_text("#include <xpc/annotations.h>\n" + text)
    xpc("cc", *flags, "p.c", "-o", "p")
    return "p"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "DIPC_DOMAIN(d); DIPC_DATA(d) volatile int x; int main(void) { return x; }",
            "denied load of address 0x2004",
        ),
        (
            "static void f(void) {} void (*g)(void); int main(void) {}"
            "DIPC_ENTRY(main, f, 0, .inputs = 1); DIPC_IMPORT(main, g, f, 0, .inputs = 2);",
            "the entry f has another signature",
        ),
        (
            "DIPC_DOMAIN(d); static void f(void) {} DIPC_EXPORT(d, f, 0, 0); int main(void) {}",
            "cannot register the entry f: not permitted",
        ),
        (
            "void (*g)(void); DIPC_IMPORT(main, g, absent, 0, 0); int main(void) {}",
            "waits for the name 'absent'",
        ),
    ],
)
def test_a_mistake_in_the_annotations_is_named(text, message):
    assert message in xpc("run", program(text), status=1).stderr


def test_a_program_at_a_fixed_address_is_refused():
    assert "position-independent" in refusal("run", program("int main(void) {}", "-no-pie"))


@on(EMBEDDED[:1], full=USUAL)
def test_the_example_calls_from_one_program_into_another(target):
    programs = [compile_guest(target.isa, ROOT / f"examples/{name}.c") for name in ("shop", "bank")]
    xpc("run", *target.options, *programs, "--out=out")
    assert Path("out/guest.out").read_text() == "the balance is 125\n"
