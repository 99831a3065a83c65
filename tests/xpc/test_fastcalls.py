"""Fastcalls and their baselines. Every test needs a kernel."""

import re
import shutil
from pathlib import Path

import pytest

import support
from xpc.base.paths import ROOT
from xpc.isas import ISAS
from xpc.linux import qemu
from xpc.spec.catalog import SHIPPED

pytestmark = pytest.mark.full

PROGRAM = "programs/fastcalls.c"
CASES = re.findall(r"^    CASE\((\w+)\),$", (support.HERE / PROGRAM).read_text(), re.MULTILINE)
# These need QEMU's devices, a second CPU or many instructions.
ONLY_ON_QEMU = {
    "table_fills_up",
    "device_obeys_its_policy",
    "bad_policy_is_refused",
    "two_cpus_share_a_quota",
    "running_thread_sees_a_registration",
    "exit_frees_the_pages",
}
ISOLATED = {
    "arm": "detected: Kernel page table isolation",
    "x86": "page tables isolation: enabled",
}


def passed(console: str) -> list[str]:
    return re.findall(r"^passed (\w+)", console, re.MULTILINE)


@pytest.mark.parametrize("mitigations", [False, True], ids=["plain", "mitigated"])
@pytest.mark.parametrize("isa", [i for i in ISAS if SHIPPED.mechanisms["fastcall"].fits(i, "fs")])
def test_cases_pass_on_two_cpus_under_qemu(isa: str, mitigations: bool) -> None:
    if not shutil.which(qemu.program_of(isa)):
        pytest.skip("QEMU is not installed")
    program = support.compile_guest(isa, PROGRAM)
    status, console = qemu.run(isa, program, cores=2, mitigations=mitigations, seconds=120)
    assert set(CASES) > ONLY_ON_QEMU
    assert (status, passed(console)) == (0, CASES), console
    assert (ISOLATED[isa] in console) == mitigations


@support.on(support.UNDER_LINUX)
def test_cases_pass_on_gem5(target: support.Target) -> None:
    program = support.compile_guest(target.isa, PROGRAM)
    cases = [case for case in CASES if case not in ONLY_ON_QEMU]
    options = ["--isa", target.isa, "--gem5", support.GEM5, "--quiet", "--add", program]
    assert passed(support.xpc("boot", *options, "--", "./fastcalls", *cases).stdout) == cases


@support.on(support.UNDER_LINUX)
def test_mitigations_slow_a_system_call_and_not_a_fastcall(target: support.Target) -> None:
    options = ["--mode=fs", "--size=0", "--iterations=100"]

    def cycles(mechanisms: str, mitigations: str) -> dict[str, float]:
        settings = {"linux.mitigations": mitigations}
        rows = support.run(target, *options, "--mechanism", mechanisms, settings=settings)
        return {row["mechanism"]: support.per_iteration(row) for row in rows}

    plain = cycles("vdso,fastcall,syscall,ioctl", "false")
    mitigated = cycles("fastcall,syscall", "true")
    assert plain["vdso"] < plain["fastcall"] < plain["syscall"] < plain["ioctl"]
    assert mitigated["fastcall"] == pytest.approx(plain["fastcall"], rel=0.1)
    assert mitigated["syscall"] > 1.1 * plain["syscall"]


@support.on(support.UNDER_LINUX)
def test_fork_copies_nothing_of_the_fastcalls(target: support.Target) -> None:
    rows = support.run(target, "fork", "--mode=fs", "--iterations=3")
    instructions = {row["region"]: row["instructions"] for row in rows}
    assert instructions["100 fastcalls"] == pytest.approx(instructions["no fastcalls"], rel=0.1)


@support.on(support.UNDER_LINUX)
def test_a_kernel_without_fastcalls_is_the_baseline_of_fork(target: support.Target) -> None:
    options = ["--mode=fs", "--iterations=3"]
    (without,) = support.run(target, "fork", *options, settings={"fastcalls.built_in": False})
    unused, _ = support.run(target, "fork", *options)
    assert without["region"] == unused["region"] == "no fastcalls"
    assert without["instructions"] == pytest.approx(unused["instructions"], rel=0.1)
    words = ["--mechanism=fastcall", "--size=0", "--set=fastcalls.built_in=false"]
    done = support.xpc("run", *target.options, *options, *words, status=1)
    assert "built without Fastcalls" in done.stderr


@support.on(support.UNDER_LINUX)
def test_a_provider_from_outside_is_loaded_and_its_fastcalls_outlive_it(target) -> None:
    shutil.copytree(ROOT / "examples/provider", "my provider")
    built = support.xpc("module", "--isa", target.isa, "my provider")
    assert built.stdout == "fastcall-ticket.ko\n"
    program = support.compile_guest(target.isa, "programs/tickets.c")
    support.run(target, "--mode=fs", "--add=fastcall-ticket.ko", "--out=o", program)
    said = Path("o/guest.out").read_text().splitlines()
    assert said == ["empty 0", "before -2", "ticket 1", "ticket 2", "after -2"]

    Path("my provider/text/ticket.c").write_text(
        "long count; long next_ticket(void) { return ++count; }"
    )
    refused = support.xpc("module", "--isa", target.isa, "my provider", status=2)
    assert "keeps its variables in private pages" in refused.stderr
