#include "embedded/passages.hh"

#include "mem/xpc_engine/core/hart.hh"

namespace xpc
{

bool
Passages::goesOn(const Op &op)
{
    return op.kind == Op::Kind::Native && !op.unusual &&
           op.branch == Branch::None && !op.serializing;
}

bool
Passages::joins(const Op &op, Word pc)
{
    return op.kind == Op::Kind::Native && !op.unusual && !op.check &&
           Hart::insidePage(pc, op.length);
}

[[gnu::noinline]] const Placed *
Passages::search(Word pc, PhysAddr physical, Word version)
{
    if (std::exchange(kept, version) != version && !all.empty()) {
        all.clear();
        places.clear();
        std::fill(recent.begin(), recent.end(), nullptr);
    }
    const auto found = places.find({pc, physical});
    return found == places.end() ? nullptr
                                 : recent[indexOf(physical)] = found->second;
}

const Placed *
Passages::add(Word pc, PhysAddr physical, const std::vector<const Op *> &ops)
{
    std::vector<Placed> &passage = all.emplace_back();
    passage.reserve(ops.size());
    std::uint16_t made = 0;
    for (const Op *op : ops) {
        const auto following =
            static_cast<std::uint8_t>(ops.size() - passage.size() - 1);
        passage.push_back({pc, physical, op, ++serials, made, following});
        places.try_emplace({pc, physical}, &passage.back());
        made += op->accesses;
        pc += op->length;
        physical = physical + op->length;
    }
    accesses = std::max<std::size_t>(accesses, made);
    return passage.data();
}

} // namespace xpc
