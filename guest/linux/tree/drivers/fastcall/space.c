// SPDX-License-Identifier: GPL-2.0
/* The life of a fastcall space, from fork or exec to exit. */

#include "space.h"

#include <linux/slab.h>

static_assert(sizeof(struct fastcall_entry) == BIT(FASTCALL_ENTRY_SHIFT));
static_assert(offsetof(struct fastcall_entry, function) ==
              FASTCALL_ENTRY_FUNCTION);
static_assert(FASTCALL_TEXT == PUD_SIZE);

extern const char fastcall_image[], fastcall_image_end[];

/* The space of every process that has registered nothing. */
static struct fastcall_space empty_space __ro_after_init;

static int
init_space(struct fastcall_space *space)
{
    if (fastcall_tables_init(&space->tables))
        return -ENOMEM;
    for (size_t page = 0; page < TABLE_PAGES; ++page) {
        space->table[page] = fastcall_map_new(&space->tables, space->end,
                                              FASTCALL_PAGE_READ_ONLY);
        if (!space->table[page])
            return -ENOMEM;
        for (size_t i = 0; i < ENTRIES_PER_PAGE; ++i)
            space->table[page][i].code = FASTCALL_SYMBOL(missing);
        space->end += PAGE_SIZE;
    }
    return 0;
}

static void
free_space(struct fastcall_space *space)
{
    fastcall_tables_free(&space->tables);
    kfree(space);
}

struct fastcall_space *
fastcall_space_of(struct mm_struct *mm)
{
    struct fastcall_space *space = mm->fastcalls;

    if (space)
        return space;
    space = kzalloc(sizeof(*space), GFP_KERNEL_ACCOUNT);
    if (!space)
        return NULL;
    if (init_space(space)) {
        free_space(space);
        return NULL;
    }
    memcpy(space->tables.root + 1, empty_space.tables.root + 1,
           PAGE_SIZE - sizeof(u64));
    wmb();
    fastcall_replace_root(mm, space->tables.root);
    return mm->fastcalls = space;
}

void
fastcall_init_mm(struct mm_struct *mm)
{
    mm->fastcalls = NULL;
    /* The address spaces made before the initcall never run a program. */
    if (empty_space.tables.root)
        fastcall_set_root(mm, empty_space.tables.root);
}

void
fastcall_free_mm(struct mm_struct *mm)
{
    if (mm->fastcalls)
        free_space(mm->fastcalls);
}

static int __init
map_text(struct fastcall_tables *common)
{
    const size_t size = fastcall_image_end - fastcall_image;
    void *const text = alloc_pages_exact(size, GFP_KERNEL | __GFP_ZERO);

    if (!text)
        return -ENOMEM;
    memcpy(text, fastcall_image, size);
    for (size_t done = 0; done < size; done += PAGE_SIZE) {
        if (fastcall_map(common, FASTCALL_TEXT + done, __pa(text + done),
                         FASTCALL_PAGE_CODE))
            return -ENOMEM;
    }
    return fastcall_arch_init(common, text, size);
}

static int __init
fastcall_init(void)
{
    const int error =
        init_space(&empty_space) ?: map_text(&empty_space.tables);

    /* The dispatcher cannot work without a table. */
    if (error)
        panic("fastcall: cannot make the empty space: error %d", error);
    return 0;
}
core_initcall(fastcall_init);
