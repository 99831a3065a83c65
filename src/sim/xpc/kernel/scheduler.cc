#include "sim/xpc/kernel/scheduler.hh"

#include <algorithm>
#include <set>

namespace xpc
{

Thread *
Scheduler::current(CoreId core)
{
    return queues[core].empty() ? nullptr : &threads[queues[core].front()];
}

void
Scheduler::charge(CoreId core)
{
    Cycle &charged = shifts[core].charged;
    const Cycle now = std::max(simulator.now(), charged);
    if (Thread *thread = current(core)) {
        thread->posix.cpuTime += now - charged;
        used[thread->home] += now - charged;
    }
    charged = now;
}

void
Scheduler::endShift(CoreId core)
{
    charge(core);
    shifts[core].ends.reset();
    shifts[core].interrupted &= contended(core);
}

void
Scheduler::makeReady(Thread &thread)
{
    if (thread.state == Thread::State::Ready)
        return;
    if (queues[thread.core].empty())
        endShift(thread.core);
    thread.state = Thread::State::Ready;
    queues[thread.core].push_back(thread.id);
}

void
Scheduler::stop(Thread &thread, Thread::State why)
{
    if (current(thread.core) == &thread)
        endShift(thread.core);
    auto &queue = queues[thread.core];
    queue.erase(std::remove(queue.begin(), queue.end(), thread.id),
                queue.end());
    thread.state = why;
}

void
Scheduler::stop(Thread &thread, const Hold &why)
{
    stop(thread, why.state());
    thread.awaited = why.name;
}

void
Scheduler::yield(CoreId core)
{
    endShift(core);
    auto &queue = queues[core];
    std::rotate(queue.begin(), queue.begin() + 1, queue.end());
}

void
Scheduler::handOver(Thread &from, const Hold &why, Thread &to)
{
    stop(from, why);
    to.core = from.core;
    to.state = Thread::State::Ready;
    queues[to.core].push_front(to.id);
}

void
Scheduler::move(Thread &thread, CoreId core)
{
    const Thread::State state = thread.state;
    stop(thread,
         state == Thread::State::Ready ? Thread::State::Unstarted : state);
    thread.core = core;
    if (state == Thread::State::Ready)
        makeReady(thread);
}

std::optional<Cycle>
Scheduler::endOfTurn(CoreId core)
{
    std::optional<Cycle> &ends = shifts[core].ends;
    std::set<ProcessId> homes;
    const bool shared =
        contended(core) &&
        (shifts[core].interrupted ||
         std::any_of(queues[core].begin(), queues[core].end(),
                     [&](ThreadId id) {
                         return !homes.insert(threads[id].home).second;
                     }));
    if (!shared)
        ends.reset();
    else if (!ends)
        ends = simulator.now() + turn;
    return ends;
}

Cycle
Scheduler::cpuTime(const Thread &thread)
{
    charge(thread.core);
    return thread.posix.cpuTime;
}

Cycle
Scheduler::cpuTime(ProcessId home)
{
    for (CoreId core = 0; core < cores(); ++core)
        charge(core);
    return used[home];
}

void
Scheduler::transfer(Archive &archive)
{
    archive(queues);
    if (!archive.isFirstFormat())
        archive(shifts, used);
}

bool
Scheduler::anyReady() const
{
    return std::any_of(queues.begin(), queues.end(),
                       [](const auto &queue) { return !queue.empty(); });
}

CoreId
Scheduler::leastLoaded(Word allowed) const
{
    std::vector<unsigned> load(queues.size());
    for (const Thread &thread : threads) {
        if (thread.alive() && thread.state != Thread::State::Serving &&
            thread.state != Thread::State::Idle)
            ++load[thread.core];
    }
    for (CoreId core = 0; core < cores(); ++core) {
        if (!(allowed >> core & 1))
            load[core] = ~0U;
    }
    return std::min_element(load.begin(), load.end()) - load.begin();
}

} // namespace xpc
