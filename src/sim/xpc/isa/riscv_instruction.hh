#ifndef XPC_SIM_ISA_RISCV_INSTRUCTION_HH
#define XPC_SIM_ISA_RISCV_INSTRUCTION_HH

#include "mem/xpc_engine/core/types.hh"

namespace xpc::riscv
{

/** What an instruction of RV64GC is to a program. Both simulators ask here, so
 * they run the same ones. */
struct Parsed
{
    enum class Kind : std::uint8_t
    {
        /** Also one of another extension, a privileged one, and ebreak. */
        Illegal,
        Alu,
        Multiply,
        Divide,
        Float,
        FloatMultiplyAdd,
        FloatDivide,
        Load,
        Store,
        LoadReserved,
        StoreConditional,
        Atomic,
        Fence,
        FenceCode,
        Branch,
        Jump,
        JumpRegister,
        Syscall,
        /** Of fflags, frm or fcsr. */
        ReadModes,
        WriteModes,
        ReadCycle,
        ReadTime,
        ReadRetired,
    };

    /** Floating-point registers follow the general ones. */
    static constexpr unsigned Float = 32;

    static Parsed of(std::uint32_t bytes);

    Kind kind = Kind::Illegal;
    /** 0 for none. An access has its address in `first`. */
    unsigned result = 0, first = 0, second = 0, third = 0;
    /** Of an access. */
    unsigned size = 0;
    bool acquires = false, releases = false;
    unsigned length = 4;
};

/** Whether it is a CSR instruction, of any privilege, that writes nothing. */
constexpr bool
onlyReadsCsr(std::uint32_t word)
{
    return (word & 0xfa07f) == 0x2073;
}

/** The CSR `time`. */
Word timeAt(Cycle now, Word clock_hertz);

} // namespace xpc::riscv

#endif // XPC_SIM_ISA_RISCV_INSTRUCTION_HH
