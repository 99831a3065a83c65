"""Picks one pass through a path out of all that a guest runs. Both recorders feed it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module

from xpc.base.errors import InputError, SimulationError
from xpc.traces.decoding import Decoded, Registers, UnmeasuredError
from xpc.traces.format import BRANCHES, MAX_INSTRUCTIONS, Access, Record


@dataclass(frozen=True)
class Selection:
    isa: str
    start: int
    stop: int | None = None
    """The last instruction. If None: the return from the kernel, or from the function."""
    via: frozenset[int] = frozenset()
    avoid: frozenset[int] = frozenset()
    skip: int = 0
    phases: Mapping[int, str] = field(default_factory=dict)
    returns: int | None = None
    """In place of `stop`: how many times the path leaves the kernel."""
    fast_strings: bool = False
    after: tuple[int, ...] = ()
    """Places that the guest must first reach in turn, at full speed."""

    def moved(self, move: Callable[[int], int]) -> "Selection":
        return replace(
            self,
            start=move(self.start),
            stop=None if self.stop is None else move(self.stop),
            via=frozenset(map(move, self.via)),
            avoid=frozenset(map(move, self.avoid)),
            after=tuple(map(move, self.after)),
            phases={move(place): name for place, name in self.phases.items()},
        )


class Sampler:
    def __init__(self, selection: Selection, read_code: Callable[[int], bytes]) -> None:
        self.selection = selection
        self.result: list[Record] | None = None
        self._read_code = read_code
        self._decoded: dict[int, Decoded] = {}
        self._to_skip = selection.skip
        self._records: list[Record] = []
        self._depth = self._returns = 0
        self._interrupted = False
        self._unmeasured: UnmeasuredError | None = None

    @property
    def inside(self) -> bool:
        return bool(self._records)

    def decode(self, pc: int) -> Decoded:
        if pc not in self._decoded:
            decoder = import_module(f"xpc.traces.{self.selection.isa}")
            found = decoder.decode(self._read_code(pc), pc)
            if found is None:
                raise SimulationError(f"the instruction at {pc:#x} cannot be decoded")
            self._decoded[pc] = found
        return self._decoded[pc]

    def measure(self, pc: int, registers: Registers) -> None:
        """`add`, with the accesses worked out. A pass that is let go by need not have them."""
        memory: tuple[Access, ...] = ()
        try:
            memory = self.decode(pc).accesses(registers)
        except UnmeasuredError as error:
            self._unmeasured = self._unmeasured or error
        self.add(pc, memory)

    def add(self, pc: int, memory: tuple[Access, ...]) -> None:
        """The next instruction of a pass, or the first of a new one."""
        records, decoded = self._records, self.decode(pc)
        phase = self.selection.phases.get(pc, records[-1].phase if records else "path")
        if records and pc != records[-1].pc + records[-1].shape.length:
            records[-1] = records[-1]._replace(taken=True)
            self._interrupted |= records[-1].shape.kind not in (*BRANCHES, "serializing")
        kind = decoded.shape.kind
        always = decoded.leaves_kernel or kind in BRANCHES[1:]
        records.append(Record(pc, decoded.shape, memory, always, phase))
        if len(records) > MAX_INSTRUCTIONS:
            raise InputError(
                f"the path is longer than the limit of {MAX_INSTRUCTIONS} instructions"
            )
        self._depth += kind.endswith("call") - (kind == "return")
        self._returns += decoded.leaves_kernel
        if pc in self.selection.avoid:
            self._finish()
        elif self.selection.stop is None:
            # A kernel that switches stacks returns from calls that the path has not made.
            returned = self._depth < 0 and not self.selection.returns
            if self._returns == (self.selection.returns or 1) or returned:
                self._finish()
        elif pc == self.selection.stop:
            self._finish()

    def _finish(self) -> None:
        seen = {record.pc for record in self._records}
        wanted = self.selection.via <= seen and not self.selection.avoid & seen
        if wanted and self._unmeasured and not self._to_skip:
            raise self._unmeasured
        if wanted and not self._interrupted:
            self._to_skip -= 1
            if self._to_skip < 0:
                self.result = self._records
        self.forget()

    def forget(self) -> None:
        """The pass that is under way."""
        self._records, self._depth, self._interrupted = [], 0, False
        self._returns, self._unmeasured = 0, None
        self._decoded.clear()
