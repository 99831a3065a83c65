"""x86-64."""

from __future__ import annotations

from xpc.isas.table import Isa, Linux, Tracing

APIC_DIVIDER = 16
_TICK_HZ = 100
"""Of our kernel. Under one that ticks faster, a delay is only longer than it need be."""


def _on_gem5(tsc_hz: int) -> list[str]:
    """What Linux would find out by waiting, it is told."""
    khz = tsc_hz // 1000
    words = [f"tsc_early_khz={khz}", f"lapic_timer_khz={khz // APIC_DIVIDER}"]
    words += ["tsc=reliable", "no_timer_check", "cpu_init_udelay=0", f"lpj={tsc_hz // _TICK_HZ}"]
    return [*words, "idle=halt", "io_delay=none"]  # gem5's mwait does not wake reliably


TABLE = Isa(
    name="x86",
    gnu="x86_64",
    gem5="X86",
    elf_machines=(62, 3),
    cpus=("minor", "o3", "timing", "atomic"),
    cpu="minor",
    machine="skylake",
    defaults={
        # Skylake's, from section 2 and Table 2 of the SkyBridge paper.
        "cost.trap": 82,
        "cost.trap_return": 75,
        "cost.swapgs": 26,
        "cost.root_write": 186,
        "cost.ipi": 1913,
        "x86.mend_core": True,
    },
    own_parameters=("cost.thread_pointer", "cost.swapgs", "x86.mend_core", "core.fold_constants"),
    argument_registers=6,
    program_flags=(),
    indexed_loads=True,
    shows_caches=True,  # by cpuid, and glibc chooses its copy loops by them
    gem5_stacks_name=True,
    qemu_package="qemu-system-x86",
    linux=Linux(
        arch="x86",
        debian="amd64",
        release=12,
        tirpc=("1.3.3+ds-1", "03326473eed54ffa27efae19aa5d6aeb402930968f869f318445513093691d55"),
        image="bzImage",
        headers={"/usr/include/gelf.h": "libelf-dev"},
        stub=None,
        cpu="o3",
        unfit_cpus={"minor": "gem5's minor takes no interrupts on x86"},
        most_memory=2 << 30,
        console="console=ttyS0 earlyprintk=ttyS0",
        mitigations="pti=on spectre_v2=retpoline",
        on_gem5=_on_gem5,
        stock_sees=("clock",),
        qemu=("-machine", "pc", "-cpu", "qemu64"),
    ),
    tracing=Tracing(
        registers=16,
        lengths=range(1, 16),
        alignment=1,
        own_events=("swapgs",),
        pairs=False,
        split_multiply=True,
        pc="rip",
        halt=b"\xf4",
        # Not an Intel model, on which a kernel may insist on its Meltdown defence.
        qemu=("-machine", "pc", "-cpu", "max"),
    ),
)
