// SPDX-License-Identifier: GPL-2.0
/* The names under which entries are published. */

#include <linux/uaccess.h>

#include "driver.h"

struct name
{
    struct list_head link;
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
        if (!strcmp(name->text, wanted->text))
            return name;
    }
    return NULL;
}

long
xpc_name_publish(struct xpc_runtime *by, const char __user *text, u64 id,
                 bool open)
{
    struct name wanted = {.id = id, .open = open}, *name;
    long refusal;

    if (!read_text(&wanted, text))
        return XPC_EINVAL;
    refusal = xpc_entry_check_change(by, by, id, XPC_RIGHT_CALL);
    if (refusal)
        return refusal;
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
xpc_name_lookup(struct xpc_runtime *by, const char __user *text, bool acquire)
{
    struct name wanted, *name;
    unsigned long rights;

    if (!read_text(&wanted, text))
        return XPC_EINVAL;
    name = find(&wanted);
    if (!name)
        return XPC_WAIT;
    rights = xpc_rights(by, name->id);
    if (!acquire || rights & XPC_RIGHT_CALL)
        return name->id;
    if (!name->open || !xpc_runtime_alive(by))
        return XPC_EPERM;
    return xpc_set_rights(by, name->id, rights | XPC_RIGHT_CALL) ?: name->id;
}

void
xpc_names_drop(u64 id)
{
    struct name *name, *next;

    list_for_each_entry_safe(name, next, &names, link)
    {
        if (name->id == id) {
            list_del(&name->link);
            xpc_free(name);
        }
    }
}
