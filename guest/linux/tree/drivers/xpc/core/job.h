/* SPDX-License-Identifier: GPL-2.0 */
/* The processes of one command line, by their places on it. */
#ifndef XPC_DRIVER_CORE_JOB_H
#define XPC_DRIVER_CORE_JOB_H

#include "core/objects.h"

long xpc_job_begin(u64 size);
void xpc_job_claim(struct xpc_process *process, u64 place);
long xpc_job_place(struct xpc_process *process);
/* A crash, which fails the job unless a program collects it. */
void xpc_job_report(struct xpc_process *process, struct xpc_fault fault);
void xpc_job_leave(struct xpc_process *process, int status);
/* XPC_WAIT if it has yet to claim its place. */
long xpc_job_find(u64 place, struct xpc_process **found);
long xpc_job_collect(void __user *to);

#endif /* XPC_DRIVER_CORE_JOB_H */
