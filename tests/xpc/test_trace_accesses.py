"""The accesses that the recorder works out, against those that an emulator really makes."""

import random

import pytest
import unicorn
from unicorn import arm64_const, x86_const

from xpc.traces import arm, x86
from xpc.traces.decoding import UnmeasuredError

CODE, DATA, TOP = 0x40_0000, 0x10_0000, 0x100_0000
X86_NAMES = ["rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi"]


class Emulator:
    def __init__(self, isa):
        kind = {"arm": (unicorn.UC_ARCH_ARM64, 0), "x86": (unicorn.UC_ARCH_X86, unicorn.UC_MODE_64)}
        self.cpu = unicorn.Uc(*kind[isa])
        if isa == "arm":
            self.cpu.ctl_set_cpu_model(arm64_const.UC_CPU_ARM64_MAX)
        self.cpu.mem_map(0, TOP)
        self.cpu.hook_add(unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE, self._accessed)
        self.fresh, self.pc, self.made = self.cpu.context_save(), CODE, set()
        self.isa = isa

    def _accessed(self, cpu, kind, address, size, value, user):
        kind = "store" if kind == unicorn.UC_MEM_WRITE else "load"
        self.made |= {(kind, byte) for byte in range(address, address + size)}

    def run(self, code, registers):
        """The bytes that one instruction accesses. None if it faults."""
        self.pc += 16
        self.cpu.context_restore(self.fresh)
        self.cpu.mem_write(self.pc, code)
        names = (arm64_const, "UC_ARM64_REG_") if self.isa == "arm" else (x86_const, "UC_X86_REG_")
        for name, value in registers.items():
            self.cpu.reg_write(getattr(names[0], names[1] + name.upper()), value)
        self.made = set()
        try:
            self.cpu.emu_start(self.pc, self.pc + len(code), count=1)
        except unicorn.UcError:
            return None
        return self.made


def as_bytes(accesses):
    return {(kind, address + n) for kind, address, size in accesses for n in range(size)}


def test_random_aarch64_loads_and_stores():
    chance, emulator, compared = random.Random(1), Emulator("arm"), set()
    registers = {f"x{n}": DATA // 16 + 64 * n for n in range(31)} | {"sp": DATA}
    for _ in range(6000):
        word = chance.getrandbits(32) & ~0x02000000 | 0x08000000
        word &= chance.choice([-1, ~0x1F0000])  # many forms need Rm to be 0, or to be 31
        word |= chance.choice([0, 0x1F7C00])
        code = word.to_bytes(4, "little")
        decoded = arm.decode(code, emulator.pc + 16)
        if not decoded:
            continue
        insn = next(arm._CAPSTONE.disasm(code, 0))
        made = emulator.run(code, registers)
        try:
            ours = as_bytes(decoded.accesses(registers))
        except UnmeasuredError:
            continue
        # Whether these store depends on what is in memory.
        if insn.mnemonic.startswith("cas"):
            ours, made = ({byte for _, byte in each or ()} for each in (ours, made))
        if made:
            assert ours == made, f"{insn.mnemonic} {insn.op_str}"
            compared.add(insn.mnemonic)
    assert len(compared) > 80


@pytest.mark.parametrize(
    ("code", "rcx"),
    [
        ("f348a5", 0),  # rep movsq
        ("f348a5", 1),
        ("480fab0b", 200),  # bts [rbx], rcx
        ("0fa30b", 2**32 - 70),  # bt [rbx], ecx
        ("8f0424", 0),  # pop [rsp]
        ("660f2f03", 0),  # comisd xmm0, [rbx]
        ("0f2f03", 0),  # comiss
        ("dd33", 0),  # fnsave [rbx]
        ("df33", 0),  # fbstp
        ("0fae3b", 0),  # clflush
        ("0f0103", 0),  # sgdt
    ],
)
def test_x86_instructions_whose_operands_mislead(code, rcx):
    registers = {name: DATA + 4096 * n for n, name in enumerate(X86_NAMES)} | {"rcx": rcx}
    code = bytes.fromhex(code)
    made = Emulator("x86").run(code, registers)
    assert as_bytes(x86.decode(code, CODE).accesses(registers)) == made


@pytest.mark.parametrize(
    ("isa", "code", "name"),
    [
        (x86, "0fae23", "xsave"),
        (x86, "c4e27d2c03", "vmaskmovps"),
        (x86, "c4e27592040b", "vgatherdps"),
        (x86, "660ff7c1", "maskmovdqu"),
        (x86, "d7", "xlatb"),
        (x86, "6650", "push"),
        (arm, "4004011d", "cpyp"),
        (arm, "000820d9", "stg"),
        (arm, "00e020a4", "ld2b"),
    ],
)
def test_what_cannot_be_told_is_refused_by_name(isa, code, name):
    with pytest.raises(UnmeasuredError, match=f"`{name}"):
        isa.decode(bytes.fromhex(code), CODE).accesses({})
