"""Runs a program on our kernel under QEMU: fast, with no timing and none of our hardware."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from xpc.base import children
from xpc.base.errors import InputError, SimulationError
from xpc.building import build, products
from xpc.isas import ISAS
from xpc.linux import boots, initramfs, kernel, payload
from xpc.spec.catalog import SHIPPED
from xpc.spec.userland import HOME

_ENDING = re.compile(r"\ninit: exit status (\d+)\n")


def program_of(isa: str) -> str:
    return f"qemu-system-{ISAS[isa].gnu}"


def run(
    isa: str,
    program: Path,
    arguments: Sequence[str] = (),
    *,
    cores: int = 1,
    memory: int = 0,
    mitigations: bool = False,
    environment: Sequence[str] = (),
    bundles: Sequence[Path] = (),
    seconds: float = 60,
) -> tuple[int, str]:
    """The exit status of a program, or 128 plus its signal, and all of the console.

    Raises SimulationError if the kernel panics or warns, or if time runs out.
    """
    if not shutil.which(program_of(isa)):
        raise InputError(f"{program_of(isa)} is missing; install {ISAS[isa].qemu_package}")
    values = SHIPPED.resolve({"cores": cores, "linux.mitigations": mitigations})
    values["memory.size"] = memory or values["memory.size"]
    linux, init = kernel.ensure(isa, values), products.init(isa)
    build.ensure(init)
    inside = f"{HOME}/{program.name}"
    work = payload.of_command(
        [inside, *arguments],
        {inside: program.resolve()},
        values,
        environment=environment,
        bundles=bundles,
    )
    with tempfile.TemporaryDirectory(prefix="xpc-") as folder:
        root, log = Path(folder) / "initramfs", Path(folder) / "console"
        root.write_bytes(initramfs.make(init.path / "init", None, {"payload": work}, linux.vmlinux))
        command = [program_of(isa), *ISAS[isa].linux.qemu]
        command += ["-nodefaults", "-nic", "none", "-display", "none", "-no-reboot"]
        command += ["-m", f"{values['memory.size']}B", "-smp", f"{cores},sockets={cores}"]
        command += ["-serial", "stdio", "-kernel", str(linux.image), "-initrd", str(root)]
        command += ["-append", f"{boots.command_line(isa, mitigations)} panic=-1"]
        with (
            log.open("wb") as output,
            children.start(command, stdout=output, stderr=subprocess.STDOUT) as qemu,
        ):
            finished = children.wait(qemu, seconds) is not None
        console = log.read_bytes().decode(errors="replace").replace("\r", "")
    if endings := _ENDING.findall(console):
        return int(endings[-1]), console
    what = "Linux stopped" if finished else f"timed out after {seconds:g} s"
    raise SimulationError("\n".join([f"{what} under QEMU:", *console.splitlines()[-60:]]))
