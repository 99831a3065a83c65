#include "mem/xpc_engine/isa/convention.hh"

#include <stdexcept>

#define XPC_NAME_ISA(Name, name, unused) Isa::Name,

namespace xpc
{

Isa
isaNamed(const std::string &name)
{
    for (const Isa isa : {XPC_ISAS(XPC_NAME_ISA, )}) {
        if (name == conventionOf(isa).name)
            return isa;
    }
    throw std::invalid_argument("there is no ISA " + name);
}

std::optional<unsigned>
decodeM5op(Isa isa, std::uint32_t word)
{
    const unsigned function = word >> conventionOf(isa).m5opShift & 0xff;
    return word == conventionOf(isa).m5op(function) ? std::optional(function)
                                                    : std::nullopt;
}

} // namespace xpc
