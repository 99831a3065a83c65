// AArch64 in a full system. The entries of gem5's TLBs are private.

#include "arch/arm/faults.hh"
#include "arch/arm/mmu.hh"
#include "arch/arm/regs/misc.hh"
#include "arch/arm/system.hh"
#include "arch/arm/tlb.hh"
#include "arch/generic/xpc/fs/system_port.hh"
#include "arch/generic/xpc/internals/versions.hh"
#include "dev/arm/gic_v2.hh"

namespace xpc::arm
{

namespace
{

namespace stock = gem5::ArmISA;

constexpr Word Asid = Word{0xffff} << 48;

constexpr Word Table = ~Asid & ~(PageBytes - 1);

bool
isEmpty(gem5::System &system, Word table)
{
    constexpr Word Line = 64;
    std::array<Word, Line / sizeof(Word)> line{};
    for (Word at = 0; at < PageBytes && system.isMemAddr(table); at += Line) {
        system.physProxy.readBlob(table + at, line.data(), Line);
        if (line != decltype(line){})
            return false;
    }
    return true;
}

/** Linux has the ASID in TTBR1, and other kernels in TTBR0. */
gem5::RegIndex
asidHolder(gem5::ThreadContext *tc)
{
    const stock::TCR control = tc->readMiscRegNoEffect(stock::MISCREG_TCR_EL1);
    return control.a1 ? stock::MISCREG_TTBR1_EL1 : stock::MISCREG_TTBR0_EL1;
}

stock::MMU &
mmuOf(gem5::ThreadContext *tc)
{
    return *static_cast<stock::MMU *>(tc->getMMUPtr());
}

/** Null if the board has another kind. */
gem5::GicV2 *
gicOf(gem5::ThreadContext *tc)
{
    return dynamic_cast<gem5::GicV2 *>(
        static_cast<gem5::ArmSystem *>(tc->getSystemPtr())->getGIC());
}

class System : public SystemPort
{
  public:
    Role roleOf(gem5::RegIndex index) const override
    {
        switch (index) {
        case stock::MISCREG_TTBR0_EL1:
        case stock::MISCREG_TTBR1_EL1: return Role::Root;
        case stock::MISCREG_CPSR: return Role::Privilege;
        case stock::MISCREG_ESR_EL1: return Role::Syndrome;
        case stock::MISCREG_ICC_SGI1R_EL1: return Role::Ipi;
        default: return Role::None;
        }
    }

    bool isSyscall(gem5::ThreadContext *, Role role, Word value) const override
    {
        constexpr Word Svc = 0x15;
        return role == Role::Syndrome && (value >> 26 & 0x3f) == Svc;
    }

    bool trapsByFault() const override { return true; }

    bool sendsIpi(gem5::ThreadContext *tc, PhysAddr store) const override
    {
        const gem5::GicV2 *gic = gicOf(tc);
        return gic &&
               raw(store) == gic->distRange.start() + gem5::GicV2::GICD_SGIR;
    }
    gem5::Tick ipiLatency(gem5::ThreadContext *tc) const override
    {
        const gem5::GicV2 *gic = gicOf(tc);
        return gic ? gic->intLatency : 0;
    }
    std::function<void()> laterIpi(gem5::ThreadContext *tc,
                                   std::uint32_t stored) const override
    {
        return [gic = gicOf(tc), sender = tc->contextId(), stored] {
            gic->softInt(sender, stored);
        };
    }

    Word root(gem5::ThreadContext *tc) const override
    {
        return (tc->readMiscRegNoEffect(stock::MISCREG_TTBR0_EL1) & ~Asid) |
               (tc->readMiscRegNoEffect(asidHolder(tc)) & Asid);
    }

    Word spaceOf(Word root) const override { return root & FrameBits; }

    void switchRoot(gem5::ThreadContext *tc, Word root) override
    {
        tc->setMiscRegNoEffect(stock::MISCREG_TTBR0_EL1, root & ~Asid);
        const Word table = tc->readMiscRegNoEffect(asidHolder(tc)) & ~Asid;
        tc->setMiscRegNoEffect(asidHolder(tc), table | (root & Asid));
        mmuOf(tc).invalidateMiscReg();
    }

    /** Linux switches in three writes: an empty table, the ASID, the root. */
    RootWrite writeRoot(gem5::ThreadContext *tc, gem5::RegIndex index,
                        Word value, bool, const Write &write) override
    {
        const Word before = tc->readMiscRegNoEffect(index);
        write(value);
        if (index == stock::MISCREG_TTBR0_EL1)
            return {!isEmpty(*tc->getSystemPtr(), value & Table), false};
        const Word own = tc->readMiscRegNoEffect(stock::MISCREG_TTBR0_EL1);
        return {((before ^ value) & Table) != 0 &&
                    !isEmpty(*tc->getSystemPtr(), own & Table),
                false};
    }

    bool keepsStaleFetches() const override { return false; }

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
    Word frameOf(Word descriptor) const override
    {
        return descriptor & FrameBits;
    }
    GlobalWindow globalWindow() const override { return WideWindow; }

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
