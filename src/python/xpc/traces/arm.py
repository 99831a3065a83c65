"""Measures one AArch64 instruction.

Capstone's own register lists are wrong for aliases such as cmp, so the operands decide.
"""

import re
from typing import Any

import capstone
from capstone import arm64_const as const

from xpc.traces import sve
from xpc.traces.decoding import WORD, Decoded, Registers, distinct, event_of, unmeasured
from xpc.traces.format import COMPUTES, Access, Shape

_CAPSTONE = capstone.Cs(capstone.CS_ARCH_ARM64, capstone.CS_MODE_ARM)
_CAPSTONE.detail = True

_CLASSES = {
    "nop": "nop|hint|bti|yield|prfu?m|paci[ab]sp|auti[ab]sp",
    "branch": r"b\..*|[ct]bn?z",
    "jump": "b",
    "indirect-jump": "br",
    "call": "bl",
    "indirect-call": "blr",
    "return": "ret",
    "barrier": "dmb",
    "full-barrier": "dsb",
    "serializing": "isb|eret(a[ab])?|svc|hvc|smc|brk|wfi|wfe",
    "system-read": "mrs|sysl",
    "system-write": "msr|tlbi|ic|dc|at|sys|clrex",
    "float-multiply": "fn?mul",
    "float-multiply-add": "fn?m(add|sub)|fml[as]",
    "float-divide": "fdiv|fsqrt",
    "divide": "[su]div",
}
_EVENTS = {
    "thread-pointer": "msr tpidr_el0, .*|mrs .*, tpidr_el0",
    "kernel-pointer": "mrs .*, tpidr_el[123]",
    "trap": "svc .*",
    "trap-return": "eret(a[ab])?",
}
_MULTIPLIES = re.compile("[su]?m(ul|add|sub|neg)[lh]?")
_COMPARES = re.compile("cm[pn]|tst|ccm[pn]|fc?cmpe?")
_READS_FLAGS = re.compile(r"b\..*|f?cs.*|cinc|cinv|cneg|f?ccm.*|adcs?|sbcs?|ngcs?")
_SETS_FLAGS = re.compile("(add|sub|and|bic|adc|sbc|neg|ngc)s")
_KEEPS_RESULT = re.compile("movk|bfi|bfc|bfxil|bfm|ins|f?ml[as]|bsl|bi[tf]|s[lr]i")
_ATOMIC = "(cas|casp|swp|(ld|st)(add|clr|eor|set|[su]m(ax|in)))a?l?[bh]?"
_MEASURED = re.compile(
    f"{_ATOMIC}|(ld|st)([1-4]r?|n?p|psw|[al]?xp|(u|t|a|l|ap|apu|lu|la|ll|[al]?x)?r(s?[bh]|sw)?)"
)
_BYTES = {"b": 1, "h": 2, "s": 4, "w": 4, "d": 8, "x": 8, "q": 16}
_ALIASES = {"fp": "x29", "lr": "x30", "sp": "x31", "wsp": "w31"}


def _plain(name: str) -> str:
    return _ALIASES.get(name, name)


def _slot(name: str) -> str | None:
    name = _plain(name)
    if name[0] == "p":  # as in sve.py
        return "flags"
    return ("r" if name[0] in "xw" else "v") + name[1:] if name[1:].isdigit() else None


def _value(registers: Registers, name: str) -> int:
    slot = _slot(name)
    return 0 if not slot else registers["sp" if slot == "r31" else "x" + slot[1:]]


def _memory_access(insn: Any, names: list[str]) -> Decoded:
    mnemonic = insn.mnemonic
    operand = next((op for op in insn.operands if op.type == const.ARM64_OP_MEM), None)
    base = insn.reg_name(operand.mem.base) if operand else None
    index = insn.reg_name(operand.mem.index) if operand and operand.mem.index else None
    listed = insn.op_str.partition("[")[0].partition("}")[0].count(",") + 1
    data = names[:listed] if operand else names
    if mnemonic.startswith("cas"):
        old = data[: len(data) // 2]
        kinds, reads, writes, data = ["load", "store"], data, old, old
    elif re.fullmatch(_ATOMIC, mnemonic):
        kinds, reads, writes, data = ["load", "store"], data[:1], data[1:], data[:1]
    elif mnemonic.startswith("ld"):
        kinds, reads, writes = ["load"], [], data
    else:
        writes = data[:1] if mnemonic.startswith(("stx", "stlx")) else []
        kinds, data = ["store"], data[len(writes) :]
        reads = data

    if data[0][0] == "v":
        lanes, width = re.findall(r"\.(\d*)([bhsd])", insn.op_str)[0]
        size = _BYTES[width] * (1 if mnemonic.endswith("r") else int(lanes or 1))
    else:
        size = _BYTES.get(mnemonic[-1] if mnemonic[-1] in "bhw" else _plain(data[0])[0], 8)
    after = insn.writeback and not insn.op_str.endswith("!")
    literal = 0 if operand else insn.operands[-1].imm

    def accesses(registers: Registers) -> tuple[Access, ...]:
        address = literal
        if operand and base:
            address = _value(registers, base) + (0 if after else operand.mem.disp)
        if operand and index:
            term = _value(registers, index)
            if index[0] == "w":
                term &= 0xFFFFFFFF
                term -= (term >> 31 << 32) * (operand.ext == const.ARM64_EXT_SXTW)
            address += term << operand.shift.value
        return tuple(
            Access(kind, address + n * size & WORD, size)
            for kind in kinds
            for n in range(len(data))
        )

    address = distinct(_slot(name) for name in (base, index) if name)
    shape = Shape(
        4,
        "alu" if len(kinds) == 2 else kinds[0],
        distinct(map(_slot, reads)),
        distinct(map(_slot, writes)),
        address,
        address[:1] if insn.writeback else (),
    )
    return Decoded(shape, accesses)


def decode(code: bytes, pc: int) -> Decoded | None:
    insn = next(_CAPSTONE.disasm(code[:4], pc), None)
    if insn is None:
        return None
    mnemonic = insn.mnemonic
    names = [insn.reg_name(op.reg) or "" for op in insn.operands if op.type == const.ARM64_OP_REG]
    names = [name for name in names if name]
    kind = next((k for k, pattern in _CLASSES.items() if re.fullmatch(pattern, mnemonic)), None)
    word = int.from_bytes(code[:4], "little")
    # The groups of encodings that access memory: SVE's and SME's, and then all others.
    if word & 0x9A000000 == 0x80000000 and not re.match("prf|.*mop[as]$", mnemonic):
        return sve.memory_access(insn)
    if kind is None and word & 0x0A000000 == 0x08000000:
        return _memory_access(insn, names) if _MEASURED.fullmatch(mnemonic) else unmeasured(insn)
    if mnemonic == "dc" and insn.op_str.startswith("gzva"):
        return unmeasured(insn)

    slots = [_slot(name) for name in names]
    if kind is None:
        vector = any(slot and slot[0] == "v" for slot in slots)
        kind = "float" if vector else "multiply" if _MULTIPLIES.fullmatch(mnemonic) else "alu"
    if mnemonic == "msr" and insn.op_str.startswith("ttbr0"):
        kind = "space-switch"
    has_result = kind != "nop" and kind in (*COMPUTES, "system-read")
    compares = _COMPARES.fullmatch(mnemonic)
    writes = slots[:1] if has_result and not compares else []
    reads = (
        [] if kind == "nop" else slots[0 if _KEEPS_RESULT.fullmatch(mnemonic) else len(writes) :]
    )
    reads += ["flags"] * bool(_READS_FLAGS.fullmatch(mnemonic))
    reads += ["r30"] * (kind == "return" and not slots)
    writes += ["flags"] * bool(compares or _SETS_FLAGS.fullmatch(mnemonic))
    writes += ["r30"] * kind.endswith("call")

    def accesses(registers: Registers) -> tuple[Access, ...]:
        if insn.op_str.startswith("zva"):
            size = registers["zva"]
            return (Access("store", _value(registers, names[0]) & -size, size),)
        return ()

    kind = "store" if insn.op_str.startswith("zva") else kind
    shape = Shape(4, kind, distinct(reads), distinct(writes), event=event_of(insn, _EVENTS))
    return Decoded(shape, accesses, shape.event == "trap-return")
