// The only file that uses private members of gem5's classes. SConstruct
// compiles it with -fno-access-control.

#include "arch/generic/xpc/cpu_internals.hh"

#include "cpu/minor/cpu.hh"
#include "cpu/minor/pipeline.hh"
#include "cpu/o3/cpu.hh"
#include "cpu/o3/dyn_inst.hh"

namespace xpc
{

Pipeline
pipelineOf(gem5::BaseCPU *cpu)
{
    if (dynamic_cast<gem5::o3::CPU *>(cpu))
        return Pipeline::O3;
    return dynamic_cast<gem5::MinorCPU *>(cpu) ? Pipeline::Minor
                                               : Pipeline::Simple;
}

void
forgetFetchedBytes(gem5::BaseCPU *cpu)
{
    if (auto *o3 = dynamic_cast<gem5::o3::CPU *>(cpu)) {
        o3->fetch.fetchBufferValid[0] = false;
        o3->fetch.memReq[0] = nullptr; // so that a late line is dropped
    }
}

bool
storesVisible(gem5::BaseCPU *cpu)
{
    auto *minor = dynamic_cast<gem5::MinorCPU *>(cpu);
    return !minor || minor->pipeline->execute.lsq.storeBuffer.isDrained();
}

} // namespace xpc
