#include "sim/xpc/scheduler.hh"

#include <algorithm>

namespace xpc
{

Thread *
Scheduler::current(CoreId core)
{
    return queues[core].empty() ? nullptr : &threads[queues[core].front()];
}

void
Scheduler::makeReady(Thread &thread)
{
    if (thread.state == Thread::State::Ready)
        return;
    thread.state = Thread::State::Ready;
    queues[thread.core].push_back(thread.id);
}

void
Scheduler::stop(Thread &thread, Thread::State why)
{
    auto &queue = queues[thread.core];
    queue.erase(std::remove(queue.begin(), queue.end(), thread.id),
                queue.end());
    thread.state = why;
}

void
Scheduler::yield(CoreId core)
{
    auto &queue = queues[core];
    std::rotate(queue.begin(), queue.begin() + 1, queue.end());
}

void
Scheduler::handOver(Thread &from, Thread::State why, Thread &to)
{
    stop(from, why);
    to.core = from.core;
    to.state = Thread::State::Ready;
    queues[to.core].push_front(to.id);
}

bool
Scheduler::anyReady() const
{
    return std::any_of(queues.begin(), queues.end(),
                       [](const auto &queue) { return !queue.empty(); });
}

CoreId
Scheduler::leastLoaded() const
{
    std::vector<unsigned> load(queues.size());
    for (const Thread &thread : threads) {
        if (thread.alive() && thread.state != Thread::State::Serving &&
            thread.state != Thread::State::Receiving &&
            thread.state != Thread::State::Managing)
            ++load[thread.core];
    }
    return std::min_element(load.begin(), load.end()) - load.begin();
}

} // namespace xpc
