#include "sim/xpc/syscalls/futexes.hh"

#include <linux/futex.h>

#include <algorithm>

namespace xpc
{

namespace
{

using Value = std::uint32_t;
using Key = std::pair<ProcessId, VirtAddr>;

constexpr Value AnyBits = FUTEX_BITSET_MATCH_ANY;

int
commandOf(Word operation)
{
    return static_cast<int>(operation) & FUTEX_CMD_MASK;
}

Key
keyOf(Call &c, Word address)
{
    require(address % sizeof(Value) == 0, EINVAL);
    const auto region = c.space.regionAt(address);
    if (region && region->file && region->shared) {
        if (const auto frame = c.space.translate(VirtAddr{address}))
            return {ProcessId{}, VirtAddr{raw(*frame)}};
    }
    return {c.process.id, VirtAddr{address}};
}

std::vector<Thread *>
waiters(Call &c, Word address, Word most, Value bits = AnyBits)
{
    const Key key = keyOf(c, address);
    std::vector<Thread *> found;
    for (Thread &thread : c.os.threads) {
        const FutexWait &wait = thread.futex;
        if (thread.state == Thread::State::AwaitingFutex &&
            Key(wait.process, wait.address) == key && wait.bits & bits)
            found.push_back(&thread);
    }
    std::sort(found.begin(), found.end(), [](const auto *a, const auto *b) {
        return a->futex.ticket < b->futex.ticket;
    });
    found.resize(std::min<Word>(found.size(), static_cast<Value>(most)));
    return found;
}

Answer
wake(Call &c, Word address, Word most, Value bits = AnyBits)
{
    const auto woken = waiters(c, address, most, bits);
    for (Thread *thread : woken)
        c.os.finish(*thread, 0);
    return static_cast<Answer>(woken.size());
}

/** The answer is given now, so that waking changes no register, and takes no
 * longer than on stock gem5. */
Answer
sleep(Call &c, Value bits, bool relative)
{
    std::optional<Cycle> expires;
    if (c.args[3]) {
        const auto time = c.read<Timespec>(c.args[3]);
        expires = relative ? c.now() + c.os.clocks.cyclesIn(time)
                           : c.os.clocks.readingAt({}, time);
    }
    const auto [process, address] = keyOf(c, c.args[0]);
    c.thread.futex = {process, address, bits, c.os.tickets++, expires};
    Word &result = c.thread.registers.gprs[c.os.convention.result];
    if (!expires || c.thread.posix.wait.forLock)
        c.thread.posix.wait.restartWith = result;
    result = 0;
    c.os.scheduler.stop(c.thread, Thread::State::AwaitingFutex);
    return Call::Answered;
}

Answer
wait(Call &c, Value bits, bool relative)
{
    require(bits != 0, EINVAL);
    return c.read<Value>(c.args[0]) == static_cast<Value>(c.args[2])
               ? sleep(c, bits, relative)
               : -EAGAIN;
}

Answer
requeue(Call &c)
{
    const Key to = keyOf(c, c.args[4]);
    const Answer woken = wake(c, c.args[0], c.args[2]);
    const auto moved = waiters(c, c.args[0], c.args[3]);
    for (Thread *thread : moved)
        std::tie(thread->futex.process, thread->futex.address) = to;
    return woken + static_cast<Answer>(moved.size());
}

Answer
changeAndWake(Call &c)
{
    const auto code = static_cast<Value>(c.args[5]);
    int operand = static_cast<int>(code << 8) >> 20;
    const int bound = static_cast<int>(code << 20) >> 20;
    if (code >> 28 & FUTEX_OP_OPARG_SHIFT)
        operand = static_cast<int>(1U << (operand & 31));
    const int old = c.read<int>(c.args[4]);
    const std::array results{
        operand, static_cast<int>(static_cast<Value>(old) + operand),
        old | operand, old & ~operand, old ^ operand};
    const std::array holds{old == bound, old != bound,  (old < bound),
                           old <= bound, (old > bound), old >= bound};
    const Value change = code >> 28 & 7, test = code >> 24 & 15;
    require(change < results.size() && test < holds.size(), ENOSYS);
    c.write(c.args[4], results[change]);
    const Answer woken = wake(c, c.args[0], c.args[2]);
    return woken + (holds[test] ? wake(c, c.args[4], c.args[3]) : 0);
}

/** Locks that inherit priority. All threads have the same, so they are only
 * locks that the kernel hands over. */
Answer
lock(Call &c, bool may_wait)
{
    const auto word = c.read<Value>(c.args[0]);
    const Value owner = word & FUTEX_TID_MASK;
    if (owner == 0) {
        const bool more = !waiters(c, c.args[0], 1).empty();
        return c.write(c.args[0], static_cast<Value>(c.thread.tid) |
                                      (word & FUTEX_OWNER_DIED) |
                                      (more ? FUTEX_WAITERS : 0));
    }
    require(owner != c.thread.tid, EDEADLK);
    require(c.os.threadWith(owner), ESRCH);
    c.write(c.args[0], word | FUTEX_WAITERS);
    c.thread.posix.wait.forLock = true;
    return may_wait ? sleep(c, AnyBits, false) : -EAGAIN;
}

void
handOver(Call &c, Word address, Value marks)
{
    const auto next = waiters(c, address, 1);
    if (!next.empty()) {
        marks |= static_cast<Value>(next[0]->tid) | FUTEX_WAITERS;
        c.os.finish(*next[0], 0);
    }
    c.write(address, marks);
}

Answer
futex(Call &c)
{
    const auto third = static_cast<Value>(c.args[5]);
    switch (commandOf(c.args[1])) {
    case FUTEX_WAIT: return wait(c, AnyBits, true);
    case FUTEX_WAIT_BITSET: return wait(c, third, false);
    case FUTEX_WAKE: return wake(c, c.args[0], c.args[2]);
    case FUTEX_WAKE_BITSET: return wake(c, c.args[0], c.args[2], third);
    case FUTEX_CMP_REQUEUE:
        return c.read<Value>(c.args[0]) == third ? requeue(c) : -EAGAIN;
    case FUTEX_REQUEUE: return requeue(c);
    case FUTEX_WAKE_OP: return changeAndWake(c);
    case FUTEX_LOCK_PI: return lock(c, true);
    case FUTEX_TRYLOCK_PI: return lock(c, false);
    case FUTEX_UNLOCK_PI:
        require((c.read<Value>(c.args[0]) & FUTEX_TID_MASK) == c.thread.tid,
                EPERM);
        handOver(c, c.args[0], 0);
        return 0;
    default:
        return c.unsupported("futex operation " +
                             std::to_string(commandOf(c.args[1])));
    }
}

struct RobustList
{
    Word first, offset, pending;
};

/** The low bit of an entry marks a lock that the kernel hands over. */
void
abandonLock(Call &c, Word entry, Word offset)
{
    const Word address = (entry & ~Word{1}) + offset;
    const auto word = c.read<Value>(address);
    if ((word & FUTEX_TID_MASK) != c.thread.tid)
        return;
    if (entry & 1)
        return handOver(c, address, FUTEX_OWNER_DIED);
    c.write<Value>(address, (word & FUTEX_WAITERS) | FUTEX_OWNER_DIED);
    wake(c, address, 1);
}

void
abandonLocks(Call &c, Word head)
{
    const auto list = c.read<RobustList>(head);
    Word entry = list.first;
    for (int i = 0; i < ROBUST_LIST_LIMIT && (entry & ~Word{1}) != head; ++i) {
        abandonLock(c, entry, list.offset);
        entry = c.read<Word>(entry & ~Word{1});
    }
    if (list.pending)
        abandonLock(c, list.pending, list.offset);
}

} // anonymous namespace

bool
futexChangesWord(Word operation)
{
    const int command = commandOf(operation);
    return command >= FUTEX_WAKE_OP && command <= FUTEX_TRYLOCK_PI;
}

void
releaseFutexes(Call &call)
{
    // The thread ends even if its memory has gone.
    const auto attempt = [](auto action) {
        try {
            action();
        } catch (const CallError &) {
            return;
        }
    };
    if (const Word head = call.thread.posix.robustList)
        attempt([&] { abandonLocks(call, head); });
    if (const Word address = raw(call.thread.clearOnExit)) {
        attempt([&] {
            call.write(address, Value{0});
            wake(call, address, 1);
        });
    }
}

Call::Rows
futexCalls()
{
    using C = Call &;
    return {
        {FutexCall, futex},
        {{99, 273}, // set_robust_list
         [](C c) -> Answer {
             require(c.args[1] == sizeof(RobustList), EINVAL);
             if (!c.os.supervisor.inCall(c.thread))
                 c.thread.posix.robustList = c.args[0];
             return 0;
         }},
        {{100, 274}, // get_robust_list
         [](C c) {
             require(c.args[0] == 0 || c.args[0] == c.thread.tid, EPERM);
             c.write(c.args[1], c.thread.posix.robustList);
             return c.write(c.args[2], sizeof(RobustList));
         }},
    };
}

} // namespace xpc
