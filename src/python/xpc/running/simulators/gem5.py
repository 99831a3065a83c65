"""Starts the user's gem5 on configs/xpc/se.py, fs.py or sel4.py."""

import os
from pathlib import Path

from xpc.base import digests, folders
from xpc.building import products
from xpc.isas import ISAS
from xpc.linux import checkpoints, payload
from xpc.spec import gem5
from xpc.spec.extensions import Extension
from xpc.spec.handover import Emulation, Image, Launch, Live
from xpc.spec.workload import FIRST_PID, Workload, padded


def emulation_of(workload: Workload, add_on: str, debug_flags: str) -> Emulation:
    named = ISAS[workload.isa].gem5_stacks_name
    processes = [
        Image(
            p.path,
            p.arguments,
            padded(
                p.arguments,
                p.environment,
                p.name if named else "",
                workload.stack_shift(pid - FIRST_PID),
            ),
            pid,
            workload.input_of(p),
            p.job,
            p.client,
        )
        for pid, p in enumerate(workload.processes, FIRST_PID)
    ]
    return Emulation(
        workload.isa,
        workload.cpu,
        workload.values,
        processes,
        workload.max_instructions,
        workload.traces,
        workload.timeline,
        add_on,
        debug_flags,
        board=workload.board,
        study=workload.study,
        directory=workload.directory,
    )


class Gem5Simulator:
    def __init__(
        self, found: gem5.Gem5, extensions: tuple[Extension, ...], debug_flags: str | None
    ):
        self.gem5 = found
        self.debug_flags = debug_flags or ""
        self.product = products.add_on(found, extensions)

    def _under_linux(self, workload: Workload, scratch: Path) -> Launch:
        (scratch / "payload").write_bytes(payload.of_workload(workload, send_files=True))
        boot = workload.linux or checkpoints.prepare(
            workload.isa, workload.values, extensions=self.product.extensions
        )
        add_on = str(self.product.described)
        return Launch(
            boot,
            add_on,
            restore=str(checkpoints.ensure(self.gem5, boot, add_on, workload.packages)),
            cpu=workload.cpu,
            payload=str(scratch / "payload"),
            jobs=workload.processes[-1].job + 1,
            max_instructions=workload.max_instructions,
            debug_flags=self.debug_flags,
            board=workload.board,
            study=workload.study,
            timeline=workload.timeline,
        )

    def _under_sel4(self, workload: Workload, scratch: Path) -> Live:
        assert workload.sel4
        from xpc.running import sel4_job

        (scratch / "job").write_bytes(sel4_job.pack(workload))
        return Live(
            cpu=workload.cpu,
            values=workload.values,
            kernel=str(workload.sel4.path),
            root_task=str(products.root_task().path),
            job=str(scratch / "job"),
            add_on=str(self.product.described),
            max_instructions=workload.max_instructions,
            debug_flags=self.debug_flags,
            study=workload.study,
            # A tick would bring the kernel's entry and exit back into the caches.
            ticks=workload.processes[0].name != "cold",
        )

    def command(self, workload: Workload, folder: Path, scratch: Path) -> list[str]:
        description: Launch | Live | Emulation
        if workload.mode == "fs":
            description = self._under_linux(workload, scratch)
        elif workload.mode == "sel4":
            description = self._under_sel4(workload, scratch)
        else:
            description = emulation_of(workload, str(self.product.described), self.debug_flags)
        return gem5.script_command(self.gem5.binary, description, folder, scratch)

    def doubt(self, folder: Path) -> str | None:
        if self.gem5.changed():
            return f"{self.gem5.binary} changed while it was in use"
        # gem5 does not notice when a write fails.
        with (folder / folders.STATS).open("rb") as stats:
            stats.seek(max(0, os.fstat(stats.fileno()).st_size - 80))
            whole = b"End Simulation Statistics" in stats.read()
        return None if whole else "stats.txt is cut short; is the disk full?"

    def provenance(self) -> dict[str, object]:
        hpi = self.gem5.source / "configs/common/cores/arm/HPI.py"
        return {
            "gem5": {
                "version": self.gem5.version,
                "path": str(self.gem5.binary),
                "sha256": self.gem5.sha256,
                "hpi_sha256": digests.of_file(hpi) if hpi.is_file() else None,
            }
        }
