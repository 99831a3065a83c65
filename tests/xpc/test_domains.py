"""`xpc cc --domain` and `--stubs`."""

import re
import shutil
from pathlib import Path

import pytest

import support
from support import EMBEDDED, HERE, per_iteration, refusal, run, xpc

SOURCES = HERE / "programs/domains"
ARM = EMBEDDED[0]


def library(isa, text=None, *flags):
    source = SOURCES / "library.c"
    if text:
        (source := Path("library.c")).write_text(text)
    xpc("cc", "--isa", isa, *flags, "-c", source, "-o", "library.o")
    return "--domain=lib=library.o"


def build(isa, policy="high", *more, source=SOURCES / "user.c"):
    xpc("cc", "--isa", isa, library(isa), f"--domain-policy={policy}", *more, source, "-o", "user")


def crash(target, what):
    return xpc("run", *target.options, "user", "--", what, status=1).stderr


@support.on([*EMBEDDED, support.Target("gem5", "x86", "o3")], full=support.EVERY)
def test_a_library_works_in_its_domain_and_each_policy_costs_more(target):
    cycles = []
    for policy in ("low", "integrity", "high"):
        build(target.isa, policy)
        (row,) = run(target, "user")
        assert row["breakdown"]["trampoline"] > 0
        cycles.append(row["instructions"])
    assert cycles == sorted(set(cycles))


@support.on(EMBEDDED[:2], full=EMBEDDED)
def test_a_library_reaches_only_what_it_is_lent(target):
    build(target.isa)
    assert re.search(r"in lib.peek\S* of the domain lib", crash(target, "read"))
    said = crash(target, "write")
    assert "of the domain libc" in said and "the secret is 7" in said
    assert "in lib.peek" in crash(target, "stack")
    assert "of the domain libc" in crash(target, "overrun")
    assert "in libc.srand" in crash(target, "libc")
    run(target, "user", "--", "vandal")
    run(target, "user", "--", "peek at registers")


@support.on(EMBEDDED[:2], full=EMBEDDED)
def test_the_stub_guards_the_stack_and_the_registers_with_no_help_from_the_proxy(target):
    build(target.isa, "integrity")
    assert "in lib.peek" in crash(target, "stack")
    run(target, "user", "--", "vandal")
    xpc("run", *target.options, "user", "--", "peek at registers", status=1)
    build(target.isa, "low")
    run(target, "user", "--", "stack")


@pytest.mark.parametrize("flags", [["-O0"], ["-g", "-Wall", "-Werror"]], ids=str)
@support.on(EMBEDDED[:2], full=EMBEDDED)
def test_stubs_compile_under_the_usual_flags(target, flags):
    own = ["--isa", target.isa, library(target.isa)]
    xpc("cc", *own, *flags, "-c", SOURCES / "user.c")
    xpc("cc", *own, "user.o", "-o", "user")
    run(target, "user")


def test_a_program_may_be_compiled_apart_or_be_cxx_and_has_layouts():
    shutil.copy(SOURCES / "user.c", "user.cc")
    flag = library("arm")
    xpc("cc", flag, f"-I{SOURCES}", "-c", "user.cc")
    xpc("cc", flag, "user.o", "-o", "user")
    assert len(run(ARM, "user", "--layouts=2")) == 2


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        ("_Thread_local int x = 1;", [], "thread-local"),
        ("int f(void); __attribute__((constructor)) void g(void) { f(); }", [], "constructors"),
        ("void f(char *); void g(void) { char b[99]; f(b); }", ["-fstack-protector-all"], "-fno-"),
    ],
)
def test_what_a_domain_cannot_hold_is_refused(text, flags, cause):
    assert cause in refusal("cc", library("arm", text, *flags), SOURCES / "user.c")


def test_bad_requests_are_refused_by_name():
    flag = library("arm")
    Path("a.c").write_text('#include "library.h"\nint main(void) { by_value((struct pair){0}); }')
    assert "by_value cannot be called across domains" in refusal("cc", flag, f"-I{SOURCES}", "a.c")
    assert "NAME=FILE" in refusal("cc", "--domain=library.o", "a.c")
    assert "no file" in refusal("cc", "--domain=a=nothing.o", "a.c")
    assert "both lib and other" in refusal("cc", flag, "--domain=other=library.o", "a.c")
    said = xpc("cc", "-DPOLICY=0", SOURCES / "exporter.c", status=2).stderr
    assert "needs xpc cc --stubs" in said


@support.on(support.PRINCIPAL)
def test_stubs_across_processes_take_work_out_of_the_proxy(target):
    for name in ("importer", "exporter"):
        flags = ["--stubs", "-DPOLICY=DIPC_HIGH", SOURCES / f"{name}.c", "-o", name]
        xpc("cc", "--isa", target.isa, *flags)
    stubs, proxy = run(target, "importer", "exporter")
    assert per_iteration(stubs, "trampoline") < 0.8 * per_iteration(proxy, "trampoline")
    assert per_iteration(stubs) < per_iteration(proxy)
