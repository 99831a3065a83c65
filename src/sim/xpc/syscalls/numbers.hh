#ifndef XPC_SIM_SYSCALLS_NUMBERS_HH
#define XPC_SIM_SYSCALLS_NUMBERS_HH

#include "mem/xpc_engine/types.hh"

namespace xpc
{

/** In place of a number, on an ISA that lacks the call. */
constexpr Word NotHere = ~Word{0};

/** A Linux system call's number on each ISA. */
struct SyscallNumbers
{
    Word arm, x86;

    constexpr bool matches(Isa isa, Word number) const
    {
        return number != NotHere && number == (isa == Isa::Arm ? arm : x86);
    }
};

/** Those that change a memory map, which dIPC checks. */
constexpr SyscallNumbers MmapCall{222, 9}, MunmapCall{215, 11},
    MremapCall{216, 25}, MprotectCall{226, 10};

} // namespace xpc

#endif // XPC_SIM_SYSCALLS_NUMBERS_HH
