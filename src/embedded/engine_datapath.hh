#ifndef XPC_EMBEDDED_ENGINE_DATAPATH_HH
#define XPC_EMBEDDED_ENGINE_DATAPATH_HH

#include <cstring>

#include "embedded/physical_memory.hh"
#include "embedded/timing/pipeline.hh"
#include "mem/xpc_engine/encoding.hh"
#include "mem/xpc_engine/interpreter.hh"

namespace xpc
{

/** Thrown for a step whose physical address is outside memory. */
struct BusError : std::exception
{
    BusError(Cause cause, PhysAddr address) : cause(cause), address(address) {}

    Cause cause;
    PhysAddr address;
};

/** Runs one XPC instruction's steps against memory, and times each. */
class EngineDatapath : public Datapath
{
  public:
    EngineDatapath(Isa isa, Encoding encoding, PhysicalMemory &memory,
                   Pipeline &pipeline)
        : isa(isa), encoding(encoding), memory(memory), pipeline(pipeline)
    {}

    unsigned number(unsigned role) const
    {
        return gprNumber(isa, static_cast<Gpr>(role), encoding.operand);
    }

    void access(const Step &step, PhysAddr address, Words &words) override
    {
        if (raw(address) > memory.size() - step.bytes())
            throw BusError{step.writes() ? Cause::Store : Cause::Load,
                           address};
        const Words written = words;
        std::memcpy(words.data(), memory.host(address), step.bytes());
        if (step.writes())
            std::memcpy(memory.host(address), written.data(), step.bytes());
        pipeline.access({VirtAddr{}, address, step.writes(), false},
                        sources(step.uses), results(step),
                        step.blocking || step.exchanges());
    }

    void pass(const Step &step) override
    {
        if (step.accessesMemory())
            pipeline.skipAccess(sources(step.uses), results(step));
        else
            pipeline.compute(Unit::Alu, sources(step.uses), {});
    }

    void commit(const Commit &commit)
    {
        Uses uses = commit.resultUses;
        uses.gprs |= commit.retireUses.gprs;
        SlotList writes;
        for (const auto &result : commit.results)
            addGpr(writes, raw(result.first));
        pipeline.compute(Unit::Alu, sources(uses), writes);
        if (commit.redirects)
            pipeline.redirect();
    }

  private:
    void addGpr(SlotList &list, unsigned role) const
    {
        if (number(role) != ZeroRegister)
            list.add(number(role));
    }

    SlotList sources(const Uses &uses) const
    {
        SlotList list;
        for (unsigned role = 0; role < NumGprs; ++role) {
            if (uses.gprs[role])
                addGpr(list, role);
        }
        for (unsigned value = 0; uses.values.to_ulong() >> value; ++value) {
            if (uses.values[value])
                list.add(slot::Value + value);
        }
        return list;
    }

    static SlotList results(const Step &step)
    {
        SlotList list;
        for (unsigned i = 0; i < step.numValues; ++i)
            list.add(slot::Value + step.firstValue + i);
        return list;
    }

    static_assert(slot::Value + MaxValues <= slot::Count);

    Isa isa;
    Encoding encoding;
    PhysicalMemory &memory;
    Pipeline &pipeline;
};

} // namespace xpc

#endif // XPC_EMBEDDED_ENGINE_DATAPATH_HH
