/* The Rootkernel's extended page tables, in Intel's own format. */

#ifndef XPC_UNITS_SKYBRIDGE_EPT_H
#define XPC_UNITS_SKYBRIDGE_EPT_H

#include "mem/xpc_engine/core/policy.h"

#define SKY_EPT_LEVELS 4
#define SKY_EPT_ENTRIES 512
#define SKY_EPT_PAGE_BYTES 4096UL
#define SKY_EPT_TABLES_BYTES (SKY_EPT_LEVELS * SKY_EPT_PAGE_BYTES)
#define SKY_EPT_ALL_RIGHTS 7
#define SKY_EPT_WRITE_BACK 0x30
#define SKY_EPT_LARGE 0x80
#define SKY_EPT_FRAME 0x000ffffffffff000UL

/* An entry of the table at a depth stands for 2 to this power bytes. */
static inline unsigned
sky_ept_shift(unsigned depth)
{
    return 39 - 9 * depth;
}

/*
 * Fills four zeroed pages, whose address is `at`. The first 512 GiB map to
 * themselves in pages of 1 GiB, but the page of `guest` maps to that of
 * `host`. Where those differ, the gigabyte is split, and then the 2 MiB.
 */
static inline void
sky_ept_fill(xpc_word *tables, xpc_word at, xpc_word guest, xpc_word host)
{
    const xpc_word page = SKY_EPT_ALL_RIGHTS | SKY_EPT_WRITE_BACK;
    const unsigned last = (guest ^ host) & SKY_EPT_FRAME ? 3 : 1;
    xpc_word *above = tables, index;
    unsigned depth;

    for (depth = 1; depth <= last; ++depth) {
        const unsigned shift = sky_ept_shift(depth);
        const xpc_word first = (guest >> shift) & ~(SKY_EPT_ENTRIES - 1UL);

        *above = (at + depth * SKY_EPT_PAGE_BYTES) | SKY_EPT_ALL_RIGHTS;
        tables += SKY_EPT_ENTRIES;
        for (index = 0; index < SKY_EPT_ENTRIES; ++index)
            tables[index] = (first + index) << shift | page |
                            (depth < 3 ? SKY_EPT_LARGE : 0);
        above = &tables[(guest >> shift) - first];
    }
    if (last == 3)
        *above = (host & SKY_EPT_FRAME) | page;
}

#endif /* XPC_UNITS_SKYBRIDGE_EPT_H */
