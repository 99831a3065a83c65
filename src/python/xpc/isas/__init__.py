"""The ISAs. What differs between them stands in one table for each.

An ISA also has its decoder, traces/NAME.py, and in configs/xpc its xpc_isa_NAME.py and
xpc_board_NAME.py.
"""

from xpc.isas import arm, riscv, x86

ISAS = {isa.name: isa for isa in (arm.TABLE, x86.TABLE, riscv.TABLE)}
DEFAULT_ISA = next(iter(ISAS))
