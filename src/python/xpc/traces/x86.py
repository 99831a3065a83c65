"""Measures one x86-64 instruction."""

import re
from typing import Any

import capstone
from capstone import x86_const as const

from xpc.traces.decoding import WORD, Decoded, Registers, distinct, event_of, refuse
from xpc.traces.format import Access, Shape

_CAPSTONE = capstone.Cs(capstone.CS_ARCH_X86, capstone.CS_MODE_64)
_CAPSTONE.detail = True

_LINE = 64
_FULL = ["rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", *(f"r{n}" for n in range(8, 16))]
_NUMBERS = {
    name: number
    for number, full in enumerate(_FULL)
    for name in (
        (full, full + "d", full + "w", full + "b")
        if number >= 8
        else (full, "e" + full[1:], full[1:], full[1:] + "l", full[1] + "l", full[1] + "h")[
            : 6 if number < 4 else 4
        ]
    )
}
_CLASSES = {
    "nop": "nop|endbr64|pause|prefetch.*",
    "jump": "jmp",
    "branch": "j.*|loop.*",
    "call": "call",
    "return": "ret",
    "barrier": "[lms]fence",
    "serializing": "sys(call|ret|enter|exit).*|iret.*|int.?|cpuid|hlt|wrmsr|invlpg|invpcid|wbinvd",
    "system-read": "rdmsr|rd[fg]sbase|rdtscp?|xgetbv|clts",
    "system-write": "swapgs|wr[fg]sbase|cli|sti|stac|clac|verw|popf.?|l[gi]dt|ltr|xsetbv|in|out",
    "float-multiply": "v?mul[sp][sd]|fmulp?",
    "float-divide": "v?(div|sqrt)[sp][sd]|fdiv.*|fsqrt",
    "divide": "i?div",
    "multiply": "i?mul",
}
# Not rdmsr and wrmsr: one of them can name another register each time that it runs.
_EVENTS = {
    "thread-pointer": "(rd|wr)fsbase .*",
    "swapgs": "swapgs",
    "trap": "syscall",
    "trap-return": "(sys|i)ret.?",
}
_ONLY_STORES = re.compile(
    "v?mov.*|set.*|stos.|ins[bwd]|f[xn]save.*|pop|f[nb]?st.*|fist.*|v?stmxcsr|v?p?extr.*|vcvtps2ph"
    "|s[gil]dt|str|smsw"
)
_ONLY_LOADS = re.compile(
    "cmp|cmps.|scas.|test|bt|push|call|jmp|i?div|i?mul|v?ldmxcsr|ver[rw]|l[gil]dt|ltr|lmsw|f.*"
)
_NO_ACCESS = re.compile("lea|nop|prefetch.*|invlpg|clflush.*|clwb|cldemote|bnd.*")
_UNMEASURED = re.compile(
    "x(save|rstor).*|v?p?maskmov.*|.*(gather|scatter).*|enter|retf.?|iretd?|lcall|ljmp|l[sfg]s"
    "|xlatb|movdir64b|clzero|(push|pop)f"
)
_MOVES = re.compile("v?mov(?![sz]x).*|push|pop|stos.|lods.")
_SIZES = {"fx(save|rstor).*": 512, "fnsave|frstor": 108, "v?u?comiss": 4, "v?u?comisd": 8}
"""Where Capstone's are wrong."""


def _slot(name: str | None) -> str | None:
    if name in _NUMBERS:
        return f"r{_NUMBERS[name]}"
    if name and name.startswith(("xmm", "ymm")):
        return f"v{int(name[3:]) % 16}"
    return "flags" if name and name.endswith("flags") else None


def _address(insn: Any, mem: Any, registers: Registers) -> int:
    def value(register: int) -> int:
        name = insn.reg_name(register)
        if name == "rip":
            return int(insn.address + insn.size)
        return registers[_FULL[_NUMBERS[name]]] if name in _NUMBERS else 0

    address: int = value(mem.base) + value(mem.index) * mem.scale + mem.disp
    address &= WORD if insn.addr_size == 8 else 0xFFFFFFFF
    segment = insn.reg_name(mem.segment)
    return address + (registers[f"{segment}_base"] if segment in ("fs", "gs") else 0) & WORD


def _shift(insn: Any, mnemonic: str, registers: Registers) -> int:
    """How far the access lies from where its operand seems to be."""
    last = insn.operands[-1]
    if re.fullmatch("bt[crs]?", mnemonic) and last.type == const.X86_OP_REG:
        bits: int = 8 * last.size
        bit = registers[_FULL[_NUMBERS[insn.reg_name(last.reg)]]] % (1 << bits)
        return (bit - (bit >> bits - 1 << bits)) // bits * (bits // 8)
    return 8 if mnemonic == "pop" and insn.reg_name(last.mem.base) == "rsp" else 0


def _class(insn: Any, mnemonic: str, registers: tuple[str, ...], kinds: set[str]) -> str:
    kind = next((k for k, pattern in _CLASSES.items() if re.fullmatch(pattern, mnemonic)), None)
    if kind in ("jump", "call") and insn.operands[0].type != const.X86_OP_IMM:
        return f"indirect-{kind}"
    if kind:
        return kind
    if insn.mnemonic.startswith("rep"):  # each round is a record, and loops back
        return "branch"
    if insn.mnemonic.startswith("lock") or (mnemonic == "xchg" and kinds):
        return "barrier"
    if special := re.search(r"\b([cd]r\d+|[c-gs]s)(,|$)", insn.op_str):
        if not special[2]:
            return "system-read"
        return "space-switch" if special[1] == "cr3" else "system-write"
    if len(kinds) == 1 and _MOVES.fullmatch(mnemonic):
        return kinds.pop()
    return "float" if any(name[0] == "v" for name in registers) else "alu"


def decode(code: bytes, pc: int) -> Decoded | None:
    insn = next(_CAPSTONE.disasm(code, pc, 1), None)
    if insn is None:
        return None
    mnemonic = insn.mnemonic.split()[-1]
    narrow = 0x66 in insn.prefix and not insn.rex & 8
    unknown = (
        _UNMEASURED.fullmatch(mnemonic)
        or ("[" in insn.op_str and "{k" in insn.op_str)
        or (narrow and re.fullmatch("push|pop|call|ret|leave|f(nst|ld)env|fnsave|frstor", mnemonic))
    )
    size = next((n for pattern, n in _SIZES.items() if re.fullmatch(pattern, mnemonic)), None)
    repeats = insn.mnemonic.startswith("rep") and re.match(
        "(mov|cmp|sto|lod|sca|in|out)s", mnemonic
    )
    explicit: list[tuple[str, Any]] = []
    for position, operand in enumerate(insn.operands):
        if operand.type != const.X86_OP_MEM or _NO_ACCESS.fullmatch(mnemonic):
            continue
        first = position == 0 or mnemonic == "xchg"
        stores = first and bool(_ONLY_STORES.fullmatch(mnemonic))
        explicit += [("load", operand)] * (not stores)
        explicit += [("store", operand)] * (
            stores or (first and not _ONLY_LOADS.fullmatch(mnemonic))
        )
    pushes = mnemonic in ("push", "pushfq", "call")
    popped = {"pop": 8, "popfq": 8, "ret": 8, "leave": 8, "iretq": 40}.get(mnemonic, 0)
    frame = "rbp" if mnemonic == "leave" else "rsp"

    def accesses(registers: Registers) -> tuple[Access, ...]:
        if unknown:
            refuse(insn)
        if repeats and not registers["rcx"] & (1 << 8 * insn.addr_size) - 1:
            return ()
        made = [Access("load", registers[frame], popped)] * bool(popped)
        for kind, operand in explicit:
            address = _address(insn, operand.mem, registers) + _shift(insn, mnemonic, registers)
            made.append(Access(kind, address & WORD, size or operand.size))
        made += [Access("store", registers["rsp"] - 8 & WORD, 8)] * pushes
        return tuple(sorted(made, key=lambda access: access.kind))

    def lines(registers: Registers) -> list[tuple[Access, ...]]:
        first = accesses(registers)
        total = first[0].size * registers["rcx"] if first else 0
        return [
            tuple(Access(kind, start + done, min(_LINE, total - done)) for kind, start, _ in first)
            for done in range(0, total, _LINE)
        ] or [()]

    def slots(registers: list[int]) -> tuple[str, ...]:
        return distinct(_slot(insn.reg_name(register)) for register in registers)

    steps = ("r4",) if pushes or popped else ()
    address = distinct(
        [*slots([r for _, op in explicit for r in (op.mem.base, op.mem.index)]), *steps]
    )
    named = slots([op.reg for op in insn.operands if op.type == const.X86_OP_REG])
    read, written = map(slots, insn.regs_access())
    reads = tuple(name for name in read if name in named or name not in address)
    writes = tuple(name for name in written if name not in steps)
    kinds = {kind for kind, _ in explicit} | {
        k for k, n in (("store", pushes), ("load", popped)) if n
    }
    kind = _class(insn, mnemonic, reads + writes, kinds)

    immediates = sum(op.type == const.X86_OP_IMM for op in insn.operands)
    relative = "rip" in insn.op_str or (kind in ("branch", "jump", "call") and immediates > 0)
    own_micro_op = mnemonic in ("mov", "movabs") and not kinds
    constants = (0 if own_micro_op else immediates) + (relative or kind == "indirect-call")
    event = event_of(insn, _EVENTS)
    shape = Shape(insn.size, kind, reads[:8], writes[:8], address, steps, min(constants, 3), event)
    leaves = mnemonic.startswith(("sysret", "iret", "sysexit"))
    fast = repeats and mnemonic.startswith(("movs", "stos"))
    return Decoded(shape, accesses, leaves, lines if fast else None)
