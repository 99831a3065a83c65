"""Turns traces into what both simulators load: src/sim/xpc/units/replay/trace_image.hh."""

from __future__ import annotations

import struct
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from xpc.base import digests, memo
from xpc.base.errors import InputError
from xpc.base.headers import constant, enumerators
from xpc.base.paths import cache_dir, write_atomically
from xpc.traces import micro_ops
from xpc.traces.format import BRANCHES, Access, Contents, Record, Shape, Trace

_WINDOW, _WINDOW_BYTES = constant("XPC_TRACE_WINDOW"), constant("XPC_WINDOW_BYTES")
_CHUNK_BITS = 24
_PAGE = 4096
_PAST_ADDRESSES = 1 << 65
_STAND_IN = "src/sim/xpc/kernel/stand_in.hh"
_KINDS, _FLOWS = enumerators(_STAND_IN, "Kind"), enumerators(_STAND_IN, "Flow")
_PRICED = enumerators("src/sim/xpc/measure/prices.hh", "Priced")


def _sequence(count: int, items: bytes) -> bytes:
    return struct.pack("<Q", count) + items


def _words(words: Sequence[int]) -> bytes:
    return _sequence(len(words), array("Q", words).tobytes())


def _width(memory: Sequence[Access]) -> int:
    return sum(access.size for access in memory)


def _filled(parts: list[Access], widest: list[Access]) -> list[Access]:
    """One part for each of the instruction's micro-ops. Spare ones repeat an address."""
    if not parts:
        return widest
    if len(parts) == len(widest) == 1 and parts[0].kind == widest[0].kind:
        return [widest[0]._replace(address=parts[0].address)]
    left = {part.kind: [p.address for p in parts if p.kind == part.kind] for part in parts}
    if not left.keys() <= {wide.kind for wide in widest}:
        raise ValueError
    filled = []
    for wide in widest:
        own = left.get(wide.kind, [parts[-1].address])
        filled.append(wide._replace(address=own.pop(0) if len(own) > 1 else own[0]))
    return filled


def _priced(record: Record) -> str:
    shape = record.shape
    if shape.kind == "space-switch":
        return "root-write"
    return shape.event if shape.event and shape.kind != "system-read" else "nothing"


def _flow(kind: str) -> str:
    if kind not in BRANCHES:
        return "none"
    return "conditional" if kind == "branch" else kind.removeprefix("indirect-")


def _leaves_kernel(last: Record) -> bool:
    """A trace need not name its events, and this one shows without."""
    jumps_out = last.shape.kind == "serializing" and last.taken and last.pc >> 63 == 1
    return jumps_out and not last.shape.event


@dataclass
class _Inst:
    index: int
    pc: int
    shape: Shape
    ops: list[micro_ops.MicroOp]
    target: int
    addresses: list[int]
    priced: str

    def packed(self) -> bytes:
        kind = self.shape.kind
        facts = (self.shape.length, _FLOWS[_flow(kind)], kind.startswith(("indirect", "return")))
        ops = b"".join(
            struct.pack("<BHH", _KINDS[op.kind], op.size, op.access)
            + b"".join(_sequence(len(names), bytes(names)) for names in (op.reads, op.writes))
            for op in self.ops
        )
        return (
            struct.pack("<QQ", self.pc, self.target)
            + _words(self.addresses)
            + struct.pack("<BB?B", *facts, _PRICED[self.priced])
            + _sequence(len(self.ops), ops)
        )


class _Builder:
    """Traces that ran the same code share it, and so its place in caches and predictors."""

    def __init__(self) -> None:
        self.chunks: dict[int, int] = {}
        self.pages: set[int] = set()
        self.recorded: set[int] = set()
        """Every PC, once it is placed."""
        self.insts: dict[int, _Inst] = {}
        self.widest: dict[int, tuple[Access, ...]] = {}
        """By recorded PC. A predicate, or a count of zero, can make an instruction access less."""
        self.traces: list[bytes] = []

    def place(self, address: int, size: int) -> int:
        """Move an address into the window. It keeps the low bits that choose its sets."""
        chunk, offset = divmod(address, 1 << _CHUNK_BITS)
        moved = _WINDOW + (self.chunks[chunk] << _CHUNK_BITS) + offset
        self.pages.add(moved // _PAGE)
        self.pages.add((moved + size - 1) // _PAGE)
        return moved

    def survey(self, traces: Sequence[tuple[Trace, Contents]]) -> None:
        """Number the chunks in order, so that neighbours stay neighbours.

        A kernel's, which have the top bit set, go in the half of the window that has large pages.
        """
        used: set[int] = set()
        pcs = set()
        for _, contents in traces:
            used.update(address >> _CHUNK_BITS for address in contents.addresses)
            for pc, _, memory, *_ in contents.forms:
                pcs.add(pc)
                if memory:
                    self.widest[pc] = max(self.widest.get(pc, ()), memory, key=_width)
        used |= {pc >> _CHUNK_BITS for pc in pcs}
        used |= {chunk + 1 for chunk in used}
        half = _WINDOW_BYTES >> _CHUNK_BITS + 1
        if len(used) >= half:
            raise InputError(f"{traces[0][0].path}: its addresses are too scattered to replay")
        kernels = {chunk for chunk in used if chunk >> 63 - _CHUNK_BITS}
        for first, chunks in ((1, kernels), (half + 1, used - kernels)):
            self.chunks |= {chunk: number for number, chunk in enumerate(sorted(chunks), first)}
        self.recorded = {self.place(pc, 1) for pc in pcs}

    def inst(self, isa: str, record: Record, pc: int) -> _Inst:
        known = self.insts.get(pc)
        if known is None:
            ops = micro_ops.split(isa, record.shape, self.widest.get(record.pc, ()))
            after = pc + record.shape.length
            known = _Inst(len(self.insts), pc, record.shape, ops, after, [], _priced(record))
            self.insts[pc] = known
        elif known.shape != record.shape:
            raise ValueError
        return known

    def parts(self, isa: str, form: Record) -> list[tuple[int, int, int]]:
        """Which access each is from, counting from 1; its offset in that, and its size."""
        if form.pc not in self.widest:
            return []
        widest = micro_ops.pieces(isa, self.widest[form.pc])
        tagged = [a._replace(address=n * _PAST_ADDRESSES) for n, a in enumerate(form.memory, 1)]
        parts = _filled(micro_ops.pieces(isa, tagged), widest)
        return [(*divmod(part.address, _PAST_ADDRESSES), part.size) for part in parts]

    def add(self, trace: Trace, contents: Contents) -> None:
        forms, order, accessed = contents
        phases = {"": 0}
        insts, parts, heads = [], [], []
        for number, form in enumerate(forms):
            try:
                insts.append(self.inst(trace.isa, form, self.place(form.pc, form.shape.length)))
                parts.append(self.parts(trace.isa, form))
            except ValueError:
                raise InputError(
                    f"{trace.path}: record {order.index(number) + 1} differs from an earlier one "
                    f"at {form.pc:#x}"
                ) from None
            heads.append(insts[-1].index | phases.setdefault(form.phase, len(phases)) << 32)

        addresses, before, place = array("Q"), -1, self.place
        for number in filter(parts.__getitem__, order):
            insts[number].addresses = placed = [
                place(offset + (which and accessed[before + which]), size)
                for which, offset, size in parts[number]
            ]
            addresses.extend(placed)
            before += len(forms[number].memory)
        jumps = [inst.pc if form.taken else 0 for inst, form in zip(insts, forms, strict=True)]
        for pc, number in dict(zip(map(jumps.__getitem__, order), order[1:], strict=False)).items():
            if pc:
                self.insts[pc].target = insts[number].pc

        steps = array("Q", bytes(16 * len(order)))
        steps[::2] = array("Q", map(heads.__getitem__, order))
        sizes = map(list(map(len, parts)).__getitem__, order[:-1])
        steps[1::2] = array("Q", accumulate(sizes, initial=0))
        last, inst = forms[order[-1]], insts[order[-1]]
        if _leaves_kernel(last):
            inst.priced = "trap-return"
        if inst.shape.kind != "serializing":
            steps.extend([self.way_out(trace, inst, last.taken).index, 0])
        names = b"".join(_sequence(len(n), n) for n in (p.encode(errors="replace") for p in phases))
        self.traces.append(
            _sequence(len(phases), names)
            + _sequence(len(steps) // 2, steps.tobytes())
            + _words(addresses)
        )

    def way_out(self, trace: Trace, last: _Inst, taken: bool) -> _Inst:
        """One more instruction, in no phase, for a path that does not end by leaving a kernel."""
        pc = _WINDOW if taken else last.pc + last.shape.length
        if taken and last.shape.kind != "branch" and last.target == last.pc + last.shape.length:
            last.target = pc
        shape = Shape(4, "serializing")
        if pc in self.recorded:
            raise InputError(f"{trace.path}: its last record leads into a path; end it elsewhere")
        self.pages |= {pc // _PAGE, (pc + 3) // _PAGE}
        return self.inst(trace.isa, Record(pc, shape, (), False, ""), pc)

    def packed(self, lengths: Sequence[int], carries: bool, apart: bool) -> bytes:
        insts = b"".join(inst.packed() for inst in self.insts.values())
        return (
            _words([page * _PAGE for page in sorted(self.pages)])
            + _sequence(len(self.insts), insts)
            + _sequence(len(self.traces), b"".join(self.traces))
            + _words(lengths)
            + struct.pack("<??", carries, apart)
        )


@memo.reads_files
def build(
    traces: Sequence[Trace], lengths: Sequence[int] = (), carries: bool = False, apart: bool = False
) -> str:
    """The path of the image, which is kept by content. It is empty if there is no trace.

    The other arguments are TraceImage's members.
    """
    if not traces:
        return ""
    numbers = digests.of_value([_WINDOW, _KINDS, _FLOWS, _PRICED, lengths, carries, apart])
    inputs = [digests.of_sources(["src/python/xpc/traces"]), numbers]
    inputs += [digests.of_file(trace.path) for trace in traces]
    path = cache_dir() / "traces" / digests.of_value(inputs)[:32]
    if not path.exists():
        builder = _Builder()
        read = [(trace, trace.read()) for trace in traces]
        builder.survey(read)
        for trace, contents in read:
            builder.add(trace, contents)
        write_atomically(path, builder.packed(lengths, carries, apart))
    return str(path)
