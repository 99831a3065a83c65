"""Splits a recorded instruction into micro-ops, as gem5 splits a real one of its shape."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from xpc.isas import ISAS
from xpc.traces.format import BRANCHES, COMPUTES, REGISTERS, Access, Shape

WIDEST = 16
_VALUE, _CONSTANT, _POINTER = 65, 66, 69  # temporaries; there are three for constants


class MicroOp(NamedTuple):
    kind: str
    reads: Sequence[int] = ()
    writes: Sequence[int] = ()
    size: int = 0
    access: int = 0


def pieces(isa: str, memory: Sequence[Access]) -> list[Access]:
    """One for each memory micro-op. A narrow register pair moves at once."""
    if ISAS[isa].tracing.pairs and len(memory) == 2 and memory[0].kind == memory[1].kind:
        first, both = memory[0], memory[0].size + memory[1].size
        if both <= (16 if first.kind == "load" else 8):
            return [Access(first.kind, first.address, both)]
    return [
        Access(kind, address + offset, min(WIDEST, size - offset))
        for kind, address, size in memory
        for offset in range(0, size, WIDEST)
    ]


def split(isa: str, shape: Shape, memory: Sequence[Access]) -> list[MicroOp]:
    reads, writes, address, steps = (
        [REGISTERS[isa][name] for name in names]
        for names in (shape.reads, shape.writes, shape.address, shape.steps)
    )
    parts = pieces(isa, memory)
    constants = [_CONSTANT + n for n in range(shape.constants)]
    ops = [MicroOp("alu", (), [constant]) for constant in constants]
    if ISAS[isa].tracing.pairs and len(memory) == 2:  # a pair's address is worked out first
        ops.append(MicroOp("alu", address, [_POINTER]))
        address = [_POINTER]
    only_moves = shape.kind in ("load", "store") and bool(parts)
    operands = [*reads, *constants]
    loads = [n for n, part in enumerate(parts) if part.kind == "load"]
    for n in loads:
        # With a piece for each register, each piece fills its own.
        own = writes[n : n + 1] if len(writes) == len(parts) else writes
        sources = address + constants * only_moves
        ops.append(MicroOp("load", sources, own if only_moves else [_VALUE], parts[n].size, n))
    operands += [_VALUE] * bool(loads)

    kind = {"space-switch": "system-write", "load": "alu", "store": "alu"}.get(
        shape.kind, shape.kind
    )
    if shape.event in ("thread-pointer", "kernel-pointer"):  # they take what a live mechanism's do
        kind = kind.replace("system", "thread-pointer")
    compute = MicroOp("alu" if kind in BRANCHES else kind, operands, writes)
    comes_last = kind not in COMPUTES
    stores = [n for n, part in enumerate(parts) if part.kind == "store"]
    if (
        ISAS[isa].tracing.split_multiply and kind == "multiply"
    ):  # two more micro-ops fetch the product's halves
        ops += [compute._replace(writes=[_VALUE]), MicroOp("alu", [_VALUE])]
        compute = MicroOp("alu", [_VALUE], writes)
    if not only_moves and not comes_last:
        ops.append(compute._replace(writes=[*writes, *[_VALUE] * bool(stores)]))
        operands = [_VALUE]
    for n in stores:
        data = reads[n : n + 1] if only_moves and len(reads) == len(parts) else operands
        results = writes if only_moves and not loads else ()
        ops.append(MicroOp("store", [*address, *data], results, parts[n].size, n))
    ops += [MicroOp("alu", [step], [step]) for step in steps]
    return [*ops, compute] if comes_last else ops
