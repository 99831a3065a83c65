// A fault that a caller has brought about costs its call, and not its callee.

#include "sim/xpc/kernel.hh"

namespace xpc
{

namespace
{

/** x86's, in RFLAGS. */
constexpr Word TrapFlag = 0x100;

} // anonymous namespace

/** Fail the xcall that has faulted. */
void
Kernel::skipCall(Thread &thread, Answer status)
{
    thread.registers.gprs[convention.result] = 0;
    thread.registers.gprs[convention.callStatus] = status;
    thread.registers.pc += XPC_INSTRUCTION_BYTES;
}

bool
Kernel::blamesCaller(Thread &thread, Cause cause, Word detail)
{
    // A trampoline need not reset these modes, as we step in when they trap.
    if (cause == Cause::Arithmetic)
        return detail == XPC_FLOATING;
    if (cause == Cause::Illegal)
        return machine.userState(thread.registers).flags & TrapFlag;
    if (thread.dipc.active())
        return dipc.blamesCaller(thread, cause, detail);
    if (skybridge::SkyBridge::takesPart(thread))
        return skybridge::SkyBridge::blamesCaller(cause, detail);
    return chains.blamesCaller(thread, cause, detail);
}

/** Leave the innermost call with XPC_EFAULT, if there is one. */
bool
Kernel::refuseCall(Thread &thread)
{
    if (!inCall(thread) && thread.registers.process() == thread.home)
        return false;
    if (thread.dipc.active())
        dipc.stacks.unwind(thread, XPC_EFAULT);
    else if (skybridge::SkyBridge::takesPart(thread))
        skyBridge.fail(thread, XPC_EFAULT);
    else
        chains.unwind(thread, XPC_EFAULT);
    return true;
}

} // namespace xpc
