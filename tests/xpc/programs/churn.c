// Makes and frees so many threads, and so many blocks of 1 MiB, one at a time.

#include "../ordinary/expect.h"

static void *
nothing(void *unused)
{
    return NULL;
}

int
main(int argc, char **argv)
{
    for (long left = strtol(argv[1], NULL, 10); left > 0; --left)
        join(spawn(nothing));
    for (long left = strtol(argv[2], NULL, 10); left > 0; --left) {
        volatile char *const block =
            anonymous(256 * PAGE, PROT_READ | PROT_WRITE);
        for (long page = 0; page < 256; ++page)
            EQUAL(block[page * PAGE]++, 0);
        OK(munmap((void *)block, 256 * PAGE));
    }
}
