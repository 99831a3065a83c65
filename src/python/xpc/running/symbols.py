"""The names of a job's processes, and of the functions that an address may lie in."""

import bisect
import ctypes
import json
import re
import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from xpc.spec.workload import Workload

if TYPE_CHECKING:
    from elftools.elf.elffile import ELFFile

UNKNOWN = "[unknown]"
_NO_TYPE, _FUNCTION, _INDIRECT = 0, 2, 10
_NOT_A_NAME = re.compile(r"$|\$|\.L|__start_|__stop_|_+[se]\w*text")
_MOST_PADDING = 64
_OF_PROGRAM, _OF_KERNEL, _GENERATED = range(3)


@lru_cache(maxsize=None)  # noqa: UP033
def demangled(name: str) -> str:
    if not name.startswith("_Z"):
        return name
    demangle = ctypes.CDLL("libstdc++.so.6")["__cxa_demangle"]
    demangle.restype = ctypes.c_char_p
    return str(
        (demangle(name.encode(), None, None, None) or name.encode()).decode(errors="replace")
    )


@dataclass(frozen=True)
class Image:
    entry: int
    bounds: list[int]
    names: list[str]
    """Of what lies from each bound to the next."""
    calls: list[int]
    """What XPC_TIMED names."""
    sections: dict[str, range]
    services: list[str]

    def place(self, address: int) -> str | None:
        index = bisect.bisect(self.bounds, address) - 1
        if index < 0 or self.names[index] == UNKNOWN:
            return None
        offset = address - self.bounds[index]
        return demangled(self.names[index]) + f"+{offset:#x}" * bool(offset)


def _symbols(elf: "ELFFile") -> Iterator[tuple[int, int, int, int, str]]:
    """Address, size, type, section and name. pyelftools would take seconds over a kernel's."""
    for table in elf.iter_sections("SHT_SYMTAB"):
        strings = elf.get_section(table["sh_link"]).data()
        for name, info, section, address, size in struct.iter_unpack("<IBxHQQ", table.data()):
            text = strings[name : strings.index(0, name)].decode(errors="replace")
            yield address, size, info & 15, section, text


def _read(elf: "ELFFile") -> Image:
    from elftools.elf.constants import SH_FLAGS

    every = list(elf.iter_sections())
    spans = [range(s["sh_addr"], s["sh_addr"] + s["sh_size"]) for s in every]
    code = {n: spans[n] for n, s in enumerate(every) if s["sh_flags"] & SH_FLAGS.SHF_EXECINSTR}
    symbols = list(_symbols(elf))
    # Of several names for one address, the last in this order stays.
    functions = sorted(
        (address, size > 0, kind != _NO_TYPE, not name.startswith("_"), -len(name), name, size)
        for address, size, kind, section, name in symbols
        if address in code.get(section, ())
        and kind in (_NO_TYPE, _FUNCTION, _INDIRECT)
        and not _NOT_A_NAME.match(name)
    )
    starts = {edge: UNKNOWN for span in code.values() for edge in (span.start, span.stop)}
    end = 0
    for address, _, typed, _, _, name, size in functions:
        if 0 < end < address - _MOST_PADDING:
            starts.setdefault(end, UNKNOWN)
        if typed or address >= end:  # else it is a label inside a function
            starts[address], end = name, address + size if size else 0
    calls = elf.get_section_by_name(".xpc_calls")
    table = next((spans[n] for n, s in enumerate(every) if s.name == "xpc_services"), range(0))
    services = (re.search(r"ipc_service_(.+)", s[-1]) for s in sorted(symbols) if s[0] in table)
    bounds = sorted(starts)
    return Image(
        elf["e_entry"],
        bounds,
        [starts[bound] for bound in bounds],
        [address for (address,) in struct.iter_unpack("<Q", calls.data())] if calls else [],
        {every[number].name: span for number, span in code.items()},
        [found[1] for found in services if found],
    )


_NO_IMAGE = Image(0, [], [], [], {}, [])


@lru_cache(maxsize=16)
def _image(path: str, changed: int) -> Image:
    """A program runs whatever its section headers say, so bad ones only cost it its names."""
    from elftools.common.exceptions import ELFError
    from elftools.elf.elffile import ELFFile

    with Path(path).open("rb") as file:
        try:
            return _read(ELFFile(file))
        except (ELFError, ValueError, struct.error):
            return _NO_IMAGE


def image_of(path: str) -> Image:
    return _image(path, Path(path).stat().st_ctime_ns)


class Names:
    """A member is a process's place in the job, from 1. Linux's other processes are 0."""

    def __init__(self, workload: Workload) -> None:
        self._workload = workload

    def image(self, member: int) -> Image:
        """The kernel's, for 0."""
        if member:
            path = self._workload.processes[member - 1].path
            return image_of(path) if path else _NO_IMAGE
        return image_of(self._workload.linux.kernel) if self._workload.linux else _NO_IMAGE

    @cached_property
    def processes(self) -> list[str]:
        """By member. A service's has the service's name."""
        names = ["[other processes]"]
        for member, process in enumerate(self._workload.processes, 1):
            name, server = process.name, process.variable("server")
            instances = int(process.variable("instances") or 1)
            service, instance = divmod(int(server or 0), instances)
            if server and (known := self.image(member).services[service:]):
                name = known[0] + f" {instance}" * (instances > 1)
            names.append(f"{name} (process {member - 1})" if name in names else name)
        return names

    def function(self, member: int, number: int, parts: list[str]) -> str:
        """By the id of src/sim/xpc/measure/functions.hh, and the parts of a breakdown."""
        kind, index = divmod(number, 1 << 32)
        if kind in (_OF_PROGRAM, _OF_KERNEL):
            name = demangled(self.image(0 if kind == _OF_KERNEL else member).names[index])
            return name + " [kernel]" * (kind == _OF_KERNEL)
        return f"[{parts[index]}]" if kind == _GENERATED else UNKNOWN

    def place(self, member: int, pc: int, entries: Mapping[int, int]) -> tuple[int, int] | None:
        """The member whose code it is, and its address in that ELF. `entries` are first PCs."""
        for owner in sorted(entries, key=lambda other: other != member):
            image = self.image(owner)
            address = pc - entries[owner] + image.entry
            shared = owner == member or self._workload.processes[owner - 1].placed
            if shared and any(address in span for span in image.sections.values()):
                return owner, address
        return None

    def write(self, path: Path) -> None:
        """What src/sim/xpc/measure/functions.cc reads."""
        each = [self.image(member) for member in range(len(self._workload.processes) + 1)]
        images = list({id(image): image for image in each}.values())
        document = {
            "profile": self._workload.profile,
            "latencies": self._workload.latencies,
            "image_of": [images.index(image) for image in each],
            "images": [{"entry": i.entry, "bounds": i.bounds, "calls": i.calls} for i in images],
        }
        path.write_text(json.dumps(document))
