// RISC-V in a full system.

#include "arch/generic/xpc/fs/system_port.hh"
#include "arch/riscv/faults.hh"
#include "arch/riscv/isa.hh"
#include "arch/riscv/pagetable.hh"
#include "arch/riscv/xpc/firmware.hh"
#include "mem/xpc_engine/isa/riscv.h"

namespace xpc::riscv
{

namespace
{

class System : public SystemPort
{
  public:
    Role roleOf(gem5::RegIndex index) const override
    {
        return index == stock::MISCREG_SATP  ? Role::Root
               : index == stock::MISCREG_PRV ? Role::Privilege
                                             : Role::None;
    }

    bool isSyscall(gem5::ThreadContext *tc, Role, Word mode) const override
    {
        constexpr Word FromUser = 8;
        return mode == stock::PRV_S &&
               tc->readMiscRegNoEffect(stock::MISCREG_SCAUSE) == FromUser;
    }

    bool trapsByFault() const override { return true; }

    /** Firmware sends them. */
    bool sendsIpi(gem5::ThreadContext *, PhysAddr) const override
    {
        return false;
    }
    gem5::Tick ipiLatency(gem5::ThreadContext *) const override { return 0; }
    std::function<void()> laterIpi(gem5::ThreadContext *,
                                   std::uint32_t) const override
    {
        return {};
    }

    Word root(gem5::ThreadContext *tc) const override
    {
        const stock::SATP satp = satpOf(tc);
        return Word{satp.asid} << AsidShift | Word{satp.ppn} << PageShift;
    }

    Word spaceOf(Word root) const override { return root & FrameBits; }

    void switchRoot(gem5::ThreadContext *tc, Word root) override
    {
        stock::SATP satp = satpOf(tc);
        satp.asid = root >> AsidShift;
        satp.ppn = spaceOf(root) >> PageShift;
        tc->setMiscRegNoEffect(stock::MISCREG_SATP, satp);
    }

    RootWrite writeRoot(gem5::ThreadContext *tc, gem5::RegIndex, Word value,
                        bool, const Write &write) override
    {
        write(value);
        return {satpOf(tc).mode != 0, false};
    }

    bool keepsStaleFetches() const override { return false; }

    /** gem5 files even a global page under one ASID, so no other space could
     * use what was kept. */
    void flushUserEntries(gem5::ThreadContext *tc) override
    {
        tc->getMMUPtr()->demapPage(0, 0);
    }

    /** A walk takes its root and its ASID together. */
    bool dropsStaleWalks() const override { return false; }
    void purge(gem5::ThreadContext *, VirtAddr) override {}

    /** gem5's TLB does not look at the top bits. */
    bool unmappable(gem5::ThreadContext *tc, VirtAddr) const override
    {
        return satpOf(tc).mode != 0 &&
               tc->readMiscRegNoEffect(stock::MISCREG_PRV) != stock::PRV_M;
    }
    bool isBlock(Word descriptor) const override
    {
        return (descriptor & 0xe) != 0;
    }
    Word frameOf(Word descriptor) const override
    {
        return descriptor << 2 & FrameBits;
    }
    GlobalWindow globalWindow() const override
    {
        return {XPC_SV39_GLOBAL_WINDOW, XPC_SV39_GLOBAL_BYTES,
                XPC_SV39_BLOCK_BYTES, XPC_SV39_BLOCK_STACK_TOP};
    }

    gem5::Fault undefinedInstruction() const override
    {
        return std::make_shared<stock::IllegalInstFault>("xpc", 0);
    }

  private:
    static constexpr unsigned AsidShift = 48;

    static stock::SATP satpOf(gem5::ThreadContext *tc)
    {
        return tc->readMiscRegNoEffect(stock::MISCREG_SATP);
    }
};

} // anonymous namespace

std::unique_ptr<SystemPort>
makeSystemPort()
{
    return std::make_unique<System>();
}

} // namespace xpc::riscv
