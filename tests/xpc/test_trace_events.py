"""Which recorded instructions are events that a machine may put a price on."""

import json
import re
from pathlib import Path

import pytest

from support import refusal
from xpc.traces import arm, x86
from xpc.traces import format as trace_format
from xpc.traces.format import Record

INSTRUCTIONS = {
    "arm": {
        "msr tpidr_el0, x0": ("40d01bd5", "system-write", "thread-pointer"),
        "msr tpidr_el0, xzr": ("5fd01bd5", "system-write", "thread-pointer"),
        "mrs x0, tpidr_el0": ("40d03bd5", "system-read", "thread-pointer"),
        "msr tpidrro_el0, x0": ("60d01bd5", "system-write", ""),
        "mrs x0, tpidrro_el0": ("60d03bd5", "system-read", ""),
        "msr tpidr_el1, x0": ("80d018d5", "system-write", ""),
        "mrs x0, tpidr2_el0": ("a0d03bd5", "system-read", ""),
        "msr ttbr0_el1, x0": ("002018d5", "space-switch", ""),
        "svc 0": ("010000d4", "serializing", "trap"),
        "hvc 0": ("020000d4", "serializing", ""),
        "eret": ("e0039fd6", "serializing", "trap-return"),
        "eretaa": ("ff0b9fd6", "serializing", "trap-return"),
        "isb": ("df3f03d5", "serializing", ""),
        "ret": ("c0035fd6", "return", ""),
    },
    "x86": {
        "wrfsbase rax": ("f3480faed0", "system-write", "thread-pointer"),
        "wrfsbase eax": ("f30faed0", "system-write", "thread-pointer"),
        "rdfsbase rax": ("f3480faec0", "system-read", "thread-pointer"),
        "wrgsbase rax": ("f3480faed8", "system-write", ""),
        "rdgsbase rax": ("f3480faec8", "system-read", ""),
        "mov rax, fs:[0]": ("64488b042500000000", "load", ""),
        "wrmsr": ("0f30", "serializing", ""),
        "mov cr3, rax": ("0f22d8", "space-switch", ""),
        "swapgs": ("0f01f8", "system-write", "swapgs"),
        "syscall": ("0f05", "serializing", "trap"),
        "sysret": ("0f07", "serializing", "trap-return"),
        "sysretq": ("480f07", "serializing", "trap-return"),
        "iretq": ("48cf", "serializing", "trap-return"),
        "ret": ("c3", "return", ""),
    },
}


@pytest.mark.parametrize(("isa", "text"), [(i, t) for i in INSTRUCTIONS for t in INSTRUCTIONS[i]])
def test_an_instruction_is_decoded_and_stored_with_its_event(isa, text):
    code, kind, event = INSTRUCTIONS[isa][text]
    decoded = {"arm": arm, "x86": x86}[isa].decode(bytes.fromhex(code), 0x1000)
    assert (decoded.shape.kind, decoded.shape.event) == (kind, event)
    assert decoded.leaves_kernel == (event == "trap-return")

    record = Record(0x1000, decoded.shape, (), False, "p")
    trace_format.write(Path("t.trace"), {"isa": isa}, [record])
    header, line = map(json.loads, Path("t.trace").read_text().splitlines())
    assert (header["version"], line.get("event")) == (1, event or None)
    assert list(trace_format.find("t.trace").records()) == [record]


@pytest.mark.parametrize(
    ("isa", "kind", "event", "said"),
    [
        ("x86", "serializing", "sysret", "has the unknown event 'sysret'"),
        ("x86", "serializing", None, "has the unknown event None"),
        ("x86", "serializing", 0, "has the unknown event 0"),
        ("x86", "serializing", ["trap"], "is malformed"),
        ("arm", "system-write", "swapgs", "has the event 'swapgs', which no arm instruction has"),
        ("x86", "system-read", "swapgs", "has the event 'swapgs', whose class is system-write"),
        ("arm", "alu", "trap", "has the event 'trap', whose class is serializing, not alu"),
        ("x86", "return", "trap-return", "has the event 'trap-return', whose class is serializing"),
        ("arm", "space-switch", "thread-pointer", "has the event 'thread-pointer', whose class is"),
    ],
)
def test_a_wrong_event_is_refused_by_record(isa, kind, event, said):
    lines = [
        {"format": "xpc-trace", "version": 1, "isa": isa, "instructions": 2},
        {"pc": "0x1000", "length": 4, "class": kind, "phase": "p"},
        {"pc": "0x1004", "length": 4, "class": kind, "event": event},
    ]
    Path("bad").write_text("".join(json.dumps(line) + "\n" for line in lines))
    assert f"record 2 {said}" in refusal("trace", "show", "bad")


@pytest.mark.parametrize("name", [n for n in trace_format.shipped() if "across" not in n])
def test_a_shipped_trace_switches_the_thread_pointer_once_and_returns(name):
    """It begins after its trap. Each way under Zircon has two system calls."""
    shapes = [record.shape for record in trace_format.find(name).records()]
    switch = [shape.kind for shape in shapes if shape.event == "thread-pointer"]
    # Fiasco.OC uses wrmsr, whose register a trace does not hold.
    # RISC-V's is an ordinary register.
    unseen = name.startswith(("fiasco-x86", "sel4-riscv"))
    assert switch == ([] if unseen else ["system-read", "system-write"])
    crossings = [shape.event for shape in shapes if shape.event.startswith("trap")]
    assert crossings == ["trap-return", "trap"] * name.startswith("zircon") + ["trap-return"]
    assert any(shape.event == "swapgs" for shape in shapes) == name.startswith("zircon-x86")
    assert shapes[-1].event == "trap-return"


def test_a_trace_without_the_key_has_the_same_records_and_no_events():
    trace = trace_format.find("sel4-x86-call")
    text, removed = re.subn(',"event":"[a-z-]+"', "", trace.path.read_text())
    Path("t.trace").write_text(text)
    assert removed == 3
    assert list(trace_format.find("t.trace").records()) == [
        record._replace(shape=record.shape._replace(event="")) for record in trace.records()
    ]


@pytest.mark.parametrize("name", [n for n in trace_format.shipped() if n.startswith("zircon-arm")])
def test_zircons_reads_of_its_own_pointer_are_marked(name):
    forms = trace_format.find(name).read().forms
    assert any(form.shape.event == "kernel-pointer" for form in forms)
