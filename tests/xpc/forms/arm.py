"""The forms of AArch64, found by disassembling its encodings: one of each shape.

A record has x0 to x3, NZCV, FPCR, FPSR and how far x9 has moved; 96 bytes of memory, with x9
pointing at the 32nd; and v0 to v3.
"""

import random
import re
import struct
from functools import cache
from itertools import product

import capstone

from forms import Form, floating, integer, lanes, words

_BASE, _INDEX = 9, 10
_LEFT_OUT = re.compile(
    "adr|bl? |aut|pac|xpac|ldra"  # these depend on an address
    "|addg|subg|subp|irg|gmi|ldg|stg|stz|st2g|cmpp|bf(cvt|dot|mla|mmla)|[su]mmla|us(dot|mmla)|sudot"
    "|sha512|sm[34]|eor3|bcax|rax1|xar|ldapur|stlur|ldlar|stllr|[ls][dt]64b|cpy|set[gpme]"
    r"|frint(32|64)|fml[as]l|fcmla v0.4h.*\["  # extensions that one simulator or release lacks
    r"|fcvtzs h0, h., #"  # QEMU gets it wrong
)
_REGISTER = re.compile(r"\b([xwbhsdqv])(\d+)")
_NUMBER = re.compile(r"#-?[\d.xa-f+-]+|(?<=\[)\d+(?=\])")


@cache
def _operands(bits, lane):
    def record(rng):
        modes = rng.randrange(4) << 22 | rng.choice([0, 0, 0, 1, 2, 3]) << 24
        state = words(rng.getrandbits(4) << 28, modes, rng.choice([0, 0, 0x11]), 0)
        return lanes(rng, 32, 64, integer) + state + lanes(rng, 160, bits, lane)

    return record


def _encodings():
    """The registers are 0 and 1, but for a base; the other fields take all their values."""
    rng = random.Random(0)
    for top, middle in product(range(256), range(2048)):
        yield (top >> 4) << 28 | 7 << 25 | (top & 15) << 21 | middle << 10 | 1 << 5
    for top in range(2048):
        if top >> 4 & 5 == 4:
            for index, low in product((0, 1, 2, _INDEX, 31), range(64)):
                yield top << 21 | index << 16 | low << 10 | _BASE << 5
        elif top >> 5 & 7 == 4 or top >> 4 & 7 == 5:
            for index, low in product((0, 1, 2, 31), range(64)):
                yield top << 21 | index << 16 | low << 10 | rng.choice([1, 1, 1, 31]) << 5
    for top, index, low in product(range(256), (0, 2), range(16)):  # fcmp and its like
        yield 0x1E202020 | (top & 3) << 22 | index << 16 | (top >> 2 & 3) << 3 | (low & 1) << 10


def _usable(name, operands):
    """It names only the record's registers, and reaches only its memory."""
    named = [(kind, int(number)) for kind, number in _REGISTER.findall(operands)]
    before, bracket, address = operands.partition(f"[x{_BASE}")
    if not bracket:
        return (
            "sp" not in operands
            and name[:2] not in ("ld", "st", "pr")
            and all(n < 4 for _, n in named)
        )
    offsets = [int(number[1:], 0) for number in _NUMBER.findall(address)]
    data = [int(number) for _, number in _REGISTER.findall(before)]
    return (
        all(number < 4 for number in data)
        and len(set(data)) == len(data)
        and all(int(number) == _INDEX for _, number in _REGISTER.findall(address))
        and (all(abs(offset) <= 32 for offset in offsets) or "{" in operands)
        and not re.match(r"ld(a?x)|st(l?x)", name)
    )


def _form(word, name, operands):
    sizes = re.findall(r"\b([hsd])\d|\.\d*([bhsd])", operands)
    bits = {"b": 8, "h": 16, "s": 32, "d": 64}["".join(sizes[-1]) if sizes else "d"]
    lane = floating if name.startswith("f") and bits > 8 else integer
    # These have bits that are ignored, and that an assembler leaves clear.
    code = "" if name in ("dup", "mov") else f".inst {word:#x}"
    return Form(f"{name} {operands}", _operands(bits, lane), code=code)


def _sequences():
    for size, data in (("b", "w"), ("h", "w"), ("", "w"), ("", "x")):
        for load, store in (("ldxr", "stxr"), ("ldaxr", "stlxr")):
            yield f"1: {load}{size} {data}0, [x9]; {store}{size} w2, {data}1, [x9]; cbnz w2, 1b"
    for data, (load, store) in product("wx", (("ldxp", "stxp"), ("ldaxp", "stlxp"))):
        yield f"1: {load} {data}0, {data}3, [x9]; {store} w2, {data}1, {data}0, [x9]; cbnz w2, 1b"
    yield "ldxr x0, [x9]; clrex; stxr w2, x1, [x9]"
    conditions = "eq ne cs cc mi pl vs vc hi ls ge lt gt le"
    branches = [f"b.{condition}" for condition in conditions.split()]
    branches += ["cbz w1,", "cbnz x1,", "tbz x1, 40,", "tbnz w1, 3,"]
    yield from (f"{branch} 1f; mvn x0, x0; 1:" for branch in branches)
    yield from ("ldr x0, 1f; ldrsw x1, 1f; ldr q0, 1f; ret; 1: .quad -5, 7", "dmb ish; dsb sy; isb")
    yield from (f"hint {number}" for number in (0, 1, 20, 34))


def _nan(rng, bits):
    """Mostly a NaN, quiet or not."""
    return floating(rng, bits) | rng.choice([0, 0x7F800001, 0x7F800001, 0x7FC00000])


def corners():
    """What the forms' seeded operands seldom reach, or only one CPU model gets wrong."""
    reductions = [f"{name}v s0, v1.4s" for name in ("fmin", "fmax", "fminnm", "fmaxnm")]
    divisions = [
        f"{name} {size}0, {size}{left}, {size}{right}"
        for name, size in product(("sdiv", "udiv"), "wx")
        for left, right in (("1", "zr"), ("zr", "1"), ("zr", "zr"))
    ]
    return [
        *(Form(text, _operands(32, _nan)) for text in reductions),
        *(Form(text, _operands(64, integer)) for text in divisions),
    ]


@cache
def forms():
    encodings = list(_encodings())
    disassembler = capstone.Cs(capstone.CS_ARCH_ARM64, capstone.CS_MODE_ARM)
    disassembler.skipdata = True
    shapes = {}
    code = struct.pack(f"<{len(encodings)}I", *encodings)
    for at, _, name, operands in disassembler.disasm_lite(code, 0):
        if (
            name != ".byte"
            and not _LEFT_OUT.match(f"{name} {operands}")
            and _usable(name, operands)
        ):
            shape = _NUMBER.sub("#", _REGISTER.sub(r"\1", operands))
            shapes.setdefault((name, shape), []).append((encodings[at // 4], name, operands))
    rng = random.Random(0)
    return [
        *(_form(*rng.choice(alike)) for _, alike in sorted(shapes.items())),
        *(Form(text, _operands(64, integer)) for text in _sequences()),
    ]


def assembly(forms):
    lines = [
        ".text",
        "run_form: mov x11, x1; mov x12, x2; mov x13, x30; adrp x14, entries",
        "add x14, x14, :lo12:entries; add x14, x14, w0, uxtw 2; mov x10, 2",
        "next: add x9, x11, 96; ldp x0, x1, [x11]; ldp x2, x3, [x11, 16]; ldp x4, x5, [x11, 32]",
        "ldr x6, [x11, 48]; ldp q0, q1, [x11, 160]; ldp q2, q3, [x11, 192]",
        "msr nzcv, x4; msr fpcr, x5; msr fpsr, x6; blr x14; mrs x4, nzcv; mrs x6, fpsr",
        "sub x7, x9, x11; stp x0, x1, [x11]; stp x2, x3, [x11, 16]; str x4, [x11, 32]",
        "stp x6, x7, [x11, 48]; stp q0, q1, [x11, 160]; stp q2, q3, [x11, 192]",
        "add x11, x11, 256; cmp x11, x12; b.ne next; msr fpcr, xzr; ret x13",
        "entries:",
        *(f"b form{index}" for index in range(len(forms))),
        *(f"form{index}: {form.code or form.text}; ret" for index, form in enumerate(forms)),
        f".data; .balign 4; form_count: .long {len(forms)}",
    ]
    return "\n".join([*lines, ".text", ""])
