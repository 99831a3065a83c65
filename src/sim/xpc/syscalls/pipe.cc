#include "sim/xpc/syscalls/pipe.hh"

#include <climits>

namespace xpc
{

void
Channel::put(std::string_view bytes, const std::string &from)
{
    messages.push_back({std::string(bytes), from});
    size += bytes.size();
    ++puts;
}

Word
Channel::take(char *to, Word most, bool peek)
{
    Word done = 0;
    for (auto at = messages.begin(); at != messages.end() && done < most; ++at)
        done += at->bytes.copy(to + done, most - done);
    if (peek)
        return done;
    for (Word left = done; left > 0;) {
        std::string &first = messages.front().bytes;
        const Word part = std::min<Word>(left, first.size());
        left -= part;
        if (first.erase(0, part).empty())
            messages.pop_front();
    }
    size -= done;
    ++takes;
    return done;
}

Answer
Pipe::read(Call &, char *to, Word most)
{
    if (in->size == 0 && in->hasWriter && most != 0)
        return -EAGAIN;
    return static_cast<Answer>(in->take(to, most));
}

Answer
Pipe::write(Call &, std::string_view bytes)
{
    if (bytes.empty())
        return 0;
    if (!out->hasReader || !out->hasWriter)
        return -EPIPE;
    // A short write is never split.
    if (out->room() < (bytes.size() <= PIPE_BUF ? bytes.size() : 1))
        return -EAGAIN;
    bytes = bytes.substr(0, out->room());
    out->put(bytes);
    return static_cast<Answer>(bytes.size());
}

unsigned
Pipe::events(Cycle)
{
    if (in)
        return (in->size ? POLLIN : 0) | (in->hasWriter ? 0 : POLLHUP);
    return (out->room() >= PIPE_BUF ? POLLOUT : 0) |
           (out->hasReader ? 0 : POLLERR);
}

void
Pipe::shut(bool reading, bool writing)
{
    if (reading && in) {
        in->hasReader = false;
        ++in->takes;
    }
    if (writing && out) {
        out->hasWriter = false;
        ++out->puts;
    }
}

} // namespace xpc
