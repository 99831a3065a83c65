"""examples/pkeys: its own conformance cases, and a glibc program that expects real hardware."""

import subprocess
from functools import cache
from pathlib import Path

import pytest

import support
import test_conformance as suite
from xpc.base.paths import ROOT
from xpc.spec.catalog import with_extensions

FOLDER = ROOT / "examples/pkeys"
CASES = [suite.file_case(path) for path in sorted(FOLDER.glob("conformance/*.c"))]
GLIBC = suite.Case("protection_keys", "programs/protection_keys.c", servers=0)


@pytest.fixture(scope="module")
def compiler(tmp_path_factory):
    @cache
    def compile_(isa, case):
        if case is GLIBC:
            return support.compile_with_glibc(isa, case.source)
        program = tmp_path_factory.mktemp(isa) / case.name
        options = ["--isa", isa, "--extension", FOLDER, f"-I{support.HERE}/conformance"]
        support.xpc("cc", *options, case.source, "-o", program)
        return program

    return compile_


@pytest.mark.xdist_group("pkeys")
@support.on([target for target in support.EVERY if target.isa != "riscv"])
def test_cases(target, compiler):
    catalog = with_extensions([FOLDER])
    values = catalog.resolve(catalog.defaults_on(target.isa))
    cases = [*CASES, GLIBC] if target.isa == "x86" else CASES
    found = suite.run_all(target, values, cases, extensions=catalog.extensions, compiler=compiler)
    assert CASES and list(found) == cases
    for case, outcome in found.items():
        suite.check(case, *outcome)


def test_real_hardware_agrees_with_the_glibc_program(compiler):
    if "ospke" not in Path("/proc/cpuinfo").read_text():
        pytest.skip("this host has no protection keys")
    assert subprocess.check_output([compiler("x86", GLIBC)]) == b"passed\n"
