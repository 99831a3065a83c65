#ifndef XPC_EMBEDDED_TIMING_BRANCH_PREDICTOR_HH
#define XPC_EMBEDDED_TIMING_BRANCH_PREDICTOR_HH

#include <vector>

#include "embedded/timing/core_description.hh"

namespace xpc
{

/** A tournament predictor, a target buffer and a return stack. */
class BranchPredictor
{
  public:
    explicit BranchPredictor(const CoreDescription &core);

    /** Learn where a branch went. Returns whether that was the prediction. */
    bool resolve(Branch kind, Word pc, Word fall_through, Word target);

  private:
    struct Target
    {
        Word pc = 0, target = 0;
    };

    bool predictAndTrain(Word index, bool taken);

    unsigned shift;
    std::vector<Target> targets;
    std::vector<Word> returns;
    std::size_t returnTop = 0;
    std::vector<Word> localHistories;
    std::vector<std::uint8_t> local, global, choice;
    Word globalHistory = 0;
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_BRANCH_PREDICTOR_HH
