"""The forms of x86-64-v2: each instruction, in each size and with each kind of operand."""

import re
from dataclasses import replace
from functools import cache
from itertools import product

from forms import Form, floating, integer
from forms.x86_records import (
    assembly,
    estimates,
    ignoring,
    integers,
    letter,
    moderate,
    stacks,
    vectors,
)

__all__ = ["assembly", "corners", "forms", "misaligned"]

_SIZES = {8: "byte", 16: "word", 32: "dword", 64: "qword", 80: "tbyte", 128: "xmmword"}
_A = {8: "al", 16: "ax", 32: "eax", 64: "rax"}
_B = {8: "bl", 16: "bx", 32: "ebx", 64: "rbx"}
_R8 = {8: "r8b", 16: "r8w", 32: "r8d", 64: "r8"}
_CONDITIONS = "o no b ae e ne be a s ns p np l ge le g"
_ALL = "CPAZSO"


def _memory(bits):
    """gem5 has microcode of its own for an address that is relative to the PC."""
    return [f"{_SIZES[bits]} ptr {at}" for at in ("[rbp + 4 * r10 - 8]", "[rip + cell]")]


def _each(names, *operands, before="", after=""):
    """Every name with every choice of operands."""
    choices = [[each] if isinstance(each, str) else each for each in operands]
    for name, *chosen in product(names.split(), *choices):
        yield f"{before}{name.replace('_', ' ')} {', '.join(map(str, chosen))}{after}"


def _sized(bits):
    """Texts, and the flags that they leave undefined."""
    a, b, memory = _A[bits], _B[bits], _memory(bits)
    places = [b, _R8[bits], *memory, *(["ch"] if bits == 8 else [])]
    constants = [1, -2, 0x7F, *([0x1234, -0x789] if bits > 8 else [])]
    for names, undefined in (("add adc sub sbb cmp mov", ""), ("and or xor test", "A")):
        yield _each(names, a, [a, *places]), undefined
        yield _each(names, memory, a), undefined
        yield _each(names, [a, *places], constants), undefined
    yield _each("lock_add lock_adc lock_sub lock_sbb", memory, [a, 5]), ""
    yield _each("lock_and lock_or lock_xor", memory, [a, 5]), "A"
    yield _each("inc dec neg not", places), ""
    yield _each("lock_inc lock_dec lock_neg lock_not", memory), ""
    yield _each("xchg xadd", [a, *places], a), ""
    yield _each("lock_xadd", memory, a), ""
    for equal in (False, True):
        for place in places:
            before = f"mov {a}, {place}; " if equal else ""
            names = "cmpxchg lock_cmpxchg" if place in memory else "cmpxchg"
            yield _each(names, place, b, before=before), ""
    yield _each("mul imul", places), "PAZS"
    high = {8: "dl", 16: "dx", 32: "edx", 64: "rdx"}[bits]
    extend = {8: "cbw", 16: "cwd", 32: "cdq", 64: "cqo"}[bits]
    double = "add ax, ax" if bits == 8 else f"add {a}, {a}; adc {high}, {high}"
    for place in places:
        yield [f"{'mov dl, ah; ' * (bits == 8)}cmp {high}, {place}; jae 1f; div {place}; 1:"], _ALL
        yield [f"cmp {place}, 0; je 1f; cmp {place}, -1; je 1f; {extend}; idiv {place}; 1:"], _ALL
        # The halves of this dividend may differ in sign.
        fits = f"cmp {place}, 2; jg 2f; cmp {place}, -3; jg 1f; 2:"
        yield [f"{fits} {extend}; {double}; idiv {place}; 1:"], _ALL
    yield _each("shl shr sar", places, "1"), "A"
    yield _each("rol ror rcl rcr", places, "1"), ""
    counts = [0, 3, 20, bits - 1, bits, 33, "cl"]
    yield _each("rol ror rcl rcr", places, counts), "O"
    yield _each("sar", places, counts), "AO"
    yield _each("shl shr", places, counts), "AO" if bits >= 32 else "CAO"
    yield _each("shl shr", places, [3, "cl"], before="and ecx, 7; cmp eax, ebx; "), "AO"
    suffix = {8: "b", 16: "w", 32: "d", 64: "q"}[bits]
    for direction, (first, second) in (("cld", (0, 16)), ("std", (8, 24))):
        before = f"lea rsi, [rbp + {first}]; lea rdi, [rbp + {second}]; "
        before += f"and ecx, {1 if bits > 16 else 3}; cmp eax, ebx; {direction}; "
        names = (
            "movs stos lods cmps scas rep_movs rep_stos repe_cmps repne_cmps repe_scas repne_scas"
        )
        after = "; cld; not rbp; lea rsi, [rsi + rbp]; lea rdi, [rdi + rbp]; not rbp"
        yield _each(" ".join(n + suffix for n in names.split()), before=before, after=after), ""
    yield _each("crc32", "eax" if bits < 64 else "rax", places), ""
    if bits > 8:
        yield from _wider(bits, places)


def _wider(bits, places):
    a, b, memory = _A[bits], _B[bits], _memory(bits)
    yield _each("imul", a, places), "PAZS"
    yield _each("imul", a, places, [-3, 0x1234]), "PAZS"
    yield _each(" ".join(f"cmov{c}" for c in _CONDITIONS.split()), a, [b, *memory]), ""
    for narrow in (8, 16)[: 1 + (bits > 16)]:
        sources = [_B[narrow], _R8[narrow], *_memory(narrow)]
        yield _each("movzx movsx", a, sources + (["ch"] if bits < 64 and narrow == 8 else [])), ""
    yield _each("lea", a, ["[rbx + 8 * r8 - 300]", "[ebx + 2 * ecx + 1]", "[4 * rax]"]), ""
    yield _each("popcnt", a, [a, *places]), ""
    # With a source of zero, processors differ on the top of a 32-bit result.
    yield _each("bsf bsr", a, [a, *places], before="mov eax, eax; " * (bits == 32)), "CPASO"
    yield _each("tzcnt lzcnt", a, [a, *places]), "PASO"
    tests, locked = "bt bts btr btc", " lock_bts lock_btr lock_btc"
    yield _each(tests, b, [a, 5, 77]), "PASO"
    yield _each(tests + locked, memory, [5, 77]), "PASO"
    around = [place.replace("]", " + 16]") for place in memory]
    yield _each(tests + locked, around, a, before="movsx rax, al; "), "PASO"
    yield _each("shld shrd", places, a, "1"), "A"
    short = "and ecx, 15; cmp eax, ebx; " if bits == 16 else ""
    yield _each("shld shrd", places, a, [0, 7, bits - 1, "cl"], before=short), "AO"


def _general():
    for bits in _A:
        yield from _sized(bits)
    yield _each("cbw cwde cdqe cwd cdq cqo clc stc cmc sahf lahf nop pause endbr64 wait"), ""
    yield _each("lfence mfence sfence"), ""
    yield _each("nop", _memory(32)), ""
    hints = "prefetcht0 prefetcht1 prefetcht2 prefetchnta prefetchw clflush"
    yield _each(hints, _memory(8)), ""
    yield [f"xchg {same}, {same}" for same in ("ch", "bx", "ebx", "r8")], ""
    yield _each("bswap", ["eax", "r8"]), ""
    yield _each("movsxd", "rax", ["ebx", *_memory(32)]), ""
    yield ["movabs rax, 0x123456789abcdef0", "mov rbx, rbp; and eax, 31; xlatb; mov ebx, 0"], "A"
    yield _each("movnti", _memory(32), "eax"), ""
    yield _each("movnti", _memory(64), "rax"), ""
    for condition in _CONDITIONS.split():
        yield _each(f"set{condition}", ["al", "ch", "sil", *_memory(8)]), ""
        yield [f"j{condition} 1f; not eax; {gap}1:" for gap in ("", "ret; .space 200; ")], ""
    jumps = "loop loope loopne jrcxz jecxz jmp"
    yield _each(jumps, "1f", after="; not eax; 1:"), ""
    yield _each("push", ["rbx", -5, 0x12345, *_memory(64)], after="; pop rax"), ""
    yield _each("pop", ["r8", *_memory(64)], before="push rax; "), ""
    yield ["push rax; push rbx; push rcx; pop qword ptr [rsp + 8]; pop r8; pop rax"], ""
    yield ["push rax; push rbx; push cx; pop word ptr [rsp + 4]; pop r8; pop rax"], ""
    yield ["push ax; pop bx", "push rbp; mov rbp, rsp; push rax; leave", "enter 16, 0; leave"], ""
    yield ["push rax; call 1f; ret; 1: ret 8"], ""
    for name, bits in (("cmpxchg8b", 64), ("cmpxchg16b", 128)):
        low, high = ("eax", "edx") if bits == 64 else ("rax", "rdx")
        for before in ("", f"mov {low}, [rbp]; mov {high}, [rbp + {bits // 16}]; "):
            yield _each(f"{name} lock_{name}", _memory(bits), before=before), ""


def _sources(bits=128):
    return ["xmm0", "xmm9", *_memory(bits)]


def _floating():
    """Texts, and the bits of their operands' lanes."""
    for kind, bits in (("s", 32), ("d", 64)):
        for shape, size in (("p", 128), ("s", bits)):
            names = " ".join(
                n + shape + kind for n in ("add", "sub", "mul", "div", "min", "max", "sqrt")
            )
            yield _each(names, "xmm0", _sources(size)), bits
            yield _each(f"cmp{shape}{kind}", "xmm0", _sources(size), range(8)), bits
            yield _each(f"round{shape}{kind}", "xmm0", _sources(size), [0, 1, 2, 4, 11]), bits
        yield _each(f"comis{kind} ucomis{kind}", "xmm0", _sources(bits)), bits
        yield _each(f"haddp{kind} hsubp{kind} addsubp{kind}", "xmm0", _sources()), bits
        # Which of several NaNs a dot product gives is not defined.
        ordered = f"movaps xmm1, xmm0; cmpordp{kind} xmm1, xmm9; andps xmm0, xmm1; andps xmm9, xmm1"
        yield [f"{ordered}; dpp{kind} xmm0, xmm9, {chosen}" for chosen in (0xF1, 0x5E)], bits
        yield _each(f"cvts{kind}2si cvtts{kind}2si", ["eax", "r8"], _sources(bits)), bits
        yield _each(f"cvtsi2s{kind}", "xmm0", ["eax", "r8", *_memory(32), *_memory(64)]), bits
        yield _each(f"cvtp{kind}2dq cvttp{kind}2dq", "xmm0", _sources()), bits
        yield _each(f"cvtdq2p{kind}", "xmm0", _sources(4096 // bits)), bits
        to_mmx = _each(f"cvtp{kind}2pi cvttp{kind}2pi", "mm0", _sources(2 * bits))
        yield map(_with_mmx, to_mmx), bits
        yield map(_with_mmx, _each(f"cvtpi2p{kind}", "xmm9", ["mm1", *_memory(64)])), bits
    yield _each("cvtss2sd", "xmm0", _sources(32)), 32
    yield _each("cvtsd2ss", "xmm0", _sources(64)), 64
    yield _each("cvtps2pd", "xmm0", _sources(64)), 32
    yield _each("cvtpd2ps", "xmm0", _sources()), 64


def _with_mmx(text):
    return f"movdq2q mm0, xmm0; movdq2q mm1, xmm1; {text}; movq2dq xmm0, mm0; emms"


_WITH_MMX = {
    8: "paddb paddsb paddusb psubb psubsb psubusb pavgb pminub pmaxub pcmpeqb pcmpgtb psadbw "
    "punpckhbw pshufb psignb pabsb pmaddubsw",
    16: "paddw paddsw paddusw psubw psubsw psubusw pavgw pminsw pmaxsw pcmpeqw pcmpgtw pmullw "
    "pmulhw pmulhuw pmaddwd packsswb packuswb punpckhwd phaddw phaddsw phsubw phsubsw psignw "
    "pabsw pmulhrsw",
    32: "paddd psubd pcmpeqd pcmpgtd pmuludq packssdw punpckhdq phaddd phsubd psignd pabsd",
    64: "paddq psubq pand pandn por pxor psllw pslld psllq psrlw psrld psrlq psraw psrad",
}
_WITHOUT_MMX = {
    8: "pminsb pmaxsb punpcklbw pblendvb",
    16: "pminuw pmaxuw phminposuw punpcklwd",
    32: "pminsd pmaxsd pminud pmaxud pmulld pmuldq packusdw punpckldq unpcklps unpckhps blendvps "
    "movsldup movshdup",
    64: "pcmpeqq pcmpgtq punpcklqdq punpckhqdq unpcklpd unpckhpd blendvpd ptest andps andpd andnps "
    "andnpd orps orpd xorps xorpd movaps movapd movups movupd movdqa movdqu",
}


def _packed():
    for bits, names in _WITH_MMX.items():
        yield _each(f"{names} {_WITHOUT_MMX[bits]}", "xmm0", _sources()), bits
        yield map(_with_mmx, _each(names, "mm0", ["mm0", "mm1", *_memory(64)])), bits
    unpack = _each("punpcklbw punpcklwd punpckldq", "mm0", ["mm1", *_memory(32)])
    yield map(_with_mmx, unpack), 64
    shifts, counts = "psllw pslld psllq psrlw psrld psrlq psraw psrad", [0, 1, 8, 15, 16, 33, 200]
    yield _each(f"{shifts} pslldq psrldq", "xmm9", counts), 16
    yield map(_with_mmx, _each(shifts, "mm0", [3, 40])), 16
    choosers = "pshufd pshuflw pshufhw shufps shufpd pblendw blendps blendpd mpsadbw"
    yield _each(choosers, "xmm0", _sources(), [0, 0x1B, 0xB6, 0xED]), 64
    yield _each("palignr", "xmm0", _sources(), [0, 3, 8, 13, 16, 19, 24, 29, 32, 200]), 64
    yield map(_with_mmx, _each("palignr pshufw", "mm0", ["mm1", *_memory(64)], [3, 12, 0xB6])), 64
    yield _each("insertps", "xmm0", _sources(32), [0, 0x30, 0x69, 0xD2]), 64
    for pair, bits in {"bw": 64, "bd": 32, "bq": 16, "wd": 64, "wq": 32, "dq": 64}.items():
        yield _each(f"pmovsx{pair} pmovzx{pair}", "xmm0", _sources(bits)), 8
    for suffix, bits in {"b": 8, "w": 16, "d": 32, "q": 64}.items():
        places = [_B[max(bits, 32)], _R8[max(bits, 32)], *_memory(bits)]
        yield _each(f"pextr{suffix}", places, "xmm9", [0, 1, 6, 15]), 64
        yield _each(f"pinsr{suffix}", "xmm9", places, [0, 1, 6, 15]), 64
    yield _each("extractps", ["ebx", *_memory(32)], "xmm9", [0, 3]), 64
    yield _each("pmovmskb movmskps movmskpd", ["eax", "r8d"], ["xmm0", "xmm9"]), 8
    stores = "movaps movapd movups movupd movdqa movdqu movntps movntpd movntdq"
    yield _each(stores, _memory(128), "xmm9"), 64
    yield _each("lddqu movntdqa", "xmm9", _memory(128)), 64
    yield _each("movhlps movlhps movss movsd movq movddup", "xmm0", ["xmm0", "xmm9"]), 64
    yield _each("movddup", "xmm9", _memory(64)), 64
    # Between registers, in the encoding of a store.
    opcodes = ["0x11", "0x29"]
    moves = [f"{p}0x0f, {opcode}" for p in ("", "0x66, ") for opcode in opcodes]
    moves += ["0xf3, 0x0f, 0x11", "0xf2, 0x0f, 0x11", "0x66, 0x0f, 0xd6"]
    moves += ["0x66, 0x0f, 0x7f", "0xf3, 0x0f, 0x7f"]
    yield [f".byte {move}, 0xc8" for move in moves], 64
    halves = "movlps movhps movlpd movhpd movsd movq"
    for names, places in ((halves, _memory(64)), ("movss movd", _memory(32))):
        yield [*_each(names, "xmm9", places), *_each(names, places, "xmm9")], 64
    for name, register in (("movd", "ebx"), ("movq", "r8")):
        yield [f"{name} xmm9, {register}", f"{name} {register}, xmm9"], 64
        yield map(_with_mmx, [f"{name} mm0, {register}", f"{name} {register}, mm1"]), 64
    yield ["mov rdi, rbp; maskmovdqu xmm0, xmm9; mov edi, 0"], 8
    others = ["movq mm0, mm1", "movq mm0, [rbp]", "movq [rbp], mm1", "movntq [rbp], mm1"]
    others += ["pmovmskb eax, mm1", "pextrw eax, mm1, 2", "pinsrw mm0, eax, 3"]
    yield map(_with_mmx, [*others, "mov rdi, rbp; maskmovq mm0, mm1; mov edi, 0"]), 8


def _vectors():
    for lane, groups in ((floating, _floating()), (integer, _packed())):
        yield from (Form(text, vectors(bits, lane)) for texts, bits in groups for text in texts)
    for names, bits in (("rcpps rsqrtps", 128), ("rcpss rsqrtss", 32)):
        for text in _each(names, "xmm0", _sources(bits)):
            yield Form(text, vectors(32, floating), estimates)
    lengths = "movsx eax, al; sar eax, 2; movsx edx, dl; sar edx, 2; "
    for mode in (0x00, 0x3A, 0x44, 0x17, 0x0C, 0x4D, 0x71, 0x08):
        names = "pcmpistri pcmpistrm pcmpestri pcmpestrm"
        for text in _each(names, "xmm1", ["xmm9", _memory(128)[0]], [mode], before=lengths):
            yield Form(text, vectors(16 if mode & 1 else 8, letter))
    for suffix in ("", "64"):
        text = f"fxsave{suffix} [rip + area]; xorps xmm9, xmm9; divps xmm9, xmm9; "
        text += f"movups xmm7, [rip + area + 176]; movups [rbp], xmm7; fxrstor{suffix} [rip + area]"
        yield Form(text, vectors(64))


def _x87():
    """Texts, their records, and the condition codes that they leave undefined."""
    arithmetic, st = "fadd fsub fsubr fmul fdiv fdivr", ["st(0)", "st(2)"]
    any_depth = stacks(depths=(0, 1, 3, 4, 5, 8))
    yield _each(arithmetic, "st(0)", st), any_depth, "023"
    yield (
        _each(arithmetic + " " + arithmetic.replace(" ", "p ") + "p", "st(1)", "st(0)"),
        stacks(),
        "023",
    )
    yield _each("fcom fcomp fucom fucomp", st), stacks(), "-"
    yield _each("fcompp fucompp ftst"), stacks(), "-"
    yield _each("fcomi fcomip fucomi fucomip", "st(0)", st), stacks(), "1"
    moves = " ".join(f"fcmov{n}{c}" for n in ("", "n") for c in ("b", "e", "be", "u"))
    yield _each(moves, "st(0)", "st(2)"), stacks(), "0123"
    for bits in (32, 64):
        yield _each(f"{arithmetic} fld fst fstp", _memory(bits)), stacks(bits), "023"
        yield _each("fcom fcomp", _memory(bits)), stacks(bits), "-"
    for bits in (16, 32, 64):
        more = f" fist {arithmetic.replace('f', 'fi')}" if bits < 64 else ""
        yield _each(f"fild fistp fisttp{more}", _memory(bits)), stacks(bits, integer), "023"
        yield _each("ficom ficomp" * (bits < 64), _memory(bits)), stacks(bits, integer), "-"
    yield _each("fld fstp", _memory(80)), stacks(80), "023"
    yield (
        ["fld tbyte ptr [rbp]; fxam", "fld tbyte ptr [rbp]; fadd st, st(1)"],
        stacks(64, integer),
        "0",
    )
    yield _each("fld fst fstp fxch", st), stacks(), "023"
    yield ["fld1", "fxch", "fchs", "fstp qword ptr [rbp]"], any_depth, "023"
    yield _each("fldz fldpi fldl2e fldl2t fldlg2 fldln2"), stacks(), "023"
    yield _each("fabs fsqrt frndint fscale fxtract fincstp fdecstp"), stacks(), "023"
    yield (
        ["fxam", "fninit", "fnstsw ax", *_each("fnstsw fnstcw fstsw fstcw", _memory(16))],
        any_depth,
        "-",
    )
    yield [*_each("ffree ffreep", st), "fnop", "fnclex"], stacks(), "0123"
    for name in ("fprem", "fprem1"):
        loop = f"1: {name}; fnstsw ax; test ah, 4; jnz 1b; xor eax, eax; cmp eax, eax"
        yield [loop], stacks(), "013e"
        yield [name], stacks(number=moderate), "-"
    control = "and word ptr [rbp], 0xf00; or word ptr [rbp], 0x7f; cmp eax, eax; "
    yield _each("fldcw", _memory(16), before=control), stacks(), "0123"
    saved = "mov eax, [rip + area]; mov ebx, [rip + area + 4]"
    yield [f"fnstenv [rip + area]; {saved}; fninit; fldenv [rip + area]"], stacks(), "-"
    for suffix in ("", "64"):
        text = f"fxsave{suffix} [rip + area]; mov eax, [rip + area]; mov bl, [rip + area + 4]; "
        text += "mov rcx, [rip + area + 48]; mov dx, [rip + area + 56]; fninit; fldpi; fldpi; "
        yield [f"{text}fxrstor{suffix} [rip + area]"], stacks(), "-"


def _functions():
    usual = "fsin fcos fsincos fptan fpatan fyl2x"
    for operands, names in ((stacks(), usual), (stacks(number=moderate), usual + " f2xm1")):
        yield from (Form(text, operands, ignoring("", "013e", True)) for text in _each(names))
    small = "push 4; fidiv dword ptr [rsp]; pop rax; fyl2xp1"
    yield Form(small, stacks(number=moderate), ignoring("", "0123e", True))


def corners():
    """Each use of the flags after a shift by 0, where they come early and where they come late."""
    shifts = ["shl rax, cl", "ror bl, cl", "shrd eax, ebx, cl", "sar dword ptr [rbp], cl"]
    sources = ["cmp rsi, rdi", "imul rsi, rdi; imul rsi, rsi; add rsi, rdi"]
    uses = ["nop", "adc rdx, 0", "inc rdx; dec rdx; setc dl", "jo 1f; not rdx; 1:"]
    uses += ["shr r8, cl; dec r8; jnc 1f; not rdx; 1:", "inc r8; jz 1f; not rdx; 1:"]
    return [
        Form(f"mov ecx, 0; {source}; {shift}; {use}", integers)
        for source, shift, use in product(sources, shifts, uses)
    ]


def misaligned():
    """Each form with an operand in memory, moved off its alignment. A fault resumes at r11."""
    moved = {"r10 - 8]": "r10]", "rip + cell]": "rip + cell + 4]"}
    pattern = re.compile("|".join(map(re.escape, moved)))
    texts = {
        pattern.sub(lambda found: moved[found[0]], form.text): form
        for form in forms()
        if pattern.search(form.text) and re.search(r"\bx?mm|cmpxchg(8|16)b", form.text)
    }
    saving = [f"fx{name} [rip + area + 8]" for name in ("save", "rstor", "save64", "rstor64")]
    texts |= dict.fromkeys(saving, Form("", integers))
    return [replace(form, text=f"lea r11, [rip + 9f]; {text}; 9:") for text, form in texts.items()]


@cache
def forms():
    return [
        *(Form(text, integers, ignoring(flags)) for texts, flags in _general() for text in texts),
        *_vectors(),
        *(Form(t, given, ignoring("", codes)) for texts, given, codes in _x87() for t in texts),
        *_functions(),
    ]
