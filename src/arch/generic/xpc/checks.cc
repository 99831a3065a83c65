#include "arch/generic/xpc/checks.hh"

#include <algorithm>

#include "arch/generic/xpc/add_on.hh"
#include "cpu/base.hh"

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
Checks::watch()
{
    if (watching())
        return;
    for (gem5::BaseCPU *cpu : core.addOn.allCpus()) {
        if (cpu->cpuId() != core.tc()->cpuId())
            continue;
        const auto tell = [this, index = views.size()](Word pc, Word next) {
            if (core.paging)
                noteLeap(pc, next);
            if (core.hart.has(Hook::ChecksFlow))
                retired(*views[index].second, pc, next);
        };
        views.emplace_back(cpu,
                           PipelineView::of(cpu, {core.hart, leaping, tell}));
    }
}

// Linux tells of a crash long after its fault. On x86 the microcode that takes
// the fault retires first, at the faulting address.
void
Checks::noteLeap(Word pc, Word next)
{
    if (leaping && inLinuxKernel(pc | next))
        core.addOn.sim.recorder.noteArrival(leap.second, leap.first);
    leaping = leavesUserPage(pc, next);
    leap = {pc, next};
}

PipelineView &
Checks::view()
{
    watch();
    gem5::BaseCPU *cpu =
        views.size() == 1 ? views.front().first : core.tc()->getCpuPtr();
    return *std::find_if(views.begin(), views.end(), [cpu](const auto &entry) {
                return entry.first == cpu;
            })->second;
}

Ruling
Checks::rule(const Use &use, gem5::BaseMMU::Translation *translation)
{
    Ruling ruling = core.hart.rule(use);
    const auto writer = ruling.provisional && translation
                            ? view().renamingBefore(translation)
                            : std::nullopt;
    if (writer) {
        provisional.push_back({*writer, use});
        ruling.denial.reset();
    } else {
        core.hart.noted(ruling);
    }
    return ruling;
}

void
Checks::decoded(const Program &program)
{
    if (program.commit.renames)
        view().expectRenaming();
}

bool
Checks::confirm(PipelineView::Age writer)
{
    bool allowed = true;
    const auto decided = [&](const Provisional &access) {
        if (access.writer == writer && allowed)
            allowed = !core.hart.noted(core.hart.rule(access.use));
        return access.writer <= writer;
    };
    provisional.erase(
        std::remove_if(provisional.begin(), provisional.end(), decided),
        provisional.end());
    return allowed;
}

void
Checks::committed(const Program &program, Word pc, Word next)
{
    Hart &hart = core.hart;
    if (inLinuxKernel(pc))
        return;
    if (program.commit.redirects && hart.has(Hook::ChecksFlow)) {
        redirected = view().reportsAfterCommit();
        if (!program.commit.resumes && leavesUserPage(pc, next))
            hart.leavePage(pc, next);
        else if (hart.awaits(next))
            hart.arrive(
                next); // if this fails again, the decoder will see to it
    } else if (program.commit.renames && !provisional.empty() &&
               !confirm(view().retiring())) {
        ++hart.counters[Counter::Refetches];
        view().flush(next);
    }
}

void
Checks::retired(PipelineView &pipeline, Word pc, Word next)
{
    if (std::exchange(redirected, false) || core.justFaulted())
        return;
    // In a full system nothing stops this core for another's sake.
    const Word rechecks = core.hart.chip.rechecks();
    const bool stale = core.paging && !inLinuxKernel(pc | next) &&
                       std::exchange(rechecksSeen, rechecks) != rechecks;
    if ((leavesUserPage(pc, next) &&
         (!core.hart.leavePage(pc, next) || core.hart.owed)) ||
        stale) {
        pipeline.flush(next);
        core.stall.settle();
    }
}

} // namespace xpc
