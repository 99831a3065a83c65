#ifndef XPC_EMBEDDED_SHORTCUTS_HH
#define XPC_EMBEDDED_SHORTCUTS_HH

#include <array>

#include "sim/xpc/syscalls/address_space.hh"

namespace xpc
{

/** Recent translations, which save the host a search. They model nothing. */
class Shortcuts
{
  public:
    std::optional<PhysAddr> find(ProcessId process, VirtAddr address,
                                 Access access) const
    {
        const Entry &entry = entries[indexOf(process, address)];
        if (entry.page != raw(address) >> PageShift ||
            entry.process != process || !(entry.rights & rightFor(access)))
            return {};
        return PhysAddr{entry.frame | raw(address) % PageBytes};
    }

    void add(ProcessId process, VirtAddr address, PhysAddr physical,
             Rights rights)
    {
        entries[indexOf(process, address)] = {
            raw(address) >> PageShift, process, raw(physical) & -PageBytes,
            rights};
    }

    void clear() { entries = {}; }

  private:
    static constexpr Word Size = 1024;

    struct Entry
    {
        Word page;
        ProcessId process;
        Word frame;
        Rights rights;
    };

    static Word indexOf(ProcessId process, VirtAddr address)
    {
        return ((raw(address) >> PageShift) + (raw(address) >> 34) * 67 +
                raw(process) * 149) %
               Size;
    }

    std::array<Entry, Size> entries{};
};

} // namespace xpc

#endif // XPC_EMBEDDED_SHORTCUTS_HH
