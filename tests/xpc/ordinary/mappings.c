// Shared mappings are the file, and pages that are given up are zero.

#include "expect.h"

int
main(void)
{
    const int fd = scratch_file(), both = PROT_READ | PROT_WRITE;
    char byte = 0;
    OK(ftruncate(fd, 2 * PAGE));
    volatile char *const a = mmap(NULL, 2 * PAGE, both, MAP_SHARED, fd, 0);
    volatile char *const b = mmap(NULL, PAGE, both, MAP_SHARED, fd, PAGE);
    volatile char *const own = mmap(NULL, PAGE, both, MAP_PRIVATE, fd, PAGE);
    a[PAGE] = 1;
    usleep(1); // gem5's pipelines match loads with stores by virtual address
    EQUAL(b[0], 1);
    EQUAL(pread(fd, &byte, 1, PAGE), 1);
    EQUAL(byte, 1);
    b[1] = 2;
    EQUAL(pwrite(fd, "\3", 1, PAGE + 2), 1);
    TRUE(a[PAGE + 1] == 2 && a[PAGE + 2] == 3 && own[1] == 2);
    own[1] = 9;
    OK(madvise((void *)own, PAGE, MADV_DONTNEED));
    EQUAL(own[1], 2);
    a[7] = 4;
    OK(munmap((void *)a, 2 * PAGE));
    EQUAL(pread(fd, &byte, 1, 7), 1);
    EQUAL(byte, 4);

    const int program = open("/proc/self/exe", O_RDONLY);
    FAILS(mmap(NULL, PAGE, both, MAP_SHARED, program, 0), EACCES);

    char *plain = anonymous(2 * PAGE, both);
    plain[0] = plain[PAGE] = 5;
    OK(madvise(plain, PAGE, MADV_DONTNEED));
    TRUE(plain[0] == 0 && plain[PAGE] == 5);
    plain = mremap(plain, 2 * PAGE, 64 * PAGE, MREMAP_MAYMOVE);
    TRUE(plain[PAGE] == 5 && plain[63 * PAGE] == 0);
    EQUAL(mmap(plain + PAGE, PAGE, both,
               MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0),
          plain + PAGE);
    EQUAL(plain[PAGE], 0);
    FAILS(mmap(plain, PAGE, both,
               MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0),
          EEXIST);
}
