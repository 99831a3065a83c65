#ifndef XPC_ARCH_X86_XPC_PORT_HH
#define XPC_ARCH_X86_XPC_PORT_HH

#include "arch/generic/xpc/isa_port.hh"
#include "arch/x86/ldstflags.hh"
#include "arch/x86/pcstate.hh"
#include "arch/x86/regs/ccr.hh"
#include "arch/x86/regs/float.hh"
#include "arch/x86/regs/int.hh"
#include "arch/x86/regs/misc.hh"
#include "arch/x86/regs/segment.hh"
#include "mem/page_table.hh"
#include "sim/process.hh"

namespace xpc::x86
{

namespace stock = gem5::X86ISA;

class Port : public IsaPort
{
  public:
    Isa isa() const override { return Isa::X86; }

    gem5::RegId gpr(unsigned number) const override
    {
        return stock::intRegClass[number];
    }

    /** t0 is microcode's zero register. */
    gem5::RegId temporary(unsigned index) const override
    {
        return stock::intRegMicro(static_cast<int>(1 + index));
    }

    gem5::RegId ticket() const override { return stock::intRegMicro(14); }

    gem5::RegId vector(unsigned number) const override
    {
        return stock::flatFloatRegClass[stock::float_reg::XmmBase + number];
    }

    gem5::RegId flags() const override { return stock::cc_reg::Zaps; }

    std::vector<gem5::RegId> otherRegisters() const override
    {
        using namespace stock::misc_reg;
        std::vector<gem5::RegId> all;
        for (const auto index :
             {Rflags, Mxcsr, Fcw, Fsw, Ftw, X87Top, GsBase, GsEffBase}) {
            all.push_back(stock::miscRegClass[index]);
        }
        for (const auto *kind :
             {&stock::ccRegClass, &stock::flatFloatRegClass}) {
            for (const gem5::RegId &reg : *kind)
                all.push_back(reg);
        }
        return all;
    }

    gem5::RegId threadPointerRegister() const override
    {
        return stock::miscRegClass[stock::misc_reg::FsBase];
    }

    unsigned floatControls() const override { return 0; }

    bool threadPointerFlushes() const override { return true; }

    Word threadPointer(gem5::ThreadContext *tc) const override
    {
        return tc->readMiscRegNoEffect(stock::misc_reg::FsBase);
    }

    void setThreadPointer(gem5::ThreadContext *tc, Word value) const override
    {
        tc->setMiscRegNoEffect(stock::misc_reg::FsBase, value);
        tc->setMiscRegNoEffect(stock::misc_reg::FsEffBase, value);
    }

    bool bypassesMemory(Word request_flags) const override
    {
        return (request_flags & stock::SegmentFlagMask) ==
               stock::segment_idx::Ms;
    }

    /** In syscall emulation, the stock TLB tags its entries with CR3. */
    void followProcess(gem5::ThreadContext *tc) const override
    {
        tc->setMiscRegNoEffect(stock::misc_reg::Cr3,
                               tc->getProcessPtr()->pTable->pid());
    }

    UserState userState(const Registers &registers) const override;
    void setUserState(Registers &, const UserState &) const override;

    std::unique_ptr<SystemPort> systemPort() const override
    {
        return makeSystemPort();
    }

    void advance(gem5::PCStateBase &pc, bool last) const override
    {
        auto &state = pc.as<stock::PCState>();
        last ? state.uEnd() : state.uAdvance();
    }
};

} // namespace xpc::x86

#endif // XPC_ARCH_X86_XPC_PORT_HH
