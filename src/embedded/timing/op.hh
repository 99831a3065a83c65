#ifndef XPC_EMBEDDED_TIMING_OP_HH
#define XPC_EMBEDDED_TIMING_OP_HH

#include <algorithm>
#include <array>
#include <optional>

#include "mem/xpc_engine/types.hh"

namespace xpc
{

enum class Unit : std::uint8_t
{
    Alu,
    Multiply,
    Divide,
    Float,
    FloatDivide
};
constexpr std::size_t NumUnits = 5;

enum class Branch : std::uint8_t
{
    None,
    Jump,
    Conditional,
    Call,
    Return
};

/** Registers as the scoreboard numbers them. General ones come first. */
namespace slot
{

constexpr unsigned Vector = 32;
constexpr unsigned Flags = 64;
constexpr unsigned Temporary = 65;
/** The values of an XPC instruction's program. */
constexpr unsigned Value = 66;
/** The capability registers and the DCS's, as one. */
constexpr unsigned Renamed = 95;
constexpr unsigned Count = 96;

} // namespace slot

class SlotList
{
  public:
    void add(unsigned number)
    {
        if (count < items.size() && std::find(begin(), end(), number) == end())
            items[count++] = number;
    }

    const std::uint8_t *begin() const { return items.data(); }
    const std::uint8_t *end() const { return items.data() + count; }

  private:
    std::array<std::uint8_t, 11> items{};
    std::uint8_t count = 0;
};

/** What the timing model knows of an instruction, on either ISA. */
struct Op
{
    enum class Kind : std::uint8_t
    {
        Native,
        Syscall,
        Engine,
        M5op,
        Illegal
    };

    Kind kind = Kind::Native;
    std::uint8_t length = 4;
    std::uint32_t word = 0; // the first four bytes
    Unit unit = Unit::Alu;
    Branch branch = Branch::None;
    /** Micro-ops on `unit`, beside one for each memory access. */
    std::uint8_t computes = 1;
    /** Waits for all earlier stores to reach the cache. */
    bool barrier = false;
    /** Whatever follows is fetched again. */
    bool serializing = false;
    /** Runs once for each element, as x86's string instructions do. */
    bool repeats = false;
    /** A register that addresses memory and is stepped, if any. */
    std::optional<std::uint8_t> steps;
    SlotList addressReads, reads, writes;
};

/** The part of an instruction's access that lies in one cache line. */
struct DataAccess
{
    VirtAddr virt;
    PhysAddr phys;
    bool store;
    /** The relay segment and the engine's tables bypass the TLB. */
    bool paged;
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_OP_HH
