/* The calls of Linux's, and of our kernel's, that the benchmarks make. */

#include <errno.h>
#include <sys/syscall.h>

#include "root_task.h"

#define OURS(name) (XPC_SYS_BASE + XPC_SYS_##name)

static long
write_parts(const struct process *process, word address, word count)
{
    const word *part = seen(process, address, 2 * sizeof(word) * count);
    word total = 0;
    for (; count; --count, total += part[1], part += 2) {
        if (part[1])
            host_write(seen(process, part[0], part[1]), part[1]);
    }
    return (long)total;
}

static long
reserve(struct process *process, word bytes)
{
    process->mapped_bytes += PAGES_OF(bytes);
    return (long)(MAPPINGS + process->mapped_bytes - PAGES_OF(bytes));
}

static long
share(word bytes)
{
    static word next = XPC_SHARED_WINDOW;
    const word first = next;
    for (; next < first + bytes; next += PAGE_BYTES) {
        const word page = new_page();
        map(copy_of(page), SERVER, next);
        map(page, CLIENT, next);
    }
    return (long)first;
}

long
system_call(struct process *process, const struct sel4_context *context)
{
    static word endpoint;
    const word *const x = context->x;
    switch (x[8]) {
    case SYS_exit_group: host_end((int)x[0]);
    case SYS_writev: return write_parts(process, x[1], x[2]);
    case SYS_mmap: return reserve(process, x[1]);
    case SYS_set_tid_address: return 1 + (process - processes);
    /* Memory is never given back or protected, and no signal comes. */
    case SYS_munmap:
    case SYS_madvise:
    case SYS_mprotect:
    case SYS_rt_sigprocmask: return 0;
    case SYS_brk:
    case SYS_ioctl:
    case SYS_rt_sigaction: return -ENOSYS;

    case OURS(MARKS):
        host_tell(0, XPC_MARKS_TAG, process->root, 0, x[0], x[1]);
        return XPC_OK;
    case OURS(ENDPOINT):
        endpoint = endpoint ? endpoint : create(SEL4_ENDPOINT);
        return (long)endpoint;
    case OURS(SHARE): return share(x[1]);

    case OURS(SELF):
    case OURS(MISSED_SEGMENT):
    case OURS(PUBLISH): return XPC_OK;
    case OURS(SERVE): return NEVER;
    case OURS(REGISTER):
        return engine_register(process, x[1], x[2], context->thread_pointer);
    case OURS(LOOKUP): return engine_grant();
    case OURS(RELAY_ALLOC): return engine_allocate(x[0]);
    default: host_fail("the root task lacks the system call 0x", x[8]);
    }
}
