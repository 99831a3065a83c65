"""xpc boot, checkpoints and --mode fs. Every test needs a kernel and a gem5."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from support import GEM5, UNDER_LINUX, compile_guest, on, per_iteration, run, xpc
from xpc import gem5
from xpc.linux import initramfs, kernel
from xpc.paths import ROOT

pytestmark = pytest.mark.full

ARM = UNDER_LINUX[:1]
GUEST = "programs/linux_guest.c"
PIPE = ["--mode=fs", "--mechanism=pipe", "--size=0", "--iterations=4"]


def boot(target, *arguments, **options):
    return xpc("boot", "--isa", target.isa, "--gem5", GEM5, *arguments, **options)


@on(UNDER_LINUX)
def test_boot_runs_a_command_on_the_users_files(target):
    Path("folder/inner").mkdir(parents=True)
    Path("folder/inner/a b").write_text("from the host\n")
    script = "cat 'folder/inner/a b'; nproc; exit 42"
    done = boot(target, "--add=folder", "--", "sh", "-c", script, status=42)
    assert "Linux version 6.1" in done.stdout
    assert done.stdout.endswith("from the host\n1\n")
    again = boot(target, "--quiet", "--", "absent", status=127)
    assert again.stdout == "absent: No such file or directory\n"
    assert again.stderr == ""


@pytest.mark.parametrize("cores", [2, 4])
@on(UNDER_LINUX)
def test_every_core_comes_up(target, cores):
    assert boot(target, "--quiet", f"--set=cores={cores}", "--", "nproc").stdout == f"{cores}\n"


@on(UNDER_LINUX)
def test_a_terminal_types_at_the_shell(target):
    done = boot(target, "--quiet", "--terminal", input="uname -m\nexit 3\n", status=3)
    assert {"arm": "aarch64", "x86": "x86_64"}[target.isa] in done.stdout


@on(UNDER_LINUX)
def test_timers_keep_time_at_another_clock(target):
    program = compile_guest(target.isa, GUEST)
    options = ["--quiet", "--add", program, "--set=clock=500MHz", "--set=tlb.entries=16"]
    boot(target, "--", "true")
    done = boot(target, *options, "--", "./linux_guest", "sleep")
    assert done.stderr == "", "it does not boot again"
    assert 3000 <= int(re.search(r"slept (\d+)", done.stdout)[1]) < 4000


@on(ARM)
def test_the_users_own_kernel_and_initramfs_on_stock_gem5(target):
    Path("anything").touch()
    Path("root").write_bytes(initramfs.make(Path("anything"), files={"theirs": b"kept\n"}))
    own = ["--kernel", kernel.ensure(target.isa).vmlinux, "--initramfs=root", "--stock"]
    assert boot(target, "--quiet", *own, "--", "cat", "/xpc/theirs").stdout == "kept\n"


@on(ARM)
def test_a_panic_ends_the_boot_with_the_consoles_last_lines(target):
    Path("anything").touch()
    archive = initramfs.make(Path("anything"))
    Path("root").write_bytes(archive + b"not an archive, so ours after it is never unpacked")
    done = boot(target, "--initramfs=root", status=1)
    assert "Linux did not boot: Kernel panic" in done.stderr.splitlines()[-1]
    assert "Call trace" in done.stderr


@on(UNDER_LINUX)
def test_a_hang_ends_the_run_with_its_output(target):
    program = compile_guest(target.isa, GUEST)
    options = [*target.options, "--mode=fs", "--out=run", program]
    done = xpc("run", *options, "--", "hang", status=1)
    assert "a hang: no program ran" in done.stderr
    assert Path("run/guest.out").read_text().startswith("started\n")


@on(ARM)
def test_the_limit_of_instructions_ends_the_run(target):
    options = ["--mode=fs", "--max-instructions=1e6", compile_guest(target.isa, GUEST)]
    done = xpc("run", *target.options, *options, "--", "spin", status=1)
    assert "the limit of 1000000 instructions" in done.stderr


@on(ARM)
def test_a_program_gets_its_input_and_gives_its_status(target):
    Path("input").write_text("a line\n")
    options = ["--mode=fs", "--stdin=input", "--out=run", compile_guest(target.isa, GUEST)]
    done = xpc("run", *target.options, *options, "--", "copy", status=1)
    assert "exited with status 5" in done.stderr
    assert Path("run/guest.out").read_text() == "started\na line\n"


@on(UNDER_LINUX)
def test_runs_repeat_exactly_and_a_timing_parameter_needs_no_boot(target):
    first, again = (run(target, *PIPE) for _ in range(2))
    assert first == again
    done = xpc("run", *target.options, *PIPE, "--json", "--set=l1d.latency=9")
    assert done.stderr.count("xpc: ") == 2, "it only runs, and says where the results are"
    (slower,) = json.loads(done.stdout)["rows"]
    assert slower["mode"] == "fs"
    assert per_iteration(slower) > 1.1 * per_iteration(first[0])


@on(ARM)
def test_a_sweep_mixes_the_modes(target):
    Path("sweep.toml").write_text(
        '[run]\nengine = "gem5"\nsize = 0\niterations = 4\n'
        '[sweep]\nmode = ["se", "fs"]\nmechanism = ["call", "pipe"]\n'
    )
    done = xpc("sweep", "sweep.toml", "--out=sweep", "--jobs=1", "--gem5", GEM5, "--json")
    ran = {(row["mode"], row["mechanism"]) for row in json.loads(done.stdout)["rows"]}
    assert ran == {("se", "call"), ("fs", "call"), ("fs", "pipe")}


@on(ARM)
def test_the_script_runs_directly_under_gem5(target):
    boot(target, "--", "true")
    command = [*gem5.command(GEM5, Path("m5out")), ROOT / "configs/xpc/fs.py"]
    command += [compile_guest(target.isa, GUEST), "--", "nothing"]
    done = subprocess.run(command, env=gem5.environment(), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert Path("m5out/guest.out").read_text() == "started\n"
