// A bad pointer, descriptor or number is an error, and ends nothing.

#include "expect.h"

#include <sys/wait.h>

int
main(void)
{
    const int fd = scratch_file();
    FAILS(syscall(SYS_write, fd, 0x10, 4), EFAULT);
    FAILS(syscall(SYS_openat, AT_FDCWD, 0x10, 0), EFAULT);
    FAILS(syscall(SYS_uname, 0x10), EFAULT);
    FAILS(syscall(SYS_writev, fd, 0x10, 1), EFAULT);
    FAILS(syscall(SYS_clock_gettime, CLOCK_MONOTONIC, 0x10), EFAULT);
    FAILS(syscall(SYS_nanosleep, 0x10, 0), EFAULT);
    FAILS(syscall(SYS_rt_sigaction, SIGUSR1, 0x10, 0, 8), EFAULT);
    FAILS(syscall(SYS_pipe2, 0x10, 0), EFAULT);
    EQUAL(dup(fd), fd + 1); // so the pipe has left nothing open

    EQUAL(write(fd, "abc", 3), 3);
    OK(lseek(fd, 0, SEEK_SET));
    FAILS(read(fd, anonymous(PAGE, PROT_READ), 3), EFAULT);
    FAILS(write(fd, anonymous(PAGE, PROT_NONE), 3), EFAULT);
    char *const last = anonymous(2 * PAGE, PROT_READ | PROT_WRITE);
    OK(munmap(last + PAGE, PAGE));
    EQUAL(read(fd, last + PAGE - 3, PAGE),
          3); // only what is used must be there

    FAILS(read(99, last, 1), EBADF);
    FAILS(close(-1), EBADF);
    FAILS(syscall(SYS_clock_gettime, 77, last), EINVAL);
    FAILS(mprotect(last + PAGE, PAGE, PROT_READ), ENOMEM);
    FAILS(mmap(NULL, 1L << 60, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
          ENOMEM);
    FAILS(waitpid(-1, NULL, 0), ECHILD);
    FAILS(syscall(999), ENOSYS);
    FAILS(syscall(999), ENOSYS);
}
