"""Gives each match its case, and a rewrite or the reason why it has none."""

from dataclasses import dataclass, replace

from xpc.scanning import assembly as asm
from xpc.scanning.boundaries import Boundaries, DataError
from xpc.scanning.decoder import Instruction
from xpc.scanning.errors import UnsafeError
from xpc.scanning.image import Image
from xpc.scanning.layout import Layout, Room
from xpc.scanning.pages import VMFUNC, Match
from xpc.scanning.recipes import Recipe, recipes

_PLACES = 300  # enough to change the second byte of an offset
_USER_SPACE = 1 << 47


@dataclass(frozen=True)
class Finding:
    address: int
    offset: int
    case: str
    instruction: str | None
    rewritable: bool
    detail: str
    """The rewrite, or the reason against one."""


def _case(match: Match, instruction: Instruction) -> str:
    if match.address < instruction.address or match.address + len(VMFUNC) > instruction.end:
        return "spanning"
    if instruction.name == "vmfunc":
        return "vmfunc"
    if instruction.target is not None:
        return "branch"
    return instruction.encoding.field_at(match.address - instruction.address)


class Plan:
    def __init__(self, image: Image, matches: list[Match], room: Room | None = None) -> None:
        """With no `room`, the stubs go into a copy of the file."""
        self.image, self._boundaries = image, Boundaries(image)
        self._layout = Layout(image, len(matches))
        self._room = room or self._layout
        self.patched: dict[int, int] = {}
        """New bytes, by their offset in the file."""
        self._summaries: dict[int, str] = {}
        findings = [self._treat(match) for match in matches]
        # The same bytes of the file can show at a second address, in a page that segments share.
        self.findings = [
            replace(finding, rewritable=True, detail=summary)
            if (summary := self._removed_by(match))
            else finding
            for match, finding in zip(matches, findings, strict=True)
        ]

    def writes(self) -> dict[int, bytes]:
        """What to write at which offset of a copy of the file."""
        return {at: bytes([byte]) for at, byte in self.patched.items()} | self._layout.writes()

    def _current(self, start: int, stop: int) -> bytes:
        span = range(max(start, 0), min(stop, len(self.image.data)))
        return bytes(self.patched.get(at, self.image.data[at]) for at in span)

    def _removed_by(self, match: Match) -> str | None:
        changed = (
            at
            for at, byte in zip(match.offsets, VMFUNC, strict=True)
            if self.patched.get(at, byte) != byte
        )
        return next((self._summaries[at] for at in changed), None)

    def _treat(self, match: Match) -> Finding:
        owners: dict[int, Instruction] = {}  # by offset
        refusals = []
        for address, offset in enumerate(match.offsets, match.address):
            try:
                owner = self._boundaries.instruction(address, offset)
                owners[offset - address + owner.address] = owner
            except UnsafeError as error:
                refusals.append(error)
        where = match.address, match.offsets[0]
        if not owners:
            case = "data" if isinstance(refusals[0], DataError) else "unknown"
            return Finding(*where, case, None, False, str(refusals[0]))
        case = _case(match, next(iter(owners.values())))
        text = "; ".join(owner.text for owner in owners.values())
        reason = "its instruction has been rewritten for another match"
        for offset, owner in reversed(owners.items()):
            if offset not in self.patched and not self._removed_by(match):
                try:
                    self._rewrite(owner, offset)
                except UnsafeError as error:
                    reason = str(error)
        return Finding(*where, case, text, False, reason)

    def _rewrite(self, instruction: Instruction, offset: int) -> None:
        if instruction.address >= _USER_SPACE:
            raise UnsafeError("it is kernel code, which has tables of its own addresses")
        if self.image.relocates_code():
            raise UnsafeError("the loader patches this file's code, for its text relocations")
        self._boundaries.check_private(instruction, offset)
        for recipe in recipes(instruction, self._room.next_constant):
            if recipe.moves and self.image.is_go():
                raise UnsafeError("the Go runtime must know every address at which code can fault")
            if recipe.unpaired_return and self.image.allows_shadow_stack():
                raise UnsafeError("its stub ends in a `ret`, which a shadow stack would refuse")
            if self._apply(recipe, instruction, offset):
                return

    def _apply(self, recipe: Recipe, instruction: Instruction, offset: int) -> bool:
        """Moves the stub along until no new offset holds the bytes either."""
        if any(isinstance(piece, bytes) and VMFUNC in piece for piece in recipe.stub):
            return False
        size, room = instruction.end - instruction.address, self._room
        before = self._current(offset - 2, offset)
        after = self._current(offset + size, offset + size + 2)
        for gap in range(_PLACES if recipe.stub else 1):
            site, stub = recipe.site, b""
            if recipe.stub:
                try:
                    address = room.next_stub + gap
                    stub = asm.TRAP * gap + asm.link(recipe.stub, address) + asm.TRAP
                    site = asm.link([asm.Relative(site, address)], instruction.address)
                except OverflowError:
                    raise UnsafeError("a stub would be out of a 32-bit offset's reach") from None
                room.check_room(len(stub))
            site = site.ljust(size, asm.TRAP)
            if VMFUNC not in stub and VMFUNC not in before + site + after:
                room.stubs += stub
                room.constants += recipe.constant
                self.patched.update(enumerate(site, offset))
                self._summaries.update(dict.fromkeys(range(offset, offset + size), recipe.summary))
                return True
        return False
