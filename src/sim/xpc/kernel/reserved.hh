#ifndef XPC_SIM_KERNEL_RESERVED_HH
#define XPC_SIM_KERNEL_RESERVED_HH

#include "mem/xpc_engine/core/parts.hh"
#include "sim/xpc/kernel/global_space.hh"

namespace xpc
{

/** Linux's PROT_ bits. */
using Rights = unsigned;
constexpr Rights Readable = 1, Writable = 2, Executable = 4,
                 EveryRight = Readable | Writable | Executable;

constexpr Rights
rightFor(Access access)
{
    return 1U << raw(access);
}
static_assert(rightFor(Access::Store) == Writable &&
              rightFor(Access::Fetch) == Executable);

/** From the global window up to here, addresses are the units' to give out. */
constexpr Word UnitWindowsEnd = 0x780000000000;

/** A static object of this type says what a unit keeps in some of them. */
struct Reserved
{
    Reserved(Word start, Word bytes, Rights rights, PartId part = Part::Other,
             bool global = false, bool large = false)
        : start(start), bytes(bytes), rights(rights), part(part),
          global(global), large(large)
    {
        all().push_back(this);
    }

    static const Reserved *at(Word address)
    {
        if (inKernelBlock(address))
            address += WideWindow.start - globalWindow.start;
        if (address < XPC_GLOBAL_WINDOW || address >= UnitWindowsEnd)
            return nullptr;
        for (const Reserved *range : all()) {
            if (address - range->start < range->bytes)
                return range;
        }
        return nullptr;
    }

    const Word start, bytes;
    /** Of the pages that are lent to a process here. */
    const Rights rights;
    /** What has the cycles of code that runs here. */
    const PartId part;
    /** As a kernel's pages are: one TLB entry serves all processes, and no
     * flush removes it. */
    const bool global;
    /** To the TLBs, its pages have 2 MiB. */
    const bool large;

  private:
    static std::vector<const Reserved *> &all()
    {
        static std::vector<const Reserved *> ranges;
        return ranges;
    }
};

} // namespace xpc

#endif // XPC_SIM_KERNEL_RESERVED_HH
