"""The C library does the same work under every mechanism, and is safe in overlapping handlers."""

import signal
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from support import EMBEDDED, HOST, UNDER_LINUX, USUAL, compile_guest, on, run, xpc
from xpc.spec.catalog import SHIPPED


def guest(isa, name):
    """The compiler must not reason about malloc."""
    return compile_guest(isa, f"programs/{name}.c", "-fno-builtin")


def on_the_host(check):
    command = [guest(HOST, "allocator"), check]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


@pytest.mark.parametrize("check", ["contents", "limits", "untouched", "steady", "reuse", "overlap"])
def test_the_allocator_on_the_host(check):
    done = on_the_host(check)
    assert done.returncode == 0, done.stderr


def test_a_second_free_is_named():
    done = on_the_host("twice")
    assert done.returncode == -signal.SIGABRT and "already free" in done.stderr


@on(EMBEDDED, full=USUAL)
def test_the_allocator_in_a_simulator(target):
    xpc("run", *target.options, guest(target.isa, "allocator"), "--", "briefly")


@on(EMBEDDED[:1])
def test_a_program_may_bring_its_own_malloc(target):
    xpc("run", *target.options, guest(target.isa, "own_malloc"), "--set=shared.copies=2")


@pytest.mark.full
def test_new_comes_from_our_allocator():
    Path("new.cc").write_text(
        "#include <malloc.h>\n"
        "struct alignas(256) Wide { char bytes[256]; };\n"
        "int main() {\n"
        "    Wide *volatile wide = new Wide;\n"
        "    char *volatile bytes = new char[25];\n"
        "    const bool right = (long)wide % 256 == 0 && malloc_usable_size(bytes) == 40;\n"
        "    delete wide;\n"
        "    delete[] bytes;\n"
        "    return !right;\n"
        "}\n"
    )
    xpc("cc", "--isa", HOST, "new.cc", "-o", "new")
    subprocess.run("./new", check=True)


@pytest.mark.full
def test_a_static_variable_has_our_guard_and_may_throw():
    Path("guard.cc").write_text(
        "static int tries;\n"
        "static int make() { if (++tries == 1) throw 0; return 7; }\n"
        "static int get() { static int value = make(); return value; }\n"
        "int main() {\n"
        "    try { get(); } catch (int) {}\n"
        "    return get() + get() != 14 || tries != 2;\n"
        "}\n"
    )
    xpc("cc", "--isa", HOST, "guard.cc", "-o", "guard")
    subprocess.run("./guard", check=True, timeout=60)
    assert b"recursive initialization" not in Path("guard").read_bytes()  # libc++abi's message


@pytest.mark.full
def test_call_once_is_ours_and_may_throw():
    Path("once.cc").write_text(
        "#include <mutex>\n"
        "static int tries;\n"
        "static std::once_flag flag;\n"
        "static void once() { std::call_once(flag, [] { if (++tries == 1) throw 0; }); }\n"
        "int main() {\n"
        "    try { once(); } catch (int) {}\n"
        "    once(), once();\n"
        "    return tries != 2;\n"
        "}\n"
    )
    xpc("cc", "--isa", HOST, "-g", "once.cc", "-o", "once")
    subprocess.run("./once", check=True, timeout=60)
    assert b"xpc_left_behind" in Path("once").read_bytes()  # which libc++'s would not bring in
    assert b"pthread_cond_broadcast" not in Path("once").read_bytes()


def check_the_same_work(rows, target, mode):
    mechanisms = {
        name for name in SHIPPED.for_any_service if SHIPPED.mechanisms[name].fits(target.isa, mode)
    }
    assert {row["counters"]["syscalls"] for row in rows if row["region"] != "work"} == {0}
    for region, spread in (("small", 0), ("large", 0), ("locks", 0.02)):
        counts = {row["mechanism"]: row["instructions"] for row in rows if row["region"] == region}
        assert set(counts) == mechanisms
        assert max(counts.values()) <= (1 + spread) * min(counts.values()), (region, counts)


@on(EMBEDDED, full=USUAL)
def test_the_library_does_the_same_work_under_every_mechanism(target):
    check_the_same_work(run(target, guest(target.isa, "library_work")), target, "se")


@on([], full=UNDER_LINUX)
def test_it_does_that_work_under_linux_too(target):
    program = guest(target.isa, "library_work")
    rows = run(target, program, "--mode=fs", "--cpu=atomic")
    check_the_same_work(rows, target, "fs")
    emulated = run(target, program, "--cpu=atomic", "--mechanism=call")
    plain = [row for row in rows if row["mechanism"] == "call"]
    for here, there in zip(plain, emulated, strict=True):
        if here["region"] != "work":
            assert here["instructions"] == there["instructions"], here["region"]


def check_whole_lines(target, mechanisms, *options):
    program = guest(target.isa, "overlapping_handlers")
    mechanisms = [name for name in mechanisms if target.isa in SHIPPED.mechanisms[name].isas]
    chosen = ["--mechanism", ",".join(mechanisms), "--set=cores=3", "--out=o", *options]
    xpc("run", *target.options, program, *chosen)
    lines = Counter(Path("o/guest.out").read_text().splitlines())
    assert lines == {16 * letter: 2 * 12 * len(mechanisms) for letter in "abc"}


@on(EMBEDDED, full=USUAL)
def test_overlapping_handlers_keep_their_memory_and_their_lines(target):
    check_whole_lines(target, ["call", "xpc", "sel4", "dipc-high", "skybridge"])


@on([], full=UNDER_LINUX)
def test_overlapping_handlers_under_linux(target):
    check_whole_lines(target, ["xpc", "skybridge"], "--mode=fs", "--cpu=atomic")


@on(EMBEDDED, full=USUAL)
def test_a_call_that_is_unwound_leaves_no_lock_held(target):
    program = guest(target.isa, "unwound_in_library")
    mechanisms = "xpc,skybridge" if target.isa == "x86" else "xpc"
    xpc("run", *target.options, program, "--mechanism", mechanisms, "--max-instructions=3e6")
