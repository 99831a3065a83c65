/* Kernel objects, and the memory that they are made of. */

#include "root_task.h"

/* The root task's own CNode is small, so mapped pages are kept in another. */
#define ATTIC_BITS 15

const struct sel4_boot *boot;
static word next_slot, scratch[2], attic, in_attic;

static word
attempt(word object, enum sel4_method method, const word *caps, word cap_count,
        const word *words, word count)
{
    struct sel4_buffer *const buffer = boot->buffer;
    const word label =
        method - (boot->nodes == 1 && method > SEL4_SET_AFFINITY);
    for (word i = 0; i < cap_count; ++i)
        buffer->caps[i] = caps[i];
    for (word i = 0; i < count; ++i)
        buffer->words[i] = words[i];
    word *const first = buffer->words;
    struct sel4_message m = {object,
                             SEL4_INFO(label, cap_count, count),
                             {first[0], first[1], first[2], first[3]}};
    sel4_exchange(SEL4_CALL, &m);
    for (word i = 0; i < SEL4_REGISTERS; ++i)
        first[i] = m.words[i];
    return SEL4_LABEL(m.info);
}

static void
require(word error, enum sel4_method method)
{
    if (error)
        host_fail("the kernel must be seL4 16.0.0; it has refused a method, "
                  "and that and the error are 0x",
                  method << 8 | error);
}

void
invoke(word object, enum sel4_method method, const word *caps, word cap_count,
       const word *words, word count)
{
    require(attempt(object, method, caps, cap_count, words, count), method);
}

static int
retype(word memory, enum sel4_object type, word bits, word slot)
{
    const word error = attempt(memory, SEL4_RETYPE, WORDS(SEL4_OWN_CNODE),
                               WORDS(type, bits, 0, 0, slot, 1));
    require(error == SEL4_NO_MEMORY ? 0 : error, SEL4_RETYPE);
    return !error;
}

/* The kernel clears a whole block at its first use. The small ones are first.
 */
static word
create_at(word slot, enum sel4_object type, word bits)
{
    static word block;
    for (; boot->untyped.start + block < boot->untyped.end; ++block) {
        if (!boot->untypeds[block].is_device &&
            retype(boot->untyped.start + block, type, bits, slot))
            return slot;
    }
    host_fail("seL4 has no memory left for an object of type ", type);
}

word
create(enum sel4_object type)
{
    return create_at(next_slot++, type, 0);
}

void
objects_start(const struct sel4_boot *given)
{
    boot = given;
    next_slot = boot->empty.start;
    scratch[0] = next_slot++;
    scratch[1] = next_slot++;
    attic = create_at(next_slot++, SEL4_CNODE, ATTIC_BITS);
}

word
badged(word endpoint, word badge)
{
    invoke(SEL4_OWN_CNODE, SEL4_MINT, WORDS(SEL4_OWN_CNODE),
           WORDS(next_slot, SEL4_CAP_BITS, endpoint, SEL4_CAP_BITS,
                 SEL4_ALL_RIGHTS, badge));
    return next_slot++;
}

/* Only a page tells its address, so a new block begins with one. */
static word
new_block(word bytes, word *address)
{
    const word bits = 64 - __builtin_clzl(PAGES_OF(bytes) - 1);
    const word block = create_at(next_slot++, SEL4_UNTYPED, bits);
    retype(block, SEL4_PAGE, 0, next_slot);
    invoke(next_slot++, SEL4_GET_ADDRESS, NO_WORDS, NO_WORDS);
    *address = boot->buffer->words[0];
    return block;
}

word
contiguous(word bytes)
{
    word address;
    new_block(bytes, &address);
    return address;
}

void
create_space(struct process *process)
{
    static word asid = SEL4_FIRST_FREE_ASID;
    word address;
    const word block = new_block(2 * PAGE_BYTES, &address);
    process->space = next_slot++;
    retype(block, SEL4_VSPACE, 0, process->space);
    invoke(SEL4_ASID_POOL, SEL4_ASSIGN_ASID, WORDS(process->space), NO_WORDS);
    process->root = asid++ << 48 | (address + PAGE_BYTES);
}

word
new_page(void)
{
    return create_at(scratch[0], SEL4_PAGE, 0);
}

word
copy_of(word page)
{
    invoke(SEL4_OWN_CNODE, SEL4_COPY, WORDS(SEL4_OWN_CNODE),
           WORDS(scratch[1], SEL4_CAP_BITS, page, SEL4_CAP_BITS,
                 SEL4_ALL_RIGHTS));
    return scratch[1];
}

void
map(word page, const struct process *process, word address)
{
    word error;
    while ((error = attempt(page, SEL4_MAP_PAGE, WORDS(process->space),
                            WORDS(address, SEL4_ALL_RIGHTS, SEL4_CACHED))) ==
           SEL4_FAILED_LOOKUP) {
        invoke(create(SEL4_PAGE_TABLE), SEL4_MAP_TABLE, WORDS(process->space),
               WORDS(address, SEL4_CACHED));
    }
    require(error, SEL4_MAP_PAGE);
    if (in_attic >> ATTIC_BITS)
        host_fail("under seL4 a job's pages are limited to 0x", in_attic);
    invoke(attic, SEL4_MOVE, WORDS(SEL4_OWN_CNODE),
           WORDS(in_attic, ATTIC_BITS, page, SEL4_CAP_BITS));
    ++in_attic;
}
