#ifndef XPC_EMBEDDED_LINUX_ADDRESS_SPACE_HH
#define XPC_EMBEDDED_LINUX_ADDRESS_SPACE_HH

#include <map>

#include "embedded/physical_memory.hh"
#include "mem/xpc_engine/relay_segment.hh"

namespace xpc
{

/**
 * One process's memory. Pages are allocated at first touch. As in gem5's
 * syscall emulation, whatever is mapped can be read, written and run.
 */
class AddressSpace
{
  public:
    static constexpr Word StackTop = 0x7fffff0000;
    static constexpr Word StackBytes = 64 << 20;

    explicit AddressSpace(PhysicalMemory &memory) : memory(memory) {}

    /** Sizes are rounded up to pages. Pages already there are kept. */
    void map(Word start, Word size);
    void unmap(Word start, Word size);
    /** Map a range that was never used before, if there is one so large. */
    std::optional<Word> mapAnywhere(Word size);
    /** Move pages to another range, which must be mapped and untouched. */
    void move(Word from, Word to, Word size);

    /** Map a page that stays the kernel's, at its address in every process. */
    void borrow(VirtAddr page, PhysAddr frame);

    /** Where mapAnywhere looks. */
    void setFreeRange(Word start, Word end)
    {
        nextFree = start;
        lastFree = end;
    }
    void setInitialBreak(Word address) { breakStart = breakEnd = address; }
    Word setBreak(Word address);

    /** Throws OutOfMemory if the page is mapped and cannot be had. */
    std::optional<PhysAddr> translate(VirtAddr address);

    /** Copy to or from the host. `segment` wins over the page table. */
    bool copy(Word address, void *host, Word size, Access access,
              const RelaySegment &segment = {});

  private:
    bool mapped(Word address) const;

    PhysicalMemory &memory;
    std::map<Word, Word> ranges; // the end of each, by its start; disjoint
    std::map<Word, PhysAddr> pages, borrowed;
    Word nextFree = Word{1} << 44;
    Word lastFree = XPC_GLOBAL_WINDOW;
    Word breakStart = 0;
    Word breakEnd = 0;
};

} // namespace xpc

#endif // XPC_EMBEDDED_LINUX_ADDRESS_SPACE_HH
