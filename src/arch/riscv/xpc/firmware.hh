#ifndef XPC_ARCH_RISCV_XPC_FIRMWARE_HH
#define XPC_ARCH_RISCV_XPC_FIRMWARE_HH

#include <map>

#include "arch/generic/xpc/core.hh"
#include "arch/riscv/regs/misc.hh"
#include "sim/eventq.hh"

namespace xpc::riscv
{

namespace stock = gem5::RiscvISA;

/**
 * The SBI of our own board: its timer, IPIs, remote fences and console. It
 * runs on the host, since the units would take machine mode's low addresses
 * for a program's.
 */
class Firmware
{
  public:
    /** The name of gem5's Terminal. */
    explicit Firmware(std::string console) : console(std::move(console)) {}

    /** The kernel's ecall. */
    void serve(Core &core);
    /** For the time in mscratch, which a checkpoint and a switch of CPUs
     * keep. */
    void setTimer(gem5::ThreadContext *tc);

  private:
    const std::string console;
    std::map<gem5::ContextID, gem5::EventFunctionWrapper> timers;
};

/** Null on a board that has firmware of its own. It outlasts the event queue.
 */
inline Firmware *firmware = nullptr;

} // namespace xpc::riscv

#endif // XPC_ARCH_RISCV_XPC_FIRMWARE_HH
