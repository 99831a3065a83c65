#ifndef XPC_BINDING_CHECKS_HH
#define XPC_BINDING_CHECKS_HH

#include <vector>

#include "arch/generic/xpc/internals/pipeline_view.hh"
#include "mem/xpc_engine/core/program.hh"

namespace xpc
{

class Core;

/** Marks a request of one of the engine's instructions at a virtual address.
 * No stock instruction sets it. */
constexpr auto ByEngine = gem5::Request::PRIVILEGED;

/**
 * The units' checks in one core's pipeline. None holds or flushes it unless it
 * fails.
 *
 * A transfer is checked as the instruction before it retires. An access is
 * checked as it is translated; but if the answer hangs on a renamed register
 * that an older instruction has yet to write, it goes ahead, and is checked as
 * that one retires.
 */
class Checks
{
  public:
    explicit Checks(Core &core) : core(core) {}

    /** Follow each CPU model that the core may run on, from now on. */
    void watch();
    bool watching() const { return !views.empty(); }

    /** `translation` is null on the atomic CPU. */
    Ruling rule(const Use &use, gem5::BaseMMU::Translation *translation);
    void decoded(const Program &program);
    /** An instruction of the engine's has changed the hart. */
    void committed(const Program &program, Word pc, Word next);

  private:
    struct Provisional
    {
        PipelineView::Age writer;
        Use use;
    };

    PipelineView &view();
    void retired(PipelineView &pipeline, Word pc, Word next);
    void noteLeap(Word pc, Word next);
    bool confirm(PipelineView::Age writer);

    Core &core;
    std::vector<std::pair<gem5::BaseCPU *, std::unique_ptr<PipelineView>>>
        views;
    std::vector<Provisional> provisional;
    /** `committed` has dealt with the transfer that is about to be reported.
     */
    bool redirected = false;
    Word rechecksSeen = 0;
    /** Whether the last instruction has left its page, and if so, its address
     * and its target. */
    bool leaping = false;
    std::pair<Word, Word> leap;
};

} // namespace xpc

#endif // XPC_BINDING_CHECKS_HH
