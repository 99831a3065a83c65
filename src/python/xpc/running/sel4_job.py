"""Lays a job's processes out for seL4's root task, as guest/sel4/job.h has them."""

import os
import struct
from array import array
from pathlib import Path

from elftools.elf.elffile import ELFFile

from xpc.base.errors import UnfitError
from xpc.base.headers import constant
from xpc.spec.workload import Process, Workload, padded

_PAGE = 4096
_SVC = 0xD400_0001
_EXECUTABLE = 1
_AT_PHDR, _AT_PHENT, _AT_PHNUM, _AT_PAGESZ = 3, 4, 5, 6
_APART = 1 << 32
"""A server's image from its client's, where the client's thread is to run in both."""
_TOP, _STACK_BYTES = constant("XPC_SEL4_IPC_BUFFER"), constant("XPC_SEL4_STACK_BYTES")


def _image(path: Path, shift: int) -> tuple[int, bytes, int, dict[int, int]]:
    """Its address, its pages, its entry, and what its C library must be told."""
    with path.open("rb") as stream:
        file = ELFFile(stream)
        loads = list(file.iter_segments("PT_LOAD"))
        start = loads[0]["p_vaddr"] & -_PAGE
        end = -(-(loads[-1]["p_vaddr"] + loads[-1]["p_memsz"]) // _PAGE) * _PAGE
        pages = bytearray(end - start)
        for load in loads:
            data = load.data()
            if load["p_flags"] & _EXECUTABLE:
                fault = constant("XPC_SEL4_SYSTEM_CALL")
                data = array("I", (fault if w == _SVC else w for w in array("I", data))).tobytes()
            at = load["p_vaddr"] - start
            pages[at : at + len(data)] = data
    header, start = file.header, start + shift
    told = {_AT_PHDR: start + header.e_phoff, _AT_PHENT: header.e_phentsize}
    told |= {_AT_PHNUM: header.e_phnum, _AT_PAGESZ: _PAGE}
    return start, bytes(pages), header.e_entry + shift, told


def _stack(process: Process, told: dict[int, int], shift: int) -> tuple[int, bytes]:
    """Its pointer, and its pages with the IPC buffer after them."""
    environment = padded(process.arguments, process.environment, process.name, shift)
    lists = [
        [os.fsencode(text) + b"\0" for text in each] for each in (process.arguments, environment)
    ]
    strings = b"".join(text for each in lists for text in each)
    words, at = [len(process.arguments)], _TOP - len(strings)
    for each in lists:
        for text in each:
            words.append(at)
            at += len(text)
        words.append(0)
    table = array("Q", [*words, *(word for pair in told.items() for word in pair), 0, 0]).tobytes()
    pointer = (_TOP - len(strings) - len(table)) & -16
    used = table.ljust(_TOP - pointer - len(strings), b"\0") + strings
    if len(used) > _STACK_BYTES // 2:
        raise UnfitError(f"under seL4, arguments are limited to {_STACK_BYTES // 2} bytes")
    return pointer, used.rjust(_STACK_BYTES, b"\0") + bytes(_PAGE)


def pack(workload: Workload) -> bytes:
    assert workload.sel4
    starts, body = [], b""
    for number, process in enumerate(workload.processes):
        enters = str(process.variable("mechanism")).startswith("xpc")
        address, image, pc, told = _image(Path(process.path), _APART * number * enters)
        pointer, stack = _stack(process, told, workload.stack_shift(number))
        starts += [pc, pointer]
        for place, pages in ((address, image), (_TOP - _STACK_BYTES, stack)):
            starts += [place, len(pages), _PAGE + len(body)]
            body += pages
    if _PAGE + len(body) > (most := constant("XPC_SEL4_JOB_BYTES")):
        raise UnfitError(f"under seL4, a job's programs are limited to {most >> 20} MiB")
    head = [workload.sel4.entry, _PAGE + len(body), len(workload.processes)]
    head += [int(workload.values["sel4.cross_core"]), *starts]
    return struct.pack(f"<{len(head)}Q", *head).ljust(_PAGE, b"\0") + body
