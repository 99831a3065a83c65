"""Decides which instruction a byte belongs to, and whether that instruction may be changed."""

from collections.abc import Iterator

from xpc.scanning.decoder import Instruction, swept_targets
from xpc.scanning.errors import UnsafeError
from xpc.scanning.flow import Flow
from xpc.scanning.image import PF_X, Image
from xpc.scanning.landmarks import Landmarks, Region
from xpc.scanning.references import Reference, References

_SWEEP = 256  # twice the reach of a short branch, so that decoding is in step by then
_IMMEDIATE = 4  # the most bytes that can follow an offset, and so shift its target


class DataError(UnsafeError):
    """The file says that the byte is not code."""


class Boundaries:
    def __init__(self, image: Image) -> None:
        self._image, self._references = image, References(image)
        self._flows: dict[Region, Flow] = {}
        self._read: Landmarks | str | None = None

    @property
    def _landmarks(self) -> Landmarks:
        if self._read is None:
            try:
                self._read = Landmarks(self._image)
            except UnsafeError as error:
                self._read = str(error)
        if isinstance(self._read, str):
            raise UnsafeError(self._read)
        return self._read

    def _limits(self, address: int, offset: int) -> range:
        """The section of code around a byte, or its segment in a file that has no sections."""
        segment, section = self._image.segment_at(address), self._image.section_at(offset)
        if section and not section.is_code:
            raise DataError(f"{section.name or 'its section'} is data in an executable page")
        if not segment or not segment.flags & PF_X or address - segment.shift != offset:
            raise DataError("it shares a page with an executable segment, but is outside it")
        if not section:
            if self._image.sections:
                raise DataError("it is in headers or padding, outside every section")
            return segment.stored
        start = section.offset + segment.shift
        return range(max(start, segment.address), min(start + section.size, segment.stored.stop))

    def _flow(self, address: int, offset: int) -> Flow:
        limits = self._limits(address, offset)
        if self._landmarks.is_data(address):
            raise DataError("it is in a data object among the code")
        if (region := self._landmarks.region(address, limits)) not in self._flows:
            self._flows[region] = Flow(self._image, self._landmarks, region)
        return self._flows[region]

    def instruction(self, address: int, offset: int) -> Instruction:
        flow = self._flow(address, offset)
        if flow.doubt:
            raise UnsafeError(flow.doubt)
        if covering := flow.covering(address):
            return covering[-1]
        if flow.region.is_function:
            raise UnsafeError("no known path through its function reaches it, so it may be data")
        raise UnsafeError("no function symbol or unwind entry covers it, so it may be data")

    def _references_into(self, span: range) -> Iterator[Reference]:
        """Known instructions say exactly what they refer to. Other bytes are suspected."""
        for reference in self._references.into(range(span.start - _IMMEDIATE, span.stop)):
            source, target, kind = reference
            segment = self._image.segment_at(source)
            try:
                owner = self.instruction(source, source - (segment.shift if segment else 0))
            except UnsafeError:
                if target in span or kind == "access":
                    yield reference
                continue
            exact = owner.target if kind == "branch" else owner.referent
            if exact is not None and exact in span:
                yield reference._replace(target=exact)

    def check_private(self, instruction: Instruction, offset: int) -> None:
        """Refuses an instruction whose bytes have any use but to be run from the first."""
        flow = self._flow(instruction.address, offset)
        inside = range(instruction.address + 1, instruction.end)
        start = max(instruction.address - _SWEEP, self._limits(instruction.address, offset).start)
        near = swept_targets(self._image.read(start, instruction.end + _SWEEP - start), start)
        far = list(self._references_into(range(flow.run_start(instruction), instruction.end)))
        if (
            self._landmarks.names_any(inside)
            or any(address in flow.instructions or address in near for address in inside)
            or any(kind == "branch" and target in inside for _, target, kind in far)
        ):
            raise UnsafeError("a branch or a label may point into the middle of the instruction")
        for source, target, kind in far:
            if kind == "access" or (kind == "lea" and target not in flow.region.roots):
                raise UnsafeError(f"it may be read as data, by the code near {source:#x}")
