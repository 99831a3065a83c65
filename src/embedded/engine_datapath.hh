#ifndef XPC_EMBEDDED_ENGINE_DATAPATH_HH
#define XPC_EMBEDDED_ENGINE_DATAPATH_HH

#include <cstring>

#include "embedded/physical_memory.hh"
#include "embedded/timing/pipeline.hh"
#include "mem/xpc_engine/encoding.hh"
#include "mem/xpc_engine/interpreter.hh"

namespace xpc
{

/** Runs one XPC instruction's steps against memory, and times each. */
class EngineDatapath : public Datapath
{
  public:
    /** Checks and translates the virtual address of a capability. */
    using Translate =
        std::function<std::variant<PhysAddr, Exception>(Word address, Access)>;

    EngineDatapath(Isa isa, Encoding encoding, PhysicalMemory &memory,
                   Pipeline &pipeline, Translate translate)
        : isa(isa), encoding(encoding), memory(memory), pipeline(pipeline),
          translate(std::move(translate))
    {}

    unsigned number(unsigned role) const
    {
        return gprNumber(isa, static_cast<Gpr>(role), encoding.operand);
    }

    std::optional<Exception> access(const Step &step, Word given,
                                    Words &words) override
    {
        const Access kind = step.writes() ? Access::Store : Access::Load;
        const auto found =
            step.paged ? translate(given, kind) : PhysAddr{given};
        if (const auto *fault = std::get_if<Exception>(&found))
            return *fault;
        const auto address = std::get<PhysAddr>(found);
        if (raw(address) > memory.size() - step.bytes())
            return Exception{causeOf(kind), given};
        const Words written = words;
        std::memcpy(words.data(), memory.host(address), step.bytes());
        if (step.writes())
            std::memcpy(memory.host(address), written.data(), step.bytes());
        const DataAccess made{VirtAddr{given}, address, step.paged};
        pipeline.run(microOpOf(step), &made);
        return {};
    }

    void pass(const Step &step) override { pipeline.run(microOpOf(step)); }

    void commit(const Commit &commit)
    {
        Uses uses = commit.resultUses;
        uses.gprs |= commit.retireUses.gprs;
        Results writes;
        for (const auto &result : commit.results)
            addGpr(writes, raw(result.first));
        if (commit.renames)
            writes.add(slot::Renamed);
        pipeline.run({Work::Alu, sources(uses), writes});
        if (commit.redirects)
            pipeline.redirect();
    }

  private:
    template <typename List>
    void addGpr(List &list, unsigned role) const
    {
        if (number(role) != ZeroRegister)
            list.add(number(role));
    }

    Sources sources(const Uses &uses) const
    {
        Sources list;
        for (unsigned role = 0; role < NumGprs; ++role) {
            if (uses.gprs[role])
                addGpr(list, role);
        }
        if (uses.renamed())
            list.add(slot::Renamed);
        for (unsigned value = 0; uses.values.to_ulong() >> value; ++value) {
            if (uses.values[value])
                list.add(slot::Value + value);
        }
        return list;
    }

    MicroOp microOpOf(const Step &step) const
    {
        MicroOp op{step.writes()           ? Work::Store
                   : step.accessesMemory() ? Work::Load
                                           : Work::Alu,
                   sources(step.uses)};
        for (unsigned i = 0; i < step.numValues; ++i)
            op.writes.add(slot::Value + step.firstValue + i);
        op.size = step.bytes();
        if (step.blocking || step.exchanges())
            op.order = MicroOp::Order::Oldest;
        return op;
    }

    static_assert(slot::Value + MaxValues <= slot::Renamed);

    Isa isa;
    Encoding encoding;
    PhysicalMemory &memory;
    Pipeline &pipeline;
    Translate translate;
};

} // namespace xpc

#endif // XPC_EMBEDDED_ENGINE_DATAPATH_HH
