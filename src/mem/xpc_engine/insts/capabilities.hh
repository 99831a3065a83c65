#ifndef XPC_ENGINE_INSTS_CAPABILITIES_HH
#define XPC_ENGINE_INSTS_CAPABILITIES_HH

#include "mem/xpc_engine/builder.hh"
#include "mem/xpc_engine/codoms/rules.hh"

namespace xpc
{

/** A capability register, chosen by the low bits of the operand. */
struct CapabilityExpr
{
    static Expr indexOf(unsigned word)
    {
        return (gpr(Gpr::Operand) & (CODOMS_CAPS - 1)) * Capability::NumWords +
               Capability::indexOf(0, word);
    }

    static std::vector<Expr> read()
    {
        std::vector<Expr> words;
        words.reserve(Capability::NumWords);
        for (unsigned word = 0; word < Capability::NumWords; ++word)
            words.push_back(regAt(indexOf(word), Reg::Capabilities));
        return words;
    }

    static void write(Builder &p, const std::vector<Expr> &words)
    {
        for (unsigned word = 0; word < Capability::NumWords; ++word)
            p.writeAt(indexOf(word), Reg::Capabilities, words[word]);
    }

    /** A function of the rules and the frame, which may read any capability,
     * and `roles`. */
    template <typename Function>
    static Expr ruled(std::initializer_list<Gpr> roles, Function function)
    {
        Uses uses = regAt(0, Reg::Capabilities).uses();
        for (const Gpr role : roles)
            uses.gprs.set(raw(role));
        return {[function](const Frame &f) -> Word {
                    return function(Rules(*f.hart, *f.regs, f.hart->apl), f);
                },
                uses};
    }
};

} // namespace xpc

#endif // XPC_ENGINE_INSTS_CAPABILITIES_HH
