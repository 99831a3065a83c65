#ifndef XPC_EMBEDDED_TIMING_PREDICTION_BRANCH_PREDICTOR_HH
#define XPC_EMBEDDED_TIMING_PREDICTION_BRANCH_PREDICTOR_HH

#include <variant>

#include "embedded/timing/op.hh"
#include "embedded/timing/prediction/tage.hh"

namespace xpc
{

/** A predictor of directions, a target buffer, a return stack, and a cache of
 * indirect targets. */
class BranchPredictor
{
  public:
    struct Directions
    {
        enum class Kind : std::uint8_t
        {
            Counters,
            Tournament,
            Tage
        };

        Kind kind;
        Word localEntries = 0, globalEntries = 0;
    };

    struct Shape
    {
        Directions directions;
        Word targetEntries, targetWays, returnStack;
        /** The low bits of an address that it leaves out. */
        unsigned addressShift;
        /** If not, the target buffer serves indirect jumps too. */
        bool cachesIndirects;
        /** If not, fetch runs straight on, and that is no misprediction. */
        bool predicts = true;
        /** Branches whose addresses differ only above these share a target. */
        unsigned targetTagBits = 16;
    };

    BranchPredictor(const Shape &shape, Word &mispredictions);

    /** Learn where a branch went. Returns where it was predicted to go. */
    Word resolve(Branch kind, bool indirect, Word pc, Word fall_through,
                 Word target);

  private:
    struct Target
    {
        /** Of the address, the bits that the table knows. */
        Word pc = ~Word{0}, target = 0;
    };

    /** These return the target that they had, or else `fall_through`. */
    Word resolveDirect(Word pc, Word fall_through, Word target, bool expected);
    Word resolveIndirect(Word pc, Word fall_through, Word target);

    const Shape shape;
    const Word setMask;
    Word &mispredictions;
    std::variant<TwoBitCounters, Tournament, Tage> directions;
    /** In each set, the most recent comes first. */
    std::vector<Target> targets;
    std::vector<Word> returns;
    std::size_t returnTop = 0;
    Word history = 0;
    std::array<std::array<Target, 2>, 256> indirects{};
    /** The latest indirect targets, the newest first. */
    std::array<Word, 3> path{};
    Word replacements = 0;
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_PREDICTION_BRANCH_PREDICTOR_HH
