"""AArch64."""

from xpc.isas.table import Isa, Linux, Tracing

MEMORY_START = 0x8000_0000
"""Under Linux."""
VIRT_MEMORY, VIRT_UART = 0x4000_0000, 0x900_0000
VIRT_DISTRIBUTOR, VIRT_CPU_INTERFACE = 0x800_0000, 0x801_0000
"""Of QEMU's virt board, which seL4 is built for."""

TABLE = Isa(
    name="arm",
    gnu="aarch64",
    gem5="Arm",
    elf_machines=(183,),
    cpus=("hpi", "minor", "o3", "timing", "atomic"),
    cpu="hpi",
    machine="isca19",
    defaults={},
    own_parameters=("cost.thread_pointer",),
    argument_registers=8,
    program_flags=(),
    indexed_loads=True,
    shows_caches=False,
    gem5_stacks_name=True,
    qemu_package="qemu-system-arm",
    linux=Linux(
        arch="arm64",
        debian="arm64",
        release=12,
        tirpc=("1.3.3+ds-1", "bec1ab917db9f30e08e209281ce5f073a2d4f7ac43aabb658780fccaa822341a"),
        image="Image",
        headers={},
        stub=("guest/linux/arm_stub.S", MEMORY_START),
        cpu="hpi",
        unfit_cpus={},
        most_memory=16 << 30,
        console="console=ttyAMA0",
        mitigations="kpti=1",
        on_gem5=lambda hz: (),
        stock_sees=(),
        qemu=("-machine", "virt", "-cpu", "cortex-a57"),
    ),
    tracing=Tracing(
        registers=32,
        lengths=(4,),
        alignment=4,
        own_events=("kernel-pointer",),
        pairs=True,
        split_multiply=False,
        pc="pc",
        halt=bytes.fromhex("7f2003d5"),
        qemu=("-machine", "virt", "-cpu", "cortex-a53"),
    ),
)
