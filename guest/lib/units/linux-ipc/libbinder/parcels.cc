// xpc/binder.h's parcels, which are libbinder's.

#include "units/linux-ipc/libbinder/transport.hh"

const Transport *transport;

void
failPastTheEnd(const char *doing)
{
    xpc_fail("binder: cannot %s past the end of a parcel", doing);
}

void
failTooLong(size_t bytes)
{
    xpc_fail("binder: a parcel of %zu bytes is over the limit of %d", bytes,
             PARCEL_MAX_BYTES);
}

// As libbinder does with what the driver delivers, for which it has no public
// call.
void
lend(Parcel &items, void *memory, size_t size, size_t capacity)
{
    const auto keep = [](Parcel *, const uint8_t *, size_t,
                         const binder_size_t *, size_t, void *) {};
    items.ipcSetDataReference(static_cast<uint8_t *>(memory), capacity,
                              nullptr, 0, keep, nullptr);
    items.mDataSize = size;
}

Parcel &
threadsReply()
{
    thread_local Parcel reply;
    return reply;
}

namespace
{

size_t
padded(size_t bytes, size_t unit)
{
    return (bytes + unit - 1) / unit * unit;
}

size_t
wholeLines(size_t bytes)
{
    if (bytes > PARCEL_MAX_BYTES)
        failTooLong(bytes);
    return padded(bytes, 64);
}

parcel *
obtain(size_t bytes, size_t reply_bytes, size_t shared_bytes)
{
    if (!transport)
        xpc_fail("binder_get_service must come before parcel_obtain");
    auto *const data = new OwnParcel{};
    data->capacity = wholeLines(bytes);
    data->shared_size = shared_bytes;
    data->replyCapacity = wholeLines(reply_bytes);
    transport->allocate(*data);
    data->data = viewOf(data->items, 0).data;
    data->own = &data->items;
    return data;
}

void
recycle(parcel *data)
{
    auto *const own = static_cast<OwnParcel *>(data);
    transport->release(*own);
    delete own;
}

XPC_TRAMPOLINE int
transactFor(binder *to, uint32_t code, parcel *data, parcel *reply)
{
    const int status = transport->transact(
        *to, code, *static_cast<OwnParcel *>(data), *reply);
    data->size = 0;
    return status;
}

void *
writeItem(parcel *view, size_t length)
{
    auto &items = *static_cast<Parcel *>(view->own);
    if (view->size > view->capacity || length > view->capacity - view->size)
        failPastTheEnd("write");
    items.setDataPosition(view->size);
    void *const place = items.writeInplace(padded(length, sizeof(int64_t)));
    if (!place && length)
        xpc_fail("no memory");
    view->data = viewOf(items, 0).data;
    view->size = items.dataPosition();
    return place;
}

const void *
readItem(parcel *view, size_t length)
{
    const auto &items = *static_cast<const Parcel *>(view->own);
    if (view->position > view->size || length > view->size - view->position)
        failPastTheEnd("read");
    items.setDataPosition(view->position);
    const void *const place =
        items.readInplace(padded(length, sizeof(int64_t)));
    if (!place && length)
        failPastTheEnd("read");
    view->position = items.dataPosition();
    return place;
}

} // anonymous namespace

const binder_calls libbinder_calls = {obtain, recycle, transactFor, writeItem,
                                      readItem};
