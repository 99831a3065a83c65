#ifndef XPC_SIM_SYSCALLS_NUMBERS_HH
#define XPC_SIM_SYSCALLS_NUMBERS_HH

#include "mem/xpc_engine/types.hh"

namespace xpc
{

/** A Linux system call's number on each ISA. */
struct SyscallNumbers
{
    static constexpr Word None = ~Word{0};

    Word arm, x86;

    constexpr bool matches(Isa isa, Word number) const
    {
        return number != None && number == (isa == Isa::Arm ? arm : x86);
    }
};

/** Those that change a memory map, which dIPC checks. */
constexpr SyscallNumbers MmapCall{222, 9}, MunmapCall{215, 11},
    MremapCall{216, 25}, MprotectCall{226, 10};

} // namespace xpc

#endif // XPC_SIM_SYSCALLS_NUMBERS_HH
