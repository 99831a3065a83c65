"""Whole programs of every kind run as before once they are rewritten."""

import os
import shutil
import struct
import subprocess
from pathlib import Path

import pytest

from scan_programs import (
    EXIT,
    assemble,
    build,
    count_in_pages,
    function,
    native,
    output,
    rewrite,
    scan,
    segments,
)

pytestmark = native

WORK = """
volatile unsigned sink;
__attribute__((noinline)) unsigned work(unsigned kind, unsigned x) {
    switch (kind) {
    case 0: return x + 1;
    case 1: sink = x; return x * 3;
    case 2: return x ^ 0xD4010F;
    case 3: sink = 0xD4010F; return sink - x;
    case 4: return x >> 3;
    case 5: return x * 0xD4010F;
    default: return 0;
    }
}
"""
MAIN = """
#include <link.h>
#include <stdio.h>
#include <sys/auxv.h>
unsigned work(unsigned, unsigned);
__thread unsigned local = 7;
char zeros[1 << 20];
int main(int count, char **arguments) {
    if (count > 1)
        return !fwrite((void *)getauxval(AT_PHDR), sizeof(ElfW(Phdr)), getauxval(AT_PHNUM), stdout);
    for (unsigned kind = 0; kind < 7; kind++)
        printf("%u\\n", work(kind, local++ + zeros[sizeof zeros - 1 - kind]));
}
"""
KINDS = {
    "static": ["-static"],
    "static-pie": ["-static-pie"],
    "pie": [],
    "fixed addresses": ["-fno-pie", "-no-pie"],
    "stripped": ["-s"],
    "stripped static": ["-static", "-s"],
    "headers among code": ["-Wl,-z,noseparate-code"],
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_program_runs_and_finds_its_headers(kind):
    program = build("program.c", WORK + MAIN, "-O2", *KINDS[kind])
    clean, matches = rewrite(program)
    assert len(matches) == count_in_pages(program) >= 3
    assert output(clean) == output(program) != b""

    data, table = clean.read_bytes(), segments(clean)
    (start,) = struct.unpack_from("<Q", data, 32)
    assert output(clean, "headers") == data[start : start + 56 * len(table)]
    loads = [segment for segment in table if segment.p_type == "PT_LOAD"]
    (holder,) = [s for s in loads if s.p_offset <= start < s.p_offset + s.p_filesz]
    assert holder.p_vaddr - holder.p_offset == loads[0].p_vaddr - loads[0].p_offset
    assert [(s.p_flags, s.p_paddr - s.p_vaddr) for s in loads[-2:]] == [(4, 0), (5, 0)]
    assert loads == sorted(loads, key=lambda segment: segment.p_vaddr)


def test_a_program_without_section_headers():
    program = build("program.c", WORK + MAIN, "-O2")
    data = bytearray(program.read_bytes())
    data[40:48], data[60:64] = bytes(8), bytes(4)
    program.write_bytes(data)
    clean, matches = rewrite(program)
    assert len(matches) == 3
    assert output(clean) == output(program)


def test_a_shared_object():
    library = build("work.c", WORK, "-O2", "-fPIC", "-shared", "-s").rename("libwork.so")
    program = build("main.c", MAIN, "-L.", "-lwork")
    environment = os.environ | {"LD_LIBRARY_PATH": "."}
    before = output(program, env=environment)
    clean, matches = rewrite(library)
    clean.replace(library)
    assert len(matches) == 3
    assert output(program, env=environment) == before


THROWING = r"""
#include <cstdio>
#include <execinfo.h>
volatile unsigned sink;
extern "C" void through();
extern "C" void thrower() {
    void *frames[3];
    backtrace(frames, 3);
    printf("%td\n", (char *)frames[1] - (char *)through);
    throw 5;
}
asm("far: jmp thrower; .org far + 0x2BFEF1 - 6\n"
    "through: .cfi_startproc; push %rax; .cfi_def_cfa_offset 16; call far\n"
    "pop %rax; .cfi_def_cfa_offset 8; ret; .cfi_endproc");
int main() {
    try {
        through();
    } catch (int thrown) {
        sink = 0xD4010F;
        printf("%d %u\n", thrown, sink);
    }
}
"""


@pytest.mark.skipif(not shutil.which("g++"), reason="there is no g++")
def test_exceptions_and_backtraces_pass_a_rewritten_call():
    program = build("program.cc", THROWING, "-O1", "-s", compiler="g++")
    clean, matches = rewrite(program)
    assert sorted(match["case"] for match in matches) == ["branch", "immediate"]
    assert output(clean) == output(program) == b"6\n5 %d\n" % 0xD4010F


def status(program):
    return subprocess.run([program], timeout=30).returncode


def test_the_entry_point_alone_shows_what_is_code():
    source = "_start: mov edi, 0xD4010F; mov eax, 60; syscall"
    clean, _ = rewrite(assemble(source, "-static", "-s"))
    assert status(clean) == 0x0F


def test_data_after_a_function_are_left_alone():
    body = "mov edi, 0xD4010F; add edi, [rip + 1f]; mov eax, 60; syscall; 1: .long 6"
    clean, _ = rewrite(assemble(function("_start", body)))
    assert status(clean) == 0x0F + 6


def test_a_match_that_runs_on_into_data_is_removed_from_its_instruction():
    body = "xor edi, edi; jmp 2f; 1: mov eax, 60; syscall; 2: jmp [rip + 0x0F000000]; .byte 1, 0xD4"
    clean, (match,) = rewrite(assemble(function("_start", body)))
    assert match["case"] == "spanning"
    assert clean.read_bytes()[match["offset"] + 1 :][:2] == b"\x01\xd4"


def test_a_stub_moves_if_the_jump_to_it_would_hold_the_bytes():
    def made(padding, size):
        body = f".skip {padding}, 0x90; mov edi, 0xD4010F; mov eax, 60; syscall"
        return assemble(function("_start", body) + f".bss; .skip {size}")

    def first_try(program):
        clean, (match,) = rewrite(program)
        stubs = [segment for segment in segments(clean) if segment.p_type == "PT_LOAD"][-1]
        return clean, stubs.p_vaddr - (match["address"] + 4)

    padding, size = 0x1000 - 0x10F - 5, 0xD00000
    _, offset = first_try(made(padding, size))
    clean, offset = first_try(made(padding, size + 0xD4010F - offset))
    assert offset == 0xD4010F
    assert status(clean) == 0x0F


def test_a_clean_program_is_copied_as_it_is():
    program = assemble(function("_start", EXIT))
    clean, matches = rewrite(program)
    assert matches == []
    assert clean.read_bytes() == program.read_bytes()


def test_the_output_replaces_an_old_file_and_has_the_mode_of_the_input():
    program = assemble(function("_start", f"mov ebx, 0xD4010F; {EXIT}"))
    program.chmod(0o751)
    before = program.read_bytes()
    Path("old").write_text("old")
    os.link("old", "out")
    assert scan(program, "--rewrite", "out", status=0)["written"] == "out"
    assert Path("out").stat().st_mode & 0o7777 == 0o751
    assert (program.read_bytes(), Path("old").read_text()) == (before, "old")
    assert {path.name for path in Path().iterdir()} == {"old", "out", "program", "program.s"}
    assert scan("out", status=0)["matches"] == []
