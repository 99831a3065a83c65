"""Starts src/embedded."""

import os
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from xpc.base import folders
from xpc.base.paths import module_runner
from xpc.building import products
from xpc.spec import params
from xpc.spec.extensions import Extension
from xpc.spec.handover import limit_message
from xpc.spec.workload import FIRST_PID, Workload, padded


def _run_file(workload: Workload, folder: Path) -> Iterator[tuple[str, object]]:
    yield from params.as_text(workload.values).items()
    yield from workload.study.items()
    yield "directory", workload.directory
    yield "isa", workload.isa
    yield "cpu", workload.cpu
    yield "events", folder / folders.EVENTS
    yield "timeline", folder / folders.TIMELINE_EVENTS if workload.timeline else ""
    yield "traces", workload.traces
    yield "python", shlex.join(module_runner(Path(sys.executable)))
    yield "output", folder / folders.GUEST_OUTPUT
    yield "max_instructions", workload.max_instructions
    yield "limit_message", limit_message(workload.max_instructions)
    for pid, process in enumerate(workload.processes, FIRST_PID):
        yield "process", process.name
        yield "path", process.path
        yield "input", workload.input_of(process)
        yield "pid", pid
        yield "job", process.job
        yield "client", int(process.client)
        yield from (("argument", argument) for argument in process.arguments)
        shift = workload.stack_shift(pid - FIRST_PID)
        environment = padded(process.arguments, process.environment, shift=shift)
        yield from (("environment", variable) for variable in environment)


class Embedded:
    def __init__(self, extensions: tuple[Extension, ...]) -> None:
        self.product = products.embedded(extensions)

    def command(self, workload: Workload, folder: Path, scratch: Path) -> list[str]:
        text = "".join(f"{key}\0{value}\0" for key, value in _run_file(workload, folder))
        (scratch / "run").write_bytes(os.fsencode(text))
        return [str(self.product.path / "xpc-embedded"), str(scratch / "run")]

    def doubt(self, folder: Path) -> str | None:
        return None

    def provenance(self) -> dict[str, object]:
        return {"gem5": None}
