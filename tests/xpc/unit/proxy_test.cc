#include <gtest/gtest.h>

#include "sim/xpc/units/codoms/proxy.hh"

namespace xpc::dipc
{

TEST(Proxy, TheLargestFitsItsRoom)
{
    for (const Isa isa : {Isa::Arm, Isa::X86}) {
        const auto inputs = static_cast<std::uint8_t>(
            Assembler::of(isa)->abi().arguments.size());
        for (Word policy = 0; policy <= DIPC_HIGH; ++policy) {
            Proxy proxy{{XPC_GLOBAL_WINDOW, inputs, 0, 0, 0,
                         DIPC_STACKED_CAPS_MAX, DIPC_STACK_ARGUMENTS_MAX,
                         policy},
                        Tag{2},
                        ProcessId{1},
                        true,
                        XPC_GLOBAL_WINDOW};
            for (const bool emulated : {false, true}) {
                EXPECT_LE(generateProxy(isa, proxy, emulated).size(),
                          maxProxyBytes(emulated));
            }
        }
    }
}

} // namespace xpc::dipc
