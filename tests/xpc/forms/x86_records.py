"""The records of x86's forms, the code around a form, and what must agree afterwards.

A record has rax, rcx, rdx, rbx, rsi, rdi, r8 and the flags; 32 bytes of memory, which rbp points
to; MXCSR; and then xmm0, xmm1 and xmm9, or an image of the x87 as fnsave stores it.
"""

import math
import struct
from functools import cache

from forms import floating, integer, lanes, words

_FLAGS, _MEMORY, _MXCSR, _UNIT = 56, 64, 96, 112
_STATUS, _TAGS, _STACK = _UNIT + 4, _UNIT + 8, _UNIT + 28
_FLAG_BITS = {"C": 1, "P": 4, "A": 0x10, "Z": 0x40, "S": 0x80, "O": 0x800}
_CODE_BITS = {"0": 0x100, "1": 0x200, "2": 0x400, "3": 0x4000, "e": 0x3F}


def _general(rng):
    return lanes(rng, _FLAGS, 64, integer) + words(rng.getrandbits(12) & 0x8D5 | 0x202)


def integers(rng):
    return _general(rng) + lanes(rng, 32, 64, integer)


@cache
def vectors(bits, lane=integer):
    def record(rng):
        data = lanes(rng, 80, bits, lane)
        flushing = rng.choice([0, 0, 0, 0x40, 0x8000, 0x8040])
        mxcsr = 0x1F80 | rng.randrange(4) << 13 | flushing | rng.choice([0, 0, 0, 0x21])
        return _general(rng) + data[:32] + words(mxcsr, 0) + data[32:]

    return record


def letter(rng, bits):
    return rng.choice([0, *[1, 2, 0x61, (1 << bits) - 1] * 5])


def moderate(rng, bits):
    """An 80-bit number from 1/256 to 1 in size."""
    return rng.getrandbits(1) << 79 | 16382 - rng.randrange(8) << 64 | rng.getrandbits(63) | 1 << 63


@cache
def stacks(bits=64, lane=floating, number=floating, depths=(3, 4, 5)):
    def record(rng):
        top, depth = rng.randrange(8), rng.choice(depths)
        control = 0x7F | rng.choice([0, 2, 3, 3, 3]) << 8 | rng.randrange(4) << 10
        tags = sum(3 << 2 * ((top + i) % 8) for i in range(depth, 8))
        image = struct.pack("<3I16x", control, top << 11 | rng.choice([0, 0, 0x21]), tags)
        memory = lanes(rng, 32, bits, lane)
        return _general(rng) + memory + words(0x1F80, 0) + image + lanes(rng, 80, 80, number)

    return record


def _without(record, bits):
    return int.from_bytes(record, "little") & ~bits


@cache
def ignoring(flags="", codes="", close=False):
    """All must agree but for these flags, and these condition codes of the x87 (e: exceptions).

    If `close`, its registers may differ by two in their last place.
    """
    bits = sum(_FLAG_BITS[flag] for flag in flags) << 8 * _FLAGS
    if codes:
        bits |= sum(_CODE_BITS[code] for code in codes if code != "-") << 8 * _STATUS
        bits |= (1 << 128) - 1 << 8 * (_UNIT + 12)  # where the last instruction was

    def agree(a, b):
        if not close:
            return _without(a, bits) == _without(b, bits)
        same = _without(a[:_STACK], bits) == _without(b[:_STACK], bits)
        return same and all(abs(_rank(a, i) - _rank(b, i)) <= 2 for i in range(8))

    return agree


def _rank(record, index):
    """An x87 register's place among the 80-bit numbers."""
    digits, rest = struct.unpack_from("<QH", record, _STACK + 10 * index)
    return rest << 63 | digits % (1 << 63)


def estimates(a, b):
    """xmm0 has a reciprocal, of which 11 bits are defined. The smallest may be zero."""
    pairs = zip(*(struct.unpack_from("<4f", record, _UNIT) for record in (a, b)), strict=True)
    return a[:_UNIT] == b[:_UNIT] and all(
        math.isclose(x, y, rel_tol=2**-11, abs_tol=2**-125) or (math.isnan(x) and math.isnan(y))
        for x, y in pairs
    )


def _driver(name, load, save):
    """Calls r14 for each record from r12 to r13."""
    places = [f"[r12 + {8 * i}]" for i in range(7)]
    registers = dict(zip(["rax", "rcx", "rdx", "rbx", "rsi", "rdi", "r8"], places, strict=True))
    memory = [(f"[rbp + {at}]", f"[r12 + {_MEMORY + at}]") for at in (0, 16)]
    return [
        f"{name}:",
        *(f"movups xmm7, {kept}; movups {cell}, xmm7" for cell, kept in memory),
        *(f"mov {register}, {place}" for register, place in registers.items()),
        *load,
        f"push qword ptr [r12 + {_FLAGS}]; popfq; call r14; pushfq; pop qword ptr [r12 + {_FLAGS}]",
        *save,
        *(f"mov {place}, {register}" for register, place in registers.items()),
        *(f"movups xmm7, {cell}; movups {kept}, xmm7" for cell, kept in memory),
        f"add r12, 256; cmp r12, r13; jne {name}; jmp done",
    ]


def assembly(forms):
    xmm = {f"xmm{n}": f"[r12 + {_UNIT + 16 * i}]" for i, n in enumerate((0, 1, 9))}
    mxcsr, image = f"[r12 + {_MXCSR}]", f"[r12 + {_UNIT}]"
    lines = [
        ".intel_syntax noprefix; .text",
        "run_form: push rbx; push rbp; push r12; push r13; push r14",
        "mov r12, rsi; mov r13, rdx; lea rbp, [rip + cell]; mov r10d, 2",
        "mov eax, edi; shl eax, 4; lea r14, [rip + entries]; add r14, rax; jmp r14",
        "done: push 0x1f80; ldmxcsr [rsp]; pop rax",
        "pop r14; pop r13; pop r12; pop rbp; pop rbx; ret",
        *_driver("integers", [], []),
        *_driver(
            "vectors",
            [f"ldmxcsr {mxcsr}", *(f"movups {name}, {at}" for name, at in xmm.items())],
            [f"stmxcsr {mxcsr}", *(f"movups {at}, {name}" for name, at in xmm.items())],
        ),
        *_driver("stacks", [f"frstor {image}"], [f"fnsave {image}"]),
        ".balign 16; entries:",
    ]
    for index, form in enumerate(forms):
        driver = form.operands.__qualname__.partition(".")[0]
        lines.append(f".balign 16; lea r14, [rip + form{index}]; jmp {driver}")
    lines += [f"form{index}: {form.text}; ret" for index, form in enumerate(forms)]
    lines.append(
        f".data; .balign 64; cell: .space 64; area: .space 512; form_count: .long {len(forms)}"
    )
    return "\n".join([*lines, ".text; .att_syntax", ""])
