"""A rewritten instruction leaves the host's registers, flags, memory and red zone as it did."""

import random

import pytest
from elftools.elf.elffile import ELFFile

from scan_programs import REGISTERS, differences, harness, has, native, rewrite

pytestmark = native

AT_CELL = "lea rdi, [cell]; "
SUM_AT_CELL = "lea rdi, [cell - 0xD401 - 24]; mov ecx, 24; "
BELOW_CELL = "lea rax, [cell - 0xD4010F]; "
BACK = 0x100000000 - 0xFFD4010F
SEEN = "mov r8, [rsp]; ret"
"""A callee that shows its return address."""


def far(branch, size, there="not r9"):
    """A branch whose offset is 0xFFD4010F."""
    return f"jmp 2f; 1: {there}; jmp 3f; .org 1b + {BACK - size}; 2: {branch} 1b; 3:"


CALLEE = f".subsection 1; 9: {SEEN}; .subsection 0; "


def rip(instruction, distance=0xD4010F):
    there = f"[1f + {distance}]"
    return f"mov {there}, r10; {instruction}; 1: mov r11, {there}"


CASES = {
    "spanning": [
        "mov edx, 16; mov al, 0x0F; add esp, edx",
        "mov edx, 16; jmp 1f; .byte 0x0F; 1: add esp, edx",
        "mov edx, 16; test ebx, ebx; js 1f; rol ebx, 15; 1: add esp, edx",
        "xor edx, edx; cmp ebx, 0x0F000000; add esp, edx",
    ],
    "opcode": [
        "lea rcx, [cell]; palignr xmm0, [rcx], 0xD4",
        "lea r9, [cell]; palignr mm0, [r9], 0xD4; movq rax, mm0; emms",
    ],
    "modrm": [
        AT_CELL + "imul rcx, [rdi], 0xD401",
        AT_CELL + "lock or dword ptr [rdi], 0xD401",
        AT_CELL + "or word ptr [rdi], 0xD401",
        "lea r15, [cell]; imul r9d, [r15], 0x1234D401",
    ],
    "sib": [
        "lea rbx, [rdi + rcx + 0xD401]",
        "lea rbx, [r15 + rcx + 0xD401]",
        "lea ebx, [edi + r9d + 0xD401]",
        SUM_AT_CELL + "mov [rdi + rcx + 0xD401], rsp",
        SUM_AT_CELL + "lock xadd [rdi + rcx + 0xD401], rdx",
        "lea rdi, [cell - 1]; xor ecx, ecx; pshufd xmm1, [rdi + rcx + 1], 0xD4",
    ],
    "displacement": [
        BELOW_CELL + "add rbx, [rax + 0xD4010F]",
        BELOW_CELL + "mov rax, [rax + 0xD4010F]",
        BELOW_CELL + "adc [rax + 0xD4010F], rsi",
        BELOW_CELL + "mov [rax + 0xD4010F], rsp",
        BELOW_CELL + "mov rsp, [rax + 0xD4010F]",
        BELOW_CELL + "push [rax + 0xD4010F]",
        BELOW_CELL + "pop [rax + 0xD4010F]",
        BELOW_CELL + "mul qword ptr [rax + 0xD4010F]",
        BELOW_CELL + "fild qword ptr [rax + 0xD4010F]; fistp qword ptr [cell + 8]",
        "lea rsi, [cell - 0xD4010F]; mov ebp, 0; mov bh, [rsi + rbp + 0xD4010F]",
        "lea rsi, [cell - 0xD4010F]; mov edi, 0; mov rax, [cell]; mov rdx, [cell + 8];"
        "lock cmpxchg16b [rsi + rdi + 0xD4010F]",
        "lea rcx, [cell - 0xD4010F]; shr rcx, 1; mov rdx, [rcx * 2 + 0xD4010F]",
        "lea eax, [cell - 0xD4010F]; bts rax, 40; mov edx, [eax + 0xD4010F]",
        "mov eax, 158; mov edi, 0x1002; lea rsi, [cell - 0xD4010F]; pushfq; syscall; popfq;"
        "xor qword ptr fs:[0xD4010F], rdx",
        "xor rbx, [rsp + 0xD4010F]",
        "lea rbx, [rsp + 0xD4010F]",
        "lea rsp, [rsp + 0xD4010F]",
        "mov [0xD4010F], rbx; movabs rax, [0xD4010F]",
        "movabs [0xD4010F], al; mov rbx, [0xD4010F]",
        "lea rax, [cell - 0x010F0000]; pshufd xmm9, [rax + 0x010F0000], 0xD4",
        "lea rax, [cell - 0x010F0000]; shld [rax + 0x010F0000], rsi, 0xD4",
        "lea rax, [cell - 15]; sbb dword ptr [rax + 15], 0xD401",
        "mov dword ptr [rsp + 15], 0xD401",
        "lea rbx, [rip + 0xD4010F]",
        rip("sub [rip + 0xD4010F], rbx"),
        rip("push [rip + 0xD4010F]"),
        rip("add dword ptr [rip + 0xD4010F], 0xD4010F"),
        CALLEE + "lea r10, [9b]; " + rip("call [rip + 0xD4010F]"),
        "lea r10, [2f]; mov [1f + 0xD4010F], r10; jmp [rip + 0xD4010F]; 1: not r9; 2:",
        CALLEE + "mov qword ptr [cell], offset 9b; " + BELOW_CELL + "call [rax + 0xD4010F]",
        CALLEE + "mov qword ptr [cell], offset 9b; call [rsp + 0xD4010F]",
        "mov qword ptr [cell], offset 1f; " + BELOW_CELL + "jmp [rax + 0xD4010F]; not r9; 1:",
        "mov qword ptr [cell], offset 1f; jmp [rsp + 0xD4010F]; not r9; 1:",
    ],
    "immediate": [
        "add rax, 0xD4010F",
        "mov eax, 0xFF2BFEF1; add eax, 0xD4010F",
        "stc; adc r13, 0xD4010F",
        "test eax, 0xD4010F00",
        "mov r12d, 0xD4010F77",
        "mov rbx, -0x2BFEF1",
        "movabs r9, 0x11D4010F22D4010F",
        "sub rsp, 0xD4010F",
        "cmp rsp, 0xD4010F",
        "push 0xD4010F",
        "push -0x2BFEF1",
        "imul rsi, rsi, 0xD4010F",
        "imul r14d, edi, 0xD4010F",
        "mov qword ptr [rsp - 128], 0xD4010F",
        "xor qword ptr [rsp], 0xD4010F",
        AT_CELL + "lock sub qword ptr [rdi], 0xD4010F",
        "lea rdi, [cell - 0xD4010F]; mov ebp, 0; imul rsi, [rdi + rbp + 0xD4010F], 0xD4010F",
        "and dword ptr [rip + cell], 0xD4010F",
        "lea rbp, [cell + 64]; enter 0x010F, 0xD4",
    ],
    "branch": [
        far("jmp", 5),
        "stc; " + far("jc", 6),
        "clc; " + far("jc", 6),
        far("call", 5, SEEN),
    ],
}
VECTOR_CASES = {
    "avx2": [
        "lea rcx, [cell]; vpalignr xmm0, xmm3, [rcx], 0xD4",
        "lea r15, [cell - 1]; xor ecx, ecx; vpshufd xmm1, [r15 + rcx + 1], 0xD4",
        "lea r8, [cell - 0x010F0000]; vpermq ymm2, [r8 + 0x010F0000], 0xD4",
        "lea r13, [cell - 0xD4010F]; vpaddb xmm12, xmm6, [r13 + 0xD4010F]",
        "lea rdi, [cell - 0xD401]; vpxor xmm1, xmm1, xmm1; vpcmpeqd xmm2, xmm2, xmm2;"
        "vpgatherdd xmm0, [rdi + xmm1 + 0xD401], xmm2",
    ],
    "bmi2": [
        BELOW_CELL + "mov ebp, 0; mulx rsi, rdi, [rax + rbp + 0xD4010F]",
        "lea rbx, [cell - 0xD4010F]; mov ebp, 0; pdep rdi, rsi, [rbx + rbp + 0xD4010F]",
    ],
    "avx512vl": [
        "lea r9, [cell - 0xD4010F]; vpternlogd xmm1, xmm2, [r9 + 0xD4010F], 0x96",
        "lea r15, [cell - 16]; xor ecx, ecx; vpternlogd xmm1, xmm2, [r15 + rcx + 16], 0xD4",
    ],
}


def check(cases, seed=0):
    """The kinds of match in each case, of which there must be some."""
    program = harness(cases, seed)
    clean, matches = rewrite(program)
    assert differences(cases, program, clean) == {}
    with program.open("rb") as file:
        symbols = ELFFile(file).get_section_by_name(".symtab").iter_symbols()
        starts = {symbol.name: symbol["st_value"] for symbol in symbols}
    kinds = {}
    for number, case in enumerate(cases):
        span = range(starts[f"case{number}"], starts[f"case{number + 1}"])
        kinds[case] = {match["case"] for match in matches if match["address"] in span}
        assert kinds[case], case
    return kinds


@pytest.mark.parametrize("kind", CASES)
def test_each_case_behaves_as_before(kind):
    assert [case for case, found in check(CASES[kind] * 2).items() if kind not in found] == []


@pytest.mark.parametrize("feature", VECTOR_CASES)
def test_vex_and_evex_forms_behave_as_before(feature):
    if not has(feature):
        pytest.skip(f"the host has no {feature}")
    assert len(check(VECTOR_CASES[feature])) == len(VECTOR_CASES[feature])


def test_a_real_vmfunc_does_nothing_once_rewritten():
    clean, (match,) = rewrite(harness(["vmfunc"]))
    assert (match["case"], match["detail"]) == ("vmfunc", "a real VMFUNC, replaced by NOPs")
    assert clean.read_bytes()[match["offset"] :][:3] == b"\x90" * 3
    assert differences(["vmfunc"], clean, harness([""])) == {}


@pytest.mark.parametrize(
    ("before", "after", "spoiled"),
    [
        (
            "imul rcx, rdi, 0xD401",
            "push rax; mov rax, rdi; imul rcx, rax, 0xD401; pop rax",
            "red zone",
        ),
        (
            BELOW_CELL + "add rbx, [rax + 0xD4010F]",
            BELOW_CELL + "add rax, 0xD4000F; add rbx, [rax + 0x100]",
            "rax",
        ),
        (
            "mov rax, -1; add rax, 0xD4010F",
            "mov rax, -1; add rax, 0xD3010F; add rax, 0x10000",
            "flags",
        ),
    ],
)
def test_the_harness_sees_what_the_papers_examples_spoil(before, after, spoiled):
    original = harness([before])
    original = original.rename(original.with_name("original"))
    assert differences([before], original, harness([after])) == {before: [spoiled]}


def sized(register, bits):
    if register[1].isdigit():
        return register + {64: "", 32: "d", 16: "w"}[bits]
    return {64: "r", 32: "e", 16: ""}[bits] + register[1:]


def generate(chance):
    """An instruction with the bytes in its displacement, its immediate, both, or across them."""

    def as_signed(value, bits=32):
        return value - (value >> (bits - 1) << bits)

    def holding():
        byte = chance.getrandbits(8)
        return as_signed(chance.choice([0xD4010F | byte << 24, 0xD4010F00 | byte]))

    low = chance.getrandbits(16)
    where = chance.choice(["displacement", "displacement", "immediate", "both", "across"])
    displacement, immediate = {
        "displacement": (holding(), chance.randrange(-30000, 30000)),
        "immediate": (chance.choice([0, 8, -128, low]), holding()),
        "both": (holding(), holding()),
        "across": chance.choice(
            [(15, 0xD401), (0x0F000000 | low, 0xD401), (0x010F0000 | low, 0x12D4)]
        ),
    }[where]
    usable = [register for register in REGISTERS if register != "rsp"]
    base, index = chance.sample(usable, 2)
    scale, count = chance.choice([0, 0, 1, 2, 4, 8]), chance.randrange(100)
    setup = f"mov {index}, {count}; movabs {base}, offset cell - ({displacement + scale * count}); "
    bits = chance.choice([16, 32, 64] if where == "displacement" else [32, 64])
    memory = {16: "word", 32: "dword", 64: "qword"}[bits] + f" ptr [{base} + {displacement}"
    memory += f" + {index} * {scale}]" if scale else "]"
    first, second = (sized(chance.choice(usable), bits) for _ in range(2))
    writing = chance.choice(["add", "or", "adc", "sbb", "and", "sub", "xor"])
    operation = chance.choice([writing, writing, "cmp", "test", "mov"])
    forms = [
        f"{operation} {memory}, {immediate}",
        f"lock {writing} {memory}, {immediate}",
        f"imul {first}, {memory}, {immediate}",
    ]
    if where == "immediate":
        forms += [f"{operation} {first}, {immediate}", f"imul {first}, {second}, {immediate}"]
    if where == "displacement":
        forms += [
            f"{operation} {memory}, {first}",
            f"{chance.choice([operation, 'lea', 'cmovl', 'imul', 'bsf'])} {first}, {memory}",
            f"{chance.choice(['xchg', 'lock xadd', 'lock cmpxchg'])} {memory}, {first}",
            f"{chance.choice(['neg', 'not', 'inc', 'mul', 'imul'])} {memory}",
            f"{chance.choice(['rcl', 'sar', 'ror'])} {memory}, cl",
            f"movups xmm{chance.randrange(16)}, {memory.partition('ptr')[2]}",
        ]
    return setup + chance.choice(forms)


@pytest.mark.parametrize("seed", [1, 2])
def test_generated_instructions_behave_as_before(seed):
    chance = random.Random(seed)
    kinds = check([generate(chance) for _ in range(300)], seed)
    assert set().union(*kinds.values()) >= {"displacement", "immediate"}
