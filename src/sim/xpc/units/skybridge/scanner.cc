#include "sim/xpc/units/skybridge/scanner.hh"

#include <algorithm>
#include <cerrno>

#include "sim/xpc/syscalls/linux_abi.hh"
#include "sim/xpc/units/skybridge/rewriter.hh"

namespace xpc::skybridge
{

namespace
{

using Region = AddressSpace::Region;

constexpr Word UserLimit = AddressSpace::UserLimit;

/** Whether its bytes can change with no store to these addresses. */
bool
aliased(const Region &region)
{
    return region.file || region.shared;
}

bool
isOpenCode(const Region &region)
{
    return region.rights & Executable &&
           (region.rights & Writable || aliased(region));
}

template <typename Predicate>
bool
anyRegion(const AddressSpace &space, Word start, Word end, Predicate holds)
{
    const auto &all = space.allRegions();
    return std::any_of(all.begin(), all.lower_bound(end), [&](const auto &at) {
        return at.second.end > start && holds(at.second);
    });
}

} // anonymous namespace

bool
Scanner::holdsVmfunc(ProcessId process, Word start, Word end)
{
    constexpr Word Margin = XPC_VMFUNC_BYTES - 1;
    AddressSpace &space = kernel.memory.space(process);
    const auto runs = [&](Word at) {
        return space.allows(VirtAddr{at}, Access::Fetch);
    };
    start -= runs(start - 1) ? Margin : 0;
    end += runs(end) ? Margin : 0;

    std::uint32_t window = 0;
    for (Word page = start - start % PageBytes; page < end;
         page += PageBytes) {
        const auto region = space.regionAt(page);
        const bool untouched = !space.isResident(page) && region &&
                               region->use != Region::Use::Image;
        const auto frame =
            untouched ? std::nullopt : space.translate(VirtAddr{page});
        if (!frame) {
            window = 0;
            continue;
        }
        const auto bytes =
            kernel.memory.read<std::array<std::uint8_t, PageBytes>>(*frame);
        for (Word at = std::max(page, start);
             at < std::min(page + PageBytes, end); ++at) {
            window = window >> 8 | bytes[at - page] << 16;
            if (window == XPC_VMFUNC_WORD)
                return true;
        }
    }
    return false;
}

// gem5 keeps no rights, so what we have taken over from it has them all: its
// own page for vsyscall, and all of a checkpoint of the first format.
void
Scanner::guessRights(const Process &process)
{
    AddressSpace &space = kernel.memory.space(process.id);
    const bool known = anyRegion(space, 0, UserLimit, [](const Region &r) {
        return r.use == Region::Use::Image;
    });
    for (const auto &[start, region] : std::map(space.allRegions())) {
        if (start >= UserLimit)
            space.protect(start, region.end, Readable | Executable);
        else if (!known)
            space.protect(start, region.end, region.rights & ~Executable);
    }
    if (known)
        return;
    for (const ElfSegment &segment :
         elfImage(process.spec.path, process.entryPc).segments) {
        if (segment.executable)
            space.protect(segment.start, segment.end, Readable | Executable);
    }
}

bool
Scanner::admits(const Process &process)
{
    if (!scans)
        return true;
    guessRights(process);
    const AddressSpace &space = kernel.memory.space(process.id);
    const auto holds_strays = [&] {
        const auto &all = space.allRegions();
        return std::any_of(all.begin(), all.end(), [&](const auto &at) {
            return at.second.rights & Executable &&
                   holdsVmfunc(process.id, at.first, at.second.end);
        });
    };
    if (anyRegion(space, 0, ~Word{0}, isOpenCode))
        return false;
    if (!holds_strays())
        return true;
    rewrite(kernel, process);
    return !holds_strays();
}

std::optional<Answer>
Scanner::before(ProcessId process, Word number, const Arguments &args)
{
    // The call itself refuses what is not a range.
    if (!scans || args[1] > UserLimit)
        return {};
    const AddressSpace &space = kernel.memory.space(process);
    const Word start = args[0], end = start + alignUp(args[1], PageBytes);
    const bool runs = args[2] & Executable, writes = args[2] & Writable;
    bool refused = false;
    if (MmapCall.matches(kernel.isa, number)) {
        refused = runs;
    } else if (MprotectCall.matches(kernel.isa, number)) {
        refused = runs && start % PageBytes == 0 &&
                  space.isMapped(start, end) &&
                  (writes || anyRegion(space, start, end, aliased) ||
                   holdsVmfunc(process, start, end));
    } else if (MremapCall.matches(kernel.isa, number)) {
        // Two clean pages could hold the bytes between them.
        refused = anyRegion(space, start, end, [](const Region &region) {
            return region.rights & Executable;
        });
    }
    return refused ? std::optional<Answer>(-EACCES) : std::nullopt;
}

} // namespace xpc::skybridge
