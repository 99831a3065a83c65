#include "sim/xpc/futexes.hh"

#include <linux/futex.h>

#include <algorithm>
#include <cerrno>

namespace xpc
{

std::int64_t
Futexes::call(Thread &thread, const Arguments &args, Cycle now)
{
    const ProcessId process = thread.registers.process();
    const VirtAddr address{args[0]};
    const auto third = static_cast<std::uint32_t>(args[5]);
    switch (static_cast<int>(args[1]) & FUTEX_CMD_MASK) {
    case FUTEX_WAIT: return wait(thread, args, ~0U, now);
    case FUTEX_WAIT_BITSET: return wait(thread, args, third, {});
    case FUTEX_WAKE: return wake(process, address, args[2]);
    case FUTEX_WAKE_BITSET: return wake(process, address, args[2], third);
    case FUTEX_CMP_REQUEUE:
        if (const auto refusal = compare(process, address, third))
            return refusal;
        return requeue(process, args);
    case FUTEX_REQUEUE: return requeue(process, args);
    default: return -ENOSYS;
    }
}

std::int64_t
Futexes::compare(ProcessId process, VirtAddr address, Word expected)
{
    const auto value = memory.read<std::uint32_t>(process, address);
    if (!value)
        return -EFAULT;
    return *value == static_cast<std::uint32_t>(expected) ? 0 : -EAGAIN;
}

/** The time-out counts from `since`, or else is a time of day. */
std::int64_t
Futexes::wait(Thread &thread, const Arguments &args, std::uint32_t bits,
              std::optional<Cycle> since)
{
    const ProcessId process = thread.registers.process();
    if (const auto refusal = compare(process, VirtAddr{args[0]}, args[2]))
        return refusal;

    std::optional<Cycle> expires;
    if (args[3]) {
        const auto time =
            memory.read<std::array<Word, 2>>(process, VirtAddr{args[3]});
        if (!time)
            return -EFAULT;
        const double seconds = static_cast<double>((*time)[0]) -
                               (since ? 0 : EpochSeconds) +
                               static_cast<double>((*time)[1]) * 1e-9;
        constexpr double Forever = 1e6; // seconds; gem5's ticks end soon after
        if (seconds < Forever) {
            const double cycles = seconds * static_cast<double>(clockHz);
            expires =
                since.value_or(0) + static_cast<Cycle>(std::max(cycles, 0.0));
        }
    }
    thread.futex = {process, VirtAddr{args[0]}, bits, tickets++, expires};
    scheduler.stop(thread, Thread::State::AwaitingFutex);
    return 0;
}

std::vector<Thread *>
Futexes::waiters(ProcessId process, VirtAddr address, Word most,
                 std::uint32_t bits)
{
    std::vector<Thread *> found;
    for (Thread &thread : threads) {
        const FutexWait &wait = thread.futex;
        if (thread.state == Thread::State::AwaitingFutex &&
            wait.process == process && wait.address == address &&
            (wait.bits & bits)) {
            found.push_back(&thread);
        }
    }
    std::sort(found.begin(), found.end(), [](const auto *a, const auto *b) {
        return a->futex.ticket < b->futex.ticket;
    });
    found.resize(
        std::min<Word>(found.size(), static_cast<std::uint32_t>(most)));
    return found;
}

std::int64_t
Futexes::wake(ProcessId process, VirtAddr address, Word most,
              std::uint32_t bits)
{
    const auto woken = waiters(process, address, most, bits);
    for (Thread *thread : woken)
        scheduler.makeReady(*thread);
    return static_cast<std::int64_t>(woken.size());
}

std::int64_t
Futexes::requeue(ProcessId process, const Arguments &args)
{
    const std::int64_t woken = wake(process, VirtAddr{args[0]}, args[2]);
    const auto moved = waiters(process, VirtAddr{args[0]}, args[3], ~0U);
    for (Thread *thread : moved)
        thread->futex.address = VirtAddr{args[4]};
    return woken + static_cast<std::int64_t>(moved.size());
}

void
Futexes::expire(Cycle now)
{
    for (Thread &thread : threads) {
        if (thread.state == Thread::State::AwaitingFutex &&
            thread.futex.expires.value_or(now + 1) <= now) {
            thread.registers.gprs[convention.result] = -Word{ETIMEDOUT};
            scheduler.makeReady(thread);
        }
    }
}

std::optional<Cycle>
Futexes::nextTimeout() const
{
    std::optional<Cycle> next;
    for (const Thread &thread : threads) {
        const auto expires = thread.futex.expires;
        if (thread.state == Thread::State::AwaitingFutex && expires &&
            (!next || *expires < *next)) {
            next = expires;
        }
    }
    return next;
}

} // namespace xpc
