#ifndef XPC_BINDING_ISA_PORT_HH
#define XPC_BINDING_ISA_PORT_HH

#include <vector>

#include "arch/generic/pcstate.hh"
#include "arch/generic/xpc/fs/system_port.hh"
#include "cpu/reg_class.hh"
#include "cpu/thread_context.hh"
#include "mem/xpc_engine/isa/isa.hh"
#include "sim/xpc/kernel/simulator.hh"

namespace xpc
{

/** All that the shared binding needs to know about one of gem5's ISAs. */
class IsaPort
{
  public:
    virtual ~IsaPort() = default;

    virtual Isa isa() const = 0;

    /** A general register, numbered as by Convention. */
    virtual gem5::RegId gpr(unsigned number) const = 0;
    /** One of InstructionSet::Temporaries renamed scratch registers. */
    virtual gem5::RegId temporary(unsigned index) const = 0;
    /** One more, which holds a ticket of RenamedRegisters, and which no stock
     * instruction of a program writes. */
    virtual gem5::RegId ticket() const = 0;
    virtual gem5::RegId vector(unsigned number) const = 0;
    /** One register that stands for all the condition flags. */
    virtual gem5::RegId flags() const = 0;
    /** The control registers that a floating-point instruction reads. */
    virtual unsigned floatControls() const = 0;
    /** The rest of a thread's user state: flags, vectors, FP control. */
    virtual std::vector<gem5::RegId> otherRegisters() const = 0;

    virtual gem5::RegId threadPointerRegister() const = 0;
    /** Whether a program's own write of it flushes the pipeline. */
    virtual bool threadPointerFlushes() const = 0;
    virtual Word threadPointer(gem5::ThreadContext *tc) const = 0;
    virtual void setThreadPointer(gem5::ThreadContext *tc, Word) const = 0;

    virtual UserState userState(const Registers &registers) const = 0;
    virtual void setUserState(Registers &, const UserState &) const = 0;
    /** Registers::rest from an older gem5, which is so many bytes short. */
    virtual void upgradeRest(std::vector<std::uint8_t> &, Word missing) const
    {}
    /** As a return from the kernel does, so that an exclusive store fails. */
    virtual void clearMonitor(gem5::ThreadContext *) const {}

    /** Whether an access with these flags is microcode's way to a register or
     * a port, whose address is none in memory. */
    virtual bool bypassesMemory(Word request_flags) const { return false; }

    /** Make the stock MMU follow the context's new Process. */
    virtual void followProcess(gem5::ThreadContext *tc) const = 0;

    /** For each core of a full system. */
    virtual std::unique_ptr<SystemPort> systemPort() const = 0;

    /** Step to the next micro-op, or past the last one. */
    virtual void advance(gem5::PCStateBase &pc, bool last) const = 0;
};

} // namespace xpc

#endif // XPC_BINDING_ISA_PORT_HH
