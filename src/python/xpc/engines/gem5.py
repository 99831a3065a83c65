"""Starts the user's gem5 on configs/xpc/se.py or fs.py."""

import os
from collections.abc import Sequence
from pathlib import Path

from xpc import digests, folders, gem5, products
from xpc.linux import checkpoints, payload
from xpc.linux.launch import Launch
from xpc.paths import ROOT
from xpc.workload import Workload


class Gem5Engine:
    def __init__(self, found: gem5.Gem5, extensions: Sequence[Path], debug_flags: str | None):
        self.gem5 = found
        self.debug_flags = debug_flags
        self.product = products.add_on(found, extensions)

    def _under_linux(self, workload: Workload, scratch: Path) -> Launch:
        (scratch / "payload").write_bytes(payload.of_workload(workload, send_files=True))
        machine = workload.linux or checkpoints.prepare(workload.isa, workload.values)
        return Launch(
            machine,
            str(self.product.path),
            restore=str(checkpoints.ensure(self.gem5, machine, str(self.product.path))),
            cpu=workload.cpu,
            payload=str(scratch / "payload"),
            jobs=workload.processes[-1].job + 1,
            max_instructions=workload.max_instructions,
            debug_flags=self.debug_flags or "",
        )

    def command(self, workload: Workload, folder: Path, scratch: Path) -> list[str]:
        if workload.mode == "fs":
            return self._under_linux(workload, scratch).command(self.gem5.binary, folder, scratch)
        (scratch / "workload.json").write_text(workload.to_json())
        return [
            *gem5.command(self.gem5.binary, folder),
            *(["--debug-file=debug.log"] if self.debug_flags else []),
            str(ROOT / "configs/xpc/se.py"),
            f"--workload={scratch / 'workload.json'}",
            f"--add-on={self.product.path}",
            *([f"--debug-flags={self.debug_flags}"] if self.debug_flags else []),
        ]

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
