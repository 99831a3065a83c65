// Only the default domain acts for its process. Another maps pages for itself,
// and can change no others, nor any handle.
// servers: 0

#include "domains.h"

#include <errno.h>
#include <sys/syscall.h>

NO_SERVER

/* The system call of its first argument, with four more, no file and no
 * offset.
 */
extern const char trap[], trap_end[];
// clang-format off
__asm__(".text\n.balign 16\ntrap:\n"
        ASM("mov x8, x0\nmov x0, x1\nmov x1, x2\nmov x2, x3\nmov x3, x4\n"
            "mov x4, #-1\nmov x5, #0\nsvc #0\n",
            "mov %rdi, %rax\nmov %rsi, %rdi\nmov %rdx, %rsi\nmov %rcx, %rdx\n"
            "mov %r8, %r10\nmov $-1, %r8\nxor %r9d, %r9d\nsyscall\n",
            "mv a7, a0\nmv a0, a1\nmv a1, a2\nmv a2, a3\nmv a3, a4\n"
            "li a4, -1\nli a5, 0\necall\n")
        "ret\ntrap_end:\n");
// clang-format on

#define PRIVATE (MAP_PRIVATE | MAP_ANONYMOUS)

static void
client(void)
{
    const dipc_handle actor = checked(dom_create());
    char *const code = memcpy(own_pages(PAGE), trap, trap_end - trap);
    long (*const ask)(long, long, long, long, long) = (void *)code;
    CHECK_EQ(dom_remap(actor, dom_default(), code, PAGE), XPC_OK);
    allow(actor, dom_default(), CODOMS_READ);
    allow(dom_default(), actor, CODOMS_READ);

    const struct domain closed = new_domain();
    const long others[] = {(long)own_pages(PAGE), (long)closed.data};
    for (int i = 0; i < 2; ++i) {
        const long page = others[i];
        CHECK_EQ(ask(SYS_munmap, page, PAGE, 0, 0), -EPERM);
        CHECK_EQ(ask(SYS_mprotect, page, PAGE, PROT_NONE, 0), -EPERM);
        CHECK_EQ(ask(SYS_madvise, page, PAGE, MADV_DONTNEED, 0), -EPERM);
        CHECK_EQ(ask(SYS_mmap, page, PAGE, READ_WRITE, PRIVATE | MAP_FIXED),
                 -EPERM);
    }
    CHECK_EQ(ask(SYS_clone, 0, 0, 0, 0), -EPERM);
    CHECK_EQ(
        ask(XPC_SYS_BASE + XPC_SYS_GRANT_CREATE, actor, closed.handle, 0, 0),
        XPC_EPERM);
    CHECK_EQ(ask(XPC_SYS_BASE + XPC_SYS_DOM_REMAP, actor, closed.handle,
                 (long)closed.data, PAGE),
             XPC_EPERM);

    const long own = ask(SYS_mmap, 0, PAGE, READ_WRITE, PRIVATE);
    CHECK(own > 0);
    EXPECT_LOAD(0, here, own);
    EXPECT_STORE(XPC_FAULT_DOMAIN_STORE, here, own);
    CHECK_EQ(ask(SYS_munmap, own, PAGE, 0, 0), 0);
}
