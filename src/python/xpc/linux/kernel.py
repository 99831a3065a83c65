"""Builds Linux, and keeps each finished kernel under the digest of what went into it."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from xpc.base import children, digests, locks, memo, progress, trailer
from xpc.base.errors import BuildError
from xpc.base.paths import ROOT, cache_dir
from xpc.isas import ISAS
from xpc.linux import initramfs, source, store, tools, tree
from xpc.spec.catalog import SHIPPED
from xpc.spec.params import Values

_VERSION = 1
_CONFIG = "guest/linux/config"
_MENUS = ("CONFIG_CPU_MITIGATIONS=y", "CONFIG_SPECULATION_MITIGATIONS=y")
"""A kernel has only one of these."""
_STEP = re.compile(r"  [A-Z]+ +(\S+)$")
# With these fixed, the same source gives the same kernel, and so the same cycles.
_IDENTITY = {
    "KBUILD_BUILD_TIMESTAMP": "Thu Jan  1 00:00:00 UTC 1970",
    "KBUILD_BUILD_USER": "xpc",
    "KBUILD_BUILD_HOST": "xpc",
    "KBUILD_BUILD_VERSION": "1",
}


@dataclass(frozen=True)
class Kernel:
    isa: str
    digest: str
    options: tuple[str, ...]
    """Those that parameters have turned on."""

    @property
    def folder(self) -> Path:
        return cache_dir() / "builds" / f"linux-{self.isa}-{self.digest[:20]}"

    @property
    def vmlinux(self) -> Path:
        return self.folder / "vmlinux"

    @property
    def image(self) -> Path:
        """What QEMU boots."""
        return self.folder / ISAS[self.isa].linux.image


def _fragments(isa: str) -> list[str]:
    return [f"{_CONFIG}/common", f"{_CONFIG}/{isa}"]


def switches(isa: str) -> dict[str, str]:
    """The kernel's options, by the parameter that decides each."""
    units = (unit.manifest for unit in SHIPPED.units.values() if isa in unit.manifest.isas)
    declared = (param for unit in units for param in unit.parameter)
    return {param.name: param.kernel_option for param in declared if param.kernel_option}


@memo.reads_files
def _describe(isa: str, options: tuple[str, ...]) -> Kernel:
    ours = digests.of_sources([*_fragments(isa), *tree.INPUTS])
    digest = digests.of_value([_VERSION, isa, ours, source.find().digest, options])
    return Kernel(isa, digest, options)


def describe(isa: str, values: Values | None = None) -> Kernel:
    """The kernel that `ensure` would give, which may not be built yet."""
    values = values or SHIPPED.resolve()
    return _describe(isa, tuple(option for name, option in switches(isa).items() if values[name]))


def _make(isa: str, *arguments: str, what: str = "Linux") -> None:
    command = ["make", f"-j{len(os.sched_getaffinity(0))}", f"ARCH={ISAS[isa].linux.arch}"]
    command += [f"CROSS_COMPILE={tools.prefix(isa)}", *arguments]
    # Kbuild takes flags and an output folder from dozens of variables, so pass none on.
    environment = {"PATH": os.environ["PATH"], "LC_ALL": "C", **_IDENTITY}
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "env": environment}
    log = []
    task = progress.task(f"building {what} for {isa} ({arguments[-1]})")
    with task as update, children.start(command, cwd=tree.folder_of(isa), **options) as make:
        assert make.stdout
        for line in (raw.decode(errors="replace") for raw in make.stdout):
            if step := _STEP.match(line):
                update(step[1])
            else:
                log.append(line)
        if make.wait():
            raise BuildError(f"could not build {what} for {isa}", "".join(log))
    if any("warning:" in line for line in log):
        for line in log:
            progress.say(line.rstrip())


def _configure(kernel: Kernel, work: tree.Tree) -> None:
    isa = kernel.isa
    wanted = "".join((ROOT / name).read_text() for name in _fragments(isa))
    wanted += "".join(f"CONFIG_{option}=y\n" for option in kernel.options)
    applied, config = work.notes / "config", work.folder / ".config"
    if config.exists() and applied.exists() and applied.read_text() == wanted:
        return
    applied.unlink(missing_ok=True)
    (work.notes / "wanted").write_text(wanted)
    _make(isa, "KCONFIG_ALLCONFIG=.xpc/wanted", "allnoconfig")
    got = {*config.read_text().splitlines(), *_MENUS}
    if lost := [n for n in wanted.splitlines() if n.startswith("CONFIG_") and n not in got]:
        raise BuildError(f"this Linux does not accept {', '.join(lost)}")
    applied.write_text(wanted)


def _follow_move(isa: str, work: tree.Tree) -> None:
    """objtool is built again when its folder moves, and every object depends on its time."""
    tool, place = work.folder / "tools/objtool/objtool", work.notes / "place"
    if tool.exists() and place.exists() and place.read_text() != str(work.folder):
        built = tool.stat().st_mtime_ns
        _make(isa, "tools/objtool")
        for path in tool.parent.rglob("*"):
            if path.stat().st_mtime_ns > built:
                os.utime(path, ns=(built, built))
    place.write_text(str(work.folder))


def _bring_up_to_date(kernel: Kernel) -> Path:
    """Returns the folder that it is built in."""
    isa, work = kernel.isa, tree.Tree(kernel.isa)
    work.update(source.find())
    if _describe(isa, kernel.options) != kernel:
        raise BuildError("a source of Linux changed during the build; run the command again")
    _configure(kernel, work)
    _follow_move(isa, work)
    _make(isa, "modules", ISAS[isa].linux.image)
    return work.folder


def _modules_in(folder: Path) -> list[Path]:
    return [folder / name for name in (folder / "modules.order").read_text().split()]


def _build(kernel: Kernel, into: Path) -> None:
    started, linux = time.monotonic(), ISAS[kernel.isa].linux
    folder = _bring_up_to_date(kernel)
    for name in (".config", f"arch/{linux.arch}/boot/{linux.image}"):
        shutil.copy(folder / name, into)
    own, modules = (folder / "vmlinux").read_bytes(), initramfs.of_modules(_modules_in(folder))
    (into / "vmlinux").write_bytes(own + modules + trailer.ending(len(own)))
    progress.say(f"built in {time.monotonic() - started:.0f} s")


def _lock(isa: str) -> Path:
    return tree.folder_of(isa).with_suffix(".lock")


def ensure(isa: str, values: Values | None = None) -> Kernel:
    """Safe beside any other command."""
    kernel = describe(isa, values)
    if not kernel.folder.exists():
        tools.require(isa)
        store.make_once(kernel.folder, _lock(isa), "kernel build", partial(_build, kernel))
    return kernel


def build_modules(isa: str, sources: Path) -> dict[str, bytes]:
    """Those that the folder's Kbuild names, for the default kernel, by their files' names."""
    tools.require(isa)
    with locks.held(_lock(isa), "kernel build"), tempfile.TemporaryDirectory(prefix="xpc-") as copy:
        _bring_up_to_date(describe(isa))
        shutil.copytree(sources, copy, dirs_exist_ok=True)
        _make(isa, f"M={copy}", "modules", what=str(sources))
        return {module.name: module.read_bytes() for module in _modules_in(Path(copy))}
