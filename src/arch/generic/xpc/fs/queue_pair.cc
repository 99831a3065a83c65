#include "arch/generic/xpc/fs/queue_pair.hh"

#include <cstddef>

#include "arch/generic/xpc/add_on.hh"
#include "mem/xpc_engine/devices/queue_pair.h"
#include "sim/core.hh"

namespace xpc
{

namespace
{

/** How often it looks at the doorbell. A core that sleeps cannot ring it soon.
 */
constexpr Cycle BusyPeriod = 4, IdlePeriod = 256;

struct Ring
{
    Ring(KernelMemory &memory, PhysAddr base, Word offset)
        : memory(memory), start(base + offsetof(qp_memory, queues) + offset)
    {}

    PhysAddr produced() const { return start + offsetof(qp_ring, produced); }
    PhysAddr consumed() const { return start + offsetof(qp_ring, consumed); }
    PhysAddr entry(Word count) const
    {
        return start + offsetof(qp_ring, entries) +
               count % QP_DEPTH * sizeof(qp_work);
    }
    /** Cut to the region, whatever a driver has written. */
    qp_work take(Word count) const
    {
        auto work = memory.read<qp_work>(entry(count));
        work.offset = std::min<unsigned>(work.offset, QP_REGION_BYTES);
        work.length = std::min(work.length, QP_REGION_BYTES - work.offset);
        memory.write(consumed(), count + 1);
        return work;
    }

    KernelMemory &memory;
    const PhysAddr start;
};

} // anonymous namespace

QueuePair::QueuePair(AddOn &add_on)
    : addOn(add_on), event([this] { look(); }, "xpc.nic")
{}

void
QueuePair::attach(PhysAddr memory)
{
    if (event.scheduled())
        addOn.deschedule(event);
    wire.clear();
    sent = received = 0;
    const bool sound =
        addOn.system().isMemAddr(raw(memory)) &&
        addOn.system().isMemAddr(raw(memory) + sizeof(qp_memory));
    base = sound ? memory : PhysAddr{};
    if (attached())
        look();
}

void
QueuePair::send()
{
    const Ring sends(addOn.sim.memory, base, offsetof(qp_queues, sends));
    const Settings &settings = addOn.sim.kernel.settings;
    while (wire.size() < QP_DEPTH &&
           addOn.sim.memory.read(sends.produced()) > sent) {
        const qp_work work = sends.take(sent++);
        const Word bits = Word{work.length} * 8;
        linkFree = std::max(linkFree, gem5::curTick()) +
                   bits * gem5::sim_clock::as_int::us /
                       settings.number("nic.bandwidth");
        wire.push_back({linkFree + settings.number("nic.latency") *
                                       gem5::sim_clock::as_int::ns,
                        std::vector<char>(work.length)});
        addOn.readPhysical(base + work.offset, wire.back().bytes.data(),
                           work.length);
    }
}

bool
QueuePair::deliver(const Message &message)
{
    KernelMemory &memory = addOn.sim.memory;
    const Ring receives(memory, base, offsetof(qp_queues, receives));
    const Ring completions(memory, base, offsetof(qp_queues, completions));
    if (memory.read(receives.produced()) <= received ||
        received - memory.read(completions.consumed()) >= QP_DEPTH)
        return false;
    qp_work work = receives.take(received);
    work.length = std::min<Word>(work.length, message.bytes.size());
    addOn.writePhysical(base + work.offset, message.bytes.data(), work.length);
    memory.write(completions.entry(received), work);
    memory.write(completions.produced(), ++received);
    return true;
}

void
QueuePair::look()
{
    const gem5::Tick now = gem5::curTick();
    send();
    while (!wire.empty() && wire.front().arrival <= now &&
           deliver(wire.front()))
        wire.pop_front();
    bool busy = false;
    for (CoreId id = 0; id < addOn.sim.harts.size(); ++id)
        busy |= addOn.core(id).tc()->status() == gem5::ThreadContext::Active;
    gem5::Tick next = now + addOn.tickOf(busy ? BusyPeriod : IdlePeriod);
    if (!wire.empty() && wire.front().arrival > now)
        next = std::min(next, wire.front().arrival);
    addOn.schedule(event, next);
}

} // namespace xpc
