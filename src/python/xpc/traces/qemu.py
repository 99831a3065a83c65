"""Records by stepping QEMU through its gdb stub, on a socket in a private folder."""

import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from xpc.base import children
from xpc.base.errors import InputError, SimulationError
from xpc.isas import ISAS
from xpc.traces.decoding import WORD, Decoded
from xpc.traces.emulator import Guest
from xpc.traces.format import Record
from xpc.traces.gdb import NoCodeError, Stub
from xpc.traces.sampling import Sampler, Selection
from xpc.traces.symbols import Symbols


def _program(guest: Guest) -> str:
    name = ("qemu-" if guest.user_mode else "qemu-system-") + ISAS[guest.isa].gnu
    if not shutil.which(name):
        package = "qemu-user" if guest.user_mode else ISAS[guest.isa].qemu_package
        raise InputError(f"{name} is missing; Debian has it in the package {package}")
    return name


def version(guest: Guest) -> str:
    said = subprocess.run([_program(guest), "--version"], capture_output=True, text=True).stdout
    return "QEMU " + said.partition("version ")[2].split()[0]


def _command(guest: Guest, address: Path) -> list[str]:
    if guest.user_mode:
        program = [str(guest.image.absolute()), *guest.arguments]
        # The dynamic linker does its work at the start, and not inside the path.
        return [_program(guest), "-cpu", "max", "-E", "LD_BIND_NOW=1", "-g", str(address), *program]
    # By counting instructions, the guest's clock does not run on while it is being stepped.
    # But a core that spins would then keep another from ever running.
    clock = ["-icount", "shift=0,sleep=off"] if guest.cores == 1 else []
    stub = [*clock, "-S", "-gdb", f"unix:{address},server=on,wait=off"]
    return [_program(guest), *guest.board(), "-m", "1024", *stub]


class _Registers(dict[str, int]):
    """The core set. SVE's are read only for an instruction that needs them."""

    def __init__(self, stub: Stub, guest: Guest) -> None:
        super().__init__(stub.registers(), zva=guest.zva_bytes)
        self._stub = stub

    def __missing__(self, name: str) -> int:
        return self._stub.sve_register(name)


def _follow_program(stub: Stub, guest: Guest, selection: Selection) -> list[Record]:
    """QEMU may move a position-independent one. Places and records keep the ELF's addresses."""
    bias, own = stub.load_bias(), Symbols(guest.image).extent

    def loaded(address: int) -> int:
        return address + bias & WORD if address in own else address

    def linked(address: int) -> int:
        return address - bias & WORD if address - bias & WORD in own else address

    return [
        record._replace(
            pc=linked(record.pc),
            memory=tuple(a._replace(address=linked(a.address)) for a in record.memory),
        )
        for record in _follow(stub, guest, selection.moved(loaded))
    ]


def _run_one(stub: Stub, guest: Guest, pc: int, decoded: Decoded) -> None:
    """In user mode, a step over a system call would also run the instruction after it."""
    if guest.user_mode and decoded.shape.kind == "serializing" and not decoded.leaves_kernel:
        stub.run_to(pc + decoded.shape.length)
    else:
        stub.step()


def _follow(stub: Stub, guest: Guest, selection: Selection) -> list[Record]:
    sampler = Sampler(selection, stub.code)
    before, tracing = None, ISAS[selection.isa].tracing
    for place in selection.after:
        stub.run_to(place)
        stub.step()
    while not sampler.result:
        registers = _Registers(stub, guest)
        pc = registers[tracing.pc]
        if sampler.inside and registers == before:  # a pending interrupt can void a step
            stub.step()
        elif sampler.inside or pc == selection.start:
            if guest.cores > 1 and not sampler.inside:
                stub.let_others_rest(tracing.pc, tracing.halt)
            try:
                before, decoded = registers, sampler.decode(pc)
            except NoCodeError:
                if not sampler.inside:
                    raise
                sampler.forget()  # the pass is about to fault
                continue
            if selection.fast_strings and decoded.lines:
                for memory in decoded.lines(registers):
                    sampler.add(pc, memory)
                stub.finish_string(pc + decoded.shape.length)
                continue
            sampler.measure(pc, registers)
            if not sampler.result:
                _run_one(stub, guest, pc, decoded)
        else:
            stub.run_to(selection.start)
    return sampler.result


def record(guest: Guest, selection: Selection, seconds: float) -> list[Record]:
    deadline = time.monotonic() + seconds
    with tempfile.TemporaryDirectory(prefix="xpc-") as folder:
        address, log = Path(folder) / "gdb", Path(folder) / "log"
        with (
            log.open("wb") as output,
            children.start(_command(guest, address), stdout=output, stderr=output) as qemu,
            socket.socket(socket.AF_UNIX) as connection,
        ):
            try:
                while connection.connect_ex(str(address)):
                    if qemu.poll() is not None or time.monotonic() > deadline:
                        raise ConnectionError
                    time.sleep(0.01)
                follow = _follow_program if guest.user_mode else _follow
                return follow(Stub(connection, deadline), guest, selection)
            except TimeoutError:
                raise SimulationError(f"no pass through the path in {seconds:g} s") from None
            except ConnectionError:
                said = log.read_text(errors="replace").strip().splitlines()[-1:]
                raise SimulationError(
                    ": ".join(["QEMU or its guest stopped before the path was recorded", *said])
                ) from None
