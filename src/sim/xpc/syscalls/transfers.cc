#include "sim/xpc/syscalls/transfers.hh"

#include <sys/socket.h>

#include <climits>

namespace xpc
{

namespace
{

/** At a time. No message is so long. */
constexpr Word Chunk = 1 << 20;
/** As on Linux. */
constexpr Word MaxTransfer = 0x7ffff000;

Word
sizeOf(const Buffers &buffers)
{
    Word total = 0;
    for (const Buffer &buffer : buffers) {
        require(static_cast<Answer>(buffer.size) >= 0, EINVAL);
        total = std::min(total + buffer.size, MaxTransfer);
    }
    return total;
}

/** The next chunk, up to the first byte that the thread cannot reach. */
Buffers
nextChunk(const Call &call, const Buffers &buffers, Access access)
{
    Buffers chunk;
    Word skip = call.thread.posix.wait.progress;
    Word left = std::min(Chunk, sizeOf(buffers) - skip);
    for (Buffer buffer : buffers) {
        const Word done = std::min(skip, buffer.size);
        skip -= done;
        const Word size = std::min(buffer.size - done, left);
        chunk.push_back({buffer.base + done,
                         call.extent(buffer.base + done, size, access)});
        left -= size;
        if (chunk.back().size < size) {
            require(sizeOf(chunk) != 0 || call.thread.posix.wait.progress,
                    EFAULT);
            break;
        }
    }
    return chunk;
}

/** The bytes that were moved count for more than a failure that follows. */
Answer
outcome(const Call &call, const File &file, Answer last, bool writing,
        Word flags)
{
    const auto progress = static_cast<Answer>(call.thread.posix.wait.progress);
    if (last == -EAGAIN && !(call.interrupted && progress)) {
        last = waitFor(call, file, writing, flags);
        if (last != -EAGAIN)
            return last;
    }
    return progress || last >= 0 ? progress : last;
}

} // anonymous namespace

Buffers
buffersAt(const Call &call, Word address, Word count)
{
    require(count <= IOV_MAX, EINVAL);
    Buffers buffers(count);
    call.copy(address, buffers.data(), count * sizeof(Buffer), Access::Load);
    return buffers;
}

Answer
waitFor(const Call &call, const File &file, bool writing, Word flags)
{
    const auto patience = file.patience(writing);
    call.waitAtMost(patience);
    if (file.flags & O_NONBLOCK || flags & MSG_DONTWAIT || call.timeIsUp())
        return -EAGAIN;
    return patience ? Call::Wait : Call::WaitRestartably;
}

Answer
receive(Call &call, File &file, const Buffers &buffers, Word flags,
        const std::function<Answer(char *, Word)> &read)
{
    require(file.readable(), EBADF);
    const bool hosts = file.kind() == File::Kind::Host;
    Word &progress = call.thread.posix.wait.progress;
    for (;;) {
        const Buffers chunk = nextChunk(call, buffers, Access::Store);
        std::string bytes(sizeOf(chunk), '\0');
        const Answer count = read(bytes.data(), bytes.size());
        if (count < 0)
            return outcome(call, file, count, false, flags);
        // A datagram may have been longer than the buffers.
        Word done = 0;
        for (const Buffer &buffer : chunk) {
            const Word part = std::min<Word>(buffer.size, count - done);
            call.copy(buffer.base, &bytes[done], part, Access::Store);
            done += part;
        }
        progress += count;
        if (!hosts && !(flags & MSG_PEEK))
            call.os.stir();
        const bool never_waits = hosts || file.kind() == File::Kind::Random;
        const bool more =
            flags & MSG_WAITALL || (done == Chunk && never_waits);
        if (count == 0 || !more || progress >= sizeOf(buffers))
            return static_cast<Answer>(progress);
    }
}

Answer
transmit(Call &call, File &file, const Buffers &buffers, Word flags,
         const std::function<Answer(std::string_view)> &write)
{
    require(file.writable(), EBADF);
    const bool hosts = file.kind() == File::Kind::Host;
    Word &progress = call.thread.posix.wait.progress;
    for (;;) {
        std::string bytes;
        for (const Buffer &buffer : nextChunk(call, buffers, Access::Load))
            bytes += call.bytes(buffer.base, buffer.size);
        const Answer count = write(bytes);
        if (count == -EPIPE && !(flags & MSG_NOSIGNAL))
            call.os.signals.send(call.process, &call.thread, {SIGPIPE});
        if (count < 0)
            return outcome(call, file, count, true, flags);
        progress += count;
        if (!hosts)
            call.os.stir();
        if (count == 0 || progress >= sizeOf(buffers))
            return static_cast<Answer>(progress);
    }
}

} // namespace xpc
