#ifndef XPC_EMBEDDED_CORE_MEMORY_HH
#define XPC_EMBEDDED_CORE_MEMORY_HH

#include <variant>

#include "embedded/board.hh"
#include "embedded/shortcuts.hh"
#include "embedded/unicorn.hh"

namespace xpc
{

/** One core's view of memory: where its accesses go, whether they may, and the
 * instructions that it finds there. */
class CoreMemory
{
  public:
    CoreMemory(const Board &board, Hart &hart, Unicorn &unicorn,
               Cursor &cursor)
        : board(board), hart(hart), unicorn(unicorn), cursor(cursor)
    {}

    /** The instruction at the PC, or null if it cannot be fetched. */
    const Placed *fetch()
    {
        if (cursor.pc - codePage >= PageBytes && !enterPage())
            return nullptr;
        const PhysAddr physical = codeFrame + cursor.pc % PageBytes;
        const Placed *inst =
            board.passages.find(cursor.pc, physical, board.memory.codeVersion);
        return ready(inst ? inst : place(physical));
    }
    /** The same for one that stands in, and its accesses. */
    const Placed &fetch(const Feed &feed, Word pc);
    void noteAccesses(const Placed &inst, const Word *addresses);

    /** As Unicorn::Hooks. After a denial, `access` must be told that the
     * instruction is `doomed`. */
    std::uint8_t *reach(VirtAddr address, unsigned size, bool store);
    std::optional<Exception> access(PhysAddr address, unsigned size,
                                    bool store, bool doomed);
    PhysAddr mapPage(VirtAddr page, bool fetch);
    /** Put back what a doomed instruction has written. */
    void undo();

    /** For an emulated instruction. */
    std::optional<Exception> move(Access access, VirtAddr address, void *bytes,
                                  unsigned size);
    /** Check and translate an access that lies in one page. */
    std::variant<DataAccess, Exception> resolve(const Use &use);
    /** Through the page table, whatever the rights. */
    std::optional<PhysAddr> translate(VirtAddr address);

    void forgetTranslations();
    /** Before Unicorn runs: forget what other cores and the kernel have
     * changed. */
    void catchUpMappings();
    void catchUpCode();

    /** Those of the slice that is running. */
    Accesses accesses;

  private:
    /** Bytes hidden from a denied access, to be put back. */
    struct Undo
    {
        PhysAddr address;
        std::vector<std::uint8_t> bytes;
    };

    ProcessId process() const { return ProcessId{hart.regs[Reg::Root]}; }
    Rights rightsAt(VirtAddr address) const;
    /** Through the page table, if the page's rights allow an access. */
    std::optional<PhysAddr> translate(VirtAddr address, Access access)
    {
        return rightsAt(address) & rightFor(access) ? translate(address)
                                                    : std::nullopt;
    }
    /** The same through `shortcuts`. Nothing for a store to a page of code. */
    std::optional<PhysAddr> locate(VirtAddr address, Access access);
    /** Which of a page's addresses the access in hand has used. */
    VirtAddr originOf(PhysAddr address);
    void hide(PhysAddr address, VirtAddr virt, unsigned size);
    void note(bool store, const DataAccess &access)
    {
        accesses.note(cursor.at->firstAccess + store, access);
    }

    // In core_fetch.cc.
    bool enterPage();
    PhysAddr frameOf(Word address);
    const Op &decode(Word pc, PhysAddr physical);
    const Placed *place(PhysAddr physical);
    /** Another core may have placed it. */
    const Placed *ready(const Placed *inst)
    {
        accesses.reserve(board.passages.accesses);
        return inst;
    }

    const Board &board;
    Hart &hart;
    Unicorn &unicorn;
    Cursor &cursor;

    static constexpr Word NoPage = Word{1} << 63;
    Shortcuts shortcuts;
    Word codePage = NoPage;
    PhysAddr codeFrame{};
    /** By frame, the pages that Unicorn has been given with no page table's
     * word: the windows', and the void. */
    std::map<PhysAddr, VirtAddr> unpaged;
    std::vector<Undo> hidden;
    Word spaceVersion = 0, codeVersion = 0;
};

} // namespace xpc

#endif // XPC_EMBEDDED_CORE_MEMORY_HH
