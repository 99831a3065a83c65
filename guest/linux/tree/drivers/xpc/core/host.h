/* SPDX-License-Identifier: GPL-2.0 */
/* Speaking to the simulator. None of it needs the lock. */
#ifndef XPC_DRIVER_CORE_HOST_H
#define XPC_DRIVER_CORE_HOST_H

#include <linux/types.h>

/* Whether the machine is gem5. On any other, m5ops are undefined. */
extern bool xpc_on_gem5;

void xpc_host_marks(u64 begin, u64 end);
/* An event that the simulator counts, by its XPC_..._TAG. */
void xpc_host_note(u64 tag, u64 value);
/* The same, for which it reads and writes our memory. */
void xpc_host_order(u64 tag, void *order);
/* One of XPC_REQUEST_... The host has dealt with it by the return. */
void xpc_host_request(u64 request);
size_t xpc_host_read(void *buffer, size_t length);
void xpc_host_write(const void *data, size_t length, u64 offset);

#endif /* XPC_DRIVER_CORE_HOST_H */
