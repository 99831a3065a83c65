#ifndef XPC_EMBEDDED_TIMING_OP_HH
#define XPC_EMBEDDED_TIMING_OP_HH

#include <functional>
#include <optional>
#include <vector>

#include "embedded/timing/micro_op.hh"
#include "mem/xpc_engine/core/faults.hh"

namespace xpc
{

class Processor;

enum class Branch : std::uint8_t
{
    None,
    Jump,
    Conditional,
    Call,
    Return
};

/** What the timing model knows of an instruction, on any ISA. */
struct Op
{
    enum class Kind : std::uint8_t
    {
        Native,
        /** `emulate` runs it in Unicorn's place. It is timed as a native. */
        Emulated,
        Syscall,
        Engine,
        M5op,
        Illegal
    };

    Kind kind = Kind::Native;
    std::uint8_t length = 4;
    Branch branch = Branch::None;
    bool indirect = false;
    /** Whatever follows is fetched again. Out of order, it only waits if the
     * last micro-op DrainsAfter. */
    bool serializing = false;
    /** Unicorn runs it once for each element, as x86's string instructions. */
    bool repeats = false;
    /** For a division whose time depends on its quotient, the register that
     * gets that. */
    std::optional<std::uint8_t> quotient;
    bool writesThreadPointer = false;
    /** Any of those three. */
    bool unusual = false;
    std::uint32_t word = 0; // the first four bytes
    /** As gem5 splits it. Those from `loopBegin` to `loopEnd` may run again,
     * each time after a refetch. */
    std::vector<MicroOp> microOps;
    std::uint8_t loopBegin = 0, loopEnd = 0;
    /** Those that are timed. Of a native instruction, they are its first load
     * and its first store. */
    std::uint16_t accesses = 2;
    /** Finds beforehand an exception that Unicorn would not raise. */
    std::function<std::optional<Exception>(Processor &)> check;
    /** If it raises an exception, it has changed nothing. */
    std::function<std::optional<Exception>(Processor &)> emulate;

    void refuse(std::string_view name)
    {
        kind = Kind::Emulated;
        emulate = [fault = unsupported(name)](Processor &) { return fault; };
    }

    MicroOp &add(Work work, const Sources &reads = {},
                 const Results &writes = {})
    {
        MicroOp &added = microOps.emplace_back(MicroOp{work, reads, writes});
        added.access = work == Work::Store;
        added.fences = work == Work::Barrier ? MicroOp::NotSpeculative : 0;
        return added;
    }

    /** Leave out the micro-ops that only make constants, if it has no loop. */
    void foldConstants();
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_OP_HH
