// AArch64 in a full system. The entries of gem5's TLBs are private.

#include "arch/arm/faults.hh"
#include "arch/arm/mmu.hh"
#include "arch/arm/regs/misc.hh"
#include "arch/arm/tlb.hh"
#include "arch/generic/xpc/system_port.hh"
#include "arch/generic/xpc/versions.hh"

namespace xpc::arm
{

namespace
{

namespace stock = gem5::ArmISA;

constexpr Word Asid = Word{0xffff} << 48;

stock::MMU &
mmuOf(gem5::ThreadContext *tc)
{
    return *static_cast<stock::MMU *>(tc->getMMUPtr());
}

class System : public SystemPort
{
  public:
    bool holdsRoot(gem5::RegIndex index) const override
    {
        return index == stock::MISCREG_TTBR0_EL1 ||
               index == stock::MISCREG_TTBR1_EL1;
    }

    Word root(gem5::ThreadContext *tc) const override
    {
        return (tc->readMiscRegNoEffect(stock::MISCREG_TTBR0_EL1) & ~Asid) |
               (tc->readMiscRegNoEffect(stock::MISCREG_TTBR1_EL1) & Asid);
    }

    void switchRoot(gem5::ThreadContext *tc, Word root) override
    {
        const Word kernel = tc->readMiscRegNoEffect(stock::MISCREG_TTBR1_EL1);
        tc->setMiscRegNoEffect(stock::MISCREG_TTBR0_EL1, root & ~Asid);
        tc->setMiscRegNoEffect(stock::MISCREG_TTBR1_EL1,
                               (kernel & ~Asid) | (root & Asid));
        mmuOf(tc).invalidateMiscReg();
    }

    bool writeFlushes() const override { return false; }

    void flushUserEntries(gem5::ThreadContext *tc) override
    {
        stock::MMU &mmu = mmuOf(tc);
        for (const auto *level : {&mmu.instruction, &mmu.data, &mmu.unified}) {
            for (gem5::BaseTLB *tlb : *level)
                dropArmEntriesUnlessGlobal(*static_cast<stock::TLB *>(tlb));
        }
    }

    /** A walk takes its ASID when it is queued, and its root when it starts.
     */
    bool dropsStaleWalks() const override { return true; }
    void purge(gem5::ThreadContext *, VirtAddr) override {}

    bool unmappable(gem5::ThreadContext *, VirtAddr) const override
    {
        return false;
    }
    bool isBlock(Word descriptor) const override
    {
        return (descriptor & 2) == 0;
    }

    gem5::Fault undefinedInstruction() const override
    {
        stock::ExtMachInst bits = 0;
        bits.aarch64 = 1;
        return std::make_shared<stock::UndefinedInstruction>(bits, true);
    }
};

} // anonymous namespace

std::unique_ptr<SystemPort>
makeSystemPort()
{
    return std::make_unique<System>();
}

} // namespace xpc::arm
