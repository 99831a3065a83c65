#include "sim/xpc/syscalls/task.hh"

namespace xpc
{

Task::Task(Launch given)
    : launch(std::move(given)), directory(launch.directory)
{
    limits.fill({RLIM_INFINITY, RLIM_INFINITY});
    limits[RLIMIT_STACK][0] = 8 << 20;
    limits[RLIMIT_CORE][0] = 0;
    limits[RLIMIT_NOFILE] = {1024, 4096};
    for (int fd = 0; fd < 3; ++fd) {
        streams[fd] = std::make_shared<HostFile>(launch.streams[fd], true);
        files.open[fd] = {streams[fd]};
    }
}

void
Task::transfer(Archive &archive)
{
    archive(streams[0], streams[1], streams[2], directory, umask, files,
            limits, actions, pending, timers, restorer, randomState);
    for (int fd = 0; fd < 3 && archive.isLoading(); ++fd)
        streams[fd]->take(launch.streams[fd]);
}

} // namespace xpc
