#include "mem/xpc_engine/codoms/rules.hh"

#include <utility>

namespace xpc
{

namespace
{

Right
rightIn(Word operand)
{
    return Capability{0, 0, operand}.right();
}

/** It keeps its parent's tag and counter. */
Capability
child(const Capability &parent, Word operand, Word base, Word length)
{
    const Word control = (parent.control & ~Capability::RightBits) |
                         (operand & Capability::RightBits);
    return {base, length, control, parent.epoch};
}

} // anonymous namespace

bool
Rules::live(const Capability &capability) const
{
    return capability.right() != Right::Nil &&
           (!capability.shareable() ||
            capability.epoch == hart.shared->counter(regs[Reg::Space],
                                                     capability.maker(),
                                                     capability.counter()));
}

std::optional<Capability>
Rules::covering(Tag tag, Word address, Word size, Right needed) const
{
    for (unsigned number = CODOMS_CAPS; number-- > 0;) {
        const Capability held = Capability::in(regs, number);
        if (held.right() >= needed && held.tag() == tag &&
            held.spans(address, size) && live(held))
            return held;
    }
    return {};
}

Verdict
Rules::decide(Tag from, Tag to, Word address, Word size, Right needed,
              Cause cause) const
{
    if (from == to)
        return {};
    if (from == Tag{} || to == Tag{})
        return {Exception{cause, address}};
    const Tag missing = apl.missing(from, to);
    const bool hit = missing == Tag{};
    if (hit && apl.right(from, to) >= needed)
        return {{}, false, hit};
    if (covering(to, address, size, needed))
        return {{}, true, hit};
    return {hit ? Exception{cause, address}
                : Exception{Cause::AplMiss, raw(missing)},
            true, hit};
}

Verdict
Rules::data(const DataUse &use) const
{
    const Attributes code = hart.attributesAt(use.pc);
    const bool store = use.access == Access::Store;
    const Word size = std::min(use.size, PageBytes - use.address % PageBytes);
    const Attributes page = hart.attributesAt(use.address);
    if (!page.has(store ? CODOMS_PAGE_WRITE : CODOMS_PAGE_READ))
        return {Exception{causeOf(use.access), use.address}};

    // Privileged code may keep capabilities in pages of any kind.
    const bool storage =
        page.has(CODOMS_PAGE_STORAGE) ||
        (use.movesCapability && code.has(CODOMS_PAGE_PRIVILEGED));
    if (storage != use.movesCapability)
        return {Exception{Cause::Capability, use.address}};

    Verdict verdict = decide(code.tag(), page.tag(), use.address, size,
                             store ? Right::Write : Right::Read,
                             store ? Cause::DomainStore : Cause::DomainLoad);
    if (size < use.size && !verdict.denial) {
        const bool needed = verdict.needsCapabilities;
        verdict = data({use.pc, use.address + size, use.size - size,
                        use.access, use.movesCapability});
        verdict.needsCapabilities |= needed;
    }
    return verdict;
}

Verdict
Rules::transfer(Tag from, Word target) const
{
    const Attributes page = hart.attributesAt(target);
    if (!page.has(CODOMS_PAGE_EXECUTE))
        return {Exception{Cause::Fetch, target}};
    const bool entry = target % CODOMS_ENTRY_ALIGNMENT == 0;
    return decide(from, page.tag(), target, 1,
                  entry ? Right::Call : Right::Read, Cause::DomainJump);
}

Rules::Derived
Rules::make(Word pc, Word operand, Word base, Word length) const
{
    const Tag own = hart.tagAt(pc), tag = hart.tagAt(base);
    const Exception refusal{Cause::Capability, base};
    if (own == Tag{} || tag == Tag{} || base + length < base)
        return {{}, refusal};

    const Right wanted = rightIn(operand);
    const Tag missing = own == tag ? Tag{} : apl.missing(own, tag);
    Capability made{base, length, Capability::controlOf(operand, tag, own)};
    if (own == tag || (missing == Tag{} && apl.right(own, tag) >= wanted)) {
        if (made.shareable())
            made.epoch =
                hart.shared->counter(regs[Reg::Space], own, made.counter());
        return {made, {}};
    }
    // Only an APL can give a capability a counter, or a longer life.
    const auto parent =
        made.shareable() ? std::nullopt : covering(tag, base, length, wanted);
    if (parent)
        return {child(*parent, operand, base, length), {}};
    return {{},
            missing == Tag{} ? refusal
                             : Exception{Cause::AplMiss, raw(missing)}};
}

Rules::Derived
Rules::narrow(Word operand, Word base, Word length) const
{
    const Capability parent = Capability::in(regs, operand / CODOMS_SOURCE(1));
    const bool narrower =
        parent.spans(base, length) && rightIn(operand) <= parent.right();
    if (!narrower || !live(parent))
        return {{}, Exception{Cause::Capability, base}};
    return {child(parent, operand, base, length), {}};
}

bool
leavePage(Hart &hart, Word pc, Word next)
{
    hart.regs[Reg::From] = raw(hart.tagAt(pc));
    hart.regs[Reg::Arriving] = next;
    return !arrive(hart);
}

std::optional<Exception>
arrive(Hart &hart)
{
    const auto from = static_cast<Tag>(hart.regs[Reg::From]);
    const Word target = hart.regs[Reg::Arriving];
    const Verdict verdict = Rules(hart).transfer(from, target);
    if (verdict.denial)
        return verdict.denial;
    hart.counters[Counter::Crossings] += from != hart.tagAt(target);
    hart.regs[Reg::Arriving] = 0;
    return noted(hart, verdict);
}

bool
straddles(const Hart &hart, Word pc, Word length, bool syscall)
{
    const Word last = pc + length - (syscall ? 0 : 1);
    return (pc ^ last) >= PageBytes &&
           hart.attributesAt(pc).bits != hart.attributesAt(last).bits;
}

bool
enterMissHandler(Hart &hart, const Exception &exception, Word &pc,
                 Word &stack_pointer)
{
    EngineRegisters &regs = hart.regs;
    if (exception.cause != Cause::AplMiss || regs[Reg::MissHandler] == 0)
        return false;
    countFault(hart, exception.cause);
    regs[Reg::FaultDetail] = exception.detail;
    regs[Reg::MissPc] = std::exchange(pc, regs[Reg::MissHandler]);
    std::swap(regs[Reg::MissStack], stack_pointer);
    return true;
}

void
countFault(Hart &hart, Cause cause)
{
    ++hart.counters[cause == Cause::AplMiss ? Counter::AplMisses
                                            : Counter::Faults];
    if (cause >= Cause::DomainLoad && cause <= Cause::Dcs)
        ++hart.counters[Counter::Denials];
}

} // namespace xpc
