// Files are the host's, as in gem5's syscall emulation.

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>

#include "embedded/linux/syscall.hh"

namespace xpc
{

namespace
{

using Result = Syscall::Result;

constexpr Word None = SyscallNumbers::None;
constexpr Word Cwd = static_cast<Word>(AT_FDCWD);
/** A longer transfer is cut short, as Linux may do with any. */
constexpr Word MaxTransfer = 256 << 20;

Result
host(Result result)
{
    if (result < 0)
        throw SyscallError{errno};
    return result;
}

int
directory(Syscall &c, Word descriptor)
{
    return static_cast<int>(descriptor) == AT_FDCWD ? AT_FDCWD
                                                    : c.file(descriptor);
}

Result
install(Syscall &c, Result opened, int lowest = 0)
{
    while (c.process.files.count(lowest))
        ++lowest;
    c.process.files[lowest] = static_cast<int>(opened);
    return lowest;
}

/** Fill a guest buffer from `produce`, which is like read. */
template <typename Produce>
Result
fill(Syscall &c, Word address, Word size, Produce produce)
{
    std::vector<char> buffer(std::min(size, MaxTransfer));
    const Result count = host(produce(buffer.data(), buffer.size()));
    c.copy(address, buffer.data(), count, Access::Store);
    return count;
}

Result
readFile(Syscall &c, Word address, Word size, std::optional<off_t> at = {})
{
    const int fd = c.file(c.args[0]);
    return fill(c, address, size, [&](char *to, Word most) {
        return at ? pread(fd, to, most, *at) : read(fd, to, most);
    });
}

Result
writeFile(Syscall &c, Word address, Word size, std::optional<off_t> at = {})
{
    const int fd = c.file(c.args[0]);
    std::vector<char> buffer(std::min(size, MaxTransfer));
    c.copy(address, buffer.data(), buffer.size(), Access::Load);
    return host(at ? pwrite(fd, buffer.data(), buffer.size(), *at)
                   : write(fd, buffer.data(), buffer.size()));
}

template <auto Transfer>
Result
vectored(Syscall &c)
{
    Result total = 0;
    for (Word i = 0; i < c.args[2]; ++i) {
        const auto [base, size] =
            c.read<std::array<Word, 2>>(c.args[1] + 16 * i);
        const Result count = Transfer(c, base, size, {});
        total += count;
        if (static_cast<Word>(count) < size)
            break;
    }
    return total;
}

Result
openAt(Syscall &c, Word from, Word path, Word flags, Word mode)
{
    // Four flags differ between the ISAs. The other two are only hints.
    const bool arm = c.isa == Isa::Arm;
    int host_flags = static_cast<int>(flags & ~Word{0740000});
    host_flags |= flags & (arm ? 040000 : 0200000) ? O_DIRECTORY : 0;
    host_flags |= flags & (arm ? 0100000 : 0400000) ? O_NOFOLLOW : 0;
    return install(c, host(openat(directory(c, from), c.string(path).c_str(),
                                  host_flags, mode)));
}

Result
closeFile(Syscall &c)
{
    const int fd = c.file(c.args[0]);
    c.process.files.erase(static_cast<int>(c.args[0]));
    return host(close(fd));
}

Result
duplicateTo(Syscall &c)
{
    const int copy = static_cast<int>(host(dup(c.file(c.args[0]))));
    const auto target = static_cast<int>(c.args[1]);
    if (c.process.files.count(target))
        close(c.process.files[target]);
    c.process.files[target] = copy;
    return target;
}

Result
control(Syscall &c)
{
    const int fd = c.file(c.args[0]);
    switch (const auto command = static_cast<int>(c.args[1])) {
    case F_DUPFD:
    case F_DUPFD_CLOEXEC:
        return install(c, host(dup(fd)), static_cast<int>(c.args[2]));
    case F_GETFD:
    case F_SETFD:
    case F_GETFL:
    case F_SETFL: return host(fcntl(fd, command, c.args[2]));
    case F_GETLK:
    case F_SETLK: {
        auto lock = c.read<struct flock>(c.args[2]);
        host(fcntl(fd, command, &lock));
        return command == F_GETLK ? c.write(c.args[2], lock) : 0;
    }
    default: return -EINVAL;
    }
}

Result
makePipe(Syscall &c)
{
    // Nothing else runs while the host waits, so a pipe must never block.
    std::array<int, 2> ends{};
    host(pipe2(ends.data(), O_NONBLOCK));
    for (int &end : ends)
        end = static_cast<int>(install(c, end));
    return c.write(c.args[0], ends);
}

Result
statAt(Syscall &c, Word from, const std::string &path, Word to, Word flags)
{
    struct stat s{};
    host(fstatat(directory(c, from), path.c_str(), &s,
                 static_cast<int>(flags)));
    const auto word = [](auto value) { return static_cast<Word>(value); };
    const auto pair = [](Word low, Word high) { return low | high << 32; };
    std::vector<Word> words{s.st_dev, s.st_ino};
    if (c.isa == Isa::Arm) {
        words.insert(words.end(), {pair(s.st_mode, s.st_nlink),
                                   pair(s.st_uid, s.st_gid), s.st_rdev, 0});
    } else {
        words.insert(words.end(), {s.st_nlink, pair(s.st_mode, s.st_uid),
                                   s.st_gid, s.st_rdev});
    }
    // A fixed block size, since libc sizes its buffers by it.
    words.insert(words.end(), {word(s.st_size), PageBytes, word(s.st_blocks)});
    for (const timespec &time : {s.st_atim, s.st_mtim, s.st_ctim})
        words.insert(words.end(), {word(time.tv_sec), word(time.tv_nsec)});
    c.copy(to, words.data(), words.size() * sizeof(Word), Access::Store);
    return 0;
}

Result
readLinkAt(Syscall &c, Word from, Word path, Word to, Word size)
{
    const std::string name = c.string(path);
    return fill(c, to, size, [&](char *buffer, Word most) -> Result {
        if (name == "/proc/self/exe")
            return static_cast<Result>(
                c.process.launch.path.copy(buffer, most));
        return readlinkat(directory(c, from), name.c_str(), buffer, most);
    });
}

Result
workingDirectory(Syscall &c)
{
    return fill(c, c.args[0], c.args[1], [](char *to, Word most) {
        return syscall(SYS_getcwd, to, most);
    });
}

Result
listDirectory(Syscall &c)
{
    return fill(c, c.args[1], c.args[2], [&](char *to, Word most) {
        return syscall(SYS_getdents64, c.file(c.args[0]), to, most);
    });
}

/** A host call that takes a directory, a path and one number. */
template <long Number>
Result
onPath(Syscall &c, Word from, Word path, Word number)
{
    return host(
        syscall(Number, directory(c, from), c.string(path).c_str(), number));
}

template <long Number>
Result
onPathAt(Syscall &c)
{
    return onPath<Number>(c, c.args[0], c.args[1], c.args[2]);
}

/** A host call that takes a descriptor and up to two numbers. */
template <long Number>
Result
onFile(Syscall &c)
{
    return host(syscall(Number, c.file(c.args[0]), c.args[1], c.args[2]));
}

Result
renameAt(Syscall &c, Word from, Word old_path, Word to, Word new_path)
{
    return host(renameat(directory(c, from), c.string(old_path).c_str(),
                         directory(c, to), c.string(new_path).c_str()));
}

} // anonymous namespace

const std::vector<Syscall::Handler> &
fileSyscalls()
{
    using C = Syscall &;
    static const std::vector<Syscall::Handler> table{
        {{63, 0}, [](C c) { return readFile(c, c.args[1], c.args[2]); }},
        {{64, 1}, [](C c) { return writeFile(c, c.args[1], c.args[2]); }},
        {{67, 17},
         [](C c) { return readFile(c, c.args[1], c.args[2], c.args[3]); }},
        {{68, 18},
         [](C c) { return writeFile(c, c.args[1], c.args[2], c.args[3]); }},
        {{65, 19}, vectored<readFile>},
        {{66, 20}, vectored<writeFile>},
        {{56, 257},
         [](C c) {
             return openAt(c, c.args[0], c.args[1], c.args[2], c.args[3]);
         }},
        {{None, 2},
         [](C c) { return openAt(c, Cwd, c.args[0], c.args[1], c.args[2]); }},
        {{57, 3}, closeFile},
        {{62, 8}, onFile<SYS_lseek>},
        {{46, 77}, onFile<SYS_ftruncate>},
        {{82, 74}, onFile<SYS_fsync>},
        {{83, 75}, onFile<SYS_fdatasync>},
        {{52, 91}, onFile<SYS_fchmod>},
        {{23, 32},
         [](C c) { return install(c, host(dup(c.file(c.args[0])))); }},
        {{24, 292}, duplicateTo},
        {{None, 33}, duplicateTo},
        {{25, 72}, control},
        {{29, 16}, [](C) -> Result { return -ENOTTY; }}, // ioctl
        {{59, 293}, makePipe},
        {{None, 22}, makePipe},
        {{79, 262},
         [](C c) {
             return statAt(c, c.args[0], c.string(c.args[1]), c.args[2],
                           c.args[3]);
         }},
        {{80, 5},
         [](C c) {
             return statAt(c, c.args[0], "", c.args[1], AT_EMPTY_PATH);
         }},
        {{None, 4},
         [](C c) {
             return statAt(c, Cwd, c.string(c.args[0]), c.args[1], 0);
         }},
        {{None, 6},
         [](C c) {
             return statAt(c, Cwd, c.string(c.args[0]), c.args[1],
                           AT_SYMLINK_NOFOLLOW);
         }},
        {{78, 267},
         [](C c) {
             return readLinkAt(c, c.args[0], c.args[1], c.args[2], c.args[3]);
         }},
        {{None, 89},
         [](C c) {
             return readLinkAt(c, Cwd, c.args[0], c.args[1], c.args[2]);
         }},
        {{17, 79}, workingDirectory},
        {{61, 217}, listDirectory},
        {{48, 269}, onPathAt<SYS_faccessat>},
        {{34, 258}, onPathAt<SYS_mkdirat>},
        {{35, 263}, onPathAt<SYS_unlinkat>},
        {{None, 21},
         [](C c) {
             return onPath<SYS_faccessat>(c, Cwd, c.args[0], c.args[1]);
         }},
        {{None, 83},
         [](C c) {
             return onPath<SYS_mkdirat>(c, Cwd, c.args[0], c.args[1]);
         }},
        {{None, 84},
         [](C c) {
             return onPath<SYS_unlinkat>(c, Cwd, c.args[0], AT_REMOVEDIR);
         }},
        {{None, 87},
         [](C c) { return onPath<SYS_unlinkat>(c, Cwd, c.args[0], 0); }},
        {{38, 264},
         [](C c) {
             return renameAt(c, c.args[0], c.args[1], c.args[2], c.args[3]);
         }},
        {{None, 82},
         [](C c) { return renameAt(c, Cwd, c.args[0], Cwd, c.args[1]); }},
    };
    return table;
}

} // namespace xpc
