#include "embedded/timing/branch_predictor.hh"

namespace xpc
{

namespace
{

/** Every table has a power of two of entries. */
template <typename Table>
auto &
at(Table &table, Word index)
{
    return table[index & (table.size() - 1)];
}

void
train(std::uint8_t &counter, bool up)
{
    if (up && counter < 3)
        ++counter;
    else if (!up && counter > 0)
        --counter;
}

} // anonymous namespace

BranchPredictor::BranchPredictor(const CoreDescription &core)
    : shift(core.instructionShift), targets(core.targetEntries),
      returns(core.returnStack), localHistories(core.localEntries),
      local(core.localEntries), global(core.globalEntries),
      choice(core.globalEntries)
{}

bool
BranchPredictor::predictAndTrain(Word index, bool taken)
{
    Word &history = at(localHistories, index);
    const bool by_local = at(local, history) > 1;
    const bool by_global = at(global, globalHistory) > 1;
    const bool prediction =
        at(choice, globalHistory) > 1 ? by_global : by_local;
    if (by_local != by_global)
        train(at(choice, globalHistory), by_global == taken);
    train(at(local, history), taken);
    train(at(global, globalHistory), taken);
    history = history << 1 | static_cast<Word>(taken);
    return prediction;
}

bool
BranchPredictor::resolve(Branch kind, Word pc, Word fall_through, Word target)
{
    const bool taken = target != fall_through;
    const bool predict_taken =
        kind != Branch::Conditional || predictAndTrain(pc >> shift, taken);
    globalHistory = globalHistory << 1 | static_cast<Word>(taken);

    if (kind == Branch::Return)
        return at(returns, returnTop--) == target;
    if (kind == Branch::Call)
        at(returns, ++returnTop) = fall_through;

    Target &entry = at(targets, pc >> shift);
    const Word predicted =
        predict_taken && entry.pc == pc ? entry.target : fall_through;
    if (taken)
        entry = {pc, target};
    return predicted == target;
}

} // namespace xpc
