/* SPDX-License-Identifier: GPL-2.0 */
/* A relay segment as a file descriptor. */
#ifndef XPC_DRIVER_XPC_ASHMEM_H
#define XPC_DRIVER_XPC_ASHMEM_H

#include "core/objects.h"

long xpc_ashmem_create(struct xpc_thread *thread, u64 segment);
/* 0 if the descriptor is none of those. */
u64 xpc_ashmem_address(unsigned int file);

#endif /* XPC_DRIVER_XPC_ASHMEM_H */
