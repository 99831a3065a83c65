"""What Linux learns as it boots, and so all that a checkpoint depends on."""

from dataclasses import dataclass
from pathlib import Path

from xpc import digests, params, products, sources
from xpc.errors import UnfitError
from xpc.gem5 import Gem5
from xpc.linux import command_line
from xpc.params import GiB, MiB, Values
from xpc.paths import ROOT, cache_dir

CONSOLE = "system.terminal"
"""The file that gem5 writes the console to."""

_SEEN_AT_BOOT = ("cores", "memory.size", "line_size", "linux.mitigations")
_SCRIPT = "configs/xpc/fs.py"
_BOOTING = ("configs/xpc/", "src/python/xpc/linux/")
"""The rest of what the script imports reaches a boot only through its values."""
_ONLY_EMULATED = ("tlb.model", "tlb.walk_cache")
_MAX_CORES = 4
_MEMORY = {"arm": (128 * MiB, 16 * GiB), "x86": (128 * MiB, 2 * GiB)}


def check(isa: str, values: Values) -> None:
    """Refuses what a full system cannot be, and what would have no effect on it."""
    if int(values["cores"]) > _MAX_CORES:
        raise UnfitError(f"cores={values['cores']}: Linux runs on 1 to {_MAX_CORES} cores here")
    (low, high), show = _MEMORY[isa], params.PARAMS["memory.size"].show
    if not low <= int(values["memory.size"]) <= high:
        raise UnfitError(
            f"memory.size={show(values['memory.size'])}: "
            f"Linux on {isa} takes {show(low)} to {show(high)}"
        )
    if values["linux.cross_core"] and values["cores"] == 1:
        raise UnfitError("linux.cross_core needs a second core; add --set cores=2")
    for name in _ONLY_EMULATED:
        if values[name] != params.PARAMS[name].default:
            raise UnfitError(
                f"{name} is for --mode se; under Linux, gem5's own walkers do the work"
            )


@dataclass(frozen=True)
class Machine:
    isa: str
    values: Values
    kernel: str
    """A vmlinux."""
    init: str
    """The folder of init and the boot stub."""
    initramfs: str = ""
    """The user's, which init is added to."""
    stock: bool = False
    """Whether to leave the add-on out."""

    @property
    def tsc_hz(self) -> int:
        """x86's TSC counts nanoseconds with the add-on, and cycles without it."""
        return int(self.values["clock"]) if self.stock else 10**9

    @property
    def command_line(self) -> str:
        return command_line.on_gem5(self.isa, bool(self.values["linux.mitigations"]), self.tsc_hz)

    @property
    def boot_values(self) -> Values:
        """Defaults for the rest, so that a checkpoint does not depend on which run came first."""
        seen = [*_SEEN_AT_BOOT, *(["clock"] if self.isa == "x86" and self.stock else [])]
        return params.resolve({name: self.values[name] for name in seen})

    def digest(self, gem5: Gem5) -> str:
        files = [self.kernel, self.initramfs, *sorted(map(str, Path(self.init).iterdir()))]
        scripts = [name for name in sources.needed_by([_SCRIPT]) if name.startswith(_BOOTING)]
        return digests.of_value(
            [
                [self.isa, self.stock, self.command_line, gem5.sha256, self.boot_values],
                [name and digests.of_file(Path(name)) for name in files],
                {name: digests.of_file(ROOT / name) for name in scripts},
                # The add-on runs the boot, and writes its own part of the checkpoint.
                self.stock or digests.of_sources(products.ADD_ON),
            ]
        )

    def checkpoint(self, gem5: Gem5) -> Path:
        return cache_dir() / "builds" / f"boot-{self.isa}-{self.digest(gem5)[:20]}"
