// The kernel reaches only the memory that the calling instruction could.
// mode: fs
// servers: 0

#include "domains.h"

#include "../linux.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <sys/uio.h>

NO_SERVER

/* The system call of its fourth argument, with the first three. */
extern const char trap[], trap_end[];
// clang-format off
__asm__(".text\n.balign 16\ntrap:\n"
        ASM("mov x8, x3\nsvc #0\n", "mov %rcx, %rax\nsyscall\n",
            "mv a7, a3\necall\n")
        "ret\ntrap_end:\n");
// clang-format on

static int ends[2];
static long (*from_actor)(long, const void *, long, long);

static long
has_it_read(const char *address)
{
    char got = 0;
    const long sent = from_actor(ends[1], address, 1, SYS_write);
    return read(ends[0], &got, 1) == 1 ? got : sent;
}

static long
has_it_written(const char *address)
{
    char left;
    CHECK_EQ(write(ends[1], "*", 1), 1);
    const long answer = from_actor(ends[0], address, 1, SYS_read);
    read(ends[0], &left, 1);
    return answer;
}

static void
client(void)
{
    const dipc_handle actor = checked(dom_create());
    char *const code = memcpy(own_pages(PAGE), trap, trap_end - trap);
    from_actor = (long (*)(long, const void *, long, long))code;
    CHECK_EQ(dom_remap(actor, dom_default(), code, PAGE), XPC_OK);
    allow(actor, dom_default(), CODOMS_READ);
    allow(dom_default(), actor, CODOMS_READ);
    CHECK_EQ(pipe2(ends, O_NONBLOCK), 0);

    /* Each is new to the APL cache when the kernel first comes to it. */
    for (unsigned right = CODOMS_NIL; right <= CODOMS_WRITE; ++right) {
        const struct domain target = new_domain();
        allow(actor, target.handle, right);
        CHECK_EQ(has_it_read(target.data),
                 right >= CODOMS_READ ? 42 : -EFAULT);
        CHECK_EQ(has_it_written(target.data),
                 right >= CODOMS_WRITE ? 1 : -EFAULT);
    }

    static char own = 7; /* any domain may use the thread's stack */
    CHECK_EQ(has_it_read(&own), 7);
    CHECK_EQ(has_it_written(&own), -EFAULT);
    CHECK_EQ(own, 7);

    /* Nor is the default domain above the rules, by any way round. */
    const struct domain closed = new_domain();
    const struct iovec theirs = {closed.data, 1}, ours = {&own, 1};
    CHECK(write(ends[1], closed.data, 1) < 0 && errno == EFAULT);
    CHECK(open(closed.data, O_RDONLY) < 0 && errno == EFAULT);
    CHECK(vmsplice(ends[1], &theirs, 1, 0) < 0 && errno == EPERM);
    CHECK(process_vm_readv(getpid(), &ours, 1, &theirs, 1, 0) < 0 &&
          errno == EPERM);
    CHECK(pread(open("/proc/self/mem", O_RDONLY), &own, 1,
                (off_t)closed.data) < 0 &&
          errno == EPERM);
    CHECK(syscall(SYS_clone, CLONE_CHILD_SETTID, 0, 0, closed.data,
                  closed.data) < 0 &&
          errno == EFAULT);
    CHECK(syscall(SYS_io_uring_setup, 1, NULL) < 0 && errno == EPERM);
    CHECK(syscall(SYS_futex, &ends[0], FUTEX_WAKE_OP | FUTEX_PRIVATE_FLAG, 1,
                  1, closed.data, 0) < 0 &&
          errno == EFAULT);
}
