"""The mode sel4. $XPC_SEL4 lists the kernels to boot, as $PATH does its folders."""

import os
from pathlib import Path

import pytest

import support
from support import Target, on, per_iteration, refusal, run, xpc
from xpc.base.errors import InputError
from xpc.isas import arm
from xpc.spec import sel4

KERNELS = [Path(name).absolute() for name in os.environ.get("XPC_SEL4", "").split(":") if name]
ATOMIC, HPI, O3 = (Target("gem5", "arm", cpu) for cpu in ("atomic", "hpi", "o3"))


def live(cores=1):
    for path in KERNELS:
        if sel4.inspect(path).cores == cores:
            return ["--mode=sel4", f"--kernel={path}"]
    pytest.skip(f"$XPC_SEL4 names no seL4 with cores={cores}")


@on([HPI], full=[O3])
def test_the_replay_is_within_a_tenth_of_the_live_kernel(target):
    options = ["--mechanism=sel4", "--size=0,32,64,1KiB", "--iterations=50"]
    for real, replayed in zip(run(target, *live(), *options), run(target, *options), strict=True):
        assert real["counters"]["replays"] == 0 and real["counters"]["syscalls"] == 2 * 50
        assert replayed["cycles"] == pytest.approx(real["cycles"], rel=0.1)


@on([], full=[HPI, O3])
def test_so_is_a_cold_one(target):
    options = ["cold", "--mechanism=sel4", "--size=0,64"]
    real, replayed = (
        [row["cycles"] for row in run(target, *options, *mode) if row["region"] == "cold"]
        for mode in (live(), [])
    )
    assert len(real) == 2 and replayed == pytest.approx(real, rel=0.1)


@on([ATOMIC])
def test_no_tick_warms_a_cold_kernel(target):
    options = ["cold", "--mechanism=sel4", "--size=0", "--set=clock=100MHz"]
    for row in run(target, *live(), *options):
        assert row["counters"]["traps"] == row["counters"]["syscalls"] > 0


@on([HPI], full=[ATOMIC, O3])
def test_xcall_goes_between_its_address_spaces_with_no_trap(target):
    for row in run(target, *live(), "--mechanism=xpc,xpc-bare", "--size=4KiB", "--iterations=50"):
        count = row["counters"]
        assert (count["xcalls"], count["space_switches"], count["syscalls"]) == (50, 100, 0)


@on([ATOMIC])
def test_xpc_outlasts_the_kernels_time_slices(target):
    (row,) = run(
        target, *live(), "--mechanism=xpc", "--size=64", "--iterations=50000", "--set=clock=200MHz"
    )
    assert row["counters"]["xcalls"] == 50000 and row["counters"]["traps"] > 10


@on([HPI])
def test_a_server_on_the_second_core_is_woken_by_an_interrupt(target):
    options = [*live(cores=2), "--mechanism=sel4", "--size=0", "--iterations=20"]
    (near,), (far,) = (
        run(target, *options, settings={"sel4.cross_core": n}) for n in (False, True)
    )
    assert (near["counters"]["ipis"], far["counters"]["ipis"]) == (0, 2 * 20)
    assert per_iteration(far) > 2 * per_iteration(near)


def stand_in(memory=arm.VIRT_MEMORY, cores=1, more=""):
    """A program with those of seL4's symbols that say how it was built."""
    Path("kernel.c").write_text(f"""
        #define KEPT __attribute__((used, retain))
        KEPT unsigned long avail_p_regs[] = {{{memory}, {memory}UL + (256 << 20)}};
        KEPT unsigned long kernel_device_frames[] =
            {{{arm.VIRT_DISTRIBUTOR}, {arm.VIRT_CPU_INTERFACE}}};
        KEPT char kernel_stack_alloc[{cores}][4096];
        {more}
        int main(void) {{}}""")
    xpc("cc", "--isa=arm", "kernel.c", "-o", "kernel.elf")
    return Path("kernel.elf")


def test_the_kernel_says_its_memory_and_cores():
    kernel = sel4.inspect(stand_in(cores=2))
    assert kernel.fixes() == {"memory.size": 256 << 20, "cores": 2}
    with pytest.raises(InputError, match="built for cores=2"):
        kernel.check({"cores": 1})


@pytest.mark.parametrize(
    ("built", "words"),
    [
        ({"memory": 0x8000_0000}, "qemu-arm-virt"),
        ({"cores": 4}, "the limit is 2"),
        ({"more": "KEPT long ksCurSC;"}, "has MCS"),
    ],
)
def test_a_kernel_of_another_configuration_is_refused(built, words):
    with pytest.raises(InputError, match=words):
        sel4.inspect(stand_in(**built))


def test_the_embedded_engine_is_refused():
    assert "cannot run seL4" in refusal(
        "run", "--mode=sel4", f"--kernel={stand_in()}", "--engine=embedded"
    )


@pytest.mark.gem5
def test_what_the_root_task_cannot_run_is_refused():
    command = ["run", "--mode=sel4", f"--gem5={support.GEM5}"]
    assert "needs --kernel" in refusal(*command)
    assert "not seL4's own" in refusal(
        *command, f"--kernel={support.compile_guest('arm', 'programs/requests.c')}"
    )
    command.append(f"--kernel={stand_in()}")
    assert "only the benchmarks" in refusal(*command, "chain")
    assert "zircon" in refusal(*command, "--mechanism=zircon")
    assert "--profile" in refusal(*command, "--profile")
