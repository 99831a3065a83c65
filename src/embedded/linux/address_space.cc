#include "embedded/linux/address_space.hh"

#include <cstring>

#include "sim/xpc/kernel_memory.hh"

namespace xpc
{

namespace
{

Word
pageOf(Word address)
{
    return address & ~(PageBytes - 1);
}

/** Take [start, end) out of a set of disjoint ranges. */
void
carve(std::map<Word, Word> &ranges, Word start, Word end)
{
    auto range = ranges.upper_bound(start);
    if (range != ranges.begin())
        --range;
    while (range != ranges.end() && range->first < end) {
        const auto [first, last] = *range;
        if (last <= start) {
            ++range;
            continue;
        }
        range = ranges.erase(range);
        if (first < start)
            ranges[first] = start;
        if (last > end)
            ranges[end] = last;
    }
}

} // anonymous namespace

void
AddressSpace::map(Word start, Word size)
{
    const Word end = alignUp(start + size, PageBytes);
    carve(ranges, pageOf(start), end);
    ranges[pageOf(start)] = end;
    ++memory.mappingVersion;
}

void
AddressSpace::unmap(Word start, Word size)
{
    const Word end = alignUp(start + size, PageBytes);
    carve(ranges, start, end);
    for (auto page = pages.lower_bound(start);
         page != pages.end() && page->first < end; page = pages.erase(page)) {
        memory.release(page->second);
    }
    ++memory.mappingVersion;
}

std::optional<Word>
AddressSpace::mapAnywhere(Word size)
{
    if (size > lastFree - nextFree)
        return {};
    map(nextFree, size);
    return std::exchange(nextFree, nextFree + alignUp(size, PageBytes));
}

void
AddressSpace::move(Word from, Word to, Word size)
{
    for (auto page = pages.lower_bound(from);
         page != pages.end() && page->first < from + size;
         page = pages.erase(page)) {
        const Word target = page->first - from + to;
        pages[target] = page->second;
        memory.page(page->second).virt = VirtAddr{target};
    }
    ++memory.mappingVersion;
}

void
AddressSpace::borrow(VirtAddr page, PhysAddr frame)
{
    borrowed[raw(page)] = frame;
    memory.page(frame).virt = page;
    ++memory.mappingVersion;
}

Word
AddressSpace::setBreak(Word address)
{
    if (address < breakStart || address - breakStart > memory.size())
        return breakEnd;
    const Word old_end = alignUp(breakEnd, PageBytes);
    const Word new_end = alignUp(address, PageBytes);
    if (new_end > old_end)
        map(old_end, new_end - old_end);
    else if (new_end < old_end)
        unmap(new_end, old_end - new_end);
    return breakEnd = address;
}

bool
AddressSpace::mapped(Word address) const
{
    const auto after = ranges.upper_bound(address);
    return after != ranges.begin() && address < std::prev(after)->second;
}

std::optional<PhysAddr>
AddressSpace::translate(VirtAddr address)
{
    const Word virt = pageOf(raw(address));
    auto page = pages.find(virt);
    if (page == pages.end()) {
        if (const auto lent = borrowed.find(virt); lent != borrowed.end())
            return lent->second + (raw(address) - virt);
        if (!mapped(virt))
            return {};
        const auto fresh = memory.allocate(1);
        if (!fresh)
            throw OutOfMemory();
        memory.page(*fresh).virt = VirtAddr{virt};
        page = pages.emplace(virt, *fresh).first;
    }
    return page->second + (raw(address) - virt);
}

bool
AddressSpace::copy(Word address, void *host, Word size, Access access,
                   const RelaySegment &segment)
{
    auto *bytes = static_cast<std::uint8_t *>(host);
    for (Word done = 0; done < size;) {
        const VirtAddr at{address + done};
        const Word part =
            std::min(size - done, PageBytes - raw(at) % PageBytes);
        std::optional<PhysAddr> physical;
        if (!segment.touches(at, part))
            physical = translate(at);
        else if (segment.allows(at, part, access))
            physical = segment.translate(at);
        if (!physical)
            return false;
        if (access == Access::Store)
            std::memcpy(memory.host(*physical), bytes + done, part);
        else
            std::memcpy(bytes + done, memory.host(*physical), part);
        done += part;
    }
    return true;
}

} // namespace xpc
