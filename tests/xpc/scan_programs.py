"""Small native programs for the tests of `xpc scan`, and a harness that shows all machine state."""

import contextlib
import io
import json
import platform
import random
import shutil
import subprocess
from pathlib import Path

import pytest
from elftools.elf.elffile import ELFFile

from xpc.cli import make_app

VMFUNC = b"\x0f\x01\xd4"
REGISTERS = ["rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi"]
REGISTERS += [f"r{number}" for number in range(8, 16)]
ARITHMETIC_FLAGS, TRAP_FLAG = 0x8D5, 0x100
EXIT = "mov eax, 60; xor edi, edi; syscall"

native = pytest.mark.skipif(
    (platform.system(), platform.machine()) != ("Linux", "x86_64") or not shutil.which("gcc"),
    reason="the tests of `xpc scan` need gcc on an x86-64 Linux host",
)


def has(feature):
    return feature in Path("/proc/cpuinfo").read_text().split()


def build(name, source, *flags, compiler="gcc"):
    """Compiles `source`, whose language is that of `name`, in the current folder."""
    Path(name).write_text(source + "\n")
    program = Path(name).with_suffix("").absolute()
    subprocess.run([compiler, name, "-o", program, *flags], check=True)
    return program


def function(name, body):
    return f".type {name}, @function\n{name}:\n{body}\n.size {name}, . - {name}\n"


def assemble(source, *flags, name="program"):
    head = '.intel_syntax noprefix\n.section .note.GNU-stack, ""\n.text\n.globl _start\n'
    return build(f"{name}.s", head + source, "-nostdlib", *(flags or ["-static"]))


def output(program, *arguments, **options):
    command = [program, *arguments]
    return subprocess.run(command, capture_output=True, check=True, timeout=30, **options).stdout


def scan(*arguments, status=1):
    """The command's JSON. It runs in this process, since starting one takes longer than it."""
    with contextlib.redirect_stdout(io.StringIO()) as shown:
        ended = make_app()(["scan", *map(str, arguments), "--json"], standalone_mode=False)
    document = json.loads(shown.getvalue())
    assert ended == status, [match for match in document["matches"] if not match["rewritable"]]
    return document


def segments(program):
    with program.open("rb") as file:
        return [segment.header for segment in ELFFile(file).iter_segments()]


def count_in_pages(program):
    """A second opinion, which shares no code with the command."""
    data = program.read_bytes()
    return sum(
        data[s.p_offset & -4096 : (s.p_offset + s.p_filesz + 4095) & -4096].count(VMFUNC)
        for s in segments(program)
        if s.p_type == "PT_LOAD" and s.p_flags & 1
    )


def rewrite(program):
    """The rewritten program, and what was found in the original."""
    out = program.with_name(program.name + ".clean")
    matches = scan(program, "--rewrite", out, status=0)["matches"]
    assert count_in_pages(out) == 0
    return out, matches


# Each case starts from random registers, flags and memory, and single-steps under a signal handler
# that spoils what lies below the red zone. `cell` is memory for cases to use, and is 0xD4010F above
# the initial rsp. The stack is at a low address, so that it survives a write to esp.
_PARTS = dict.fromkeys([*REGISTERS, "flags"], 8)
_PARTS |= {"vectors": 256, "red zone": 128, "stack": 128, "memory": 256}
_HARNESS = f"""
.bss
.balign 4096
signal_stack: .skip 0x10000
stack_bottom: .skip 0x1001
stack: .skip 0xD4010F - 128
memory: .skip 128
cell: .skip 0x100000
state: .skip {sum(_PARTS.values())}
.data
action: .quad spoil, 0x0C000004, resume, 0
alternate: .quad signal_stack, 0, 0x10000
.text
spoil:
    mov rdi, [rdx + 160]
    sub rdi, 128 + 256
    cmp rdi, offset stack_bottom; jb 1f
    cmp rdi, offset stack; ja 1f
    mov ecx, 256; mov al, 0x5A; rep stosb
1:  ret
resume: mov eax, 15; syscall
.type prepare, @function
prepare:
    lea rdi, [stack - 128]; mov ecx, 256; rep movsb
    lea rdi, [memory]; mov ecx, 256; rep movsb
    {"; ".join(f"movups xmm{n}, [rsi + {16 * n}]" for n in range(16))}
    ret
.type report, @function
report:
    {"; ".join(f"movups [state + {136 + 16 * n}], xmm{n}" for n in range(16))}
    lea rdi, [state + 392]
    lea rsi, [stack - 128]; mov ecx, 256; rep movsb
    lea rsi, [memory]; mov ecx, 256; rep movsb
    mov eax, 1; mov edi, 1; lea rsi, [state]; mov edx, {sum(_PARTS.values())}; syscall
    ret
_start:
    mov eax, 131; lea rdi, [alternate]; xor esi, esi; syscall
    mov eax, 13; mov edi, 5; lea rsi, [action]; xor edx, edx; mov r10d, 8; syscall
    jmp case0
.type spoil, @function; .size spoil, . - spoil
"""


def harness(cases, seed=0):
    """A program that runs each piece of assembly, and writes out the state that it leaves."""
    chance = random.Random(seed)
    noise = ", ".join(str(chance.getrandbits(64)) for _ in range(512))
    parts = [_HARNESS, f".data\nnoise: .quad {noise}\n.text"]
    for number, case in enumerate(cases):
        flags = chance.getrandbits(12) & ARITHMETIC_FLAGS | TRAP_FLAG
        lines = [
            f"lea rsp, [state - 8]; lea rsi, [noise + {chance.randrange(3000)}]; call prepare",
            *(f"movabs {r}, {chance.getrandbits(64)}" for r in REGISTERS if r != "rsp"),
            f"push {flags}; popfq; lea rsp, [stack]",
            case,
            "xchg rsp, [state + 32]; lea rsp, [state - 8]; pushfq; push 0; popfq",
            "pop qword ptr [state + 128]",
            *(f"mov [state + {8 * n}], {r}" for n, r in enumerate(REGISTERS) if r != "rsp"),
            f"call report; jmp case{number + 1}",
        ]
        parts.append(function(f"case{number}", "\n".join(lines)))
    return assemble("\n".join([*parts, f"case{len(cases)}: {EXIT}"]))


def differences(cases, first, second):
    """For each case after which two programs differ, the parts of the state that do."""
    outputs, at, differing = (output(first), output(second)), 0, {}
    assert [len(text) for text in outputs] == [len(cases) * sum(_PARTS.values())] * 2
    for case in cases:
        for name, size in _PARTS.items():
            if outputs[0][at : at + size] != outputs[1][at : at + size]:
                differing.setdefault(case, []).append(name)
            at += size
    return differing
