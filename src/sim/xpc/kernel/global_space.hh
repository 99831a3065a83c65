// The one address space of all processes whose images lie in the global
// window.

#ifndef XPC_SIM_KERNEL_GLOBAL_SPACE_HH
#define XPC_SIM_KERNEL_GLOBAL_SPACE_HH

#include "sim/xpc/kernel/simulator.hh"

namespace xpc
{

/** Owns the first block, which holds the units' code and what that keeps. */
constexpr ProcessId KernelProcess{0};

constexpr bool
inGlobalWindow(Word address)
{
    return address - XPC_GLOBAL_WINDOW < XPC_GLOBAL_BYTES;
}

/** One process's part: its image and heap, then its mappings, then its stack.
 */
struct Block
{
    static constexpr Word StackBytes = XPC_BLOCK_STACK_BYTES;

    explicit constexpr Block(Word inside)
        : start(inside - inside % XPC_BLOCK_BYTES)
    {}
    static constexpr Block of(ProcessId owner)
    {
        return Block(XPC_GLOBAL_WINDOW + raw(owner) * XPC_BLOCK_BYTES);
    }

    constexpr ProcessId owner() const
    {
        return ProcessId{(start - XPC_GLOBAL_WINDOW) / XPC_BLOCK_BYTES};
    }
    constexpr Word mapStart() const { return start + XPC_BLOCK_MAPPINGS; }
    constexpr Word mapEnd() const { return start + XPC_BLOCK_MAPPINGS_END; }
    constexpr Word stackTop() const { return start + XPC_BLOCK_STACK_TOP; }
    constexpr Word end() const { return start + XPC_BLOCK_BYTES; }
    constexpr bool holds(Word address, Word size) const
    {
        return address - start < XPC_BLOCK_BYTES && size <= end() - address;
    }

    Word start;
};

constexpr bool
inKernelBlock(Word address)
{
    return Block::of(KernelProcess).holds(address, 1);
}

/** Whose memory an address is, when `process` uses it. */
constexpr ProcessId
ownerOf(Word address, ProcessId process)
{
    return inGlobalWindow(address) ? Block(address).owner() : process;
}

} // namespace xpc

#endif // XPC_SIM_KERNEL_GLOBAL_SPACE_HH
