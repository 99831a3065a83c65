"""As much of gdb's remote protocol as it takes to step QEMU."""

import re
import socket
import time
from functools import cached_property

from xpc.base.errors import SimulationError

_EFLAGS, _INTERRUPTS = 17, 1 << 9
_MOST_STEPS_TO_REST = 2000


class NoCodeError(SimulationError):
    pass


class Stub:
    def __init__(self, connection: socket.socket, deadline: float) -> None:
        self._socket = connection
        self._deadline = deadline
        self._received = b""
        self._core = ""
        self.ask("qSupported:xmlRegisters=i386")
        self._features = re.findall(r'href="([^"]+)"', self._document("target.xml"))
        self._layout = self._read_layout()

    def ask(self, request: str) -> str:
        self._socket.sendall(b"+$%s#%02x" % (request.encode(), sum(request.encode()) % 256))
        while not (packet := re.search(rb"\$([^#]*)#..", self._received)):
            self._socket.settimeout(max(self._deadline - time.monotonic(), 1e-6))
            if not (more := self._socket.recv(1 << 16)):
                raise ConnectionError
            self._received += more
        self._received = self._received[packet.end() :]
        if time.monotonic() > self._deadline:
            raise TimeoutError
        return packet[1].decode("latin-1")

    def _document(self, name: str) -> str:
        text, more = "", "m"
        while more.startswith("m"):
            more = self.ask(f"qXfer:features:read:{name}:{len(text):x},800")
            text += more[1:]
        return re.sub(r"<!--.*?-->", "", text, flags=re.S)

    def _read_layout(self) -> dict[str, slice]:
        """Where each 64-bit register of the core set lies in the answer to `g`."""
        layout, at = {}, 0
        for name, bits in re.findall(
            r'<reg name="(\w+)"[^>]*bitsize="(\d+)"', self._document(self._features[0])
        ):
            if bits == "64":
                layout[name] = slice(at, at + 8)
            at += int(bits) // 8
        return layout

    def registers(self) -> dict[str, int]:
        data = bytes.fromhex(self.ask("g"))
        return {name: int.from_bytes(data[at], "little") for name, at in self._layout.items()}

    @cached_property
    def _sve_numbers(self) -> dict[str, str]:
        documents = [self._document(name) for name in self._features if "sve" in name]
        return dict(re.findall(r'<reg name="(\w+)"[^>]*regnum="(\d+)"', "".join(documents)))

    def sve_register(self, name: str) -> int:
        if name not in self._sve_numbers:
            raise SimulationError(f"this QEMU does not show SVE's register {name}")
        return int.from_bytes(
            bytes.fromhex(self.ask(f"p{int(self._sve_numbers[name]):x}")), "little"
        )

    def load_bias(self) -> int:
        """How far above its own addresses a Linux program was loaded."""
        found = re.match("Text=([0-9a-fA-F]+)", self.ask("qOffsets"))
        if not found:
            raise SimulationError("this QEMU does not say where it has loaded the program")
        return int(found[1], 16)

    def code(self, address: int) -> bytes:
        """Enough for any instruction, unless the next page is missing."""
        for size in (15, min(15, 4096 - address % 4096)):
            if not (answer := self.ask(f"m{address:x},{size:x}")).startswith("E"):
                return bytes.fromhex(answer)
        raise NoCodeError(f"there is no code at {address:#x}")

    def _resume(self, how: str) -> None:
        stop = self.ask(how)
        if stop[:3] not in ("T05", "S05"):
            raise ConnectionError
        if core := re.search("thread:([^;]+)", stop):
            self._core = core[1]

    def step(self) -> None:
        """Of the core that has stopped last, alone. QEMU holds interrupts back meanwhile."""
        self._resume(f"vCont;s:{self._core}" if self._core else "s")

    def let_others_rest(self, pc: str, halts: bytes) -> None:
        """Steps each other core up to that instruction, so that none is stopped with a lock."""
        own, others, more = self._core, [], self.ask("qfThreadInfo")
        while more.startswith("m"):
            others += [core for core in more[1:].split(",") if core != own]
            more = self.ask("qsThreadInfo")
        for core in others:
            self._core = core
            self.ask(f"Hg{self._core}")
            if b"halted" in bytes.fromhex(self.ask(f"qThreadExtraInfo,{self._core}")):
                continue
            for _ in range(_MOST_STEPS_TO_REST):
                if self.code(self.registers()[pc]).startswith(halts):
                    break
                self.step()
        self._core = own
        self.ask(f"Hg{own}")

    def finish_string(self, following: int) -> None:
        """Runs an x86 instruction that repeats, and as in a step holds interrupts back."""
        flags = self.ask(f"p{_EFLAGS:x}")
        masked = int.from_bytes(bytes.fromhex(flags), "little") & ~_INTERRUPTS
        self.ask(f"P{_EFLAGS:x}={masked.to_bytes(4, 'little').hex()}")
        self.run_to(following, alone=True)
        self.ask(f"P{_EFLAGS:x}={flags}")

    def run_to(self, address: int, alone: bool = False) -> None:
        self.ask(f"Z1,{address:x},4")
        self._resume(f"vCont;c:{self._core}" if alone else "c")
        self.ask(f"z1,{address:x},4")
