#ifndef XPC_SIM_SIMULATION_HH
#define XPC_SIM_SIMULATION_HH

#include "mem/xpc_engine/instruction_set.hh"
#include "sim/xpc/kernel.hh"
#include "sim/xpc/tlb_model.hh"

namespace xpc
{

/** Everything that the two engines have in common, put together. */
struct Simulation
{
    Simulation(Isa isa, const Settings &settings, Machine &machine)
        : isa(isa), config(settings.engineConfig()), instructions(config),
          harts(settings.number("cores"), Hart(config, domains)),
          prices(settings), memory(machine), shadowTables(memory),
          traces(settings.text("traces")),
          recorder(settings, machine, memory, harts, bills),
          kernel(isa, config, settings, machine, memory, harts, tlbs, recorder,
                 traces)
    {
        for (Hart &hart : harts)
            tlbs.emplace_back(settings, shadowTables, hart,
                              bills.emplace_back(prices, hart.counters));
    }

    /** The kernel has served a core, in no time of its own. A recorded path
     * pays for its own return, and one of a program's is no trap at all. */
    void payForTrap(CoreId core, Cycle since)
    {
        const Replayer &replayer = kernel.replays();
        const bool replaying = replayer.next(core);
        if (!replaying || replayer.inKernelPath(core))
            bills[core].note(Priced::Trap, since);
        if (!replaying)
            bills[core].note(Priced::TrapReturn, since);
    }

    static void transfer(Archive &archive, Hart &hart)
    {
        archive(hart.regs, hart.cache);
        const std::size_t kept = archive.has(Archive::OwnSyscalls)
                                     ? NumCounters
                                     : raw(Counter::Syscalls);
        for (std::size_t i = 0; i < kept; ++i)
            archive(hart.counters.values[i]);
    }

    /** Tables in a checkpoint's memory suit only the engine they were for. */
    void checkShape(Archive &archive) const
    {
        const std::array<Word, 4> shape{harts.size(), config.entries,
                                        config.linkDepth,
                                        config.radixCapabilities};
        auto saved = shape;
        archive(saved);
        if (saved != shape) {
            throw std::runtime_error(
                "the checkpoint was made with other values of cores, "
                "xpc.entries, xpc.link_depth or xpc.cap_table");
        }
    }

    /** For a checkpoint. Like gem5's caches, the TLBs and APL caches come back
     * empty. */
    void transfer(Archive &archive)
    {
        checkShape(archive);
        for (Hart &hart : harts)
            transfer(archive, hart);
        archive(domains, memory, shadowTables, recorder, kernel);
    }

    const Isa isa;
    const Config config;
    const InstructionSet instructions;
    SharedDomains domains;
    std::vector<Hart> harts;
    const Prices prices;
    std::deque<Bill> bills;
    KernelMemory memory;
    ShadowTables shadowTables;
    std::deque<TlbModel> tlbs;
    const TraceImage traces;
    Recorder recorder;
    Kernel kernel;
};

} // namespace xpc

#endif // XPC_SIM_SIMULATION_HH
