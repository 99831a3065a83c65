#ifndef XPC_ARCH_GENERIC_DOMAIN_UNIT_HH
#define XPC_ARCH_GENERIC_DOMAIN_UNIT_HH

#include <vector>

#include "arch/generic/xpc/pipeline_view.hh"
#include "mem/xpc_engine/codoms/rules.hh"
#include "mem/xpc_engine/program.hh"

namespace xpc
{

class Core;

/** Marks a request of cap.load or cap.store. No stock instruction sets it. */
constexpr auto MovesCapability = gem5::Request::PRIVILEGED;

/**
 * CODOMs' checks in one core's pipeline. None holds or flushes it unless it
 * fails.
 *
 * A transfer is checked as the instruction before it retires. An access is
 * checked as it is translated; but if the answer hangs on a capability that an
 * older instruction has yet to write, it goes ahead, and is checked as that
 * one retires.
 */
class DomainUnit
{
  public:
    explicit DomainUnit(Core &core) : core(core) {}

    /** For each CPU model that the core may run on. */
    void watch(gem5::BaseCPU *cpu);

    /** `translation` is null on the atomic CPU. */
    std::optional<Exception> check(const gem5::RequestPtr &request,
                                   Access access,
                                   gem5::BaseMMU::Translation *translation);

    void decoded(const Program &program);
    /** An instruction of the engine's has changed the hart. */
    void committed(const Program &program, Word pc, Word next);

  private:
    struct Provisional
    {
        PipelineView::Age writer;
        DataUse use;
    };

    PipelineView &view() const;
    void retired(PipelineView &pipeline, Word pc, Word next);
    bool confirm(PipelineView::Age writer);

    Core &core;
    std::vector<std::pair<gem5::BaseCPU *, std::unique_ptr<PipelineView>>>
        views;
    std::vector<Provisional> provisional;
    /** `committed` has dealt with the transfer that is about to be reported.
     */
    bool redirected = false;
    Word revocationsSeen = 0;
};

} // namespace xpc

#endif // XPC_ARCH_GENERIC_DOMAIN_UNIT_HH
