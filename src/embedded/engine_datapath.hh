#ifndef XPC_EMBEDDED_ENGINE_DATAPATH_HH
#define XPC_EMBEDDED_ENGINE_DATAPATH_HH

#include <cstring>

#include "embedded/core_memory.hh"
#include "embedded/timing/core_timing.hh"
#include "mem/xpc_engine/core/interpreter.hh"

namespace xpc
{

/** Runs the steps of one of the engine's instructions against memory, and has
 * it timed while the registers are still those that it ran with. */
class EngineDatapath : public Datapath
{
  public:
    EngineDatapath(const Placed &inst, const Program &program,
                   PhysicalMemory &memory, CoreMemory &paged,
                   CoreTiming &timing)
        : inst(inst), program(program), memory(memory), paged(paged),
          timing(timing)
    {}

    std::optional<Exception> access(const Step &step, Word given,
                                    Words &words) override
    {
        const Access kind = step.writes() ? Access::Store : Access::Load;
        const auto found =
            step.paged ? paged.resolve({inst.pc, given, step.bytes(), kind,
                                        Use::By::Engine})
                       : DataAccess{VirtAddr{given}, PhysAddr{given}, false};
        if (const auto *fault = std::get_if<Exception>(&found))
            return *fault;
        const auto &made = std::get<DataAccess>(found);
        if (raw(made.phys) > memory.size() - step.bytes())
            return Exception{causeOf(kind), given};
        const Words written = words;
        std::memcpy(words.data(), memory.host(made.phys), step.bytes());
        if (step.writes())
            std::memcpy(memory.host(made.phys), written.data(), step.bytes());
        paged.accesses.note(&step - program.steps.data(), made);
        return {};
    }

    void beforeCommit() override
    {
        timing.run({&inst, &inst, inst.pc + program.bytes});
    }

  private:
    const Placed &inst;
    const Program &program;
    PhysicalMemory &memory;
    CoreMemory &paged;
    CoreTiming &timing;
};

} // namespace xpc

#endif // XPC_EMBEDDED_ENGINE_DATAPATH_HH
