"""Follows control flow through a region. Only what it reaches counts as an instruction."""

from collections.abc import Iterator

from xpc.scanning import values
from xpc.scanning.decoder import MAX_LENGTH, Instruction, Memory, decode
from xpc.scanning.image import Image
from xpc.scanning.landmarks import Landmarks, Region

_MAX_INSTRUCTIONS = 100_000
_FINAL = ("jmp", "ljmp", "ret", "iret", "sysret", "sysexit", "hlt", "ud", "int3", "int1")
_LEAVING = ("call", "lcall", "syscall", "sysenter", "int")


class Flow:
    def __init__(self, image: Image, landmarks: Landmarks, region: Region) -> None:
        self._image, self.region = image, region
        self.instructions: dict[int, Instruction] = {}
        self.doubt = self._walk() or self._conflict(landmarks)
        """A sign that some of what was reached is not code, or is not only code."""

    def covering(self, address: int) -> list[Instruction]:
        near = (self.instructions.get(address - back) for back in range(MAX_LENGTH))
        return [instruction for instruction in near if instruction and address < instruction.end]

    def run_start(self, instruction: Instruction) -> int:
        """Where the instructions begin that cannot but lead to this one."""
        start = instruction.address
        while start not in self.region.roots and (before := self.covering(start - 1)):
            if before[0].target is not None or before[0].name.startswith(_FINAL + _LEAVING):
                break
            start = before[0].address
        return start

    def _goes_on(self, instruction: Instruction, known: values.Known) -> bool:
        if instruction.name.startswith(_FINAL) or values.exits(known, instruction):
            return False
        if instruction.name not in _LEAVING:
            return True
        # A call within a function is a way to take the address of the data that follow it.
        span, target = self.region.span, instruction.target
        inner = target is not None and target in span and target not in self.region.roots
        return self.region.is_function and not inner

    def _walk(self) -> str | None:
        span = self.region.span
        pending: list[tuple[int, values.Known]] = [(root, {}) for root in self.region.roots]
        while pending:
            address, known = pending.pop()
            if address in self.instructions or address not in span:
                continue
            if len(self.instructions) == _MAX_INSTRUCTIONS:
                return f"the code around it has over {_MAX_INSTRUCTIONS} instructions"
            code = self._image.read(address, min(MAX_LENGTH, span.stop - address))
            if not (instruction := decode(code, address)):
                return f"control reaches bytes at {address:#x} that do not decode"
            self.instructions[address] = instruction
            if (target := instruction.target) is not None:
                pending.append((target, values.after(known, instruction, taken=True)))
            elif instruction.name == "jmp":
                pending += [(case, known) for case in values.cases(known, instruction, self._image)]
            if self._goes_on(instruction, known):
                pending.append((instruction.end, values.after(known, instruction)))
        return None

    def _mentions(self, instruction: Instruction) -> Iterator[tuple[int, bool]]:
        """The addresses in its operands, and whether it accesses memory there."""
        accesses = instruction.name != "lea"
        if instruction.referent is not None:
            yield instruction.referent, accesses
        if self._image.fixed_addresses and instruction.target is None:
            for operand in instruction.operands:
                if isinstance(operand, int):
                    yield operand, False
                elif isinstance(operand, Memory) and operand.base != "rip":
                    yield operand.displacement, accesses

    def _conflict(self, landmarks: Landmarks) -> str | None:
        end = 0
        for address, instruction in sorted(self.instructions.items()):
            # Two that end together are one instruction, whose prefix a branch can skip.
            if address < end != instruction.end:
                return f"instructions overlap at {address:#x}"
            end = instruction.end
            if landmarks.is_data(address):
                return f"control reaches a data object at {address:#x}"
            for mentioned, accesses in self._mentions(instruction):
                if (accesses or mentioned not in self.region.roots) and self.covering(mentioned):
                    return f"the code at {mentioned:#x} may be read as data"
        return None
