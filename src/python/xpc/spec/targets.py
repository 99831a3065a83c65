"""Simulators, modes and CPU models, and which of them go together."""

from __future__ import annotations

from xpc.base.errors import UnfitError, choose
from xpc.isas import ISAS

SIMULATORS = ("gem5", "embedded")
MODES = ("se", "fs", "sel4")
USUAL_MODES = MODES[:2]
"""Those that run any program."""
CPUS = {
    cpu: tuple(name for name, other in ISAS.items() if cpu in other.cpus)
    for isa in ISAS.values()
    for cpu in isa.cpus
}
"""Each with the ISAs that have it."""


def pick_cpu(
    isa: str, simulator: str, name: str | None, mode: str = "se", machines: str = ""
) -> str:
    """With no `name` it is the machine's, if that exists here."""
    table = ISAS[isa]
    usual = table.linux.cpu if mode == "fs" else table.cpu
    if machines in table.cpus and not (mode == "fs" and machines in table.linux.unfit_cpus):
        usual = machines
    cpu = usual if name is None else choose("CPU", name, CPUS)
    if cpu not in table.cpus:
        raise UnfitError(f"the CPU {cpu} does not exist on {isa}; the nearest is {usual}")
    if mode == "fs" and (why := table.linux.unfit_cpus.get(cpu)):
        raise UnfitError(f"{why}, so it cannot run Linux; use --cpu {usual}")
    if simulator == "embedded" and cpu not in table.embedded_cpus:
        raise UnfitError(
            f"the embedded engine has no model of the CPU {cpu} on {isa}; "
            f"use --cpu {' or '.join(table.embedded_cpus)}, or --engine gem5"
        )
    return cpu
