"""The emulated board that a recorder boots."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from xpc.isas import ISAS


@dataclass(frozen=True)
class Guest:
    isa: str
    image: Path
    user_mode: bool = False
    """Whether the image is a static Linux program, and not something to boot."""
    initrd: Path | None = None
    arguments: Sequence[str] = ()
    """A kernel's command line, or a program's arguments."""
    properties: str = ""
    """Of the board, as QEMU's -machine takes them."""
    cpu: str = ""
    """In place of the usual one."""
    cores: int = 1

    @property
    def zva_bytes(self) -> int:
        """What DC ZVA clears on QEMU's two AArch64 CPUs. Its stub does not show that."""
        return 512 if self.user_mode else 64

    def board(self) -> list[str]:
        """QEMU's options, with no network, display or other default device."""
        options = [*ISAS[self.isa].tracing.qemu]
        options += ["-machine", self.properties] if self.properties else []
        options += ["-cpu", self.cpu] if self.cpu else []
        options += ["-smp", str(self.cores), "-nodefaults", "-net", "none", "-display", "none"]
        options += ["-no-reboot", "-kernel", str(self.image.absolute())]
        if self.initrd:
            options += ["-initrd", str(self.initrd.absolute())]
        return options + (["-append", " ".join(self.arguments)] if self.arguments else [])
