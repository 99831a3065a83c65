// The one address space of all processes whose images lie in the global
// window.

#ifndef XPC_SIM_KERNEL_GLOBAL_SPACE_HH
#define XPC_SIM_KERNEL_GLOBAL_SPACE_HH

#include "sim/xpc/kernel/simulator.hh"

namespace xpc
{

/** Owns the first block, which holds the units' code and what that keeps. */
constexpr ProcessId KernelProcess{0};

struct GlobalWindow
{
    /** A block's bytes are a power of two, and its stack begins so far in. */
    Word start, bytes, blockBytes, stackTop;
};
constexpr GlobalWindow WideWindow{XPC_GLOBAL_WINDOW, XPC_GLOBAL_BYTES,
                                  XPC_BLOCK_BYTES, XPC_BLOCK_STACK_TOP};
/** A full system whose page tables cannot reach that one sets another, before
 * it starts. */
inline GlobalWindow globalWindow = WideWindow;

inline bool
inGlobalWindow(Word address)
{
    return address - globalWindow.start < globalWindow.bytes;
}

/** One process's part: its image and heap, then its mappings, then its stack.
 */
struct Block
{
    static constexpr Word StackBytes = XPC_BLOCK_STACK_BYTES;

    explicit Block(Word inside) : start(inside & -globalWindow.blockBytes) {}
    static Block of(ProcessId owner)
    {
        return Block(globalWindow.start +
                     raw(owner) * globalWindow.blockBytes);
    }

    ProcessId owner() const
    {
        return ProcessId{(start - globalWindow.start) /
                         globalWindow.blockBytes};
    }
    Word mapStart() const { return start + XPC_BLOCK_MAPPINGS; }
    Word mapEnd() const { return start + XPC_BLOCK_MAPPINGS_END; }
    Word stackTop() const { return start + globalWindow.stackTop; }
    Word end() const { return start + globalWindow.blockBytes; }
    bool holds(Word address, Word size) const
    {
        return address - start < globalWindow.blockBytes &&
               size <= end() - address;
    }

    Word start;
};

inline bool
inKernelBlock(Word address)
{
    return Block::of(KernelProcess).holds(address, 1);
}

/** Whose memory an address is, when `process` uses it. */
inline ProcessId
ownerOf(Word address, ProcessId process)
{
    return inGlobalWindow(address) ? Block(address).owner() : process;
}

} // namespace xpc

#endif // XPC_SIM_KERNEL_GLOBAL_SPACE_HH
