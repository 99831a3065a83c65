/*
 * XPC with no help from the kernel, for one client and one server. The loader
 * sets the engine's registers, once, and the root task fills its tables.
 */

#include "root_task.h"

#define ID 1
#define ENTRIES (ID + 1)
#define MOST_LEVELS 3
#define NODE_WORDS (1 << XPC_RADIX_NODE_SHIFT)
#define FIELD(offset) ((offset) / sizeof(word))

#define ENGINE(opcode, operand, aux)                                   \
    ({                                                                 \
        register word operand_ __asm__(XPC_OPERAND) = (word)(operand); \
        register word aux_ __asm__(XPC_AUX) = (aux);                   \
        __asm__ volatile(XPC_ASM(opcode)                               \
                         : "+r"(operand_)                              \
                         : "r"(aux_)                                   \
                         : "memory");                                  \
        operand_;                                                      \
    })
#define SET(reg, value) ENGINE(XPC_OP_SET, value, XPC_REG_##reg)

static _Alignas(64) word entries[ENTRIES][FIELD(XPC_ENTRY_BYTES)],
    record[FIELD(XPC_LINK_BYTES)],
    /* The client's, as a path to the word with the entry's bit. */
    capabilities[MOST_LEVELS + 1][NODE_WORDS],
    no_capabilities[NODE_WORDS], slot[FIELD(XPC_SLOT_BYTES) * XPC_SLOTS];
static word levels;

void
engine_load(void)
{
    levels = ENGINE(XPC_OP_GET, 0, XPC_INFO_RADIX_LEVELS);
    for (word level = 0; level < levels; ++level)
        capabilities[level][0] = (word)capabilities[level + 1];
    SET(ENTRY_TABLE, entries);
    SET(ENTRY_TABLE_SIZE, ENTRIES);
    SET(CAP, capabilities);
    SET(LINK, record);
    SET(LINK_BASE, record);
    SET(LINK_LIMIT, record + FIELD(XPC_LINK_BYTES));
    SET(SEG_LIST, slot);
}

long
engine_register(const struct process *server, word pc, word cookie,
                word thread_pointer)
{
    word *const entry = entries[ID];
    entry[FIELD(XPC_ENTRY_CAP)] = (word)no_capabilities | XPC_VALID;
    entry[FIELD(XPC_ENTRY_COOKIE)] = cookie;
    entry[FIELD(XPC_ENTRY_ROOT)] = server->root;
    entry[FIELD(XPC_ENTRY_PC)] = pc;
    entry[FIELD(XPC_ENTRY_THREAD_POINTER)] = thread_pointer;
    return ID;
}

long
engine_grant(void)
{
    capabilities[levels][0] = 1 << ID;
    return ID;
}

/* seL4 switches no register of the engine's, so our swapseg is the client's.
 */
long
engine_allocate(word bytes)
{
    slot[0] = XPC_RELAY_WINDOW;
    slot[1] = contiguous(bytes);
    slot[2] = bytes | XPC_SEG_READ | XPC_SEG_WRITE;
    ENGINE(XPC_OP_SWAPSEG, 0, 0);
    return XPC_RELAY_WINDOW;
}
