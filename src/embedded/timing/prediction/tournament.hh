#ifndef XPC_EMBEDDED_TIMING_PREDICTION_TOURNAMENT_HH
#define XPC_EMBEDDED_TIMING_PREDICTION_TOURNAMENT_HH

#include <vector>

#include "mem/xpc_engine/core/types.hh"

namespace xpc
{

/** A power of two of two-bit counters. */
class TwoBitCounters
{
  public:
    explicit TwoBitCounters(Word entries)
        : counters(entries), mask(entries - 1)
    {}

    bool at(Word index) const { return counters[index & mask] > 1; }
    void train(Word index, bool up)
    {
        std::uint8_t &counter = counters[index & mask];
        counter += (up & (counter < 3)) - (!up & (counter > 0));
    }

    /** As a predictor by itself, with a counter for each branch. */
    bool resolve(Word address, Word, bool taken)
    {
        const bool prediction = at(address);
        train(address, taken);
        return prediction;
    }
    void pass(Word, Word) {}

  private:
    std::vector<std::uint8_t> counters;
    Word mask;
};

/** Chooses between each branch's own history and that of all branches. */
class Tournament
{
  public:
    Tournament(Word local_entries, Word global_entries)
        : histories(local_entries), local(local_entries),
          global(global_entries), choice(global_entries)
    {}

    /** Learn a conditional branch's direction. Returns the predicted one. */
    bool resolve(Word address, Word history, bool taken)
    {
        Word &own = histories[address & (histories.size() - 1)];
        const bool by_local = local.at(own), by_global = global.at(history);
        const bool prediction = choice.at(history) ? by_global : by_local;
        if (by_local != by_global)
            choice.train(history, by_global == taken);
        local.train(own, taken);
        global.train(history, taken);
        own = own << 1 | static_cast<Word>(taken);
        return prediction;
    }
    /** Any other branch. */
    void pass(Word, Word history) { global.train(history, true); }

  private:
    std::vector<Word> histories;
    TwoBitCounters local, global, choice;
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_PREDICTION_TOURNAMENT_HH
