#include "arch/generic/xpc/module.hh"

#include "arch/generic/xpc/mmu.hh"
#include "arch/riscv/linux/se_workload.hh"
#include "arch/riscv/mmu.hh"
#include "arch/riscv/xpc/decoder.hh"
#include "arch/riscv/xpc/port.hh"
#include "params/RiscvMMU.hh"

namespace xpc::riscv
{
namespace
{

const Port port;

const IsaModule registration("riscv", port, [](pybind11::module_ &m) {
    m.def("add_firmware", [](const std::string &console) {
        firmware = new Firmware(console);
    });
    bindFactory<OurIsa, stock::ISA, gem5::RiscvISAParams>(m, "RiscvISA");
    bindFactory<Decoder, stock::Decoder, gem5::RiscvDecoderParams>(
        m, "RiscvDecoder");
    bindFactory<Mmu<stock::MMU, false>, stock::MMU, gem5::RiscvMMUParams>(
        m, "RiscvMMU");
    bindFactory<Workload<stock::EmuLinux>, stock::EmuLinux,
                gem5::RiscvEmuLinuxParams>(m, "RiscvEmuLinux");
});

} // anonymous namespace
} // namespace xpc::riscv
