// memcpy and memmove, at every alignment of either end.

#include "expect.h"

#define ROOM 160

static _Alignas(8) unsigned char bytes[2 * ROOM];

static void
check(void *(*volatile copy)(void *, const void *, size_t), int to, int from,
      int length)
{
    const int first = to < from ? to : from, last = to + from - first + length;
    for (int i = first - 1; i <= last; ++i)
        bytes[i] = (unsigned char)i;
    EQUAL(copy(bytes + to, bytes + from, length), bytes + to);
    for (int i = -1; i <= length; ++i)
        EQUAL(bytes[to + i],
              (unsigned char)(i + (i < 0 || i == length ? to : from)));
}

int
main(void)
{
    static const int lengths[] = {0, 7, 23, 85};
    for (int way = 0; way < 8 * 8 * 4; ++way) {
        const int to = 8 + way % 8, from = 8 + way / 8 % 8;
        check(memcpy, to, from + 96, lengths[way / 64]);
        if (way % 8 < 2)
            check(memmove, to + way % 16, from + 3, lengths[way / 64]);
    }
    return 0;
}
