#include "arch/generic/xpc/module.hh"

#include "arch/arm/linux/se_workload.hh"
#include "arch/arm/mmu.hh"
#include "arch/arm/xpc/decoder.hh"
#include "arch/arm/xpc/port.hh"
#include "arch/generic/xpc/mmu.hh"
#include "params/ArmISA.hh"

namespace xpc::arm
{
namespace
{

const Port port;

/** The stock MMU, less a call that only passes its arguments on. */
class DirectMmu : public stock::MMU
{
  public:
    using MMU::MMU;
    using MMU::translateAtomic;

    gem5::Fault translateAtomic(const gem5::RequestPtr &request,
                                gem5::ThreadContext *tc, Mode mode) override
    {
        return translateAtomic(request, tc, mode, NormalTran, false);
    }
};

const IsaModule registration("arm", port, [](pybind11::module_ &m) {
    bindFactory<OurIsa, stock::ISA, gem5::ArmISAParams>(m, "ArmISA");
    bindFactory<Decoder, stock::Decoder, gem5::ArmDecoderParams>(m,
                                                                 "ArmDecoder");
    bindFactory<Mmu<DirectMmu, true>, stock::MMU, gem5::ArmMMUParams>(
        m, "ArmMMU");
    bindFactory<Workload<stock::EmuLinux>, stock::EmuLinux,
                gem5::ArmEmuLinuxParams>(m, "ArmEmuLinux");
});

} // anonymous namespace
} // namespace xpc::arm
