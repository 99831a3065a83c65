#include "sim/xpc/syscalls/file.hh"

#include "sim/xpc/syscalls/event_files.hh"
#include "sim/xpc/syscalls/host_file.hh"
#include "sim/xpc/syscalls/own_files.hh"
#include "sim/xpc/syscalls/socket.hh"

namespace xpc
{

std::shared_ptr<File>
File::make(Kind kind)
{
    switch (kind) {
    case Kind::Host: return std::make_shared<HostFile>();
    case Kind::Random: return std::make_shared<RandomFile>();
    case Kind::Listing: return std::make_shared<Listing>();
    case Kind::Pipe: return std::make_shared<Pipe>();
    case Kind::Socket: return std::make_shared<Socket>();
    case Kind::Counter: return std::make_shared<CounterFile>();
    case Kind::Timer: return std::make_shared<TimerFile>();
    case Kind::Epoll: return std::make_shared<Epoll>();
    }
    throw std::runtime_error("xpc's saved state is damaged");
}

Descriptors::Entry &
Descriptors::at(Word fd)
{
    const auto found = open.find(static_cast<int>(fd));
    require(found != open.end(), EBADF);
    return found->second;
}

std::shared_ptr<File>
Descriptors::find(Word fd) const
{
    const auto found = open.find(static_cast<int>(fd));
    return found == open.end() ? nullptr : found->second.file;
}

int
Descriptors::add(Entry entry, Word limit, int lowest)
{
    for (auto at = open.lower_bound(lowest);
         at != open.end() && at->first == lowest; ++at)
        ++lowest;
    require(static_cast<Word>(lowest) < limit, EMFILE);
    open[lowest] = std::move(entry);
    return lowest;
}

} // namespace xpc
