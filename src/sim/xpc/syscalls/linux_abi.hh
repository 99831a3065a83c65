#ifndef XPC_SIM_SYSCALLS_LINUX_ABI_HH
#define XPC_SIM_SYSCALLS_LINUX_ABI_HH

#include <vector>

#include "mem/xpc_engine/core/named_calls.h"
#include "mem/xpc_engine/core/policy.h"
#include "mem/xpc_engine/isa/convention.hh"
#include "sim/xpc/kernel/simulator.hh"

namespace xpc
{

struct Call;

/** In place of a number, on an ISA that lacks the call. */
constexpr Word NotHere = ~Word{0};

/** A system call's number in each of Linux's tables. Newer ISAs share the
 * first. */
struct SyscallNumbers
{
    static constexpr SyscallNumbers everywhere(Word number)
    {
        return {number, number};
    }
    bool matches(Isa isa, Word number) const;

    Word generic, x86;
};

/** Those that change a memory map, which units watch. */
constexpr SyscallNumbers MmapCall{222, 9}, MunmapCall{215, 11},
    MremapCall{216, 25}, MprotectCall{226, 10}, MadviseCall{233, 28},
    BrkCall{214, 12};
constexpr SyscallNumbers CloneCall{220, 56};

/** Whether it is one of the add-on's, and none of Linux's. */
constexpr bool
isOwnCall(Word number)
{
    const Word call = number - XPC_SYS_BASE;
    return call < XPC_SYS_CALLS || call - XPC_SYS_NAMED < XPC_SYS_NAMED;
}

/** A signal's frame on the stack. Places are in words from its start. */
struct FrameLayout
{
    unsigned words, info, context, mask;
    /** Of each general register, by its number. */
    std::vector<unsigned> gprs;
    unsigned pc, flags, faultAddress, vectors, vectorCount;
    /** The flags that a program may change. */
    Word userFlags;
    /** Fill in the rest, and set up the registers that only this ISA has. */
    void (*complete)(const Call &, Word frame, std::vector<Word> &words,
                     Word restorer);
    /** The reverse, for the floating-point state. */
    void (*readControl)(const std::vector<Word> &words, UserState &state);
    /** The frame's address for a stack pointer, and the other way round. */
    Word (*below)(Word top);
    Word returnedFrom;
};

/** A page of the process's with the two instructions that return from a
 * handler, which Linux has in its vDSO. */
Word restorerOf(const Call &call, const std::array<std::uint32_t, 2> &code);

/** The fields of struct stat whose order differs. */
struct Ownership
{
    Word mode, links, uid, gid, special;
};

/** All in which Linux differs from one ISA to another. */
struct LinuxAbi
{
    const char *unameMachine;
    Word SyscallNumbers::*numbers;
    Word hwcap;
    /** Where gem5 starts a process's mappings, and its stack. */
    Word mapTop, stackTop;
    /** Where our Linux starts that stack. */
    Word linuxStackTop;
    /** The pages of stack that gem5's loader touches for a new thread. */
    Word threadStackPages;

    /** O_DIRECTORY, O_NOFOLLOW and MAP_32BIT. */
    Word directory, noFollow, mapLow;
    /** Where struct epoll_event has its data. */
    Word epollData;
    /** Whether struct sigaction has one. */
    bool hasRestorer;
    /** Which of clone's arguments these are. */
    unsigned cloneChildTid, cloneThreadPointer;
    std::array<Word, 4> (*statWords)(const Ownership &);
    FrameLayout frame;
};

XPC_PER_ISA(LinuxAbi, linuxAbi)

inline bool
SyscallNumbers::matches(Isa isa, Word number) const
{
    return number != NotHere && number == this->*linuxAbiOf(isa).numbers;
}

} // namespace xpc

#endif // XPC_SIM_SYSCALLS_LINUX_ABI_HH
