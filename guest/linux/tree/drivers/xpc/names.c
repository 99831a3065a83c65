// SPDX-License-Identifier: GPL-2.0
/* The names under which entries and SkyBridge's servers are published. */

#include <linux/uaccess.h>

#include "driver.h"

struct name
{
    struct list_head link;
    enum xpc_names kind;
    u64 id;
    /* Whether anyone may acquire the right to call it. */
    bool open;
    char text[XPC_NAME_MAX + 1];
};

static LIST_HEAD(names);

static bool
read_text(struct name *name, const char __user *text)
{
    long length = strncpy_from_user(name->text, text, sizeof(name->text));

    return length >= 0 && length <= XPC_NAME_MAX;
}

static struct name *
find(const struct name *wanted)
{
    struct name *name;

    list_for_each_entry(name, &names, link)
    {
        if (name->kind == wanted->kind && !strcmp(name->text, wanted->text))
            return name;
    }
    return NULL;
}

long
xpc_name_add(enum xpc_names kind, const char __user *text, u64 id, bool open)
{
    struct name wanted = {.kind = kind, .id = id, .open = open}, *name;

    if (!read_text(&wanted, text))
        return XPC_EINVAL;
    if (find(&wanted))
        return XPC_EEXIST;
    name = xpc_alloc(sizeof(*name));
    if (!name)
        return XPC_ENOSPACE;
    *name = wanted;
    list_add(&name->link, &names);
    xpc_announce();
    return XPC_OK;
}

long
xpc_name_find(enum xpc_names kind, const char __user *text, bool *open)
{
    struct name wanted = {.kind = kind}, *name;

    if (!read_text(&wanted, text))
        return XPC_EINVAL;
    name = find(&wanted);
    if (name && open)
        *open = name->open;
    return name ? name->id : XPC_WAIT;
}

void
xpc_names_drop(enum xpc_names kind, u64 id)
{
    struct name *name, *next;

    list_for_each_entry_safe(name, next, &names, link)
    {
        if (name->kind == kind && name->id == id) {
            list_del(&name->link);
            xpc_free(name);
        }
    }
}
