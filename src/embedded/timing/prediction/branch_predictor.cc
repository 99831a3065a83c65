#include "embedded/timing/prediction/branch_predictor.hh"

#include <utility>

namespace xpc
{

BranchPredictor::BranchPredictor(const Shape &shape, Word &mispredictions)
    : shape(shape),
      setMask(std::max<Word>(shape.targetEntries / shape.targetWays, 1) - 1),
      mispredictions(mispredictions),
      directions(TwoBitCounters(shape.directions.localEntries)),
      targets((setMask + 1) * shape.targetWays), returns(shape.returnStack)
{
    if (shape.directions.kind == Directions::Kind::Tournament)
        directions.emplace<Tournament>(shape.directions.localEntries,
                                       shape.directions.globalEntries);
    if (shape.directions.kind == Directions::Kind::Tage)
        directions.emplace<Tage>();
}

inline Word
BranchPredictor::resolveDirect(Word pc, Word fall_through, Word target,
                               bool expected)
{
    const bool taken = target != fall_through;
    if (!expected && !taken)
        return fall_through;
    pc = pc >> shape.addressShift &
         (((setMask + 1) << shape.targetTagBits) - 1);
    Target *first = &targets[(pc & setMask) * shape.targetWays];
    Target *way = first;
    while (way->pc != pc && way != first + shape.targetWays - 1)
        ++way;
    const Word predicted =
        expected && way->pc == pc ? way->target : fall_through;
    if (taken) {
        for (; way != first; --way)
            way[0] = way[-1];
        *first = {pc, target};
    }
    return predicted;
}

Word
BranchPredictor::resolveIndirect(Word pc, Word fall_through, Word target)
{
    const unsigned shift = shape.addressShift;
    auto &set = indirects[(pc >> shift ^ history ^ path[0] >> shift ^
                           path[1] >> (shift + 2) ^ path[2] >> (shift + 4)) %
                          indirects.size()];
    path = {target, path[0], path[1]};
    pc = static_cast<std::uint16_t>(pc >> shift);
    for (Target &way : set) {
        if (way.pc == pc)
            return std::exchange(way.target, target);
    }
    // gem5 picks at random.
    set[__builtin_parityll(++replacements)] = {pc, target};
    return fall_through;
}

Word
BranchPredictor::resolve(Branch kind, bool indirect, Word pc,
                         Word fall_through, Word target)
{
    if (!shape.predicts)
        return fall_through;
    const bool taken = target != fall_through;
    const auto direct = [&, address = pc >> shape.addressShift](auto &by) {
        if (kind == Branch::Conditional)
            return by.resolve(address, history, taken);
        by.pass(address, history);
        return true;
    };
    const bool expected = std::visit(direct, directions);

    Word predicted = 0;
    if (kind == Branch::Return) {
        predicted = returns[returnTop];
        returnTop = (returnTop ? returnTop : returns.size()) - 1;
    } else if (indirect && shape.cachesIndirects) {
        predicted = resolveIndirect(pc, fall_through, target);
    } else {
        predicted = resolveDirect(pc, fall_through, target, expected);
    }
    if (kind == Branch::Call) {
        returnTop = returnTop + 1 == returns.size() ? 0 : returnTop + 1;
        returns[returnTop] = fall_through;
    }
    history = history << 1 | static_cast<Word>(taken);
    mispredictions += predicted != target;
    return predicted;
}

} // namespace xpc
