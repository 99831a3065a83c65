"""For SConstruct: our test programs for a microkernel that the user has built, ready for QEMU.

There is one image for each length of message that docs/traces.md records.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from xpc.building import toolchain
from xpc.isas import ISAS
from xpc.traces.symbols import Symbols

HERE = "guest/kernels"
_SEL4_NAMES = {
    "arm": ("arm", "qemu-arm-virt"),
    "x86": ("x86", "pc99"),
    "riscv": ("riscv", "qemu-riscv-virt"),
}
_PLACES = {"arm": 0x60000000, "x86": 0x4000000}
"""Of a loader, which is clear of any kernel."""
_SEL4_LOADERS = {
    "arm": [f"-Wl,--image-base={_PLACES['arm']:#x}"],
    "riscv": ["-mcmodel=medany", f"-T{HERE}/sel4/riscv_loader.ld"],
}
"""The flags of each. On x86 the kernel loads itself."""


@dataclass(frozen=True)
class _Kernel:
    base: Any
    out: Any
    name: str
    elf: Path

    @property
    def isa(self) -> str:
        return str(Symbols(self.elf).isa)

    def compile(self, target: str, files: list[str], flags: list[str], *more: Any) -> Any:
        own, libc = f"{HERE}/{self.name}", toolchain.package_dir("ziglang") / "lib/libc/include"
        words = [toolchain.zig(), "cc", "-target", f"{ISAS[self.isa].gnu}-freestanding", "-O2"]
        words += ["-g0", "-fno-sanitize=undefined", "-mno-implicit-float", "-ffreestanding"]
        # seL4 takes any program header with a size for a segment.
        words += ["-nostdlib", "-Wl,-z,stack-size=0", f"-isystem{libc / 'generic-musl'}"]
        words += [f'-DISA_TABLE="isa/{self.isa}.h"', f'-DKERNEL="{self.elf}"', *flags]
        headers = [*Path(HERE).glob("*.h"), *Path(own).rglob("*.h")]
        made = self.base.Command(
            self.out.File(f"{self.isa}-{target}"),
            [f"{own}/{file}" for file in files],
            "$WORDS $SOURCES -o $TARGET",
            WORDS=[self.base.Literal(word) for word in words],
        )
        self.base.Depends(made, [str(self.elf), *map(str, headers), *more])
        return made[0]

    def as_elf32(self, target: str, elf: Any) -> Any:
        """QEMU's multiboot loader takes no other."""
        command = "objcopy -O elf32-i386 $SOURCE $TARGET"
        return self.base.Command(self.out.File(f"{self.isa}-{target}"), elf, command)


def _sel4(kernel: _Kernel, source: Path) -> list[Any]:
    isa, build = kernel.isa, kernel.elf.parent
    family, board = _SEL4_NAMES[isa]
    both = ["include", f"arch_include/{family}", f"sel4_arch_include/{ISAS[isa].gnu}"]
    folders = [
        *(source / "libsel4" / n for n in [*both, f"sel4_plat_include/{board}", "mode_include/64"]),
        *(build / "libsel4" / name for name in [*both, "autoconf", "gen_config"]),
        build / "gen_config",
    ]
    made = []
    for words in (0, 4, 8):
        flags = [*(f"-isystem{folder}" for folder in folders), "-D__thread=", f"-DWORDS={words}"]
        made.append(task := kernel.compile(f"root-task-{words}", ["root_task.c"], flags))
        if isa in _SEL4_LOADERS:
            flags = [f'-DROOT_TASK="{task.abspath}"', *_SEL4_LOADERS[isa]]
            made.append(kernel.compile(f"image-{words}", [f"{isa}_loader.c"], flags, task))
    return made + ([kernel.as_elf32("image", str(kernel.elf))] if isa == "x86" else [])


def _fiasco(kernel: _Kernel) -> list[Any]:
    place, multiboot = f"{_PLACES[kernel.isa]:#x}", kernel.isa == "x86"
    made = []
    for size in (0, 8, 64, 504):
        flags = [f"-DBYTES={size}", f"-DIMAGE={place}", f"-Wl,--image-base={place}"]
        name = f"image-{size}"
        image = kernel.compile(name + ".elf" * multiboot, ["loader.c", "pair.c"], flags)
        made.append(kernel.as_elf32(name, image) if multiboot else image)
    return made


def _zircon(kernel: _Kernel, source: Path) -> list[Any]:
    build = kernel.elf.parent
    made = []
    for size in (0, 64, 256, 1024, 4096, 16384, 65520):
        flags = [f"-isystem{source}/system/public", f"-isystem{build}/gen/global/include"]
        flags += [f"-DBYTES={size}", "-fPIE", "-pie", "-mno-stack-arg-probe", "-Wl,-e,client"]
        program = kernel.compile(f"pair-{size}", ["pair.c"], flags)
        made += kernel.base.Command(
            kernel.out.File(f"{kernel.isa}-image-{size}"),
            [str(build / "tools/zbi"), str(build / "kernel.zbi"), program],
            "${SOURCES[0]} -o $TARGET ${SOURCES[1]} --entry=bin/bootsvc=${SOURCES[2]}",
        )
    return made


def declare(base: Any, out: Any, arguments: Mapping[str, str]) -> list[Any]:
    """For each kernel whose NAME_BUILD is among the arguments."""

    def folder(name: str) -> Path:
        return Path(arguments[name]).resolve()

    def kernel(name: str, file: str) -> _Kernel:
        return _Kernel(base, out.Dir(name), name, folder(f"{name.upper()}_BUILD") / file)

    made = []
    if "SEL4_BUILD" in arguments:
        made += _sel4(kernel("sel4", "kernel.elf"), folder("SEL4_SOURCE"))
    if "FIASCO_BUILD" in arguments:
        made += _fiasco(kernel("fiasco", "fiasco"))
    if "ZIRCON_BUILD" in arguments:
        made += _zircon(kernel("zircon", "zircon.elf"), folder("ZIRCON_SOURCE"))
    return made
