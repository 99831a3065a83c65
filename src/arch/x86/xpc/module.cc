#include "arch/generic/xpc/module.hh"

#include "arch/generic/xpc/mmu.hh"
#include "arch/x86/linux/se_workload.hh"
#include "arch/x86/mmu.hh"
#include "arch/x86/xpc/decoder.hh"
#include "arch/x86/xpc/port.hh"
#include "params/X86ISA.hh"
#include "params/X86MMU.hh"

namespace xpc::x86
{
namespace
{

const Port port;

const IsaModule registration("x86", port, [](pybind11::module_ &m) {
    bindFactory<OurIsa, stock::ISA, gem5::X86ISAParams>(m, "X86ISA");
    bindFactory<Decoder, stock::Decoder, gem5::X86DecoderParams>(m,
                                                                 "X86Decoder");
    bindFactory<Mmu<stock::MMU, false>, stock::MMU, gem5::X86MMUParams>(
        m, "X86MMU");
    bindFactory<Workload<stock::EmuLinux>, stock::EmuLinux,
                gem5::X86EmuLinuxParams>(m, "X86EmuLinux");
});

} // anonymous namespace
} // namespace xpc::x86
