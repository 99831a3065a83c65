#include "sim/xpc/units/replay/unit.hh"

#include "mem/xpc_engine/units/replay/calls.h"
#include "sim/xpc/kernel/own_calls.hh"

namespace xpc
{

namespace
{

const DeclaredKernelUnit<ReplayUnit> replayUnit("replay");
/** Replayed code and its data lie here, in every address space alike. */
/** A kernel's own addresses, which it maps in large pages, and then others. */
constexpr Word HalfWindow = XPC_WINDOW_BYTES / 2;
const Reserved kernelHalf(XPC_TRACE_WINDOW, HalfWindow, EveryRight,
                          Part::Kernel, true, true);
const Reserved userHalf(XPC_TRACE_WINDOW + HalfWindow, HalfWindow, EveryRight,
                        Part::Kernel, true);
static_assert(XPC_TRACE_WINDOW + XPC_WINDOW_BYTES <= UnitWindowsEnd);

struct Calls : OwnCalls
{
    Calls(ReplayUnit &unit, const Call &call)
        : OwnCalls(unit.kernel, call), replayer(unit.replayer),
          endpoints(unit.endpoints)
    {}

    Answer sys_replay()
    {
        if (args[0] >= replayer.image.traces.size())
            return XPC_ENOENT;
        thread.registers.gprs[kernel.convention.result] = XPC_OK;
        replayer.begin(thread, args[0], true);
        return Call::Answered;
    }

    Answer sys_endpoint()
    {
        const auto text = name(args[0]);
        return text ? endpoints.open(thread, *text, args[1]) : XPC_EINVAL;
    }

    Answer sys_share() { return endpoints.share(thread, args[0], args[1]); }

    Answer sys_call() { return endpoints.call(thread, args); }

    Answer sys_reply_recv() { return endpoints.replyAndReceive(thread, args); }

    Replayer &replayer;
    Endpoints &endpoints;
};

} // anonymous namespace

ReplayUnit::ReplayUnit(Kernel &kernel)
    : kernel(kernel), replayer(kernel), endpoints(kernel, replayer)
{
    if (!replayer.image.traces.empty())
        kernel.feed = &replayer;
}

Call::Rows
ReplayUnit::calls()
{
    ReplayUnit &unit = *this;
    Call::Rows rows{REPLAY_EMULATED_CALLS(XPC_OWN_ROW)};
    // Those that begin a path must not wait for the core's stores, but for a
    // message.
    for (Call::Row &row : rows)
        row.readsMemory =
            row.reach != Call::Reach::Thread || replayer.image.carries;
    return rows;
}

void
ReplayUnit::transfer(Archive &archive)
{
    archive(replayer, endpoints);
    for (const Thread &thread : kernel.threads) {
        archive(replayOf(thread), callerOf(thread));
        if (!archive.isFirstFormat())
            archive(crossingOf(thread));
    }
}

} // namespace xpc
