#ifndef XPC_SIM_UNITS_REPLAY_TRACE_IMAGE_HH
#define XPC_SIM_UNITS_REPLAY_TRACE_IMAGE_HH

#include <unordered_map>

#include "sim/xpc/kernel/stand_in.hh"

namespace xpc
{

/** One recorded path. Its last instruction is always a serializing one. */
struct Trace
{
    struct Step
    {
        std::uint32_t inst, phase;
        Word firstAddress;
    };

    std::vector<std::string> phases;
    std::vector<Step> steps;
    std::vector<Word> addresses;

    void transfer(Archive &a) { a(phases, steps, addresses); }
};

/**
 * The traces of a run, as xpc/traces/image.py has checked them, moved them
 * into the trace window and split them into micro-ops.
 */
class TraceImage
{
  public:
    /** With an empty path there are none. */
    explicit TraceImage(const std::string &path);

    const StandIn *at(Word pc) const;

    /** Every page that an instruction lies on or touches. */
    std::vector<Word> pages;
    std::vector<StandIn> insts;
    std::vector<Trace> traces;
    /**
     * Of the message that each pair of traces, a call's and a reply's, was
     * recorded with. They rise from 0. seL4's pairs have none.
     */
    std::vector<Word> lengths;
    /** Whether their kernel copies a message between the threads' own memory.
     */
    bool carries = false;
    /**
     * Whether servers run on another core. Each trace is then two: the
     * sender's up to its interrupt, and the receiver's from there.
     */
    bool apart = false;

  private:
    std::unordered_map<Word, const StandIn *> byAddress;
};

} // namespace xpc

#endif // XPC_SIM_UNITS_REPLAY_TRACE_IMAGE_HH
