#ifndef XPC_EMBEDDED_TIMING_BRANCH_PREDICTOR_HH
#define XPC_EMBEDDED_TIMING_BRANCH_PREDICTOR_HH

#include <vector>

#include "embedded/timing/core_description.hh"
#include "embedded/timing/op.hh"

namespace xpc
{

/** A tournament predictor or plain counters, a target buffer, a return stack,
 * and a cache of indirect targets. */
class BranchPredictor
{
  public:
    explicit BranchPredictor(const CoreDescription &core);

    /** Learn where a branch went. Returns where it was predicted to go. */
    Word resolve(Branch kind, bool indirect, Word pc, Word fall_through,
                 Word target);

  private:
    struct Target
    {
        Word pc = 0, target = 0;
    };

    bool predictAndTrain(Word pc, bool taken);
    Word resolveIndirect(Word pc, Word fall_through, Word target);

    const unsigned shift;
    std::vector<Target> targets;
    std::vector<Word> returns;
    std::size_t returnTop = 0;
    std::vector<Word> localHistories;
    std::vector<std::uint8_t> local, global, choice;
    Word globalHistory = 0;
    std::array<std::array<Target, 2>, 256> indirects{};
    /** The latest indirect targets, the newest first. */
    std::array<Word, 3> path{};
    Word replacements = 0;
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_BRANCH_PREDICTOR_HH
