#ifndef XPC_BINDING_INTERNALS_PIPELINE_VIEW_HH
#define XPC_BINDING_INTERNALS_PIPELINE_VIEW_HH

#include <functional>
#include <memory>
#include <optional>

#include "arch/generic/mmu.hh"
#include "mem/xpc_engine/core/hart.hh"

namespace gem5
{
class BaseCPU;
} // namespace gem5

namespace xpc
{

/** A micro-op that writes a renamed register derives from this too, and has
 * the flag IsUnverifiable, which makes it quick to find. */
struct RenamingOp
{
    virtual ~RenamingOp() = default;
};

/** What the units' checks need to see of one CPU's instructions in flight. */
class PipelineView
{
  public:
    /** A micro-op's place in program order. */
    using Age = std::uint64_t;
    /** Told of an instruction as it retires, and of the next one's address. */
    struct Retired
    {
        void operator()(Word pc, Word next) const
        {
            if ((pc ^ next) >= PageBytes || eager ||
                hart.has(Hook::ChecksFlow))
                tell(pc, next);
        }

        const Hart &hart;
        /** It wants to hear even of one that stays in its page. */
        const bool &eager;
        std::function<void(Word pc, Word next)> tell;
    };

    static std::unique_ptr<PipelineView> of(gem5::BaseCPU *cpu,
                                            const Retired &retired);
    virtual ~PipelineView() = default;

    /** Whether an instruction's writes to misc registers come before
     * `Retired`. */
    virtual bool reportsAfterCommit() const { return true; }
    /** Of the micro-op that is retiring. */
    virtual Age retiring() const { return 0; }
    /** Fetch again what follows the instruction that is retiring. */
    virtual void flush(Word next) {}

    /** The decoder has given out an instruction with a RenamingOp. */
    virtual void expectRenaming() {}
    /** The last RenamingOp before an access that has yet to retire. */
    virtual std::optional<Age>
    renamingBefore(gem5::BaseMMU::Translation *access) const
    {
        return {};
    }
};

} // namespace xpc

#endif // XPC_BINDING_INTERNALS_PIPELINE_VIEW_HH
