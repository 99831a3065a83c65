#include "sim/xpc/syscalls/socket.hh"

#include <netinet/in.h>

#include <climits>

#include "sim/xpc/syscalls/paths.hh"

namespace xpc
{

namespace
{

constexpr Word MaxUdpBytes = 65507;
constexpr unsigned FirstFreePort = 32768;
constexpr Word FamilyBytes = sizeof(sa_family_t);

sockaddr_in
internet(const std::string &address)
{
    sockaddr_in parts{};
    require(address.size() >= sizeof(parts), EINVAL);
    std::memcpy(&parts, address.data(), sizeof(parts));
    require(parts.sin_family == AF_INET, EAFNOSUPPORT);
    return parts;
}

std::string
addressOf(in_addr_t host, unsigned port)
{
    const sockaddr_in parts{AF_INET, htons(port), {host}};
    return {reinterpret_cast<const char *>(&parts), sizeof(parts)};
}

bool
isLocal(const sockaddr_in &parts)
{
    const in_addr_t host = ntohl(parts.sin_addr.s_addr);
    return host == INADDR_ANY || host >> 24 == IN_LOOPBACKNET;
}

/** Empty for a name in the abstract namespace. */
std::string
pathIn(const std::string &address)
{
    require(address.size() > FamilyBytes && address[0] == AF_UNIX, EINVAL);
    return address.c_str() + FamilyBytes;
}

std::shared_ptr<Channel>
newChannel()
{
    auto channel = std::make_shared<Channel>();
    channel->capacity = Socket::BufferBytes;
    return channel;
}

} // anonymous namespace

std::shared_ptr<Socket>
Socket::make(int domain, int type)
{
    require(domain == AF_UNIX || domain == AF_INET, EAFNOSUPPORT);
    require(type == SOCK_STREAM || type == SOCK_DGRAM ||
                (type == SOCK_SEQPACKET && domain == AF_UNIX),
            ESOCKTNOSUPPORT);
    auto socket = std::make_shared<Socket>();
    socket->domain = domain;
    socket->type = type;
    socket->local = domain == AF_INET ? addressOf(INADDR_ANY, 0)
                                      : std::string{AF_UNIX, '\0'};
    if (type == SOCK_DGRAM)
        socket->in = newChannel();
    return socket;
}

void
Socket::join(Socket &a, Socket &b)
{
    a.in = b.out = newChannel();
    b.in = a.out = newChannel();
    a.peer = b.local;
    b.peer = a.local;
}

std::string
Socket::keyOf(Call &call, const std::string &address) const
{
    if (domain == AF_INET)
        return (type == SOCK_STREAM ? "tcp " : "udp ") +
               std::to_string(ntohs(internet(address).sin_port));
    if (pathIn(address).empty())
        return address;
    const auto id = Place(call, Cwd, pathIn(address)).id();
    require(id.has_value(), ENOENT);
    return std::to_string(id->first) + ' ' + std::to_string(id->second);
}

std::shared_ptr<Socket>
Socket::find(Call &call, const std::string &address) const
{
    require(domain != AF_INET || isLocal(internet(address)), ENETUNREACH);
    const auto found = call.os.ports.find(keyOf(call, address));
    return found == call.os.ports.end() ? nullptr : found->second.lock();
}

void
Socket::bind(Call &call, std::string address)
{
    if (domain == AF_INET) {
        const sockaddr_in parts = internet(address);
        require(internet(local).sin_port == 0, EINVAL);
        require(isLocal(parts), EADDRNOTAVAIL);
        address.resize(sizeof(parts));
        for (unsigned port = FirstFreePort; parts.sin_port == 0; ++port) {
            address = addressOf(parts.sin_addr.s_addr, port);
            if (port == 0xffff || !find(call, address))
                break;
        }
    } else if (const std::string path = pathIn(address); !path.empty()) {
        require(local.size() == FamilyBytes, EINVAL);
        // The file is only a name, on which the host has nothing listening.
        const Place place(call, Cwd, path, AT_SYMLINK_NOFOLLOW);
        require(!place.id(), EADDRINUSE);
        host(mknod(place.onHost(), S_IFSOCK | (0777 & ~call.task.umask), 0));
        address = address.substr(0, FamilyBytes) + path + '\0';
        call.os.ports.erase(keyOf(call, address));
    }
    require(!find(call, address), EADDRINUSE);
    call.os.ports[keyOf(call, address)] = shared_from_this();
    local = address;
}

void
Socket::bindIfNeeded(Call &call)
{
    if (domain == AF_INET && internet(local).sin_port == 0)
        bind(call, local);
}

std::string
Socket::source() const
{
    if (domain != AF_INET || internet(local).sin_addr.s_addr != INADDR_ANY)
        return local;
    return addressOf(htonl(INADDR_LOOPBACK), ntohs(internet(local).sin_port));
}

void
Socket::listen(Call &call)
{
    require(type != SOCK_DGRAM, EOPNOTSUPP);
    bindIfNeeded(call);
    require(!in && local.size() > FamilyBytes, EINVAL);
    listening = true;
}

void
Socket::connect(Call &call, const std::string &address)
{
    require(type == SOCK_DGRAM || !in, EISCONN);
    require(!listening, EINVAL);
    const auto other = find(call, address);
    const bool there = other && other->type == type &&
                       (type == SOCK_DGRAM || other->listening);
    require(there || (type == SOCK_DGRAM && domain == AF_INET), ECONNREFUSED);
    bindIfNeeded(call);
    local = source();
    if (type == SOCK_DGRAM) {
        peer = address;
        return;
    }
    const auto accepted = make(domain, type);
    accepted->local = other->source();
    join(*this, *accepted);
    other->backlog.push_back(accepted);
    ++other->connections;
}

Answer
Socket::read(Call &, char *to, Word most)
{
    std::string from;
    return std::min(receive(to, most, false, from), static_cast<Answer>(most));
}

Answer
Socket::receive(char *to, Word most, bool peek, std::string &from)
{
    require(in != nullptr, ENOTCONN);
    if (in->messages.empty()) {
        const bool over =
            !in->hasReader || (type != SOCK_DGRAM && !in->hasWriter);
        return over || (most == 0 && type == SOCK_STREAM) ? 0 : -EAGAIN;
    }
    if (type == SOCK_STREAM)
        return static_cast<Answer>(in->take(to, most, peek));
    const Channel::Message message = in->messages.front();
    if (!peek) {
        in->messages.pop_front();
        in->size -= message.bytes.size();
        ++in->takes;
    }
    from = message.from;
    message.bytes.copy(to, most);
    return static_cast<Answer>(message.bytes.size());
}

Answer
Socket::send(Call &call, std::string_view bytes, const std::string &address)
{
    if (type == SOCK_STREAM)
        return out ? Pipe::write(call, bytes) : -ENOTCONN;
    require(bytes.size() <= (domain == AF_INET ? MaxUdpBytes : BufferBytes),
            EMSGSIZE);
    std::shared_ptr<Channel> channel = out;
    if (type == SOCK_DGRAM && (!out || !address.empty())) {
        require(!address.empty() || !peer.empty(), EDESTADDRREQ);
        const auto other = find(call, address.empty() ? peer : address);
        bindIfNeeded(call);
        channel = other && other->type == type ? other->in : nullptr;
    }
    const bool fits =
        channel && channel->room() >= std::max<Word>(bytes.size(), 1);
    if (domain == AF_UNIX) {
        if (!channel || !channel->hasReader)
            return type == SOCK_DGRAM ? -ECONNREFUSED : -EPIPE;
        if (!fits)
            return -EAGAIN;
    }
    if (fits) // UDP drops the others
        channel->put(bytes, source());
    return static_cast<Answer>(bytes.size());
}

unsigned
Socket::events(Cycle)
{
    if (!in)
        return listening ? (backlog.empty() ? 0 : POLLIN) : POLLOUT | POLLHUP;
    const bool ended =
        !in->hasReader || (type != SOCK_DGRAM && !in->hasWriter);
    const bool refused = out && (!out->hasReader || !out->hasWriter);
    return (in->messages.empty() ? 0 : POLLIN) |
           (ended ? POLLIN | POLLRDHUP : 0) |
           (ended && refused ? POLLHUP : 0) |
           (!out || refused || out->room() >= PIPE_BUF ? POLLOUT : 0);
}

} // namespace xpc
