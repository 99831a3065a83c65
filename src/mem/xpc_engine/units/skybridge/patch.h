/* What takes VMFUNC's bytes out of a process that registers. Both kernels
 * apply it, and src/python/xpc/scanning/patch.py makes it. */

#ifndef XPC_UNITS_SKYBRIDGE_PATCH_H
#define XPC_UNITS_SKYBRIDGE_PATCH_H

#include "mem/xpc_engine/core/policy.h"

/* The paper's rewriting page: a page of constants, and then the stubs. */
#define SKY_ROOM_BYTES 0x10000
#define SKY_EDITS_MAX 8192

struct sky_edit
{
    xpc_word address, byte;
};

/* A jump or another instruction takes the place of one whole instruction. So
 * a thread may have stopped anywhere. */
struct sky_patch
{
    unsigned char room[SKY_ROOM_BYTES];
    xpc_word count;
    struct sky_edit edits[SKY_EDITS_MAX];
};

/* The places to try for the room, which a 32-bit offset must reach: first
 * below the program, where no heap grows, and then far above. After the last
 * comes 0. */
static inline xpc_word
sky_next_room(xpc_word entry, xpc_word last)
{
    const xpc_word reach = 1 << 30, aligned = -(xpc_word)SKY_ROOM_BYTES;
    const xpc_word next = (last - SKY_ROOM_BYTES) & aligned;

    if (last > entry)
        return next > entry ? next : 0;
    return next && next < entry && entry - next < reach
               ? next
               : (entry + reach) & aligned;
}

/* The tag of a work item, whose argument is where a sky_order lies. */
#define XPC_PATCH_TAG 0x5858

/* The pages hold the program's file, and get the patch. The address of each
 * follows. `bytes` is the file's size, and becomes 0 if there is no patch. */
struct sky_order
{
    xpc_word entry, room, bytes;
};

#endif /* XPC_UNITS_SKYBRIDGE_PATCH_H */
