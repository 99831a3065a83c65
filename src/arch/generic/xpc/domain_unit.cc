#include "arch/generic/xpc/domain_unit.hh"

#include <algorithm>

#include "arch/generic/xpc/core.hh"

namespace xpc
{

namespace
{

bool
leavesUserPage(Word pc, Word next)
{
    return (pc ^ next) >= PageBytes && !inLinuxKernel(pc | next);
}

} // anonymous namespace

void
DomainUnit::watch(gem5::BaseCPU *cpu)
{
    views.emplace_back(cpu, PipelineView::of(cpu, [this, index = views.size()](
                                                      Word pc, Word next) {
                           if (core.hart.hasDomains())
                               retired(*views[index].second, pc, next);
                       }));
}

PipelineView &
DomainUnit::view() const
{
    gem5::BaseCPU *cpu =
        views.size() == 1 ? views.front().first : core.tc()->getCpuPtr();
    return *std::find_if(views.begin(), views.end(), [cpu](const auto &entry) {
                return entry.first == cpu;
            })->second;
}

std::optional<Exception>
DomainUnit::check(const gem5::RequestPtr &request, Access access,
                  gem5::BaseMMU::Translation *translation)
{
    if (access == Access::Fetch || request->isPrefetch() ||
        inLinuxKernel(request->getPC()))
        return {};
    // x86 changes flags between such a load and its store, so the load must be
    // the one to fault.
    const auto flags = request->getFlags();
    const DataUse use{
        request->getPC(), request->getVaddr(), request->getSize(),
        flags.isSet(gem5::Request::READ_MODIFY_WRITE) ? Access::Store : access,
        flags.isSet(MovesCapability)};
    const Verdict verdict = Rules(core.hart).data(use);
    if (verdict.needsCapabilities && translation) {
        if (const auto writer = view().renamingBefore(translation)) {
            provisional.push_back({*writer, use});
            return {};
        }
    }
    return noted(core.hart, verdict);
}

void
DomainUnit::decoded(const Program &program)
{
    if (program.commit.renames && !views.empty())
        view().expectRenaming();
}

bool
DomainUnit::confirm(PipelineView::Age writer)
{
    bool allowed = true;
    const auto decided = [&](const Provisional &access) {
        if (access.writer == writer && allowed)
            allowed = !noted(core.hart, Rules(core.hart).data(access.use));
        return access.writer <= writer;
    };
    provisional.erase(
        std::remove_if(provisional.begin(), provisional.end(), decided),
        provisional.end());
    return allowed;
}

void
DomainUnit::committed(const Program &program, Word pc, Word next)
{
    Hart &hart = core.hart;
    if (!hart.hasDomains() || inLinuxKernel(pc))
        return;
    if (program.commit.redirects) {
        redirected = view().reportsAfterCommit();
        if (!program.commit.resumes && leavesUserPage(pc, next))
            leavePage(hart, pc, next);
        else if (next == hart.regs[Reg::Arriving])
            arrive(hart); // if this fails again, the decoder will see to it
    } else if (program.commit.renames && !provisional.empty() &&
               !confirm(view().retiring())) {
        ++hart.counters[Counter::CapabilityRefetches];
        view().flush(next);
    }
}

void
DomainUnit::retired(PipelineView &pipeline, Word pc, Word next)
{
    if (std::exchange(redirected, false) || core.justFaulted())
        return;
    // In a full system nothing stops this core for another's revocation.
    const Word revocations = core.hart.shared->revocations();
    const bool stale =
        core.paging && !inLinuxKernel(pc | next) &&
        std::exchange(revocationsSeen, revocations) != revocations;
    if ((leavesUserPage(pc, next) && !leavePage(core.hart, pc, next)) || stale)
        pipeline.flush(next);
}

} // namespace xpc
