"""What `xpc scan` finds, what it will not rewrite, and the input that it refuses."""

import os
import struct
import subprocess
import sys
from pathlib import Path

import pytest

from scan_programs import EXIT, VMFUNC, assemble, function, native, scan
from support import refusal, xpc
from xpc.base.errors import InputError

R, RX = 4, 5


def elf(name, loads=((RX, 0x1000, 0x401000, 16),), contents=None, machine=62, kind=2, size=0x5000):
    """A file of segments, each given by its flags, offset, address and size."""
    data = bytearray(size)
    header = (b"\x7fELF\2\1\1", kind, machine, 1, 0, 64, 0, 0, 64, 56, len(loads), 0, 0, 0)
    struct.pack_into("<16sHHIQQQIHHHHHH", data, 0, *header)
    for number, (flags, offset, address, length) in enumerate(loads):
        fields = (1, flags, offset, address, address, length, length, 4096)
        struct.pack_into("<IIQQQQQQ", data, 64 + 56 * number, *fields)
    for offset, some in (contents or {}).items():
        data[offset : offset + len(some)] = some
    Path(name).write_bytes(data)
    return Path(name)


PAGES = {
    "before and after a segment": (
        [(RX, 0x1800, 0x401800, 16)],
        {0xFFD: VMFUNC, 0x1000: VMFUNC, 0x1FFD: VMFUNC, 0x2000: VMFUNC},
        [0x401000, 0x401FFD],
    ),
    "across pages": ([(RX, 0x1000, 0x401000, 0x1001)], {0x1FFF: VMFUNC}, [0x401FFF]),
    "across segments": (
        [(RX, 0x3000, 0x401000, 16), (RX, 0x1000, 0x402000, 16)],
        {0x3FFE: VMFUNC[:2], 0x1000: VMFUNC[2:]},
        [0x401FFE],
    ),
    "across segments in one page": (
        [(RX, 0x1000, 0x401000, 16), (RX, 0x3010, 0x401010, 16)],
        {0x100F: VMFUNC[:1], 0x3010: VMFUNC[1:]},
        [0x40100F],
    ),
    "data loaded into a page of code": (
        [(RX, 0x1000, 0x401000, 16), (R, 0x3800, 0x401800, 0x1000)],
        {0x3800: VMFUNC, 0x4000: VMFUNC},
        [0x401800],
    ),
    "neighbours only in the file": (
        [(RX, 0x1000, 0x401000, 16), (RX, 0x2000, 0x403000, 16)],
        {0x1FFF: VMFUNC},
        [],
    ),
    "into a page of data": (
        [(RX, 0x1000, 0x401000, 16), (R, 0x2000, 0x402000, 16)],
        {0x1FFF: VMFUNC, 0x2004: VMFUNC},
        [],
    ),
}


@pytest.mark.parametrize("name", PAGES)
def test_whole_executable_pages_are_searched(name):
    loads, contents, addresses = PAGES[name]
    matches = scan(elf("file", loads, contents), status=int(bool(addresses)))["matches"]
    assert [match["address"] for match in matches] == addresses
    assert not any(match["rewritable"] for match in matches)


def test_folders_count_each_file_once_and_skip_the_rest():
    Path("top/below").mkdir(parents=True)
    elf("top/below/found", contents={0x1000: VMFUNC})
    elf("top/clean")
    elf("top/arm", machine=183)
    elf("top/object", kind=1)
    elf("top/short", size=0x1004)
    Path("top/text").write_bytes(VMFUNC)
    os.mkfifo("top/pipe")
    os.link("top/clean", "top/hard")
    for name, target in {"a-link": "below/found", "loop": ".", "broken": "absent"}.items():
        Path("top", name).symlink_to(target)
    document = scan("top", "top/below", "top/clean")
    assert (document["schema"], document["scanned"], document["executable_bytes"]) == (1, 2, 8192)
    assert [match["file"] for match in document["matches"]] == ["top/below/found"]
    skipped = {"another ISA": 1, "not linked": 1, "damaged": 1, "not ELF": 2, "broken link": 1}
    assert document["skipped"] == skipped
    assert document["warnings"] == ["top/short is an ELF file that is damaged or cut short"]


def test_a_name_stays_text():
    shown = xpc("scan", elf("[red]\x1b[2J", contents={0x1000: VMFUNC}), status=1).stdout
    assert "[red]\\x1b[2J  0x401000  unknown" in shown
    assert "Found 1 match in 1 file (1 unknown); 0 can be rewritten." in shown


HIDDEN = ".byte 0xB8, 0x0F, 0x01, 0xD4, 0x00, 0xC3"
"""Data that would decode as a move and a return."""
LOCKED = "1: lock add dword ptr [rdi], 0xD4010F; ret"
UNSAFE = {
    "after a return": (f"ret; {HIDDEN}", "no known path"),
    "jumped over": (f"jmp 1f; {HIDDEN}; 1: ret", "no known path"),
    "called over": (f"call 1f; {HIDDEN}; 1: pop rax; ret", "no known path"),
    "after an exit": (f"{EXIT}; {HIDDEN}", "no known path"),
    "behind an unknown table": (f"jmp [rax * 8 + rbx]; {HIDDEN}", "no known path"),
    "after a call": (f"lea rdi, [rip + 1f]; call _start; 1: {HIDDEN}", "read as data"),
    "read by itself": ("1: mov eax, 0xD4010F; mov bl, [1b + 2]; ret", "read as data"),
    "among bad bytes": ("call _start; mov eax, 0xD4010F; .byte 6", "do not decode"),
    "an object": (f"nop; .type o, @object; o: {HIDDEN}; .size o, 6", "data object"),
    "overlapping": ("jz 1f + 1; 1: mov eax, 0xD4010F90; nop; nop; nop; ret", "overlap"),
    "lock skipped": (f"jz 1f + 1; {LOCKED}", "into the middle"),
    "lock skipped by unknown code": (f"{LOCKED}; jmp 1b + 1", "into the middle"),
    "lock skipped from afar": (f"{LOCKED}; .skip 70000; jmp 1b + 1", "into the middle"),
    "label inside": (".byte 0xB8; patched: .long 0xD4010F; ret", "into the middle"),
    "read from afar": ("1: mov eax, 0xD4010F; ret; mov al, [rip + 1b + 1]", "read as data"),
    "written from afar": (
        "1: mov eax, 0xD4010F; ret; mov dword ptr [rip + 1b + 1], 0",
        "read as data",
    ),
    "short": ("ret 0x010F; .byte 0xD4", "too short"),
    "rsp twice": ("mov [rsp + 0xD4010F], rsp; ret", "stack pointer"),
    "below the red zone": ("mov dword ptr [rsp - 136], 0xD4010F; ret", "below the red zone"),
    "far call": ("call fword ptr [rax + 0xD4010F]; ret", "far branch"),
}


@native
def test_what_may_be_unsafe_is_reported_and_nothing_is_written():
    parts = [function("_start", f"mov ebx, 0xD4010F; {EXIT}")]
    parts += [
        function(f"f{n}", body) + ".skip 600\n" for n, (body, _) in enumerate(UNSAFE.values())
    ]
    Path("out").write_text("old")
    document = scan(assemble("".join(parts)), "--rewrite", "out")
    safe, *others = document["matches"]
    assert safe["rewritable"]
    for (name, (_, reason)), match in zip(UNSAFE.items(), others, strict=True):
        assert not match["rewritable"], name
        assert reason in match["detail"], name
    assert (document["written"], Path("out").read_text()) == (None, "old")


MOVE = function("_start", "mov eax, 0xD4010F; ret")
SHADOW_STACK = """.section .note.gnu.property, "a", @note; .balign 8
.long 4, 16, 5; .asciz "GNU"; .long 0xC0000002, 4, 2, 0"""
UNSAFE_FILES = {
    "no function": (f"_start: call rax; {HIDDEN}", [], "no function symbol"),
    "constants": (
        f"_start: ret; .section .rodata; {HIDDEN}",
        ["-static", "-Wl,-z,noseparate-code"],
        ".rodata is data",
    ),
    "text relocations": (MOVE + ".quad _start", ["-shared", "-Wl,-z,notext"], "text relocations"),
    "huge bss": (MOVE + ".bss; .skip 1 << 30", [], "past 1 GiB"),
    "go": (MOVE + '.section .gopclntab, "a"; .byte 0', [], "Go runtime"),
    "kernel": (MOVE, ["-static", "-Wl,-Ttext-segment=0xffffffff81000000"], "kernel code"),
    "shadow stack": (function("_start", "jmp [rax + 0xD4010F]") + SHADOW_STACK, [], "shadow stack"),
}


@native
@pytest.mark.parametrize("name", UNSAFE_FILES)
def test_some_files_cannot_be_rewritten(name):
    source, flags, reason = UNSAFE_FILES[name]
    document = scan(assemble(source, *flags), "--rewrite", "out")
    assert reason in document["matches"][0]["detail"]
    assert document["warnings"] == ["out is not written: 1 match cannot be removed safely"]
    assert not Path("out").exists()


@native
def test_the_table_says_what_was_done():
    shown = xpc("scan", assemble(function("_start", "vmfunc; ret")), "--rewrite", "out").stdout
    assert "a real VMFUNC, replaced by NOPs" in shown
    assert shown.endswith("Wrote out, which scans clean.\n")


def test_the_output_is_scanned_again():
    """The new count of program headers, 0x10F, would come before a D4 in an executable page."""
    loads = [(RX, 0, 0x400000, 0x5000), *[(R, 0, 0x300000, 0)] * (0x10F - 3)]
    contents = {24: struct.pack("<Q", 0x404000), 58: b"\xd4", 0x4000: b"\xb8\x0f\x01\xd4\0\xc3"}
    done = xpc("scan", elf("file", loads, contents), "--rewrite", "out", status=1)
    assert "the result would hold the bytes at 0x400038" in done.stderr
    assert [path.name for path in Path().iterdir()] == ["file"]


def test_files_that_cannot_be_scanned_are_refused():
    Path("text").write_text("text")
    os.truncate(elf("huge"), (1 << 30) + 1)
    os.truncate(elf("stump"), 30)
    complaints = {
        "text": "not an ELF file",
        "huge": "limit of 1 GiB",
        "stump": "damaged",
        elf("short", size=0x1004): "damaged",
        elf("arm", machine=183): "for AArch64",
        elf("object", kind=1): "not an executable or a shared object",
        elf(
            "many", [(RX, 0, 0, 1 << 19)], {4096: VMFUNC * 100001}, size=1 << 19
        ): "limit of 100000",
    }
    for name, complaint in complaints.items():
        with pytest.raises(InputError, match=f"^{name} .*{complaint}"):
            scan(name)
    assert refusal("scan", "arm") == "xpc: arm is for AArch64; xpc scan reads x86-64"
    assert refusal("scan", "absent") == "xpc: absent: No such file or directory"


def test_the_output_cannot_be_the_input_or_anything_but_a_file():
    before = elf("file").read_bytes()
    Path("link").symlink_to("file")
    os.mkfifo("pipe")
    complaints = {"link": "is the input", "pipe": "not a regular file", "no/out": "not a folder"}
    for out, complaint in complaints.items():
        with pytest.raises(InputError, match=complaint):
            scan("file", "--rewrite", out)
    assert "one ELF file" in refusal("scan", "file", "link", "--rewrite", "out")
    assert "is a folder" in refusal("scan", ".", "--rewrite", "out")
    assert Path("file").read_bytes() == before


def test_other_commands_do_not_load_the_scanner():
    code = "import sys, xpc.cli; xpc.cli.make_app(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "xpc.cli.scan" in loaded
    assert "xpc.scanning" not in loaded
