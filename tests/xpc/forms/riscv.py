"""The forms of RV64GC: each instruction, compressed and not, and in each rounding mode.

A record has a0 to a3 and fcsr; memory from its 64th byte, with a4 pointing at the 96th; and,
from the 160th, fa0 to fa3.
"""

from functools import cache
from itertools import product

from forms import Form, floating, integer, lanes, words

_MODES = ("rne", "rtz", "rdn", "rup", "rmm", "dyn")
_WIDTHS = {"s": 32, "d": 64}


@cache
def _operands(bits, unboxed=0.05):
    def boxed(rng):
        """A single that is not boxed is a NaN."""
        return floating(rng, bits) | (rng.random() >= unboxed) * ((1 << 64) - (1 << bits))

    def record(rng):
        fcsr = words(rng.randrange(5) << 5 | rng.choice([0, 0, rng.randrange(32)]), 0, 0, 0)
        few = [boxed(rng) for _ in range(4)]
        floats = words(*(rng.choice([own, own, own, few[0]]) for own in few))
        return lanes(rng, 32, 64, integer) + fcsr + lanes(rng, 96, 64, integer) + floats

    return record


def _whole_numbers():
    names = "add sub sll slt sltu xor srl sra or and addw subw sllw srlw sraw mul mulh mulhsu"
    for name in f"{names} mulhu div divu rem remu mulw divw divuw remw remuw".split():
        for operands in ("a0, a1, a2", "a0, a0, a1", "a0, a1, zero", "a0, zero, a1"):
            yield f"{name} {operands}"
    names = "addi slti sltiu xori ori andi addiw"
    for name, value in product(names.split(), (-2048, -32, -1, 0, 31, 2047)):
        yield f"{name} a0, a0, {value}"
    for name, by in product(("slli", "srli", "srai"), (1, 31)):
        yield from (f"{name} a0, a0, {by}", f"{name} a0, a0, {by + 32}", f"{name}w a0, a1, {by}")
    yield from (f"lui a0, {value}" for value in (1, 0x7FFFF, 0x80000, 0xFFFFF))
    for name in ("beq", "bne", "blt", "bge", "bltu", "bgeu"):
        yield from (f"{name} a1, {other}, 1f; not a0, a0; 1:" for other in ("a2", "zero"))
    yield from ("li a0, -7", "mv a0, a1", "fence", "fence.i", "fence.tso")


def _accesses():
    names = "lb lbu lh lhu lw lwu ld sb sh sw sd"
    for name, offset in product(names.split(), (-8, 0, 8)):
        yield f"{name} a0, {offset}(a4)"
    yield from (f"{name} fa0, 8(a4)" for name in ("flw", "fld", "fsw", "fsd"))
    for size, order in product("wd", ("", ".aq", ".rl", ".aqrl")):
        for name in ["swap", "add", "xor", "and", "or", "min", "max", "minu", "maxu"]:
            yield from (f"amo{name}.{size}{order} {to}, a1, (a4)" for to in ("a0", "a1"))
        yield f"1: lr.{size}{order} a0, (a4); sc.{size}{order} a2, a1, (a4); bnez a2, 1b"


def _modes():
    for name in ("fflags", "frm", "fcsr"):
        yield from (f"csrr{way} a0, {name}, a1" for way in "wsc")
        yield from (f"csrr{way}i a0, {name}, 3" for way in "wsc")


def _floating(size):
    for mode in _MODES:
        for name in ("add", "sub", "mul", "div"):
            yield f"f{name}.{size} fa0, fa1, fa2, {mode}"
        for name in ("madd", "msub", "nmadd", "nmsub"):
            yield f"f{name}.{size} fa0, fa1, fa2, fa3, {mode}"
        yield f"fsqrt.{size} fa0, fa1, {mode}"
        for whole in ("w", "wu", "l", "lu"):
            yield f"fcvt.{whole}.{size} a0, fa1, {mode}"
            yield f"fcvt.{size}.{whole} fa0, a1, {mode}"
        yield f"fcvt.s.d fa0, fa1, {mode}" if size == "d" else "fcvt.d.s fa0, fa1"
    yield from (f"f{n}.{size} fa0, fa1, fa2" for n in ("sgnj", "sgnjn", "sgnjx", "min", "max"))
    yield from (f"f{name}.{size} a0, fa1, fa2" for name in ("eq", "lt", "le"))
    moved = "w" if size == "s" else "d"
    yield from (f"fclass.{size} a0, fa1", f"fmv.x.{moved} a0, fa1", f"fmv.{moved}.x fa0, a1")


def corners():
    """Zero divisors, and the one quotient that overflows."""
    names = ["div", "divu", "rem", "remu", "divw", "divuw", "remw", "remuw"]
    texts = [f"{name} a0, a1, zero" for name in names]
    texts += [
        f"li a2, -1; slli a1, a2, {31 if name.endswith('w') else 63}; {name} a0, a1, a2"
        for name in names
    ]
    return [Form(text, _operands(64)) for text in texts]


@cache
def forms():
    plain = [*_whole_numbers(), *_accesses(), *_modes()]
    wide = [f".option push; .option norvc; {text}; .option pop" for text in plain]
    return [
        *(Form(text, _operands(64)) for text in plain + wide),
        *(Form(t, _operands(bits)) for size, bits in _WIDTHS.items() for t in _floating(size)),
    ]


def assembly(forms):
    def each(whole, floats):
        return [f"{whole} a{n}, {8 * n}(t0); {floats} fa{n}, {160 + 8 * n}(t0)" for n in range(4)]

    lines = [
        ".text",
        "run_form: mv t0, a1; mv t1, a2; mv t2, ra; lla t3, entries",
        "slli a0, a0, 2; add t3, t3, a0",
        "next: addi a4, t0, 96; ld t4, 32(t0); fscsr t4",
        *each("ld", "fld"),
        "jalr t3; frcsr t4; sd t4, 32(t0)",
        *each("sd", "fsd"),
        "addi t0, t0, 256; bne t0, t1, next; fscsr zero; jr t2",
        ".option push; .option norvc; .option norelax",
        "entries:",
        *(f"j form{index}" for index in range(len(forms))),
        ".option pop",
        *(f"form{index}: {form.code or form.text}; ret" for index, form in enumerate(forms)),
        f".data; .balign 4; form_count: .long {len(forms)}",
    ]
    return "\n".join([*lines, ".text", ""])
