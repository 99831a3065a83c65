"""The two simulators, behind one interface."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from xpc.engines.embedded import Embedded
from xpc.engines.gem5 import Gem5Engine
from xpc.gem5 import Gem5
from xpc.products import Product
from xpc.workload import Workload


class Engine(Protocol):
    product: Product
    """What must be built first."""

    def command(self, workload: Workload, folder: Path, scratch: Path) -> list[str]:
        """The simulator's command line. It leaves events and the guest's output in `folder`.

        Its input may go in `scratch`. It exits with 2, after a line "fatal: ...", for bad input.
        """

    def doubt(self, folder: Path) -> str | None:
        """A reason not to trust a run that the simulator has finished."""

    def provenance(self) -> dict[str, object]: ...


def make_engine(
    gem5: Gem5 | None, extensions: Sequence[Path] = (), debug_flags: str | None = None
) -> Engine:
    return Gem5Engine(gem5, extensions, debug_flags) if gem5 else Embedded(extensions)
