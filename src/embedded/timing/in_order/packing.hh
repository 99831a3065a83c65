#ifndef XPC_EMBEDDED_TIMING_IN_ORDER_PACKING_HH
#define XPC_EMBEDDED_TIMING_IN_ORDER_PACKING_HH

#include <algorithm>
#include <string>

#include "mem/xpc_engine/core/types.hh"

namespace xpc
{

/**
 * Writes a pipeline's state as bytes, or reads it back. Times are counted from
 * `base`, and one that is too early to matter becomes its floor. So two states
 * that will behave alike mostly have the same bytes, whenever they come.
 */
class Packing
{
  public:
    /** To write. */
    Packing(Cycle base, std::string &bytes) : base(base), written(&bytes)
    {
        bytes.clear();
    }
    /** To read. */
    Packing(Cycle base, const char *bytes) : base(base), next(bytes) {}

    bool reads() const { return !written; }

    template <typename Number>
    void number(Number &value)
    {
        if (written) {
            Word rest = static_cast<Word>(value);
            for (; rest > Digit; rest >>= 7)
                written->push_back(static_cast<char>(rest | More));
            return written->push_back(static_cast<char>(rest));
        }
        Word sum = 0;
        for (Word shift = 0, byte = More; byte & More; shift += 7) {
            byte = static_cast<std::uint8_t>(*next++);
            sum |= (byte & Digit) << shift;
        }
        value = static_cast<Number>(sum);
    }

    void time(Cycle &value, Cycle floor = 0)
    {
        const Cycle kept = std::max(value, floor);
        Word folded = kept >= base ? 2 * (kept - base) : 2 * (base - kept) - 1;
        number(folded);
        value = folded % 2 ? base - (folded + 1) / 2 : base + folded / 2;
    }

  private:
    static constexpr Word Digit = 0x7f, More = 0x80;

    const Cycle base;
    std::string *written = nullptr;
    const char *next = nullptr;
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_IN_ORDER_PACKING_HH
