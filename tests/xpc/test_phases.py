"""All of a region's work is in some row, unless the program says otherwise."""

import pytest

from support import EMBEDDED, USUAL, compile_guest, on, run, xpc


def instructions(target, *arguments):
    program = compile_guest(target.isa, "programs/phases.c")
    return {row["region"]: row["instructions"] for row in run(target, program, "--", *arguments)}


@on(EMBEDDED, full=USUAL)
def test_work_before_the_first_phase_has_the_regions_name(target):
    both = instructions(target, "tail")
    assert list(both) == ["region", "tail"]
    assert both["region"] == pytest.approx(10 * both["tail"], rel=0.05)
    assert instructions(target, "empty") == {"region": pytest.approx(both["region"], abs=5)}
    assert instructions(target, "same") == {"region": pytest.approx(sum(both.values()), abs=5)}
    assert instructions(target, "tail", "unnamed") == {"tail": both["tail"]}


@on(EMBEDDED[:1])
@pytest.mark.parametrize(
    ("flags", "arguments", "why"),
    [((), ("empty", "unnamed"), "no name had no phase"), (("-DLONG_NAME",), ("t",), "255 bytes")],
)
def test_a_region_that_can_give_no_row_fails(target, flags, arguments, why):
    program = compile_guest(target.isa, "programs/phases.c", *flags)
    assert why in xpc("run", *target.options, program, "--", *arguments, status=1).stderr
