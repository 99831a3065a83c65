#include "sim/xpc/isa/arm_system_registers.hh"

namespace xpc::arm
{

SystemAccess::SystemAccess(std::uint32_t word)
    : name(word >> 5 & 0xffff), target(word & 31)
{
    if ((word & 0xffd80000) != 0xd5180000)
        return;
    const bool reads = word >> 21 & 1;
    const unsigned op1 = name >> 11 & 7, crn = name >> 7 & 15,
                   crm = name >> 3 & 15;
    if (reads && op1 == 0 && crn == 0) {
        const bool known = crm == 0 ? name == Midr || name == Mpidr ||
                                          name == systemRegister(0, 0, 0, 6)
                                    : crm >= 2 && crm <= 7;
        kind = known ? Kind::Identity : Kind::Forbidden;
    } else if (reads && name == systemRegister(3, 14, 0, 0)) {
        kind = Kind::Frequency;
    } else if (reads && (name == systemRegister(3, 14, 0, 2) ||
                         name == systemRegister(3, 14, 0, 6))) {
        kind = Kind::Counter;
    } else if (op1 == 3 && (crn == 2 || crn == 9 || crn == 14 ||
                            name == systemRegister(3, 4, 2, 1))) {
        // Random numbers, performance counters, timers, and DAIF.
        kind = Kind::Forbidden;
    }
}

// See Linux's Documentation/arm64/cpu-feature-registers.rst.
Word
shownToPrograms(unsigned name, Word value)
{
    switch (name) {
    case Midr:
    case systemRegister(0, 0, 4, 4): // ID_AA64ZFR0_EL1
    case systemRegister(0, 0, 4, 5): // ID_AA64SMFR0_EL1
        return value;
    case Mpidr: return Word{1} << 31;
    case Pfr0: return (value & 0x000f'000f'00ff'0000) | 0x11;
    case systemRegister(0, 0, 4, 1): return value & 0x0f00'0fff; // PFR1
    case systemRegister(0, 0, 5, 0): return 6;                   // DFR0
    case systemRegister(0, 0, 6, 0):                             // ISAR0
        return value & 0x00ff'ffff'f0ff'fff0;
    case systemRegister(0, 0, 6, 1): // ISAR1
        return value & 0x00ff'f0ff'ffff'ffff;
    case systemRegister(0, 0, 6, 2): return value & 0xffff;        // ISAR2
    case systemRegister(0, 0, 7, 0): return 0xff00'0000;           // MMFR0
    case systemRegister(0, 0, 7, 2): return value & 0xf'0000'0000; // MMFR2
    default: return 0;
    }
}

} // namespace xpc::arm
