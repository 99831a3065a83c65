// Making, copying, controlling and locking descriptors.

#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "sim/xpc/syscalls/call.hh"
#include "sim/xpc/syscalls/event_files.hh"
#include "sim/xpc/syscalls/open_flags.hh"
#include "sim/xpc/syscalls/pipe.hh"

namespace xpc
{

namespace
{

Answer
close(Call &c, Word fd)
{
    if (const auto *file = dynamic_cast<HostFile *>(&c.file(fd)))
        c.task.locks.erase(file->id);
    c.task.files.open.erase(static_cast<int>(fd));
    c.os.stir();
    return 0;
}

Answer
closeRange(Call &c)
{
    constexpr Word OnlyOnExec = 4;
    const auto first = static_cast<unsigned>(c.args[0]);
    const auto last = static_cast<unsigned>(c.args[1]);
    require(first <= last, EINVAL);
    for (const auto &[fd, entry] : std::map(c.task.files.open)) {
        if (fd - first > last - first)
            continue;
        if (c.args[2] & OnlyOnExec)
            c.task.files.at(fd).closeOnExec = true;
        else
            close(c, fd);
    }
    return 0;
}

Answer
duplicate(Call &c, Word flags, int lowest)
{
    return c.install(c.task.files.at(c.args[0]).file, flags, lowest);
}

Answer
duplicateTo(Call &c, Word flags)
{
    const auto file = c.task.files.at(c.args[0]).file;
    const int fd = c.integer(1);
    require(static_cast<Word>(fd) < c.task.limits[RLIMIT_NOFILE][0], EBADF);
    if (fd == c.integer(0))
        return fd;
    if (c.task.files.find(fd))
        close(c, fd);
    return c.install(file, flags & O_CLOEXEC, fd);
}

/** Once a lock has been taken or given up, or could not be had. */
Answer
afterLocking(Call &c, int result, bool waits)
{
    if (result < 0 && waits && (errno == EAGAIN || errno == EACCES))
        return Call::WaitRestartably;
    host(result);
    c.os.stir();
    return 0;
}

// To the host all guests are one process. So each gets a description of its
// own, whose locks conflict with the others'.
int
lockHolder(Call &c, const HostFile &file)
{
    std::shared_ptr<HostFile> &holder = c.task.locks[file.id];
    if (!holder) {
        int fd = open(file.handle().c_str(), O_RDWR | O_CLOEXEC);
        if (fd < 0)
            fd = open(file.handle().c_str(),
                      (file.flags & O_ACCMODE) | O_CLOEXEC);
        holder = std::make_shared<HostFile>(host(fd));
    }
    lseek(holder->fd, lseek(file.fd, 0, SEEK_CUR), SEEK_SET);
    return holder->fd;
}

Answer
lockRange(Call &c, int command)
{
    const auto &file = c.fileOf<HostFile>(c.args[0], EINVAL);
    const int fd = command >= F_OFD_GETLK ? file.fd : lockHolder(c, file);
    auto lock = c.read<struct flock>(c.args[2]);
    lock.l_pid = 0;
    if (command == F_GETLK || command == F_OFD_GETLK) {
        host(fcntl(fd, F_OFD_GETLK, &lock));
        return c.write(c.args[2], lock);
    }
    require(lock.l_type == F_UNLCK ||
                (lock.l_type == F_WRLCK ? file.writable() : file.readable()),
            EBADF);
    return afterLocking(c, fcntl(fd, F_OFD_SETLK, &lock),
                        command == F_SETLKW || command == F_OFD_SETLKW);
}

Answer
lockFile(Call &c)
{
    const int fd = c.fileOf<HostFile>(c.args[0], EINVAL).fd;
    return afterLocking(c, flock(fd, c.integer(1) | LOCK_NB),
                        !(c.args[1] & LOCK_NB));
}

Answer
setFlags(File &file, Word flags)
{
    constexpr int Changeable = O_APPEND | O_NONBLOCK;
    file.flags =
        (file.flags & ~Changeable) | static_cast<int>(flags & Changeable);
    // A standard stream is the other processes' too.
    const auto *hosts = dynamic_cast<HostFile *>(&file);
    return hosts && !hosts->standard
               ? host(fcntl(hosts->fd, F_SETFL, file.flags))
               : 0;
}

Word
pipeSize(Call &c, Word wanted)
{
    const auto &pipe = c.fileOf<Pipe>(c.args[0], EBADF);
    require(pipe.kind() == File::Kind::Pipe, EBADF);
    Channel &channel = *(pipe.in ? pipe.in : pipe.out);
    require(wanted <= 1 << 20, EPERM);
    require(wanted == 0 || wanted >= channel.size, EBUSY);
    c.os.stir();
    return channel.capacity =
               wanted ? alignUp(wanted, PageBytes) : channel.capacity;
}

Answer
control(Call &c)
{
    Descriptors::Entry &entry = c.task.files.at(c.args[0]);
    switch (const int command = c.integer(1)) {
    case F_DUPFD:
    case F_DUPFD_CLOEXEC:
        require(c.args[2] < c.task.limits[RLIMIT_NOFILE][0], EINVAL);
        return duplicate(c, command == F_DUPFD ? 0 : O_CLOEXEC, c.integer(2));
    case F_GETFD: return entry.closeOnExec;
    case F_SETFD: entry.closeOnExec = c.args[2] & FD_CLOEXEC; return 0;
    case F_GETFL: return entry.file->flags & ~UnportableFlags;
    case F_SETFL:
        return c.args[2] & O_ASYNC ? c.unsupported("O_ASYNC")
                                   : setFlags(*entry.file, c.args[2]);
    case F_GETLK:
    case F_SETLK:
    case F_SETLKW:
    case F_OFD_GETLK:
    case F_OFD_SETLK:
    case F_OFD_SETLKW: return lockRange(c, command);
    case F_GETPIPE_SZ: return static_cast<Answer>(pipeSize(c, 0));
    case F_SETPIPE_SZ:
        return static_cast<Answer>(pipeSize(c, std::max<Word>(c.args[2], 1)));
    default: return c.unsupported("fcntl command " + std::to_string(command));
    }
}

Answer
unread(Call &c, File &file)
{
    int count = 0;
    if (const auto *pipe = dynamic_cast<Pipe *>(&file); pipe && pipe->in)
        count = static_cast<int>(pipe->in->size);
    else if (!pipe)
        host(
            ioctl(c.fileOf<HostFile>(c.args[0], ENOTTY).fd, FIONREAD, &count));
    return c.write(c.args[2], count);
}

/** No file is a terminal, so that buffering does not depend on the host's. */
Answer
controlDevice(Call &c)
{
    Descriptors::Entry &entry = c.task.files.at(c.args[0]);
    File &file = *entry.file;
    switch (c.integer(1)) {
    case FIONREAD: return unread(c, file);
    case FIONBIO:
        return setFlags(file, c.read<int>(c.args[2])
                                  ? file.flags | O_NONBLOCK
                                  : file.flags & ~O_NONBLOCK);
    case FIOCLEX:
    case FIONCLEX: entry.closeOnExec = c.integer(1) == FIOCLEX; return 0;
    default: return -ENOTTY;
    }
}

Answer
makePipe(Call &c, Word flags)
{
    require(!(flags & ~Word{O_CLOEXEC | O_NONBLOCK}), EINVAL);
    const auto reader = std::make_shared<Pipe>(),
               writer = std::make_shared<Pipe>();
    reader->in = writer->out = std::make_shared<Channel>();
    reader->flags = O_RDONLY;
    writer->flags = O_WRONLY;
    return c.installPair(reader, writer, flags, c.args[0]);
}

Answer
makeCounter(Call &c, Word flags)
{
    const auto counter = std::make_shared<CounterFile>();
    counter->value = static_cast<unsigned>(c.args[0]);
    counter->semaphore = flags & EFD_SEMAPHORE;
    return c.install(counter, flags);
}

} // anonymous namespace

Call::Rows
descriptorCalls()
{
    using C = Call &;
    return {
        {{57, 3}, [](C c) { return close(c, c.args[0]); }},
        {{436, 436}, closeRange},
        {{23, 32}, [](C c) { return duplicate(c, 0, 0); }},
        {{NotHere, 33}, [](C c) { return duplicateTo(c, 0); }},
        {{24, 292},
         [](C c) {
             require(c.integer(0) != c.integer(1), EINVAL);
             return duplicateTo(c, c.args[2]);
         }},
        {{25, 72}, control},
        {{29, 16}, controlDevice},
        {{32, 73}, lockFile},
        {{59, 293}, [](C c) { return makePipe(c, c.args[1]); }},
        {{NotHere, 22}, [](C c) { return makePipe(c, 0); }},
        {{19, 290}, [](C c) { return makeCounter(c, c.args[1]); }},
        {{NotHere, 284}, [](C c) { return makeCounter(c, 0); }},
        {{279, 319}, // memfd_create
         [](C c) -> Answer {
             c.string(c.args[0]);
             return c.install(HostFile::holding(""),
                              c.args[1] & MFD_CLOEXEC ? O_CLOEXEC : 0);
         }},
    };
}

} // namespace xpc
