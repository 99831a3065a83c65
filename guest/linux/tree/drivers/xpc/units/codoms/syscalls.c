// SPDX-License-Identifier: GPL-2.0
/*
 * Linux's system calls in a process with domains. The engine checks each
 * access that the kernel makes to user memory as one by the calling
 * instruction. What would go round that check is refused here.
 */

#include <linux/futex.h>
#include <linux/mman.h>
#include <linux/prctl.h>
#include <linux/socket.h>
#include <linux/syscalls.h>

#include <asm/futex.h>
#include <asm/syscall.h>
#include <asm/unistd.h>

#include "units/codoms/hooks.h"

#define CHILD_TID (IS_ENABLED(CONFIG_CLONE_BACKWARDS) ? 4 : 3)

/* It changes nothing. */
static bool
may_write(unsigned long address)
{
    u32 __user *word = (u32 __user *)address;
    u32 held;

    return !(address % sizeof(u32)) &&
           !futex_atomic_cmpxchg_inatomic(&held, word, 0, 0);
}

/* Linux takes a futex's fault for a page that is absent, and tries for ever.
 */
static bool
may_change_futex(const unsigned long *args)
{
    switch (args[1] & FUTEX_CMD_MASK) {
    case FUTEX_LOCK_PI:
    case FUTEX_LOCK_PI2:
    case FUTEX_TRYLOCK_PI:
    case FUTEX_UNLOCK_PI: return may_write(args[0]);
    case FUTEX_WAKE_OP:
    case FUTEX_WAIT_REQUEUE_PI:
    case FUTEX_CMP_REQUEUE_PI: return may_write(args[4]);
    default: return true;
    }
}

static long
refusal(unsigned int nr, const unsigned long *args)
{
    switch (nr) {
    /* Pages would leave their tags behind. */
    case __NR_mremap: return -ENOMEM;
    /* These pin pages, and use the kernel's own mapping of them. */
    case __NR_vmsplice:
    case __NR_process_vm_readv:
    case __NR_process_vm_writev:
    case __NR_ptrace: return -EPERM;
    case __NR_sendto: return args[3] & MSG_ZEROCOPY ? -EPERM : 0;
    case __NR_sendmsg: return args[2] & MSG_ZEROCOPY ? -EPERM : 0;
    case __NR_sendmmsg: return args[3] & MSG_ZEROCOPY ? -EPERM : 0;
    case __NR_futex: return may_change_futex(args) ? 0 : -EFAULT;
    /* These words are written while their thread has no domains. */
    case __NR_clone:
        return !(args[0] & (CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID)) ||
                       may_write(args[CHILD_TID])
                   ? 0
                   : -EFAULT;
    case __NR_clone3: return -ENOSYS;
    case __NR_set_tid_address:
        return !args[0] || may_write(args[0]) ? 0 : -EFAULT;
    default: return 0;
    }
}

/* Whether it acts on the mappings that its first two arguments give. */
static bool
names_mappings(unsigned int nr, const unsigned long *args)
{
    switch (nr) {
    case __NR_mmap: return args[3] & MAP_FIXED;
    case __NR_munmap:
    case __NR_mprotect:
    case __NR_pkey_mprotect:
    case __NR_madvise:
    case __NR_msync:
    case __NR_mincore:
    case __NR_mlock:
    case __NR_mlock2:
    case __NR_munlock:
    case __NR_remap_file_pages: return true;
    default: return false;
    }
}

/* In the global address space, a process has a say only over its own block. */
static long
refusal_to_member(const struct xpc_process *process, unsigned int nr,
                  const unsigned long *args)
{
    if (names_mappings(nr, args))
        return xpc_owns(process, args[0], args[1]) ? 0 : -EINVAL;
    switch (nr) {
    case __NR_shmdt: return xpc_owns(process, args[0], 1) ? 0 : -EINVAL;
    case __NR_mlockall:
    case __NR_munlockall:
    case __NR_process_madvise: return -EPERM;
    case __NR_prctl: return args[0] == PR_SET_DUMPABLE ? -EPERM : 0;
    default: return 0;
    }
}

/* And a domain other than its default one, only over its own pages. */
static long
refusal_to_domain(const struct xpc_process *process, u32 tag, unsigned int nr,
                  const unsigned long *args)
{
    if (codoms_is_for_default_domain(nr))
        return XPC_EPERM;
    if (names_mappings(nr, args))
        return xpc_owns(process, args[0], args[1]) &&
                       codoms_pages_are(process->codoms.space, tag, args[0],
                                        args[0] + args[1])
                   ? 0
                   : -EPERM;
    switch (nr) {
    XPC_ISA_FORKS:
    case __NR_execve:
    case __NR_execveat:
    case __NR_rt_sigaction:
    case __NR_sigaltstack:
    case __NR_brk:
    case __NR_shmat:
    case __NR_shmdt:
    case __NR_process_madvise: return -EPERM;
    default: return 0;
    }
}

static long
map_for(const struct xpc_process *process, u32 tag, const unsigned long *args)
{
    unsigned long start;

    if (offset_in_page(args[5]))
        return -EINVAL;
    start = ksys_mmap_pgoff(args[0], args[1], args[2], args[3], args[4],
                            PFN_DOWN(args[5]));
    if (!IS_ERR_VALUE(start))
        codoms_pages_set(process->codoms.space, start, start + args[1],
                         tag | CODOMS_PROTECTION);
    return start;
}

bool
codoms_begin_call(struct xpc_thread *thread, struct pt_regs *regs,
                  unsigned int nr, long *answer)
{
    /* No system call ends at the edge of its domain. */
    const u64 pc = instruction_pointer(regs);
    const struct xpc_process *process = thread->in;
    const u32 tag = codoms_own_tag_at(pc);
    const bool confined = tag != process->codoms.tag;
    unsigned long args[6];

    codoms_act_for(thread, pc);
    syscall_get_arguments(current, regs, args);
    *answer = dipc_lost(thread) && !dipc_passing(thread) ? -EPERM
                                                         : refusal(nr, args);
    if (!*answer && process->codoms.id)
        *answer = refusal_to_member(process, nr, args);
    if (!*answer && confined)
        *answer = refusal_to_domain(process, tag, nr, args);
    if (*answer)
        return true;
    if (nr == __NR_rt_sigreturn)
        *answer = codoms_return_from_handler(thread, regs, tag);
    else if (nr == __NR_mmap && confined)
        *answer = map_for(process, tag, args);
    else if (nr == __NR_gettid)
        *answer = dipc_tid(thread);
    else
        return false;
    return true;
}
