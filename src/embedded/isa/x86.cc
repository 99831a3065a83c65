#include <cctype>

#include "embedded/isa/guest_isa.hh"

namespace xpc
{

namespace
{

std::optional<unsigned>
x86SlotOf(const std::string &name)
{
    static const std::array<std::array<std::string, 5>, 8> legacy{{
        {"rax", "eax", "ax", "al", "ah"},
        {"rcx", "ecx", "cx", "cl", "ch"},
        {"rdx", "edx", "dx", "dl", "dh"},
        {"rbx", "ebx", "bx", "bl", "bh"},
        {"rsp", "esp", "sp", "spl"},
        {"rbp", "ebp", "bp", "bpl"},
        {"rsi", "esi", "si", "sil"},
        {"rdi", "edi", "di", "dil"},
    }};
    for (unsigned number = 0; number < legacy.size(); ++number) {
        const auto &names = legacy[number];
        if (std::find(names.begin(), names.end(), name) != names.end())
            return number;
    }
    if (name == "rflags" || name == "eflags" || name == "flags")
        return slot::Flags;
    if (name.size() > 1 && name[0] == 'r' && std::isdigit(name[1]))
        return std::stoul(name.substr(1));
    if (name.rfind("xmm", 0) == 0)
        return slot::Vector + std::stoul(name.substr(3)) % 16;
    if (name.rfind("st(", 0) == 0 || name.rfind("fp", 0) == 0 ||
        name.rfind("mm", 0) == 0)
        return slot::Vector + 16;
    return {};
}

} // anonymous namespace

const GuestIsa &
x86::guestIsa()
{
    static const GuestIsa isa{
        UC_ARCH_X86,
        UC_MODE_64,
        CS_ARCH_X86,
        CS_MODE_64,
        15,
        {UC_X86_REG_RAX, UC_X86_REG_RCX, UC_X86_REG_RDX, UC_X86_REG_RBX,
         UC_X86_REG_RSP, UC_X86_REG_RBP, UC_X86_REG_RSI, UC_X86_REG_RDI,
         UC_X86_REG_R8, UC_X86_REG_R9, UC_X86_REG_R10, UC_X86_REG_R11,
         UC_X86_REG_R12, UC_X86_REG_R13, UC_X86_REG_R14, UC_X86_REG_R15},
        UC_X86_REG_RIP,
        UC_X86_REG_FS_BASE,
        UC_X86_REG_RFLAGS,
        UC_X86_REG_MXCSR,
        0,
        UC_X86_REG_XMM0,
        16,
        X86_REG_ENDING,
        [](uc_engine *uc) {
            // As Linux leaves them: every exception masked, an empty x87
            // stack.
            const Word mxcsr = 0x1f80, control = 0x37f, tags = 0xffff;
            uc_reg_write(uc, UC_X86_REG_MXCSR, &mxcsr);
            uc_reg_write(uc, UC_X86_REG_FPCW, &control);
            uc_reg_write(uc, UC_X86_REG_FPTAG, &tags);
        },
        x86SlotOf,
        classifyX86,
        emulateX86,
        [](std::uint32_t vector) {
            return vector == 0 ? Cause::Arithmetic : Cause::Illegal;
        },
        {0, true, true, true}};
    return isa;
}

} // namespace xpc
