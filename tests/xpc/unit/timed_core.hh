#ifndef XPC_TESTS_XPC_UNIT_TIMED_CORE_HH
#define XPC_TESTS_XPC_UNIT_TIMED_CORE_HH

#include <deque>

#include "embedded/timing/core_timing.hh"
#include "fixtures.hh"

namespace xpc
{

constexpr PhysAddr Line{0x10000};

/** The embedded simulator's timing of one core, with nothing to run it. */
struct Core
{
    explicit Core(const Settings::Values &changed = {})
        : sim(Isa::Arm, settingsWith(changed), host),
          caches(sim.settings, sim.recorder),
          description(
              CoreDescription::of(sim.settings, {2, false, false, false})),
          port(0, caches, sim.tlbs[0], sim.harts[0]),
          wiring{port, accesses, mispredictions},
          timing(CoreTiming::of(description, wiring))
    {
        sim.harts[0].regs[Reg::Root] = 1;
        caches.fetch(0, Line, 0);
        accesses.reserve(64);
    }

    /** An instruction of one micro-op, at an address that is its own frame. */
    Placed place(Word pc, const MicroOp &micro, Branch branch = Branch::None)
    {
        Op &op = ops.emplace_back();
        op.microOps = {micro};
        op.branch = branch;
        return {pc, PhysAddr{pc}, &op, ops.size(), 0, 0};
    }

    void run(const Placed &inst, const DataAccess *access = nullptr)
    {
        if (access)
            accesses.note(0, *access);
        timing->run({&inst, &inst, inst.pc + inst.op->length});
        accesses.clear();
    }

    /** The cycles that each of a long run of such micro-ops adds. */
    double each(const MicroOp &op, const DataAccess *access = nullptr)
    {
        constexpr Word Runs = 240;
        Cycle start = 0;
        for (Word i = 0; i < 3 * Runs; ++i) {
            start = i == 2 * Runs ? timing->now() : start;
            run(place(raw(Line) + 4 * (i % 16), op), access);
        }
        return static_cast<double>(timing->now() - start) / Runs;
    }

    PlainSimulator host;
    Simulation sim;
    MemorySystem caches;
    CoreDescription description;
    MemoryPort port;
    Accesses accesses;
    Word mispredictions = 0;
    CoreTiming::Wiring wiring;
    std::unique_ptr<CoreTiming> timing;
    std::deque<Op> ops;
};

} // namespace xpc

#endif // XPC_TESTS_XPC_UNIT_TIMED_CORE_HH
