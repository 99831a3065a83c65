#include "embedded/core_memory.hh"

#include <cstring>

namespace xpc
{

void
CoreMemory::forgetTranslations()
{
    unicorn.flushTlb();
    unpaged.clear();
    codePage = NoPage;
    if (std::exchange(spaceVersion, board.memory.mappingVersion) !=
        spaceVersion)
        shortcuts.clear();
}

void
CoreMemory::catchUpMappings()
{
    if (spaceVersion != board.memory.mappingVersion)
        forgetTranslations();
}

void
CoreMemory::catchUpCode()
{
    if (std::exchange(codeVersion, board.memory.codeVersion) != codeVersion)
        unicorn.forgetCode();
}

Rights
CoreMemory::rightsAt(VirtAddr address) const
{
    return hart.has(Hook::SharesSpace)
               ? EveryRight
               : board.sim.memory.space(process()).rightsAt(address).value_or(
                     0);
}

std::optional<PhysAddr>
CoreMemory::translate(VirtAddr address)
{
    const auto physical = board.sim.memory.translate(process(), address);
    if (physical)
        board.memory.page(*physical).virt =
            VirtAddr{raw(address) - raw(address) % PageBytes};
    return physical;
}

[[gnu::noinline]] std::optional<PhysAddr>
CoreMemory::locate(VirtAddr address, Access access)
{
    if (const auto known = shortcuts.find(process(), address, access))
        return known;
    const auto physical = translate(address, access);
    if (!physical)
        return {};
    const bool code = board.memory.page(*physical).ops != nullptr;
    shortcuts.add(process(), address, *physical,
                  rightsAt(address) & (code ? ~Writable : EveryRight));
    return access == Access::Store && code ? std::nullopt : physical;
}

std::uint8_t *
CoreMemory::reach(VirtAddr address, unsigned size, bool store)
{
    if (raw(address) % PageBytes + size > PageBytes)
        return nullptr;
    const Access kind = store ? Access::Store : Access::Load;
    Ruling ruling;
    if (hart.has(Hook::Translates | Hook::ChecksData)) {
        ruling = hart.rule({cursor.pc, raw(address), size, kind});
        if (ruling.denial)
            return nullptr;
    }

    auto physical = ruling.physical ? ruling.physical
                                    : shortcuts.find(process(), address, kind);
    if (!physical)
        physical = locate(address, kind);
    if (!physical)
        return nullptr;
    hart.noted(ruling);
    note(store, {address, *physical, !ruling.physical, ruling.delay});
    return board.memory.host(*physical);
}

std::variant<DataAccess, Exception>
CoreMemory::resolve(const Use &use)
{
    const VirtAddr address{use.address};
    const Ruling ruling = hart.rule(use);
    if (const auto &denial = hart.noted(ruling))
        return *denial;
    if (ruling.physical)
        return DataAccess{address, *ruling.physical, false};

    const auto physical = translate(address, use.access);
    if (!physical)
        return Exception{causeOf(use.access), use.address};
    const VirtAddr next_page = address + (PageBytes - use.address % PageBytes);
    if (use.address + use.size > raw(next_page) &&
        !translate(next_page, use.access))
        return Exception{causeOf(use.access), raw(next_page)};
    return DataAccess{address, *physical, true, ruling.delay};
}

// Unicorn can refuse only whole pages, and imprecisely. So no mapping ever
// fails: a missing page leads to the void, and access() finds it out.
PhysAddr
CoreMemory::mapPage(VirtAddr page, bool fetch)
{
    const auto window = hart.windowAt(page, PageBytes);
    if (const auto frame =
            window ? std::nullopt : translate(page, Access::Load))
        return *frame;
    if (fetch)
        return PhysicalMemory::Void;
    const PhysAddr frame =
        window ? window->translate(page) : PhysicalMemory::Void;
    unpaged[frame] = page;
    return frame;
}

VirtAddr
CoreMemory::originOf(PhysAddr address)
{
    const Word offset = raw(address) % PageBytes;
    if (const auto found = unpaged.find(PhysAddr{raw(address) - offset});
        found != unpaged.end())
        return found->second + offset;
    // Shared mappings give a page several.
    const VirtAddr asked = Unicorn::lastAsked;
    if (rightsAt(asked) && translate(asked) == address)
        return asked;
    const VirtAddr last = *board.memory.page(address).virt + offset;
    // So do the processes of one program, in the global address space.
    const VirtAddr own{Block(cursor.pc).start + raw(last) -
                       Block(raw(last)).start};
    return hart.has(Hook::SharesSpace) && translate(own) == address ? own
                                                                    : last;
}

std::optional<Exception>
CoreMemory::access(PhysAddr address, unsigned size, bool store, bool doomed)
{
    const Access kind = store ? Access::Store : Access::Load;
    const VirtAddr virt = originOf(address);
    if (!doomed) {
        auto found = resolve({cursor.pc, raw(virt), size, kind});
        const auto *made = std::get_if<DataAccess>(&found);
        // Unicorn has one frame for a page, even if a window has only a part
        // of it.
        if (!made || made->phys != address) {
            hide(address, virt, size);
            return made ? Exception{causeOf(kind), raw(virt)}
                        : std::get<Exception>(found);
        }
        if (store) { // this core's Unicorn sees it for itself
            const Word before = board.memory.codeVersion;
            board.memory.overwriteCode(address, size);
            codeVersion += board.memory.codeVersion - before;
            if (board.memory.codeVersion != before)
                cursor.cut();
        }
        note(store, *made);
    } else {
        hide(address, virt, size);
    }
    return {};
}

// A hook cannot stop the instruction. So it gets zeros to read, and what it
// writes is put back.
void
CoreMemory::hide(PhysAddr address, VirtAddr virt, unsigned size)
{
    if (hidden.empty())
        unicorn.mark();
    std::uint8_t *bytes = board.memory.host(address);
    const Word part =
        std::min<Word>(size, PageBytes - raw(address) % PageBytes);
    hidden.push_back({address, {bytes, bytes + part}});
    std::memset(bytes, 0, part);
    if (const auto rest = part < size ? translate(virt + part) : std::nullopt)
        hidden.push_back({*rest,
                          {board.memory.host(*rest),
                           board.memory.host(*rest) + size - part}});
}

void
CoreMemory::undo()
{
    if (!hidden.empty())
        unicorn.rollBack();
    for (; !hidden.empty(); hidden.pop_back()) {
        const Undo &last = hidden.back();
        std::memcpy(board.memory.host(last.address), last.bytes.data(),
                    last.bytes.size());
    }
    accesses.clear();
}

std::optional<Exception>
CoreMemory::move(Access access, VirtAddr address, void *bytes, unsigned size)
{
    const bool store = access == Access::Store;
    const unsigned first =
        std::min<Word>(size, PageBytes - raw(address) % PageBytes);
    const std::array<unsigned, 2> sizes{first, size - first};
    std::array<PhysAddr, 2> places{};
    for (unsigned i = 0; i < 2 && sizes[i]; ++i) {
        const auto found = resolve(
            {cursor.pc, raw(address) + Word{i} * first, sizes[i], access});
        if (const auto *fault = std::get_if<Exception>(&found))
            return *fault;
        note(store, std::get<DataAccess>(found));
        places[i] = std::get<DataAccess>(found).phys;
    }
    for (unsigned i = 0; i < 2 && sizes[i]; ++i) {
        std::uint8_t *own =
            static_cast<std::uint8_t *>(bytes) + Word{i} * first;
        if (store) {
            board.memory.overwriteCode(places[i], sizes[i]);
            std::memcpy(board.memory.host(places[i]), own, sizes[i]);
        } else {
            std::memcpy(own, board.memory.host(places[i]), sizes[i]);
        }
    }
    return {};
}

} // namespace xpc
