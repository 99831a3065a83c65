"""RV64GC."""

from xpc.isas.table import Isa, Linux, Tracing

MEMORY_START = 0x8000_0000
"""Under Linux."""

TABLE = Isa(
    name="riscv",
    gnu="riscv64",
    gem5="Riscv",
    elf_machines=(243,),
    cpus=("rocket", "minor", "o3", "timing", "atomic"),
    cpu="rocket",
    machine="rocket",
    defaults={},
    own_parameters=(),
    argument_registers=8,
    # Its linker leaves a call to reach a thread's variable, and its compiler a frame in a leaf.
    program_flags=("-ftls-model=local-exec", "-momit-leaf-frame-pointer"),
    indexed_loads=False,
    shows_caches=False,
    gem5_stacks_name=False,
    qemu_package="qemu-system-misc",
    linux=Linux(
        arch="riscv",
        debian="riscv64",
        release=13,
        tirpc=("1.3.6+ds-1", "684a446ed94c3c0d4c718489688b9d439067800b556ecd11404e087af4316191"),
        image="Image",
        headers={},
        stub=("guest/linux/riscv_stub.S", MEMORY_START),
        cpu="rocket",
        unfit_cpus={},
        most_memory=16 << 30,
        console="console=hvc0 earlycon=sbi",
        mitigations="",
        on_gem5=lambda hz: (),
        stock_sees=(),
        qemu=("-machine", "virt", "-cpu", "sifive-u54"),
    ),
    tracing=Tracing(
        registers=32,
        lengths=(2, 4),
        alignment=2,
        own_events=(),
        pairs=False,
        split_multiply=False,
        pc="pc",
        halt=bytes.fromhex("73005010"),
        qemu=("-machine", "virt", "-cpu", "sifive-u54"),
    ),
)
