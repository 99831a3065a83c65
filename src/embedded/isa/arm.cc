#include <cctype>

#include "embedded/isa/guest_isa.hh"
#include "mem/xpc_engine/core/registers.hh"
#include "mem/xpc_engine/isa/arm.hh"

namespace xpc
{

namespace
{

void
configure(uc_engine *uc)
{
    uc_ctl_set_cpu_model(uc, UC_CPU_ARM64_MAX);
    uc_ctl_set_page_size(uc, PageBytes);
    const Word enable_fp = Word{3} << 20;
    uc_reg_write(uc, UC_ARM64_REG_CPACR_EL1, &enable_fp);
}

std::optional<unsigned>
slotOf(const std::string &name)
{
    if (name == "sp" || name == "wsp")
        return arm::StackPointer;
    if (name == "fp" || name == "lr")
        return name == "fp" ? 29 : 30;
    if (name == "nzcv")
        return slot::Flags;
    if (name.size() < 2 || !std::isdigit(name[1]))
        return {};
    const unsigned number = std::stoul(name.substr(1)) % 32;
    return name[0] == 'x' || name[0] == 'w' ? number : slot::Vector + number;
}

} // anonymous namespace

const GuestIsa &
arm::guestIsa()
{
    static const GuestIsa isa = [] {
        std::vector<int> gprs;
        for (int reg = UC_ARM64_REG_X0; reg <= UC_ARM64_REG_X28; ++reg)
            gprs.push_back(reg);
        gprs.insert(gprs.end(),
                    {UC_ARM64_REG_X29, UC_ARM64_REG_X30, UC_ARM64_REG_SP});
        return GuestIsa{UC_ARCH_ARM64,
                        UC_MODE_ARM,
                        CS_ARCH_ARM64,
                        CS_MODE_ARM,
                        4,
                        gprs,
                        UC_ARM64_REG_PC,
                        UC_ARM64_REG_TPIDR_EL0,
                        UC_ARM64_REG_NZCV,
                        UC_ARM64_REG_FPCR,
                        UC_ARM64_REG_FPSR,
                        UC_ARM64_REG_Q0,
                        32,
                        ARM64_REG_ENDING,
                        configure,
                        slotOf,
                        classifyArm,
                        emulateArm,
                        [](std::uint32_t) { return Cause::Illegal; },
                        {2, false, false, false}};
    }();
    return isa;
}

} // namespace xpc
