// What the back ends over libbinder share.

#ifndef XPC_LIB_LINUX_LIBBINDER_TRANSPORT_HH
#define XPC_LIB_LINUX_LIBBINDER_TRANSPORT_HH

#include <binder/Binder.h>
#include <binder/Parcel.h>

extern "C" {
#include "core/mechanism.h"
#include "units/linux-ipc/binder_calls.h"
#include "units/linux-ipc/shared.h"
}

using android::IBinder;
using android::Parcel;
using android::sp;
using android::status_t;

/** A back end may use this much just ahead of a message of its own. */
constexpr size_t Headroom = 64;

/** The transactions that carry the calls of xpc/ipc.h. */
enum Code : uint8_t
{
    Call = IBinder::FIRST_CALL_TRANSACTION,
    Request,
    InSegment
};

/** What parcel_obtain gives. */
struct OwnParcel : parcel
{
    Parcel items;
    size_t replyCapacity = 0;
    struct shared ashmem = {};
    /** For binder-xpc. */
    Parcel reply;
    bool inSegment = false;
};

/** What ipc_connect gives. */
struct binder
{
    ipc_port base;
    ipc_port *carrier;
};

struct Transport
{
    /** Gives `items` its room, and sets `shared`. */
    void (*allocate)(OwnParcel &data);
    void (*release)(OwnParcel &data);
    int (*transact)(binder &to, uint32_t code, OwnParcel &data, parcel &reply);
};

/** That of the run, once this process has connected or serves. */
extern const Transport *transport;

[[noreturn, gnu::cold]] void failPastTheEnd(const char *doing);
[[noreturn, gnu::cold]] void failTooLong(size_t bytes);

/** The parcel lies in memory that is not its own, and has `size` bytes so far.
 */
void lend(Parcel &items, void *memory, size_t size, size_t capacity);

/** As xpc/binder.h shows it. With no capacity it cannot be written. */
inline parcel
viewOf(const Parcel &items, size_t size, size_t capacity = 0)
{
    parcel view{reinterpret_cast<char *>(const_cast<uint8_t *>(items.data())),
                size, capacity};
    view.own = const_cast<Parcel *>(&items);
    return view;
}

/** It lasts as long as the thread. */
Parcel &threadsReply();

inline binder_on_transact *
onTransactOf(const ipc_server &server)
{
    return reinterpret_cast<binder_on_transact *>(server.state);
}

#endif // XPC_LIB_LINUX_LIBBINDER_TRANSPORT_HH
