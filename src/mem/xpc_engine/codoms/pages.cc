#include "mem/xpc_engine/codoms/pages.hh"

namespace xpc
{

PageAttributes::Run
PageAttributes::at(Word space, Word address) const
{
    const auto after = runs.upper_bound({space, address});
    if (after != runs.begin()) {
        const auto &[key, run] = *std::prev(after);
        if (key.first == space && address < run.end)
            return run;
    }
    const bool more = after != runs.end() && after->first.first == space;
    return {address, more ? after->second.start : ~Word{0}, {}};
}

void
PageAttributes::split(Word space, Word address)
{
    const Run run = at(space, address);
    if (run.start == address)
        return;
    runs[{space, run.start}].end = address;
    runs[{space, address}] = {address, run.end, run.attributes};
}

void
PageAttributes::set(Word space, Word start, Word end, Attributes attributes)
{
    if (start >= end)
        return;
    split(space, start);
    split(space, end);
    runs.erase(runs.lower_bound({space, start}),
               runs.lower_bound({space, end}));
    runs[{space, start}] = {start, end, attributes};
    ++_version;
}

void
PageAttributes::drop(Word space)
{
    runs.erase(runs.lower_bound({space, 0}),
               runs.upper_bound({space, ~Word{0}}));
    ++_version;
}

} // namespace xpc
