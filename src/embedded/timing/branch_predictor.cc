#include "embedded/timing/branch_predictor.hh"

#include <utility>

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
    counter += (up & (counter < 3)) - (!up & (counter > 0));
}

} // anonymous namespace

BranchPredictor::BranchPredictor(const CoreDescription &core)
    : shift(core.addressShift), targets(core.targetEntries),
      returns(core.returnStack), localHistories(core.localEntries),
      local(core.localEntries), global(core.globalEntries),
      choice(core.globalEntries)
{}

bool
BranchPredictor::predictAndTrain(Word pc, bool taken)
{
    if (global.empty()) {
        std::uint8_t &counter = at(local, pc >> shift);
        const bool prediction = counter > 1;
        train(counter, taken);
        return prediction;
    }
    Word &history = at(localHistories, pc >> shift);
    const bool by_local = at(local, history) > 1;
    const bool by_global = at(global, globalHistory) > 1;
    const bool prediction =
        at(choice, globalHistory) > 1 ? by_global : by_local;
    if (by_local != by_global)
        train(at(choice, globalHistory), by_global == taken);
    train(at(local, history), taken);
    history = history << 1 | static_cast<Word>(taken);
    return prediction;
}

Word
BranchPredictor::resolveIndirect(Word pc, Word fall_through, Word target)
{
    auto &set =
        at(indirects, pc >> shift ^ globalHistory ^ path[0] >> shift ^
                          path[1] >> (shift + 2) ^ path[2] >> (shift + 4));
    path = {target, path[0], path[1]};
    for (Target &way : set) {
        if (way.pc == pc)
            return std::exchange(way.target, target);
    }
    set[__builtin_parityll(++replacements)] = {pc,
                                               target}; // gem5 picks at random
    return fall_through;
}

Word
BranchPredictor::resolve(Branch kind, bool indirect, Word pc,
                         Word fall_through, Word target)
{
    const bool taken = target != fall_through;
    const bool predict_taken =
        kind != Branch::Conditional || predictAndTrain(pc, taken);
    if (!global.empty())
        train(at(global, globalHistory), taken);

    Word predicted = fall_through;
    if (kind == Branch::Return) {
        predicted = returns[returnTop];
        returnTop = (returnTop ? returnTop : returns.size()) - 1;
    } else if (indirect && !global.empty()) {
        predicted = resolveIndirect(pc, fall_through, target);
    } else {
        Target &entry = at(targets, pc >> shift);
        if (predict_taken && entry.pc == pc)
            predicted = entry.target;
        if (taken)
            entry = {pc, target};
    }
    if (kind == Branch::Call) {
        returnTop = returnTop + 1 == returns.size() ? 0 : returnTop + 1;
        returns[returnTop] = fall_through;
    }
    globalHistory = globalHistory << 1 | static_cast<Word>(taken);
    return predicted;
}

} // namespace xpc
