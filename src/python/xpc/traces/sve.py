"""Measures SVE's contiguous loads and stores, whose bytes depend on a predicate."""

import re
from itertools import groupby
from typing import Any

from xpc.traces.decoding import WORD, Decoded, Registers, distinct, refuse, unmeasured
from xpc.traces.format import MAX_ACCESSES, Access, Shape

_BYTES = {"b": 1, "h": 2, "s": 4, "w": 4, "d": 8}
_FORM = re.compile(
    r"(?:(?:ld|st)(?:nt)?1s?(?P<item>[bhwd]) \{ ?z(?P<vector>\d+)\.(?P<lane>[bhsd]) ?\}, "
    r"(?P<predicate>p\d+)(?:/z)?|(?:ld|st)r (?P<file>[zp])(?P<whole>\d+)), "
    r"\[(?P<base>x\d+|sp)(?:, #(?P<vectors>-?\w+), mul vl|, (?P<index>x\d+)(?:, lsl #\d)?)?\]"
)


def memory_access(insn: Any) -> Decoded:
    text = f"{insn.mnemonic} {insn.op_str}"
    form = _FORM.fullmatch(re.sub(r"\blr\b", "x30", re.sub(r"\bfp\b", "x29", text)))
    if not form:
        return unmeasured(insn)
    kind = "load" if insn.mnemonic.startswith("ld") else "store"
    item = _BYTES[form["item"] or "b"]
    lane = _BYTES[form["lane"]] if form["lane"] else 8 if form["file"] == "p" else 1

    def accesses(registers: Registers) -> tuple[Access, ...]:
        lanes = registers["vg"] * 8 // lane
        first = (
            registers[form["index"]] if form["index"] else int(form["vectors"] or "0", 0) * lanes
        )
        active = registers[form["predicate"]] if form["predicate"] else -1
        made = []
        for on, group in groupby(range(lanes), lambda n: active >> n * lane & 1):
            run = list(group)
            address = registers[form["base"]] + (first + run[0]) * item
            made += [Access(kind, address & WORD, len(run) * item)] * on
        if len(made) > MAX_ACCESSES:
            refuse(insn)
        return tuple(made)

    # A trace has no predicate registers. The flags, which are set with them, stand for all.
    data = ("flags" if form["file"] == "p" else f"v{form['vector'] or form['whole']}",)
    named = [
        name and ("r31" if name == "sp" else f"r{name[1:]}") for name in form.group("base", "index")
    ]
    address = distinct([*named, form["predicate"] and "flags"])
    reads, writes = ((), data) if kind == "load" else (data, ())
    return Decoded(Shape(4, kind, reads, writes, address), accesses)
