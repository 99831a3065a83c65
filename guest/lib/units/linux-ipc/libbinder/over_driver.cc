// The mechanisms `binder` and `ashmem-xpc`: libbinder over Linux's driver.
// They differ in their shared memory. One has a memfd, which has replaced
// ashmem in Linux, and the other a relay segment that goes with the
// transaction.

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "units/linux-ipc/libbinder/services.hh"

extern "C" {
#include "units/linux-ipc/channel.h"
}

namespace
{

bool relays;

/** Room for what follows the items of a parcel, or of its reply. */
constexpr size_t TrailerBytes = 64;

void
check(status_t status)
{
    if (status != android::OK)
        ipc_call_failed(status == android::DEAD_OBJECT ? XPC_EDEAD
                                                       : XPC_EINVAL);
}

struct shared
makeShared(size_t size)
{
    if (!relays)
        return shared_create(size);
    void *const segment = xpc_alloc_relay_mem(size);
    if (!segment)
        xpc_fail("ashmem-xpc: no relay segment of %zu bytes", size);
    return {static_cast<char *>(segment), size,
            static_cast<int>(ipc_checked(xpc_relay_share(segment), "share"))};
}

void
freeShared(struct shared &memory)
{
    if (!relays)
        return shared_release(&memory);
    if (memory.base) {
        xpc_free_relay_mem(memory.base);
        close(memory.file);
    }
    memory = {};
}

/** The server has the segment, if there is one, for as long as this takes. */
void
transactLending(binder &to, uint32_t code, const Parcel &data, Parcel &reply,
                const struct shared &memory)
{
    const bool lends = relays && memory.base;
    if (lends)
        ipc_checked(xpc_relay_give(memory.file), "give a segment");
    reply.freeData();
    check(remoteOf(to).transact(code, data, &reply));
    if (lends)
        ipc_checked(xpc_relay_take(memory.file), "take a segment back");
}

/** Empty unless the caller has given up a segment of at least that size. */
struct shared
takeSegment(int file, size_t size)
{
    const long base = xpc_relay_take(file);
    if (base < 0)
        return {};
    auto *const memory = reinterpret_cast<char *>(base);
    (void)*static_cast<volatile char *>(memory); // that makes it active
    if (size <= xpc_relay_size())
        return {memory, xpc_relay_size(), file};
    xpc_relay_give(file);
    return {};
}

// xpc/binder.h. The items are followed by the room for the reply, any shared
// memory, and the size of the items. A reply ends with its status.

void
allocateParcel(OwnParcel &data)
{
    check(data.items.setDataCapacity(data.capacity + TrailerBytes));
    if (data.shared_size)
        data.ashmem = makeShared(data.shared_size);
    data.shared = data.ashmem.base;
}

void
releaseParcel(OwnParcel &data)
{
    freeShared(data.ashmem);
}

/** The word at its end. */
int64_t
lastOf(const Parcel &items)
{
    if (items.dataSize() < sizeof(int64_t))
        return -1;
    items.setDataPosition(items.dataSize() - sizeof(int64_t));
    return items.readInt64();
}

XPC_TRAMPOLINE int
transactParcel(binder &to, uint32_t code, OwnParcel &data, parcel &reply)
{
    Parcel &items = data.items, &back = threadsReply();
    items.setDataPosition(data.size);
    items.writeUint64(data.replyCapacity);
    items.writeUint64(data.shared_size);
    if (data.shared)
        items.writeFileDescriptor(data.ashmem.file);
    items.writeUint64(data.size);
    transactLending(to, code, items, back, data.ashmem);
    items.setDataSize(0);
    const auto status = static_cast<int>(lastOf(back));
    reply = viewOf(back, back.dataSize() - sizeof(int64_t));
    return status;
}

const Transport overDriver = {allocateParcel, releaseParcel, transactParcel};

class ParcelService : public android::BBinder
{
  public:
    explicit ParcelService(const ipc_server &server) : server(server) {}

  private:
    XPC_TRAMPOLINE status_t onTransact(uint32_t code, const Parcel &items,
                                       Parcel *back, uint32_t) override
    {
        const auto size = static_cast<size_t>(lastOf(items));
        if (size > items.dataSize())
            return android::BAD_VALUE;
        parcel data = viewOf(items, size);
        items.setDataPosition(size);
        const size_t room = items.readUint64();
        data.shared_size = items.readUint64();
        const int file = data.shared_size ? items.readFileDescriptor() : -1;
        if (room > PARCEL_MAX_BYTES)
            return android::BAD_VALUE;
        data.shared =
            data.shared_size ? attach(file, data.shared_size) : nullptr;
        if (data.shared_size && !data.shared)
            return android::BAD_VALUE;

        back->setDataCapacity(room + sizeof(int64_t));
        parcel reply = viewOf(*back, 0, PARCEL_MAX_BYTES);
        const int status = onTransactOf(server)(code, &data, &reply);
        if (relays && data.shared)
            xpc_relay_give(file);
        back->setDataPosition(reply.size);
        return back->writeInt64(status);
    }

    /** The caller could change a memfd under us, so we work on a copy. */
    static void *attach(int file, size_t size)
    {
        if (relays)
            return takeSegment(file, size).base;
        thread_local room copy;
        void *const theirs =
            mmap(nullptr, size, PROT_READ, MAP_SHARED, file, 0);
        if (theirs == MAP_FAILED)
            return nullptr;
        ipc_copy(room_for(&copy, size, 0), static_cast<char *>(theirs), size);
        munmap(theirs, size);
        return copy.base;
    }

    const ipc_server server;
};

// ipc.h. A message is an `inout` array behind an envelope. What the driver
// delivers is read-only, so the service copies it to the reply, where the
// handler works on it, and the caller copies that out. A message in a relay
// segment stays there, and the envelope is followed by its place.

struct Envelope
{
    long word;
    uint32_t bytes, room;
};

/** This thread's own memory. Unless it has a file, an envelope fits ahead. */
thread_local struct shared buffered, handled, spare;

bool
holds(const struct shared &span, const char *message, size_t bytes)
{
    const size_t offset = reinterpret_cast<uintptr_t>(message) -
                          reinterpret_cast<uintptr_t>(span.base);
    return offset < span.size && bytes <= span.size - offset;
}

char *
renew(struct shared &span, size_t size)
{
    if (span.base)
        ipc_release(span.base - Headroom);
    span = {static_cast<char *>(ipc_allocate(2 * Headroom + size)) + Headroom,
            size, -1};
    return span.base;
}

class MessageService : public android::BBinder
{
  public:
    explicit MessageService(const ipc_server &server) : server(server) {}

  private:
    XPC_TRAMPOLINE status_t onTransact(uint32_t code, const Parcel &data,
                                       Parcel *reply, uint32_t) override
    {
        Envelope in{};
        if (data.read(&in, sizeof(in)) != android::OK || in.bytes > in.room)
            return android::BAD_VALUE;
        if (code == InSegment)
            return handleInSegment(in, data, *reply);
        const void *const sent = data.readInplace(in.bytes);
        if (in.room > PARCEL_MAX_BYTES || !sent ||
            reply->setDataCapacity(sizeof(in) + in.room + sizeof(int32_t)))
            return android::BAD_VALUE;
        auto *const out =
            static_cast<Envelope *>(reply->writeInplace(sizeof(in)));
        auto *const message =
            static_cast<char *>(reply->writeInplace(in.room));
        if (in.bytes)
            ipc_copy(message, static_cast<const char *>(sent), in.bytes);
        handled = {message, in.room, -1};
        out->word =
            server.service->handle(server.state, in.word, message, in.room);
        out->bytes =
            code == Call ? in.room : ipc_reply_bytes(out->word, in.room);
        return reply->setDataSize(sizeof(in) +
                                  (out->bytes + 3) / 4 * size_t{4});
    }

    status_t handleInSegment(const Envelope &in, const Parcel &data,
                             Parcel &reply)
    {
        const size_t offset = data.readUint32();
        handled = takeSegment(data.readFileDescriptor(), offset + in.room);
        if (!handled.base)
            return android::BAD_VALUE;
        const Envelope out{server.service->handle(
            server.state, in.word, handled.base + offset, in.room)};
        xpc_relay_give(handled.file);
        return reply.write(&out, sizeof(out));
    }

    const ipc_server server;
};

XPC_TRAMPOLINE long
exchange(ipc_port *port, long op, char *message, size_t sent, size_t room,
         Code code)
{
    const Envelope out{op, static_cast<uint32_t>(sent),
                       static_cast<uint32_t>(room)};
    const struct shared *span = holds(buffered, message, room)  ? &buffered
                                : holds(handled, message, room) ? &handled
                                                                : nullptr;
    auto &to = *reinterpret_cast<binder *>(port);
    Parcel data, reply;
    if (span && span->file >= 0) {
        data.write(&out, sizeof(out));
        data.writeUint32(message - span->base);
        data.writeFileDescriptor(span->file);
        transactLending(to, InSegment, data, reply, *span);
    } else {
        if (room > PARCEL_MAX_BYTES - sizeof(out))
            failTooLong(sizeof(out) + room);
        char *place = message;
        if (!span) {
            place = spare.base && sent <= spare.size ? spare.base
                                                     : renew(spare, room);
            if (sent)
                ipc_copy(place, message, sent);
        }
        // The envelope borrows the bytes before the message.
        char *const start = place - sizeof(out);
        std::array<char, sizeof(out)> borrowed{};
        std::memcpy(borrowed.data(), start, sizeof(out));
        std::memcpy(start, &out, sizeof(out));
        const size_t size = sizeof(out) + (sent + 3) / 4 * 4;
        lend(data, start, size, size);
        transactLending(to, code, data, reply, {});
        std::memcpy(start, borrowed.data(), sizeof(out));
    }

    Envelope back{};
    check(reply.read(&back, sizeof(back)));
    const void *const returned = reply.readInplace(back.bytes);
    if (back.bytes > room || !returned)
        failPastTheEnd("read");
    if (back.bytes)
        ipc_copy(message, static_cast<const char *>(returned), back.bytes);
    return back.word;
}

} // anonymous namespace

extern "C" {

XPC_TRAMPOLINE long
libbinder_call(ipc_port *port, long op, void *message, size_t length)
{
    return exchange(port, op, static_cast<char *>(message), length, length,
                    Call);
}

XPC_TRAMPOLINE long
libbinder_request(ipc_port *port, long op, void *message, size_t sent,
                  size_t room)
{
    return exchange(port, op, static_cast<char *>(message), sent, room,
                    Request);
}
}

namespace
{

void
choose()
{
    transport = &overDriver;
    relays = xpc_param_is("mechanism", "ashmem-xpc");
}

void
serveOverDriver(const char *name, const ipc_server *server)
{
    choose();
    if (server->service->handle)
        serveThroughDriver(name, new MessageService(*server));
    serveThroughDriver(name, new ParcelService(*server));
}

ipc_port *
connectOverDriver(const char *name, const ipc_server *)
{
    choose();
    return &(new binder{{libbinder_call, libbinder_request},
                        connectThroughDriver(name)})
                ->base;
}

void *
plainBuffer(size_t size)
{
    return renew(buffered, size);
}

void *
segmentBuffer(size_t size)
{
    choose();
    freeShared(buffered);
    buffered = makeShared(size);
    return buffered.base;
}

} // anonymous namespace

IPC_MECHANISM(binder, "binder", serveOverDriver, connectOverDriver,
              plainBuffer);
IPC_MECHANISM(ashmem_xpc, "ashmem-xpc", serveOverDriver, connectOverDriver,
              segmentBuffer);
XPC_TIMED(libbinder_call, libbinder_request);
