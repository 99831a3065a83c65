#ifndef XPC_ENGINE_TYPES_HH
#define XPC_ENGINE_TYPES_HH

#include <cstddef>
#include <cstdint>

namespace xpc
{

using Word = std::uint64_t;
using Cycle = std::uint64_t;

enum class Isa : std::uint8_t
{
    Arm,
    X86
};
enum class Access : std::uint8_t
{
    Load,
    Store,
    Fetch
};

// Distinct types, so that one kind of number is never taken for another.
enum class VirtAddr : Word
{
};
enum class PhysAddr : Word
{
};
enum class EntryId : Word
{
};
/** A CODOMs domain. 0 is none. */
enum class Tag : std::uint16_t
{
};

template <typename Strong>
constexpr Word
raw(Strong value)
{
    return static_cast<Word>(value);
}

constexpr VirtAddr
operator+(VirtAddr base, Word offset)
{
    return VirtAddr{raw(base) + offset};
}

constexpr PhysAddr
operator+(PhysAddr base, Word offset)
{
    return PhysAddr{raw(base) + offset};
}

constexpr unsigned PageShift = 12;
constexpr Word PageBytes = Word{1} << PageShift;

constexpr Word
alignUp(Word value, Word alignment)
{
    return (value + alignment - 1) / alignment * alignment;
}

} // namespace xpc

#endif // XPC_ENGINE_TYPES_HH
