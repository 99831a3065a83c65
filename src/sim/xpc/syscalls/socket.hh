#ifndef XPC_SIM_SYSCALLS_SOCKET_HH
#define XPC_SIM_SYSCALLS_SOCKET_HH

#include <sys/socket.h>

#include "sim/xpc/syscalls/pipe.hh"

namespace xpc
{

/**
 * A Unix or IPv4 socket. The guests reach only one another, never the host or
 * its network. An address is the bytes of a struct sockaddr.
 */
class Socket final : public Pipe, public std::enable_shared_from_this<Socket>
{
  public:
    static constexpr Word BufferBytes = 208 << 10;

    static std::shared_ptr<Socket> make(int domain, int type);
    static void join(Socket &a, Socket &b);

    Kind kind() const override { return Kind::Socket; }
    std::string name() const override { return "socket:[1]"; }
    unsigned mode() const override { return S_IFSOCK | 0777; }

    void bind(Call &call, std::string address);
    void listen(Call &call);
    void connect(Call &call, const std::string &address);

    Answer read(Call &call, char *to, Word most) override;
    Answer write(Call &call, std::string_view bytes) override
    {
        return send(call, bytes, "");
    }
    /** Returns the whole length of a message, even if that is more than fits.
     */
    Answer receive(char *to, Word most, bool peek, std::string &from);
    /** To its peer, if the address is empty. */
    Answer send(Call &call, std::string_view bytes,
                const std::string &address);

    std::optional<Cycle> patience(bool writing) const override
    {
        return limits[writing] ? std::optional(limits[writing]) : std::nullopt;
    }
    unsigned events(Cycle now) override;
    Word news() const override { return Pipe::news() + connections; }

    void transfer(Archive &a) override
    {
        a(flags, in, out, domain, type, local, peer, listening, backlog,
          connections, limits, options);
    }

    int domain = 0, type = 0;
    std::string local, peer;
    bool listening = false;
    std::deque<std::shared_ptr<Socket>> backlog;
    /** SO_RCVTIMEO and SO_SNDTIMEO. */
    std::array<Cycle, 2> limits{};
    /** Those that change nothing between guests, by level and name. */
    std::map<std::pair<int, int>, std::string> options;

  private:
    /** What Os::ports knows an address by. */
    std::string keyOf(Call &call, const std::string &address) const;
    std::shared_ptr<Socket> find(Call &call, const std::string &address) const;
    void bindIfNeeded(Call &call);
    std::string source() const;

    Word connections = 0;
};

} // namespace xpc

#endif // XPC_SIM_SYSCALLS_SOCKET_HH
