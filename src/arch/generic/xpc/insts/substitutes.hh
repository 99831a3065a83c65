#ifndef XPC_BINDING_INSTS_SUBSTITUTES_HH
#define XPC_BINDING_INSTS_SUBSTITUTES_HH

#include <unordered_map>

#include "arch/generic/xpc/core.hh"
#include "cpu/static_inst.hh"
#include "mem/xpc_engine/core/faults.hh"
#include "mem/xpc_engine/core/instruction_set.hh"

namespace xpc
{

/** What one decoder gives the CPU in place of stock instructions. */
class Substitutes
{
  public:
    explicit Substitutes(AddOn &add_on) : addOn(add_on) {}

    /** Whether it is known that nothing needs to stand in for this. */
    bool passes(const gem5::StaticInst &stock, Word pc, Word length) const
    {
        const Word key = keyOf(stock, length);
        if (passed[placeOf(key)] != key || passer->interruptPending)
            return false;
        const Hart &hart = passer->hart;
        return !hart.has(Hook::ChecksFlow) ||
               (passer->checks.watching() && !hart.awaits(pc) &&
                Hart::insidePage(pc, length));
    }

    /** Whether an instruction's bytes are those of one of the engine's. */
    bool claims(std::uint32_t word) const;

    /**
     * `word` is the instruction's bytes, or 0 if it cannot be one of ours.
     * `risk` is the cause to report if it faults, where gem5 would panic.
     */
    gem5::StaticInstPtr of(const gem5::StaticInstPtr &stock,
                           gem5::ThreadContext *tc, Word pc, Word length,
                           std::uint32_t word, std::optional<CauseId> risk);

    /** What must stand in for an instruction of any kind that a unit will not
     * let run, or null. */
    gem5::StaticInstPtr barred(gem5::ThreadContext *tc, Word pc, Word length,
                               bool syscall);

    /** One micro-op that faults as an illegal instruction. */
    const gem5::StaticInstPtr &illegal();

    /** `stock`, with no interrupt between it and the next instruction. */
    gem5::StaticInstPtr holdingInterrupts(const gem5::StaticInstPtr &stock);

    /** A stock write of the thread pointer, which pays for it. */
    gem5::StaticInstPtr payingThreadPointer(const gem5::StaticInstPtr &stock);
    /** `stock`, with what follows it fetched again. */
    gem5::StaticInstPtr refetching(const gem5::StaticInstPtr &stock);
    /** The reverse: what follows it goes on. */
    gem5::StaticInstPtr unserialised(const gem5::StaticInstPtr &stock);

    /** On the atomic CPU, a store that has no data of its own. */
    gem5::StaticInstPtr withZeros(const gem5::StaticInstPtr &stock);

    /** A halt that ends at once if an interrupt is already pending. */
    gem5::StaticInstPtr wakeful(const gem5::StaticInstPtr &halt);

  private:
    static constexpr std::size_t Remembered = 8192;

    /** gem5 decodes x86 alike with a prefix repeated, and we do not. */
    static Word keyOf(const gem5::StaticInst &stock, Word length)
    {
        return reinterpret_cast<std::uintptr_t>(&stock) + length;
    }
    static std::size_t placeOf(Word key) { return key / 64 % Remembered; }

    AddOn &addOn;
    gem5::StaticInstPtr interrupt, _illegal, arrival, straddler;
    /** gem5 keeps every instruction that it decodes, so the keys last. */
    std::unordered_map<const gem5::StaticInst *, gem5::StaticInstPtr> known;
    std::unordered_map<Word, gem5::StaticInstPtr> fed; // by address
    /** Those that of() has lately left alone, and its core. They only save the
     * host's time. */
    std::array<Word, Remembered> passed{};
    const Core *passer = nullptr;
};

} // namespace xpc

#endif // XPC_BINDING_INSTS_SUBSTITUTES_HH
