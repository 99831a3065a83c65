#include "sim/xpc/fault_report.hh"

#include <sstream>

#include "mem/xpc_engine/faults.hh"

namespace xpc
{

std::string
describeUnsupported(Word detail)
{
    std::string name = unsupportedName(detail);
    if (name == "avx")
        return "AVX, or another with a VEX or EVEX prefix; compile with "
               "-march=x86-64-v2 or lower";
    if (name == "sve")
        return "SVE or SME; compile without them, or run on gem5";
    return name;
}

std::string
describeCrash(const FaultReport &report, const std::string &name)
{
    const auto cause = static_cast<Cause>(report.cause);
    std::ostringstream text;
    text << "process " << report.process << " (" << name << ") at pc 0x"
         << std::hex << report.pc << ": " << describe(cause);
    switch (cause) {
    case Cause::Fetch:
    case Cause::Load:
    case Cause::Store:
    case Cause::DomainLoad:
    case Cause::DomainStore: text << " of address 0x" << report.detail; break;
    case Cause::DomainJump:
    case Cause::Capability: text << " at address 0x" << report.detail; break;
    case Cause::InvalidEntry:
    case Cause::InvalidCap:
    case Cause::LinkOverflow:
        text << " calling entry " << std::dec << report.detail;
        break;
    case Cause::Swapseg:
        text << " on slot " << std::dec << report.detail;
        break;
    case Cause::Signal:
    case Cause::Exit: text << ' ' << std::dec << report.detail; break;
    case Cause::Unsupported:
        text << ": " << describeUnsupported(report.detail);
        break;
    default: break;
    }
    return text.str();
}

} // namespace xpc
