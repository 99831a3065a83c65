#ifndef XPC_SIM_SYSCALLS_PIPE_HH
#define XPC_SIM_SYSCALLS_PIPE_HH

#include <sys/stat.h>

#include <deque>

#include "sim/xpc/syscalls/file.hh"

namespace xpc
{

/** Bytes on their way in one direction. */
struct Channel
{
    using Base = Channel;

    struct Message
    {
        std::string bytes;
        /** The sender's address. */
        std::string from;

        void transfer(Archive &archive) { archive(bytes, from); }
    };

    Word room() const { return capacity - std::min(size, capacity); }
    void put(std::string_view bytes, const std::string &from = "");
    /** As a stream. With `peek`, the bytes stay. */
    Word take(char *to, Word most, bool peek = false);

    void transfer(Archive &archive)
    {
        archive(messages, size, capacity, hasReader, hasWriter, puts, takes);
    }

    std::deque<Message> messages;
    Word size = 0, capacity = 64 << 10;
    bool hasReader = true, hasWriter = true;
    /** An end that closes counts as one of each. */
    Word puts = 0, takes = 0;
};

/** One end of a pipe, which has one channel, or of a connection, with two. */
class Pipe : public File
{
  public:
    ~Pipe() override { shut(true, true); }

    Kind kind() const override { return Kind::Pipe; }
    std::string name() const override { return "pipe:[1]"; }
    unsigned mode() const override { return S_IFIFO | 0600; }

    Answer read(Call &call, char *to, Word most) override;
    Answer write(Call &call, std::string_view bytes) override;
    unsigned events(Cycle now) override;
    Word news() const override
    {
        return (in ? in->puts : 0) + (out ? out->takes : 0);
    }

    void shut(bool reading, bool writing);

    void transfer(Archive &archive) override { archive(flags, in, out); }

    std::shared_ptr<Channel> in, out;
};

} // namespace xpc

#endif // XPC_SIM_SYSCALLS_PIPE_HH
