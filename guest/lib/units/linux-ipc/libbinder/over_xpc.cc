// The mechanism `binder-xpc`: libbinder with an xcall under `transact`, as in
// section 4.3 of the XPC paper. Both sides' parcels lie in one message of the
// mechanism `xpc`, and a client has that in its relay segment, so nothing is
// copied. A thread has only one segment, and a service's is its caller's: what
// finds it taken is copied into another.

#include "units/linux-ipc/libbinder/transport.hh"

extern "C" const ipc_mechanism ipc_xpc_mechanism;

namespace
{

/** A parcel that is the whole of a call's message, with its word each way. */
struct Message : Parcel
{
    Message(long word, void *bytes, size_t sent, size_t room) : word(word)
    {
        lend(*this, bytes, sent, room);
    }
    void *bytes() const { return const_cast<uint8_t *>(data()); }

    mutable long word;
};

/** In BpBinder's place. Only BBinder has the rest of the interface. */
class Remote : public android::BBinder
{
  public:
    explicit Remote(ipc_port *carrier) : carrier(carrier) {}

    XPC_TRAMPOLINE status_t transact(uint32_t code, const Parcel &data,
                                     Parcel *, uint32_t) override
    {
        const auto &message = static_cast<const Message &>(data);
        message.word =
            code == Call
                ? ipc_call(carrier, message.word, message.bytes(),
                           message.dataCapacity())
                : ipc_request(carrier, message.word, message.bytes(),
                              message.dataSize(), message.dataCapacity());
        return android::OK;
    }

  private:
    ipc_port *const carrier;
};

struct Port : binder
{
    sp<IBinder> remote;
};

IBinder &
objectOf(void *port)
{
    return *static_cast<Port *>(port)->remote;
}

// xpc/binder.h. The message holds this, the parcel, room for the reply, and
// the shared memory.

struct Header
{
    uint32_t size, capacity, replySize, replyCapacity;

    size_t sharedOffset() const { return Headroom + capacity + replyCapacity; }
};

enum class Holder : uint8_t
{
    Nobody,
    OwnParcel,
    Buffer
};
thread_local Holder segmentHolder;

Header
headerOf(const OwnParcel &data)
{
    return {static_cast<uint32_t>(data.size),
            static_cast<uint32_t>(data.capacity), 0,
            static_cast<uint32_t>(data.replyCapacity)};
}

void
allocateInSegment(OwnParcel &data)
{
    const size_t offset = headerOf(data).sharedOffset();
    const size_t bytes = offset + data.shared_size;
    if (segmentHolder == Holder::OwnParcel)
        xpc_fail("binder-xpc: a thread may hold only one parcel at a time");
    data.inSegment = !ipc_serving && segmentHolder == Holder::Nobody;
    if (data.inSegment)
        segmentHolder = Holder::OwnParcel;
    auto *const message =
        static_cast<char *>(data.inSegment ? ipc_xpc_mechanism.buffer(bytes)
                                           : ipc_allocate(bytes));
    lend(data.items, message + Headroom, 0, data.capacity);
    data.shared = data.shared_size ? message + offset : nullptr;
}

/** A segment stays until the thread's next replaces it. */
void
releaseSegment(OwnParcel &data)
{
    if (data.inSegment)
        segmentHolder = Holder::Nobody;
    else
        ipc_release(data.data - Headroom);
}

XPC_TRAMPOLINE int
transactInSegment(binder &to, uint32_t code, OwnParcel &data, parcel &reply)
{
    Header &header = *reinterpret_cast<Header *>(data.data - Headroom) =
        headerOf(data);
    const size_t length = header.sharedOffset() + data.shared_size;
    const Message message(code, &header, length, length);
    objectOf(&to).transact(Call, message, nullptr);
    if (header.replySize > data.replyCapacity)
        failPastTheEnd("read");
    // A server's calls share one thread's storage.
    Parcel &back = ipc_serving ? data.reply : threadsReply();
    lend(back, data.data + data.capacity, header.replySize, header.replySize);
    reply = viewOf(back, header.replySize);
    return static_cast<int>(message.word);
}

const Transport overXpc = {allocateInSegment, releaseSegment,
                           transactInSegment};

class Service : public android::BBinder
{
  public:
    explicit Service(const ipc_server &server) : server(server) {}

  private:
    XPC_TRAMPOLINE status_t onTransact(uint32_t, const Parcel &data, Parcel *,
                                       uint32_t) override
    {
        const auto &message = static_cast<const Message &>(data);
        message.word =
            server.service->handle
                ? server.service->handle(server.state, message.word,
                                         message.bytes(), data.dataSize())
                : unpack(message);
        return android::OK;
    }

    /** Its length comes from the engine, and its header from the caller. */
    long unpack(const Message &message) const
    {
        auto *const bytes = static_cast<char *>(message.bytes());
        auto &header = *reinterpret_cast<Header *>(bytes);
        const size_t length = message.dataSize();
        if (length < Headroom || header.size > header.capacity ||
            header.sharedOffset() > length)
            return XPC_EINVAL;
        Parcel items, back;
        lend(items, bytes + Headroom, header.size, header.size);
        lend(back, bytes + Headroom + header.capacity, 0,
             header.replyCapacity);
        parcel data = viewOf(items, header.size);
        parcel reply = viewOf(back, 0, header.replyCapacity);
        data.shared_size = length - header.sharedOffset();
        data.shared =
            data.shared_size ? bytes + header.sharedOffset() : nullptr;
        const int status = onTransactOf(server)(message.word, &data, &reply);
        header.replySize = reply.size;
        return status;
    }

    const ipc_server server;
};

XPC_TRAMPOLINE long
enter(void *object, long op, void *bytes, size_t length)
{
    const Message message(op, bytes, length, length);
    static_cast<IBinder *>(object)->transact(Call, message, nullptr);
    return message.word;
}

} // anonymous namespace

extern "C" {

XPC_TRAMPOLINE long
binder_xpc_call(ipc_port *port, long op, void *bytes, size_t length)
{
    const Message message(op, bytes, length, length);
    objectOf(port).transact(Call, message, nullptr);
    return message.word;
}

XPC_TRAMPOLINE long
binder_xpc_request(ipc_port *port, long op, void *bytes, size_t sent,
                   size_t room)
{
    const Message message(op, bytes, sent, room);
    objectOf(port).transact(Request, message, nullptr);
    return message.word;
}
}

namespace
{

void
serveOverXpc(const char *name, const ipc_server *server)
{
    static const ipc_service door = {nullptr, nullptr, enter};
    const sp<IBinder> object = new Service(*server);
    const ipc_server outer = {&door, object.get()};
    transport = &overXpc;
    ipc_xpc_mechanism.serve(name, &outer);
}

ipc_port *
connectOverXpc(const char *name, const ipc_server *)
{
    transport = &overXpc;
    return &(new Port{{{binder_xpc_call, binder_xpc_request}},
                      new Remote(ipc_xpc_mechanism.connect(name, nullptr))})
                ->base;
}

void *
bufferInSegment(size_t size)
{
    if (segmentHolder == Holder::OwnParcel)
        return ipc_private_buffer(size);
    segmentHolder = Holder::Buffer;
    return ipc_xpc_mechanism.buffer(size);
}

struct ipc_workspace
workspaceInSegment(size_t size)
{
    return ipc_xpc_mechanism.workspace(size);
}

} // anonymous namespace

IPC_MECHANISM(binder_xpc, "binder-xpc", serveOverXpc, connectOverXpc,
              bufferInSegment, workspaceInSegment);
XPC_TIMED(binder_xpc_call, binder_xpc_request);
