#ifndef XPC_ENGINE_UNITS_CODOMS_CAPABILITY_HH
#define XPC_ENGINE_UNITS_CODOMS_CAPABILITY_HH

#include <cstring>

#include "mem/xpc_engine/units/codoms/hardware.hh"

namespace xpc
{

/** As a register or memory holds it. It covers only pages that have its tag.
 */
struct Capability
{
    Word base = 0, length = 0;
    /** The low half is as in an instruction's operand. Then come its tag, and
     * its maker's. */
    Word control = 0;
    /** For a shareable one, the value that its revocation counter must still
     * have. */
    Word epoch = 0;

    static constexpr unsigned NumWords = CODOMS_CAP_BYTES / sizeof(Word);
    static constexpr unsigned ControlWord = 2;
    static constexpr Word RightBits = CODOMS_RIGHT(3);
    static constexpr Word SharingBits = CODOMS_SHARED(CODOMS_COUNTERS - 1);

    static Word controlOf(Word operand, Tag tag, Tag maker)
    {
        return (operand & (RightBits | SharingBits)) |
               raw(tag) << CODOMS_TAG_SHIFT | raw(maker) << CODOMS_MAKER_SHIFT;
    }
    Right right() const
    {
        return static_cast<Right>((control & RightBits) / CODOMS_RIGHT(1));
    }
    bool shareable() const { return (control & CODOMS_SHARED(0)) != 0; }
    Word counter() const
    {
        return (control & SharingBits) / (2 * Word{CODOMS_SHARED(0)});
    }
    Tag tag() const { return static_cast<Tag>(control >> CODOMS_TAG_SHIFT); }
    Tag maker() const
    {
        return static_cast<Tag>(control >> CODOMS_MAKER_SHIFT);
    }
    bool spans(Word address, Word size) const
    {
        return address - base <= length && size <= length - (address - base);
    }

    std::array<Word, NumWords> words() const
    {
        return {base, length, control, epoch};
    }
    /** The engine register that holds a word of a capability register. */
    static constexpr Word indexOf(Word number, unsigned word)
    {
        return raw(Reg::Capabilities) + number % CODOMS_CAPS * NumWords + word;
    }
    static Capability in(const EngineRegisters &regs, Word number)
    {
        const Word *first = &regs.values[indexOf(number, 0)];
        return {first[0], first[1], first[2], first[3]};
    }
    void install(EngineRegisters &regs, Word number) const
    {
        std::memcpy(&regs.values[indexOf(number, 0)], words().data(),
                    CODOMS_CAP_BYTES);
    }
};
static_assert(sizeof(Capability) == CODOMS_CAP_BYTES &&
              Capability::indexOf(CODOMS_CAPS - 1, Capability::NumWords) ==
                  XPC_ALL_REGS);

} // namespace xpc

#endif // XPC_ENGINE_UNITS_CODOMS_CAPABILITY_HH
