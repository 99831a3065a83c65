#ifndef XPC_SIM_MEASURE_SHEET_HH
#define XPC_SIM_MEASURE_SHEET_HH

#include <array>
#include <map>
#include <string>

#include "mem/xpc_engine/core/types.hh"
#include "sim/xpc/measure/event_log.hh"

namespace xpc
{

/** The counters that a profile splits. The last two are a Hart's. */
inline constexpr std::array MissNames{"l1i_misses",
                                      "l1d_misses",
                                      "l2_misses",
                                      "l3_misses",
                                      "branch_mispredictions",
                                      "itlb_misses",
                                      "dtlb_misses"};

using Misses = std::array<Word, MissNames.size()>;

struct Costs
{
    void add(const Costs &more);

    /** The first leaves out the second. */
    Cycle cycles = 0, assumed = 0;
    Word instructions = 0;
    Misses misses{};
};

/** Exact up to 2,048, and above that to one part in 1,024. */
struct Histogram
{
    void add(Cycle value);
    void add(const Histogram &more);

    /** By the highest value that each bucket takes. */
    std::map<Cycle, Word> counts;
    Cycle max = 0;
};

/** What lies in the timed windows of a sampled run. */
struct Samples
{
    struct Window
    {
        /** Untimed instructions that it stands for, for each of its own. */
        double weight = 0;
        Cycle cycles = 0;
        Word instructions = 0;
    };
    struct Sum
    {
        double plain = 0, weighted = 0;
    };

    void add(const Samples &more);
    Event describe() const;

    std::map<Word, Window> windows;
    std::map<std::string, Sum> parts, counters;
};

/** What a stretch of time holds beyond its totals. No checkpoint keeps it. */
struct Sheet
{
    void add(const Sheet &more);
    void describeLatency(Event &row) const;

    /** By node of the CallTree, and core. */
    std::map<std::pair<Word, CoreId>, Costs> profile;
    /** The latencies that were seen, and those that a guest has told. */
    Histogram calls, told;
    Samples samples;
    /** Whether some of it was passed over on the way to the first region. */
    bool skipped = false;
};

} // namespace xpc

#endif // XPC_SIM_MEASURE_SHEET_HH
