#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>

#include "embedded/linux/syscall.hh"

namespace xpc
{

namespace
{

using Result = Syscall::Result;

constexpr Word UserLimit = Word{1} << 47;

void
checkRange(Word address, Word size)
{
    if (size == 0 || address % PageBytes != 0)
        throw SyscallError{EINVAL};
    if (size > UserLimit || address > UserLimit - size)
        throw SyscallError{ENOMEM};
}

Word
mapAnywhere(Syscall &c, Word size)
{
    checkRange(0, size);
    if (const auto address = c.process.space.mapAnywhere(size))
        return *address;
    throw SyscallError{ENOMEM};
}

/** A file is copied in: as in gem5, writes to it are never shared. */
Result
map(Syscall &c)
{
    auto [address, size, protection, flags, descriptor, offset] = c.args;
    const int fd = flags & MAP_ANONYMOUS ? -1 : c.file(descriptor);
    if (flags & MAP_FIXED) {
        checkRange(address, size);
        c.process.space.unmap(address, size);
        c.process.space.map(address, size);
    } else {
        address = mapAnywhere(c, size);
    }
    std::array<char, PageBytes> page{};
    for (Word done = 0; fd >= 0 && done < size; done += PageBytes) {
        const auto count = pread(fd, page.data(), PageBytes,
                                 static_cast<off_t>(offset + done));
        if (count <= 0)
            break;
        c.process.space.copy(address + done, page.data(), count,
                             Access::Store);
    }
    return static_cast<Result>(address);
}

Result
unmap(Syscall &c)
{
    checkRange(c.args[0], c.args[1]);
    c.process.space.unmap(c.args[0], c.args[1]);
    return 0;
}

Result
remap(Syscall &c)
{
    const Word old_address = c.args[0];
    checkRange(old_address, c.args[1]);
    checkRange(0, c.args[2]);
    const Word old_size = alignUp(c.args[1], PageBytes);
    const Word new_size = alignUp(c.args[2], PageBytes);
    AddressSpace &space = c.process.space;
    if (new_size <= old_size) {
        space.unmap(old_address + new_size, old_size - new_size);
        return static_cast<Result>(old_address);
    }
    if (c.args[3] != MREMAP_MAYMOVE)
        return -ENOMEM;
    const Word address = mapAnywhere(c, new_size);
    space.move(old_address, address, old_size);
    space.unmap(old_address, old_size);
    return static_cast<Result>(address);
}

Result
setBreak(Syscall &c)
{
    return static_cast<Result>(c.process.space.setBreak(c.args[0]));
}

} // anonymous namespace

const std::vector<Syscall::Handler> &
memorySyscalls()
{
    static const std::vector<Syscall::Handler> table{
        {MmapCall, map},
        {MunmapCall, unmap},
        {MremapCall, remap},
        {{214, 12}, setBreak},
    };
    return table;
}

} // namespace xpc
