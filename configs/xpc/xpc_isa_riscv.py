"""What gem5's RISC-V cores need of us."""

from __future__ import annotations

from typing import Any

from xpc.spec.params import Values


def complete_core(core: Any, cpu: str, values: Values) -> None:
    """One of ours, which has its threads."""
    core.isa[0].enable_rvv = False
    if cpu in ("rocket", "minor", "o3"):
        core.branchPred.instShiftAmt = 1


def join_full_system(system: Any, cpus: list[Any], module: Any, settings: Values) -> None:
    if hasattr(system, "_has_our_firmware"):
        module.riscv.add_firmware(system.terminal.path())
