"""The Fastcall paper's Table 1 and Figures 5 and 6, in simulated cycles. They need a gem5."""

from typing import Any

from common import heading, line

import xpc

MACHINES = [("arm", "hpi"), ("x86", "o3")]
MECHANISMS = ["call", "vdso", "fastcall", "syscall", "ioctl"]


def _rows(benchmark: str, isa: str, cpu: str, mitigations: bool, **options: Any) -> list[Any]:
    chosen = {"linux.mitigations": mitigations}
    return xpc.run(benchmark, mode="fs", isa=isa, cpu=cpu, params=chosen, **options).rows


def calls() -> None:
    print("Cycles (instructions) for an empty round trip:\n")
    heading("CPU", "Mitigations", *(f"`{name}`" for name in MECHANISMS))
    for isa, cpu in MACHINES:
        for mitigations in (False, True):
            options = {"mechanism": MECHANISMS, "size": 0}
            cells = {
                row["mechanism"]: f"{row['cycles'] / row['iterations']:.0f} "
                f"({row['instructions'] / row['iterations']:.0f})"
                for row in _rows("roundtrip", isa, cpu, mitigations, **options)
            }
            line(f"{isa} {cpu}", "on" if mitigations else "off", *(cells[m] for m in MECHANISMS))


def forks() -> None:
    print("Cycles (instructions) for a fork:\n")
    heading("CPU", "No fastcalls", "100 fastcalls")
    for isa, cpu in MACHINES:
        cells = [
            f"{row['cycles'] // row['iterations']:,} ({row['instructions'] // row['iterations']:,})"
            for row in _rows("fork", isa, cpu, mitigations=False, iterations=5)
        ]
        line(f"{isa} {cpu}", *cells)
