"""xpc boot, checkpoints and --mode fs. Every test needs a kernel and a gem5."""

import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support import GEM5, UNDER_LINUX, compile_guest, on, per_iteration, run, xpc
from xpc.base.paths import ROOT
from xpc.linux import initramfs, kernel, qemu
from xpc.spec import gem5

pytestmark = pytest.mark.full

ARM = UNDER_LINUX[:1]
GUEST = "programs/linux_guest.c"
PIPE = ["--mode=fs", "--mechanism=pipe", "--size=0", "--iterations=4"]


def boot(target, *arguments, **options):
    return xpc("boot", "--isa", target.isa, "--gem5", GEM5, *arguments, **options)


def boot_bytes(target, *arguments, **options):
    """What a command that succeeds writes to standard output, as bytes."""
    command = [sys.executable, "-m", "xpc", "boot", "--isa", target.isa, "--gem5", GEM5, "--quiet"]
    done = subprocess.run([*command, *arguments], capture_output=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def guest(target, *orders, options=(), status=0):
    """linux_guest, as the command of `xpc boot`."""
    added = ["--quiet", "--add", compile_guest(target.isa, GUEST), *options]
    return boot(target, *added, "--", "./linux_guest", *orders, status=status)


def job(target, *orders, options=(), status=0):
    """The same as a job: how `xpc run` ended, and the guest's output."""
    folder = Path(f"run{len(list(Path().glob('run*')))}")
    options = [*target.options, "--mode=fs", f"--out={folder}", *options]
    done = xpc("run", *options, compile_guest(target.isa, GUEST), "--", *orders, status=status)
    return done, (folder / "guest.out").read_text()


def own_kernel(target):
    return ["--kernel", kernel.ensure(target.isa).vmlinux]


@on(UNDER_LINUX)
def test_boot_runs_a_command_on_the_users_files(target):
    Path("folder/inner").mkdir(parents=True)
    Path("folder/inner/a b").write_text("from the host\n")
    script = "cat 'folder/inner/a b'; nproc; exit 42"
    done = boot(target, "--add=folder", "--", "sh", "-c", script, status=42)
    assert "Linux version 6.1" in done.stderr
    assert done.stdout == "from the host\n1\n"
    again = boot(target, "--quiet", "--", "absent", status=127)
    assert again.stdout == "absent: No such file or directory\n"
    assert again.stderr == ""


@on(ARM)
def test_linux_boots_with_the_longest_lines(target):
    assert boot(target, "--set=line_size=128", "--", "echo", "up").stdout == "up\n"


@on(UNDER_LINUX)
def test_every_byte_goes_in_and_comes_out(target):
    like_the_kernel = b"reboot: Power down\r\n---[ end Kernel panic - not syncing: no ]---\r\n"
    data = bytes(range(256)) + like_the_kernel + random.Random(1).randbytes(140_000)
    Path("data").write_bytes(data)
    for cpu in ("atomic", target.cpu):
        options = ["--add=data", f"--cpu={cpu}", "--", "cat", "data", "/dev/stdin"]
        assert boot_bytes(target, *options, input=data[::-1]) == data + data[::-1]


@on(ARM)
def test_input_is_read_only_when_the_command_asks(target):
    reading, writing = os.pipe()
    os.write(writing, b"kept")
    assert boot_bytes(target, "--", "echo", "done", stdin=reading, timeout=1200) == b"done\n"
    assert os.read(reading, 8) == b"kept"
    os.close(reading)
    os.close(writing)


@on(ARM)
def test_the_kernels_messages_stay_out_of_the_output(target):
    script = "echo a; echo '<1>from the kernel' > /dev/kmsg; echo b"
    done = boot(target, "--quiet", "--", "sh", "-c", script)
    assert done.stdout == "a\nb\n"
    assert done.stderr.endswith("from the kernel\n")


@on(ARM)
def test_the_users_own_kernel_passes_bytes_and_powers_off(target):
    data = bytes(range(256)) + b"\r\n\n"
    assert boot_bytes(target, *own_kernel(target), "--", "cat", input=data) == data
    script = "echo 'reboot: Power down\r' > /dev/console; sleep 1; exit 9"  # as with no driver
    boot_bytes(target, *own_kernel(target), "--", "sh", "-c", script)


@on(ARM)
def test_added_files_keep_their_links_and_modes(target):
    Path("real/empty").mkdir(parents=True)
    Path("real/file").touch()
    os.link("real/file", "real/same")
    os.mkfifo("real/fifo")
    for name, mode in (("", 0o750), ("empty", 0o1777), ("file", 0o4640), ("fifo", 0o666)):
        Path("real", name).chmod(mode)
    for name, to in (("real/near", "file"), ("real/up", ".."), ("real/lost", "/no"), ("f", "real")):
        Path(name).symlink_to(to)
    wanted = [
        *("f 40750 0 ", "f/empty 41777 0 ", "f/file 104640 2 ", "f/same 104640 2 "),
        *("f/fifo 10666 1 ", "f/near 120777 1 file", "f/up 120777 1 ..", "f/lost 120777 1 /no"),
    ]
    orders = [f"stat:{line.split()[0]}" for line in wanted]
    assert guest(target, *orders, options=["--add=f"]).stdout.splitlines()[1:] == wanted


@on(UNDER_LINUX)
def test_a_job_finds_what_any_linux_has(target):
    program = compile_guest(target.isa, "programs/linux_system.c")
    assert [row["region"] for row in run(target, "--mode=fs", program)] == ["all"]


@on(ARM)
def test_hpi_runs_the_extensions_that_linux_offers(target):
    """AES's S-box of 0, and the second word of CRC-32's table."""
    options = ["--cpu=hpi", "--add", compile_guest(target.isa, GUEST), "--", "./linux_guest"]
    assert boot_bytes(target, *options, "extensions", timeout=1200).endswith(b"63636363 77073096\n")


@pytest.mark.parametrize("isa", ["arm", "x86"])
def test_a_command_under_qemu_finds_what_any_linux_has(isa):
    status, console = qemu.run(isa, compile_guest(isa, "programs/linux_system.c"))
    assert status == 0, console


@on(UNDER_LINUX)
def test_random_bytes_are_the_same_on_any_cpu_and_at_any_time(target):
    first = guest(target, "random", "random").stdout
    assert len(set(first.split())) == 1 + 4 + 3, "only AT_RANDOM comes twice"
    later = job(target, "sleep", "random", "random")[1]
    assert later.splitlines()[2:] == first.splitlines()[1:]


@pytest.mark.parametrize(
    ("script", "status", "said"),
    [
        ("poweroff", 0, "reboot: "),
        ("./linux_guest halt", 0, "reboot: System halted"),
        ("./linux_guest ask-init hang", 0, "reboot: "),
        ("reboot", 1, "told to restart"),
        ("echo b > /proc/sysrq-trigger", 1, "told to restart"),
        ("echo c > /proc/sysrq-trigger", 1, "xpc: Kernel panic - not syncing: sysrq"),
    ],
)
@on(UNDER_LINUX)
def test_the_machines_end_ends_the_command(target, script, status, said):
    options = ["--quiet", "--add", compile_guest(target.isa, GUEST), "--", "sh", "-c"]
    done = boot(target, *options, f"echo before; {script}; exit 9", status=status)
    assert done.stdout.replace("started\n", "") == "before\n"
    assert said in done.stderr.splitlines()[-1]


@on(ARM)
def test_a_job_fails_at_a_power_off_and_ends_at_m5_exit(target):
    done, output = job(target, "halt", status=1)
    assert "powered off before" in done.stderr
    assert output.startswith("started\n")
    done, output = job(target, "m5-exit", "hang", options=["--json"])
    assert (len(json.loads(done.stdout)["rows"]), output) == (1, "started\n")


@on(UNDER_LINUX)
def test_servers_are_asked_to_end_and_then_made_to(target):
    assert job(target, "servers")[1] == "started\nlast words\n"


@on(UNDER_LINUX)
def test_a_program_that_waits_for_a_timer_does_not_hang(target):
    ways = ["sleep", "alarm", "timer", "timerfd", "socket"] if target in ARM else ["sleep"]
    lines = guest(target, *(f"long-{way}" for way in ways)).stdout.splitlines()[1:]
    assert [line.split()[0] for line in lines] == ways
    assert all(line.split()[1] in ("16", "17") for line in lines)


@on(ARM)
def test_a_sleep_of_years_is_a_hang_and_one_of_seconds_none_on_stock_gem5(target):
    done = guest(target, "long-sleep", "for-ever", options=["--stock"], status=1)
    assert done.stdout == "started\nsleep 16\n"
    assert "a hang: no program ran" in done.stderr


@on(ARM)
def test_statistics_leave_out_the_unpacking_of_files(target):
    def counted(size):
        Path("file").write_bytes(bytes(size))
        boot(target, "--add=file", f"--out=out{size}", "--", "true")
        text = Path(f"out{size}/stats.txt").read_text()
        stats = dict(line.split()[:2] for line in text.splitlines() if " # " in line)
        committed = int(stats["system.cpu.commitStats0.numInsts"])
        assert int(stats["simInsts"]) == pytest.approx(committed, rel=0.01)
        return int(stats["simInsts"])

    assert counted(4 << 20) == pytest.approx(counted(1), rel=0.1)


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
    own = [*own_kernel(target), "--initramfs=root", "--stock"]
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
    done, output = job(target, "hang", status=1)
    assert "a hang: no program ran" in done.stderr
    assert output.startswith("started\n")


@on(ARM)
def test_the_limit_of_instructions_ends_the_run(target):
    done, output = job(target, "spin", options=["--max-instructions=1e6"], status=1)
    assert "the limit of 1000000 instructions" in done.stderr
    assert output.startswith("started\n")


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
