#ifndef XPC_EMBEDDED_TIMING_DRAM_HH
#define XPC_EMBEDDED_TIMING_DRAM_HH

#include <array>
#include <vector>

#include "mem/xpc_engine/core/settings.hh"
#include "mem/xpc_engine/core/types.hh"

namespace xpc
{

/** Channels of DRAM, each with its rows and its bus. Lines go by their number.
 */
class Dram
{
  public:
    explicit Dram(const Settings &settings);

    /** Returns when the line comes. */
    Cycle read(Word line, Cycle start);
    /** Of a line that was evicted at that time. */
    void write(Word line, Cycle time);

  private:
    struct Bank
    {
        /** It is closed once none are left. */
        Word row = 0, linesLeft = 0;
    };

    struct Channel
    {
        std::vector<Bank> banks; // by bank
        /** When the bus is taken. Requests are not timed in the order of their
         * cycles. */
        std::array<std::pair<Cycle, Cycle>, 8> taken{};
        unsigned uses = 0;
        unsigned queuedWrites = 0;

        /** Take the first gap from `start` on. Returns its end. */
        Cycle occupy(Cycle start, Cycle length);
    };

    Channel &channelOf(Word line)
    {
        return channels[line / stripeLines % channels.size()];
    }
    /** Open a line's row. Returns the time that it takes. */
    Cycle open(Word line);

    Cycle rowHit, activate, precharge, burst, turnaround;
    Word linesWhileOpen;
    Word stripeLines, rowLines;
    std::vector<Channel> channels;
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_DRAM_HH
