// SPDX-License-Identifier: GPL-2.0
/* Both ISAs have three levels of 512 descriptors below the top one. */

#include "tables.h"

#define LEVEL_BITS 9
#define ADDRESS_BITS GENMASK_ULL(47, PAGE_SHIFT)

static void *
new_page(struct fastcall_tables *tables)
{
    struct page *const page = alloc_page(GFP_KERNEL_ACCOUNT | __GFP_ZERO);

    if (!page)
        return NULL;
    list_add(&page->lru, &tables->pages);
    /* No walker may see the page before its zeros. */
    wmb();
    return page_address(page);
}

int
fastcall_tables_init(struct fastcall_tables *tables)
{
    INIT_LIST_HEAD(&tables->pages);
    tables->root = new_page(tables);
    return tables->root ? 0 : -ENOMEM;
}

void
fastcall_tables_free(struct fastcall_tables *tables)
{
    struct page *page, *next;

    list_for_each_entry_safe(page, next, &tables->pages, lru)
    {
        list_del(&page->lru);
        put_page(page);
    }
}

static u64 *
descriptor_in(u64 *table, unsigned long offset, int level)
{
    return &table[(offset >> (PAGE_SHIFT + level * LEVEL_BITS)) %
                  BIT(LEVEL_BITS)];
}

int
fastcall_map(struct fastcall_tables *tables, unsigned long offset,
             phys_addr_t page, enum fastcall_page kind)
{
    u64 *descriptor = descriptor_in(tables->root, offset, 2);

    for (int level = 1; level >= 0; --level) {
        if (!*descriptor) {
            void *const table = new_page(tables);

            if (!table)
                return -ENOMEM;
            WRITE_ONCE(*descriptor, fastcall_table_descriptor(__pa(table)));
        }
        descriptor =
            descriptor_in(__va(*descriptor & ADDRESS_BITS), offset, level);
    }
    if (*descriptor)
        return -EEXIST;
    WRITE_ONCE(*descriptor, fastcall_page_descriptor(page, kind));
    wmb();
    return 0;
}

void *
fastcall_map_new(struct fastcall_tables *tables, unsigned long offset,
                 enum fastcall_page kind)
{
    void *const page = new_page(tables);

    return page && !fastcall_map(tables, offset, __pa(page), kind) ? page
                                                                   : NULL;
}
