// With a memory hook set, Unicorn's generated code calls a helper for each
// access, and spends most of its time there. These take the helpers' place.

#include <cstring>

#include "embedded/unicorn.hh"
#include "embedded/wrap.hh"

namespace
{

using xpc::Word;

/** An access that asks for alignment is left to Unicorn, unless it surely has
 * it. */
template <typename Value>
std::uint8_t *
bytesOf(Word address, std::uint32_t operation, bool store)
{
    constexpr std::uint32_t AlignmentBits = 0x700;
    std::uint8_t *bytes =
        operation & AlignmentBits && address % 16 != 0
            ? nullptr
            : xpc::Unicorn::reach(address, sizeof(Value), store);
    if (!bytes)
        xpc::Unicorn::lastAsked = xpc::VirtAddr{address};
    return bytes;
}

} // anonymous namespace

#define WRAP_PAIR(load, store, Value)                                       \
    WRAP(load, Word, void *cpu, Word address, std::uint32_t operation,      \
         void *from)                                                        \
    {                                                                       \
        const std::uint8_t *bytes =                                         \
            bytesOf<Value>(address, operation, false);                      \
        if (!bytes)                                                         \
            return real_##load(cpu, address, operation, from);              \
        Value value = 0;                                                    \
        std::memcpy(&value, bytes, sizeof(value));                          \
        return value;                                                       \
    }                                                                       \
    WRAP(store, void, void *cpu, Word address, Value value,                 \
         std::uint32_t operation, void *from)                               \
    {                                                                       \
        if (std::uint8_t *bytes = bytesOf<Value>(address, operation, true)) \
            std::memcpy(bytes, &value, sizeof(value));                      \
        else                                                                \
            real_##store(cpu, address, value, operation, from);             \
    }

#define WRAP_ALL(isa)                                              \
    WRAP_PAIR(helper_ret_ldub_mmu_##isa, helper_ret_stb_mmu_##isa, \
              std::uint8_t)                                        \
    WRAP_PAIR(helper_le_lduw_mmu_##isa, helper_le_stw_mmu_##isa,   \
              std::uint16_t)                                       \
    WRAP_PAIR(helper_le_ldul_mmu_##isa, helper_le_stl_mmu_##isa,   \
              std::uint32_t)                                       \
    WRAP_PAIR(helper_le_ldq_mmu_##isa, helper_le_stq_mmu_##isa, std::uint64_t)

WRAP_ALL(aarch64)
WRAP_ALL(x86_64)
WRAP_ALL(riscv64)

// As it stops, Unicorn searches its code for the PC, which we already have. On
// x86 that search also finds the state of the flags.
#define SKIP_SEARCH(isa)                                                   \
    WRAP(cpu_restore_state_##isa, bool, void *cpu, void *from, bool exits) \
    {                                                                      \
        return xpc::Unicorn::leaving ||                                    \
               real_cpu_restore_state_##isa(cpu, from, exits);             \
    }

SKIP_SEARCH(aarch64)
SKIP_SEARCH(riscv64)
