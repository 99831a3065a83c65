"""The embedded engine is as near gem5 as the README says."""

import re

import pytest

import xpc
from support import EMBEDDED, EMBEDDED_O3, GEM5, compile_guest
from xpc.base.paths import ROOT
from xpc.spec import machines


def claimed(cpu):
    text = " ".join((ROOT / "README.md").read_text().split())
    in_order, o3 = re.search(r"at worst (\d+)% in order, and (\d+)% on O3", text).groups()
    return int(o3 if cpu == "o3" else in_order) / 100


@pytest.mark.gem5
@pytest.mark.parametrize("core", EMBEDDED + EMBEDDED_O3, ids=str)
def test_a_sample_is_within_the_claim(core):
    program = compile_guest(core.isa, ROOT / "scripts/benchmarks/ordinary.c")
    common = {"isa": core.isa, "cpu": core.cpu, "machine": machines.PLAIN}
    for target, options in [
        (program, {"arguments": ["heapsort"], "iterations": 1}),
        ("multicore", {"mechanism": "xpc", "iterations": 20}),
    ]:
        (ours,) = xpc.run(target, engine="embedded", **common, **options).rows
        (reference,) = xpc.run(target, engine="gem5", gem5=GEM5, **common, **options).rows
        assert ours["cycles"] == pytest.approx(reference["cycles"], rel=claimed(core.cpu))


def test_the_claim_covers_every_table_of_the_manual():
    page = (ROOT / "docs/embedded.md").read_text()
    cores = re.search(r"^\| Program \| (.*) \|$", page, re.M)[1].split(" | ")
    worst = re.findall(r"^\| Worst \| (.*) \|$", page, re.M)
    assert len(worst) == 4
    for line in worst:
        for core, cell in zip(cores, line.split(" | "), strict=True):
            assert float(cell.rstrip("%")) / 100 <= claimed(core.split()[1]), core
