#include "mem/xpc_engine/faults.hh"

#include <cctype>

namespace xpc
{

namespace
{

/** A name is a number in this base, with its first letter lowest. */
constexpr std::string_view Digits = " abcdefghijklmnopqrstuvwxyz0123456789";
constexpr std::size_t LongestName = 12;

} // anonymous namespace

const char *
describe(Cause cause)
{
    switch (cause) {
    case Cause::InvalidEntry: return "invalid x-entry";
    case Cause::InvalidCap: return "invalid xcall-cap";
    case Cause::InvalidLinkage: return "invalid linkage";
    case Cause::Swapseg: return "swapseg error";
    case Cause::InvalidMask: return "invalid seg-mask";
    case Cause::LinkOverflow: return "link stack overflow";
    case Cause::LinkUnderflow: return "link stack underflow";
    case Cause::Privilege: return "privileged register";
    case Cause::Illegal: return "illegal instruction";
    case Cause::Fetch: return "invalid fetch";
    case Cause::Load: return "invalid load";
    case Cause::Store: return "invalid store";
    case Cause::Arithmetic: return "arithmetic error";
    case Cause::Signal: return "fatal signal";
    case Cause::Exit: return "failing exit status";
    case Cause::DomainLoad: return "denied load";
    case Cause::DomainStore: return "denied store";
    case Cause::DomainJump: return "denied transfer of control";
    case Cause::Capability: return "misused capability";
    case Cause::Dcs: return "capability stack out of bounds";
    case Cause::Proxy: return "call or return refused by a proxy";
    case Cause::Vmfunc: return "invalid VMFUNC";
    case Cause::AplMiss: return "APL cache miss";
    case Cause::Unsupported: return "unsupported instruction";
    }
    return "unknown fault";
}

Exception
unsupported(std::string_view name)
{
    Word detail = 0, weight = 1;
    for (const char letter : name.substr(0, LongestName)) {
        const auto digit =
            Digits.find(static_cast<char>(std::tolower(letter)));
        if (digit == Digits.npos || digit == 0)
            break;
        detail += digit * weight;
        weight *= Digits.size();
    }
    return {Cause::Unsupported, detail};
}

std::string
unsupportedName(Word detail)
{
    std::string name;
    for (; detail; detail /= Digits.size())
        name += Digits[detail % Digits.size()];
    return name;
}

Cause
causeOf(Access access)
{
    if (access == Access::Fetch)
        return Cause::Fetch;
    return access == Access::Load ? Cause::Load : Cause::Store;
}

} // namespace xpc
