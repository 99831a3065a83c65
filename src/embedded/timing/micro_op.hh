#ifndef XPC_EMBEDDED_TIMING_MICRO_OP_HH
#define XPC_EMBEDDED_TIMING_MICRO_OP_HH

#include <algorithm>
#include <array>

#include "mem/xpc_engine/core/types.hh"

namespace xpc
{

/** What a micro-op is to the core: each has a unit and a timing there. */
enum class Work : std::uint8_t
{
    Alu,
    Select,
    Multiply,
    MultiplyAdd,
    Divide,
    Float,
    FloatMove,
    FloatOther,
    FloatMultiply,
    FloatMultiplyAdd,
    FloatMultiplySubtract,
    FloatRoot,
    Vector,
    VectorAdd,
    FloatDivide32,
    FloatDivide64,
    Barrier,
    Load,
    Store
};
constexpr std::size_t NumWorks = raw(Work::Store) + 1;

/** Registers as the scoreboard numbers them. General ones come first. */
namespace slot
{

constexpr unsigned Vector = 32;
constexpr unsigned Flags = 64;
constexpr unsigned Temporary = 65;
/** The values of an XPC instruction's program. Microcode uses them as more
 * temporaries. */
constexpr unsigned Value = 66;
/** The capability registers and the DCS's, as one. */
constexpr unsigned Renamed = 95;
/** These pad a list. Nothing writes the first, or reads the second. */
constexpr unsigned NoSource = 96, NoResult = 97;
constexpr unsigned Count = 98;

} // namespace slot

template <unsigned Padding>
class SlotList
{
  public:
    SlotList() { items.fill(Padding); }
    SlotList(std::initializer_list<unsigned> numbers) : SlotList()
    {
        addAll(numbers);
    }

    void add(unsigned number)
    {
        if (count < items.size() && !has(number))
            items[count++] = number;
    }
    template <typename Numbers>
    SlotList &addAll(const Numbers &numbers)
    {
        for (const unsigned number : numbers)
            add(number);
        return *this;
    }

    bool has(unsigned number) const
    {
        return std::find(begin(), end(), number) != end();
    }
    unsigned size() const { return count; }
    /** Past the end, the padding. */
    unsigned operator[](unsigned index) const { return items[index]; }
    const std::uint8_t *begin() const { return items.data(); }
    const std::uint8_t *end() const { return items.data() + count; }

  private:
    std::array<std::uint8_t, 7> items;
    std::uint8_t count = 0;
};
using Sources = SlotList<slot::NoSource>;
using Results = SlotList<slot::NoResult>;

struct MicroOp
{
    /** What an access waits for before it goes to the cache, past the store
     * buffer. */
    enum class Order : std::uint8_t
    {
        Buffered,
        Oldest,
        OldestAndDrained
    };

    Work work = Work::Alu;
    Sources reads;
    Results writes;
    /** An access's bytes, and where they lie from the instruction's first. */
    std::uint8_t size = 0, offset = 0;
    Order order = Order::Buffered;
    /** Which of its instruction's accesses it makes. */
    std::uint16_t access = 0;
    /** What it asks of a core that is out of order: a set of those below. */
    std::uint8_t fences = 0;

    /** It issues once all before it have committed, and their stores are done.
     */
    static constexpr std::uint8_t NotSpeculative = 1;
    /** It, or the next, is renamed once the reorder buffer is empty. */
    static constexpr std::uint8_t DrainsBefore = 2, DrainsAfter = 4;

    bool accessesMemory() const { return work >= Work::Load; }
    /** An immediate or the PC, for the rest of its instruction. */
    bool makesConstant() const
    {
        return work == Work::Alu && reads.size() == 0 && writes.size() == 1 &&
               writes[0] >= slot::Temporary;
    }
};

/** Where an access goes. */
struct DataAccess
{
    VirtAddr virt;
    PhysAddr phys;
    /** Windows and the engine's tables bypass the TLB. */
    bool paged;
    /** As Verdict::delay. */
    std::uint16_t delay = 0;
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_MICRO_OP_HH
