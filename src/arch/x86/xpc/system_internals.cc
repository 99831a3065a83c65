// x86-64 in a full system, with a tagged TLB made from gem5's untagged one.
//
// When the engine leaves an address space, that space's entries stay where
// they are, but under addresses that are not canonical and carry its tag. So
// they keep their slots and their ages, and a write to CR3 still drops them.

#include <map>

#include "arch/generic/xpc/system_port.hh"
#include "arch/x86/faults.hh"
#include "arch/x86/mmu.hh"
#include "arch/x86/regs/misc.hh"
#include "arch/x86/tlb.hh"
#include "arch/x86/types.hh"
#include "base/bitfield.hh"

namespace xpc::x86
{

namespace
{

namespace stock = gem5::X86ISA;

constexpr unsigned AddressBits = 48;
/** The top bits of a canonical address are all zeroes or all ones. */
constexpr Word MaxTag = 0xfffe;

Word
canonical(Word address)
{
    return gem5::szext<AddressBits>(address);
}

class System : public SystemPort
{
  public:
    bool holdsRoot(gem5::RegIndex index) const override
    {
        return index == stock::misc_reg::Cr3;
    }

    Word root(gem5::ThreadContext *tc) const override
    {
        return tc->readMiscRegNoEffect(stock::misc_reg::Cr3);
    }

    void switchRoot(gem5::ThreadContext *tc, Word next) override
    {
        if (tags.size() + 2 > MaxTag)
            flushUserEntries(tc);
        const Word from = tagOf(root(tc)), to = tagOf(next);
        gem5::BaseMMU *mmu = tc->getMMUPtr();
        for (gem5::BaseTLB *tlb : {mmu->itb, mmu->dtb})
            retag(*static_cast<stock::TLB *>(tlb), from, to);
        tc->setMiscRegNoEffect(stock::misc_reg::Cr3, next);
    }

    bool writeFlushes() const override { return true; }

    void flushUserEntries(gem5::ThreadContext *tc) override
    {
        static_cast<stock::MMU *>(tc->getMMUPtr())->flushNonGlobal();
        tags.clear();
    }

    /** A walk takes its root when it starts, and its entry has no tag. */
    bool dropsStaleWalks() const override { return false; }
    void purge(gem5::ThreadContext *tc, VirtAddr address) override
    {
        gem5::BaseMMU *mmu = tc->getMMUPtr();
        for (gem5::BaseTLB *base : {mmu->itb, mmu->dtb}) {
            auto *tlb = static_cast<stock::TLB *>(base);
            const stock::TlbEntry *entry = tlb->lookup(raw(address), false);
            if (entry && !entry->global)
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

    gem5::Fault undefinedInstruction() const override
    {
        return std::make_shared<stock::InvalidOpcode>();
    }

  private:
    Word tagOf(Word root)
    {
        return tags.try_emplace(root, tags.size() + 1).first->second;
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
            if (entry.trieHandle && !entry.global &&
                canonical(entry.vaddr) == entry.vaddr) {
                move(tlb, entry,
                     from << AddressBits |
                         (entry.vaddr & gem5::mask(AddressBits)));
            }
        }
        for (stock::TlbEntry &entry : tlb.tlb) {
            if (entry.trieHandle && entry.vaddr >> AddressBits == to)
                move(tlb, entry, canonical(entry.vaddr));
        }
    }

    std::map<Word, Word> tags; // by root
};

} // anonymous namespace

std::unique_ptr<SystemPort>
makeSystemPort()
{
    return std::make_unique<System>();
}

} // namespace xpc::x86
