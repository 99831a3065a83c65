#include "sim/xpc/syscalls/event_files.hh"

#include <sys/epoll.h>

#include <algorithm>

#include "sim/xpc/syscalls/call.hh"

namespace xpc
{

namespace
{

constexpr Word FullCounter = ~Word{0} - 1;

Answer
give(Word value, char *to)
{
    std::memcpy(to, &value, sizeof(value));
    return sizeof(value);
}

} // anonymous namespace

Answer
CounterFile::read(Call &, char *to, Word most)
{
    require(most >= sizeof(value), EINVAL);
    if (value == 0)
        return -EAGAIN;
    const Word taken = semaphore ? 1 : value;
    value -= taken;
    return give(taken, to);
}

Answer
CounterFile::write(Call &, std::string_view bytes)
{
    Word more = 0;
    require(bytes.size() == sizeof(more), EINVAL);
    std::memcpy(&more, bytes.data(), sizeof(more));
    require(more <= FullCounter, EINVAL);
    if (more > FullCounter - value)
        return -EAGAIN;
    value += more;
    ++writes;
    return sizeof(more);
}

unsigned
CounterFile::events(Cycle)
{
    return (value ? POLLIN : 0) | (value < FullCounter ? POLLOUT : 0);
}

Answer
TimerFile::read(Call &call, char *to, Word most)
{
    require(most >= sizeof(unread), EINVAL);
    return events(call.now()) ? give(std::exchange(unread, 0), to) : -EAGAIN;
}

unsigned
TimerFile::events(Cycle now)
{
    const Word count = timer.expiries(now);
    unread += count;
    total += count;
    return unread ? POLLIN : 0;
}

unsigned
Epoll::Interest::due(Cycle now) const
{
    const auto watched = file.lock();
    if (!watched)
        return 0;
    const unsigned ready = watched->events(now) & wanted;
    return wanted & EPOLLET && reported == watched->news() ? 0 : ready;
}

unsigned
Epoll::events(Cycle now)
{
    return std::any_of(interests.begin(), interests.end(),
                       [&](const auto &at) { return at.second.due(now); })
               ? POLLIN
               : 0;
}

Word
Epoll::news() const
{
    Word sum = 0;
    for (const auto &[fd, interest] : interests) {
        if (const auto watched = interest.file.lock())
            sum += watched->news();
    }
    return sum;
}

bool
Epoll::reaches(const File &other) const
{
    return this == &other ||
           std::any_of(
               interests.begin(), interests.end(), [&](const auto &at) {
                   const auto inner =
                       std::dynamic_pointer_cast<Epoll>(at.second.file.lock());
                   return inner && inner->reaches(other);
               });
}

} // namespace xpc
