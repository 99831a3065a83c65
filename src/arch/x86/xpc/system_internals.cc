// x86-64 in a full system, with a tagged TLB made from gem5's untagged one.
//
// When the engine leaves an address space, or a kernel that uses PCIDs does,
// that space's entries stay where they are, but under addresses that are not
// canonical and carry its tag. So they keep their slots and their ages.
//
// The tag goes by the page table and not by the PCID. The kernel and the
// engine then share a space's entries, and no PCID that a return restores can
// be out of date.

#include <map>
#include <tuple>
#include <utility>

#include "arch/generic/xpc/fs/system_port.hh"
#include "arch/x86/faults.hh"
#include "arch/x86/interrupts.hh"
#include "arch/x86/mmu.hh"
#include "arch/x86/regs/misc.hh"
#include "arch/x86/tlb.hh"
#include "arch/x86/types.hh"
#include "arch/x86/x86_traits.hh"
#include "arch/x86/xpc/control.hh"
#include "base/bitfield.hh"
#include "cpu/base.hh"
#include "sim/system.hh"

namespace xpc::x86
{

namespace
{

constexpr unsigned AddressBits = 48;
/** The top bits of a canonical address are all zeroes or all ones. */
constexpr Word MaxTag = 0xfffe;

Word
canonical(Word address)
{
    return gem5::szext<AddressBits>(address);
}

stock::Interrupts *
apicOf(gem5::ThreadContext *tc)
{
    return static_cast<stock::Interrupts *>(
        tc->getCpuPtr()->getInterruptController(0));
}

class System : public SystemPort
{
  public:
    Role roleOf(gem5::RegIndex index) const override
    {
        switch (index) {
        case stock::misc_reg::Cr3: return Role::Root;
        case stock::misc_reg::CsAttr: return Role::Privilege;
        case stock::misc_reg::FsBase: return Role::ThreadPointer;
        default: return Role::None;
        }
    }

    /** Faults and interrupts enter through the microcode ROM. */
    bool isSyscall(gem5::ThreadContext *tc, Role, Word) const override
    {
        return !gem5::isRomMicroPC(tc->pcState().microPC());
    }

    bool trapsByFault() const override { return false; }

    bool sendsIpi(gem5::ThreadContext *tc, PhysAddr store) const override
    {
        constexpr Word Command = 0x300;
        return raw(store) ==
               stock::x86LocalAPICAddress(tc->contextId(), Command);
    }
    /** attach() gives the APIC the price, which it skips unless timing. */
    gem5::Tick ipiLatency(gem5::ThreadContext *tc) const override
    {
        return tc->getSystemPtr()->isTimingMode()
                   ? apicOf(tc)->intRequestPort.latency
                   : 0;
    }
    std::function<void()> laterIpi(gem5::ThreadContext *tc,
                                   std::uint32_t stored) const override
    {
        stock::Interrupts *apic = apicOf(tc);
        auto &target = apic->regs[stock::APIC_INTERRUPT_COMMAND_HIGH];
        return [apic, stored, &target, then = target] {
            const auto now = std::exchange(target, then);
            apic->setReg(stock::APIC_INTERRUPT_COMMAND_LOW, stored);
            target = now;
        };
    }

    Word root(gem5::ThreadContext *tc) const override
    {
        return tc->readMiscRegNoEffect(stock::misc_reg::Cr3);
    }

    /** With page-table isolation, a program has the next page. */
    Word spaceOf(Word root) const override
    {
        return root & FrameBits & ~PageBytes;
    }

    void switchRoot(gem5::ThreadContext *tc, Word next) override
    {
        if (tags.size() + 2 > MaxTag)
            flushUserEntries(tc);
        const Word from = tagOf(root(tc)), to = tagOf(next);
        gem5::BaseMMU *mmu = tc->getMMUPtr();
        for (gem5::BaseTLB *tlb : {mmu->itb, mmu->dtb}) {
            if (from != to)
                retag(*static_cast<stock::TLB *>(tlb), from, to);
        }
        tc->setMiscRegNoEffect(stock::misc_reg::Cr3, next);
    }

    RootWrite writeRoot(gem5::ThreadContext *tc, gem5::RegIndex, Word value,
                        bool tagged, const Write &write) override
    {
        constexpr Word Keep = Word{1} << 63;
        if (!tagged ||
            !(tc->readMiscRegNoEffect(stock::misc_reg::Cr4) & HiddenPcide)) {
            write(value & ~Keep); // which drops those of every space
            return {true, true};
        }
        switchRoot(tc, value & ~Keep);
        gem5::BaseMMU *mmu = tc->getMMUPtr();
        for (gem5::BaseTLB *base : {mmu->itb, mmu->dtb}) {
            auto &tlb = *static_cast<stock::TLB *>(base);
            for (stock::TlbEntry &entry : tlb.tlb) {
                if (!(value & Keep) && isCurrent(entry))
                    drop(tlb, entry);
            }
        }
        return {true, !(value & Keep)};
    }

    bool keepsStaleFetches() const override { return true; }

    void flushUserEntries(gem5::ThreadContext *tc) override
    {
        static_cast<stock::MMU *>(tc->getMMUPtr())->flushNonGlobal();
        tags.clear();
    }

    /** A walk takes its root when it starts, and its entry has no tag. */
    bool dropsStaleWalks() const override { return false; }
    void trustEntries(gem5::ThreadContext *tc) override
    {
        gem5::BaseMMU *mmu = tc->getMMUPtr();
        for (gem5::BaseTLB *tlb : {mmu->itb, mmu->dtb})
            trusted[tlb] = static_cast<stock::TLB *>(tlb)->tlb;
    }

    void purge(gem5::ThreadContext *tc, VirtAddr address) override
    {
        gem5::BaseMMU *mmu = tc->getMMUPtr();
        for (gem5::BaseTLB *base : {mmu->itb, mmu->dtb}) {
            auto *tlb = static_cast<stock::TLB *>(base);
            const stock::TlbEntry *entry = tlb->lookup(raw(address), false);
            if (!entry || entry->global)
                continue;
            const std::vector<stock::TlbEntry> &known = trusted[base];
            // NOLINTNEXTLINE(bugprone-pointer-arithmetic-on-polymorphic-object)
            const Word slot = entry - tlb->tlb.data();
            if (slot >= known.size() || !alike(known[slot], *entry))
                tlb->demapPage(raw(address), 0);
        }
    }

    bool unmappable(gem5::ThreadContext *tc, VirtAddr address) const override
    {
        if (canonical(raw(address)) == raw(address))
            return false;
        const stock::HandyM5Reg state =
            tc->readMiscRegNoEffect(stock::misc_reg::M5Reg);
        return state.submode == stock::SixtyFourBitMode;
    }
    bool isBlock(Word descriptor) const override
    {
        return (descriptor & 0x80) != 0;
    }
    Word frameOf(Word descriptor) const override
    {
        return descriptor & FrameBits;
    }
    GlobalWindow globalWindow() const override { return WideWindow; }

    gem5::Fault undefinedInstruction() const override
    {
        return std::make_shared<stock::InvalidOpcode>();
    }

  private:
    Word tagOf(Word root)
    {
        return tags.try_emplace(root >> PageShift, tags.size() + 1)
            .first->second;
    }

    static bool isCurrent(const stock::TlbEntry &entry)
    {
        return entry.trieHandle && !entry.global &&
               canonical(entry.vaddr) == entry.vaddr;
    }

    static bool alike(const stock::TlbEntry &a, const stock::TlbEntry &b)
    {
        const auto fields = [](const stock::TlbEntry &e) {
            return std::tuple(isCurrent(e), e.vaddr, e.paddr, e.logBytes,
                              e.writable, e.user, e.noExec);
        };
        return fields(a) == fields(b);
    }

    static void drop(stock::TLB &tlb, stock::TlbEntry &entry)
    {
        tlb.trie.remove(std::exchange(entry.trieHandle, nullptr));
        tlb.freeList.push_back(&entry);
    }

    static void move(stock::TLB &tlb, stock::TlbEntry &entry, Word address)
    {
        tlb.trie.remove(entry.trieHandle);
        entry.vaddr = address;
        entry.trieHandle = tlb.trie.insert(
            address, gem5::TlbEntryTrie::MaxBits - entry.logBytes, &entry);
    }

    /** In two passes, as both spaces may have an entry for one address. */
    static void retag(stock::TLB &tlb, Word from, Word to)
    {
        for (stock::TlbEntry &entry : tlb.tlb) {
            if (isCurrent(entry)) {
                move(tlb, entry,
                     from << AddressBits |
                         (entry.vaddr & gem5::mask(AddressBits)));
            }
        }
        for (stock::TlbEntry &entry : tlb.tlb) {
            if (!entry.trieHandle || entry.vaddr >> AddressBits != to)
                continue;
            if (tlb.lookup(canonical(entry.vaddr), false)) // a global one
                drop(tlb, entry);
            else
                move(tlb, entry, canonical(entry.vaddr));
        }
    }

    std::map<Word, Word> tags; // by root
    std::map<gem5::BaseTLB *, std::vector<stock::TlbEntry>> trusted;
};

} // anonymous namespace

std::unique_ptr<SystemPort>
makeSystemPort()
{
    return std::make_unique<System>();
}

} // namespace xpc::x86
