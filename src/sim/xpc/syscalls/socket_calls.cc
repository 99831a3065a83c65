#include <netinet/in.h>
#include <netinet/tcp.h>

#include "sim/xpc/syscalls/socket.hh"
#include "sim/xpc/syscalls/transfers.hh"

namespace xpc
{

namespace
{

constexpr int Modifiers = SOCK_CLOEXEC | SOCK_NONBLOCK;

/** Laid out as the kernel's struct msghdr. */
struct Header
{
    Word name;
    unsigned nameSize;
    Word buffers, count, control, controlSize;
    int flags;
};

Socket &
socketOf(Call &c)
{
    return c.fileOf<Socket>(c.args[0], ENOTSOCK);
}

std::string
addressAt(Call &c, Word address, Word size)
{
    require(static_cast<unsigned>(size) <= sizeof(sockaddr_storage), EINVAL);
    return address ? c.bytes(address, static_cast<unsigned>(size)) : "";
}

/** As much as fits in a buffer whose size is at an address, and the size. */
Answer
writeSized(Call &c, Word to, Word size_at, const std::string &bytes)
{
    if (!to)
        return 0;
    c.writeBytes(to, bytes.substr(0, c.read<unsigned>(size_at)));
    return c.write(size_at, static_cast<unsigned>(bytes.size()));
}

template <typename T>
std::string
bytesOf(T value)
{
    return {reinterpret_cast<const char *>(&value), sizeof(value)};
}

std::shared_ptr<Socket>
newSocket(Call &c)
{
    const int type = c.integer(1) & ~Modifiers, protocol = c.integer(2);
    auto socket = Socket::make(c.integer(0), type);
    require(protocol == 0 ||
                protocol == (type == SOCK_STREAM ? IPPROTO_TCP : IPPROTO_UDP),
            EPROTONOSUPPORT);
    return socket;
}

Answer
makePair(Call &c)
{
    require(c.integer(0) == AF_UNIX, EOPNOTSUPP);
    const auto a = newSocket(c), b = newSocket(c);
    Socket::join(*a, *b);
    return c.installPair(a, b, c.args[1] & Modifiers, c.args[3]);
}

Answer
accept(Call &c, Word flags)
{
    Socket &socket = socketOf(c);
    require(socket.listening, EINVAL);
    if (socket.backlog.empty())
        return waitFor(c, socket, false);
    writeSized(c, c.args[1], c.args[2], socket.backlog.front()->peer);
    const int fd = c.install(socket.backlog.front(), flags);
    socket.backlog.pop_front();
    return fd;
}

Answer
send(Call &c, const Buffers &buffers, Word flags, const std::string &to)
{
    Socket &socket = socketOf(c);
    require(!(flags & MSG_OOB), EOPNOTSUPP);
    return transmit(c, socket, buffers, flags, [&](std::string_view bytes) {
        return socket.send(c, bytes, to);
    });
}

struct Received
{
    Answer count = 0;
    std::string from;
    bool cut = false;
};

Received
receiveFrom(Call &c, const Buffers &buffers, Word flags)
{
    Socket &socket = socketOf(c);
    require(!(flags & (MSG_OOB | MSG_ERRQUEUE)), EOPNOTSUPP);
    if (socket.type != SOCK_STREAM || flags & MSG_PEEK)
        flags &= ~Word{MSG_WAITALL};
    Received got;
    got.count = receive(c, socket, buffers, flags, [&](char *to, Word most) {
        const Answer size =
            socket.receive(to, most, flags & MSG_PEEK, got.from);
        got.cut = size > static_cast<Answer>(most);
        return got.cut && !(flags & MSG_TRUNC) ? static_cast<Answer>(most)
                                               : size;
    });
    return got;
}

Answer
sendMessage(Call &c)
{
    const auto header = c.read<Header>(c.args[1]);
    if (header.controlSize)
        return c.unsupported("sendmsg with ancillary data");
    return send(c, buffersAt(c, header.buffers, header.count), c.args[2],
                addressAt(c, header.name, header.nameSize));
}

Answer
receiveMessage(Call &c)
{
    const Word at = c.args[1];
    const auto header = c.read<Header>(at);
    const Received got =
        receiveFrom(c, buffersAt(c, header.buffers, header.count), c.args[2]);
    if (got.count >= 0) {
        writeSized(c, header.name, at + offsetof(Header, nameSize), got.from);
        c.write(at + offsetof(Header, controlSize), Word{0});
        c.write(at + offsetof(Header, flags), got.cut ? int{MSG_TRUNC} : 0);
    }
    return got.count;
}

/** Null unless the option is one of the two time-outs. */
Cycle *
limitOf(Call &c)
{
    const int name = c.integer(2);
    return c.integer(1) == SOL_SOCKET &&
                   (name == SO_RCVTIMEO || name == SO_SNDTIMEO)
               ? &socketOf(c).limits[name == SO_SNDTIMEO]
               : nullptr;
}

std::string &
inertOption(Call &c)
{
    static const std::set<std::pair<int, int>> Inert{
        {SOL_SOCKET, SO_REUSEADDR},  {SOL_SOCKET, SO_KEEPALIVE},
        {SOL_SOCKET, SO_BROADCAST},  {SOL_SOCKET, SO_LINGER},
        {SOL_SOCKET, SO_SNDBUF},     {SOL_SOCKET, SO_RCVBUF},
        {IPPROTO_TCP, TCP_NODELAY},  {IPPROTO_TCP, TCP_CORK},
        {IPPROTO_TCP, TCP_KEEPIDLE}, {IPPROTO_TCP, TCP_KEEPINTVL},
        {IPPROTO_TCP, TCP_KEEPCNT},  {IPPROTO_IP, IP_TOS},
        {IPPROTO_IP, IP_TTL}};
    const std::pair key(c.integer(1), c.integer(2));
    require(Inert.count(key), ENOPROTOOPT);
    return socketOf(c).options.try_emplace(key, bytesOf(0)).first->second;
}

Answer
setOption(Call &c)
{
    if (Cycle *limit = limitOf(c)) {
        const auto time = c.read<Timespec>(c.args[3]);
        require(static_cast<Word>(time.nanoseconds) < Billion / 1000, EDOM);
        *limit = c.os.clocks.cyclesIn({time.seconds, time.nanoseconds * 1000});
    } else {
        inertOption(c) = addressAt(c, c.args[3], c.args[4]);
    }
    return 0;
}

std::string
option(Call &c)
{
    const Socket &socket = socketOf(c);
    if (const Cycle *limit = limitOf(c)) {
        const Timespec time = c.os.clocks.lengthOf(*limit);
        return bytesOf(Timespec{time.seconds, time.nanoseconds / 1000});
    }
    switch (c.integer(1) == SOL_SOCKET ? c.integer(2) : 0) {
    case SO_TYPE: return bytesOf(socket.type);
    case SO_DOMAIN: return bytesOf(socket.domain);
    case SO_ACCEPTCONN: return bytesOf(int{socket.listening});
    case SO_ERROR: return bytesOf(0); // no call fails after it has returned
    case SO_SNDBUF:
    case SO_RCVBUF: return bytesOf(int{Socket::BufferBytes});
    default: return inertOption(c);
    }
}

Answer
shutDown(Call &c)
{
    Socket &socket = socketOf(c);
    const int how = c.integer(1);
    require(how >= SHUT_RD && how <= SHUT_RDWR, EINVAL);
    require(!socket.peer.empty() || socket.listening, ENOTCONN);
    socket.listening = false;
    socket.shut(how != SHUT_WR, how != SHUT_RD);
    c.os.stir();
    return 0;
}

} // anonymous namespace

Call::Rows
socketCalls()
{
    using C = Call &;
    return {
        {{198, 41},
         [](C c) -> Answer { return c.install(newSocket(c), c.args[1]); }},
        {{199, 53}, makePair},
        {{200, 49},
         [](C c) -> Answer {
             socketOf(c).bind(c, addressAt(c, c.args[1], c.args[2]));
             return 0;
         }},
        {{201, 50},
         [](C c) -> Answer {
             socketOf(c).listen(c);
             return 0;
         }},
        {{203, 42},
         [](C c) -> Answer {
             socketOf(c).connect(c, addressAt(c, c.args[1], c.args[2]));
             c.os.stir();
             return 0;
         }},
        {{202, 43}, [](C c) { return accept(c, 0); }},
        {{242, 288}, [](C c) { return accept(c, c.args[3]); }},
        {{204, 51},
         [](C c) {
             return writeSized(c, c.args[1], c.args[2], socketOf(c).local);
         }},
        {{205, 52},
         [](C c) {
             require(!socketOf(c).peer.empty(), ENOTCONN);
             return writeSized(c, c.args[1], c.args[2], socketOf(c).peer);
         }},
        {{206, 44},
         [](C c) {
             return send(c, {{c.args[1], c.args[2]}}, c.args[3],
                         addressAt(c, c.args[4], c.args[5]));
         }},
        {{207, 45},
         [](C c) {
             const Received got =
                 receiveFrom(c, {{c.args[1], c.args[2]}}, c.args[3]);
             if (got.count >= 0)
                 writeSized(c, c.args[4], c.args[5], got.from);
             return got.count;
         }},
        {{211, 46}, sendMessage},
        {{212, 47}, receiveMessage},
        {{208, 54}, setOption},
        {{209, 55},
         [](C c) { return writeSized(c, c.args[3], c.args[4], option(c)); }},
        {{210, 48}, shutDown},
    };
}

} // namespace xpc
