// SPDX-License-Identifier: GPL-2.0
/*
 * A job is the processes of one command line. Each claims its place on that,
 * and any other process gets a later number when it needs one.
 */

#include <linux/kfifo.h>

#include "core/job.h"
#include "core/lock.h"
#include "core/process.h"
#include "core/random.h"

#define GONE xa_mk_value(0)

static DEFINE_XARRAY(members);
static u64 job_size, next_place;
/* One report is enough to fail a run, so those past the last are dropped. */
static DEFINE_KFIFO(crashes, struct xpc_fault, 64);

long
xpc_job_begin(u64 size)
{
    if (!list_empty(&xpc_processes) || !list_empty(&xpc_threads))
        return XPC_EBUSY;
    static_branch_disable(&xpc_in_use);
    xa_destroy(&members);
    job_size = next_place = size;
    kfifo_reset(&crashes);
    xpc_random_reset();
    return XPC_OK;
}

static struct xpc_process *
member(u64 place)
{
    void *found = xa_load(&members, place);

    return xa_is_value(found) ? NULL : found;
}

static void
enter(struct xpc_process *process, u64 place)
{
    process->place = place;
    if (!process->dead)
        xa_store(&members, place, process, GFP_KERNEL);
}

void
xpc_job_claim(struct xpc_process *process, u64 place)
{
    if (process->place >= 0 || place >= job_size || member(place))
        return;
    enter(process, place);
    xpc_announce();
}

long
xpc_job_place(struct xpc_process *process)
{
    if (process->place < 0)
        enter(process, next_place++);
    return process->place;
}

void
xpc_job_report(struct xpc_process *process, struct xpc_fault fault)
{
    fault.process = xpc_job_place(process);
    kfifo_put(&crashes, fault);
}

static void
report_end(struct xpc_process *process, int status)
{
    struct xpc_fault report = {
        .pc = instruction_pointer(current_pt_regs()),
    };
    int sig = status & 0x7f;

    if (sig && sig == process->fault_signal) {
        report = process->fault;
    } else if (sig && sig != SIGKILL) {
        report.cause = XPC_FAULT_SIGNAL;
        report.detail = sig;
    } else if (status >> 8 && process->place > 0 &&
               process->place < job_size) {
        report.cause = XPC_FAULT_EXIT;
        report.detail = status >> 8;
    } else {
        return;
    }
    xpc_job_report(process, report);
}

void
xpc_job_leave(struct xpc_process *process, int status)
{
    report_end(process, status);
    if (process->place < 0)
        return;
    xa_store(&members, process->place, process->place < job_size ? GONE : NULL,
             GFP_KERNEL);
    xpc_announce();
}

long
xpc_job_find(u64 place, struct xpc_process **found)
{
    *found = member(place);
    if (*found)
        return XPC_OK;
    return place < job_size && !xa_load(&members, place) ? XPC_WAIT
                                                         : XPC_ENOENT;
}

long
xpc_job_collect(void __user *to)
{
    struct xpc_fault report;

    if (!kfifo_peek(&crashes, &report))
        return XPC_ENOENT;
    if (copy_to_user(to, &report, sizeof(report)))
        return XPC_EINVAL;
    kfifo_skip(&crashes);
    return XPC_OK;
}
