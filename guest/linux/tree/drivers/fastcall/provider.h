/* SPDX-License-Identifier: GPL-2.0 */
/* What a provider uses to give the calling process a fastcall. */

#ifndef FASTCALL_PROVIDER_H
#define FASTCALL_PROVIDER_H

#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/uaccess.h>

#include "space.h"

struct fastcall_request
{
    /* FASTCALL_SYMBOLs. A function in C has the code `with_stack`. */
    unsigned long code;
    unsigned long function;
    unsigned long flags;
    size_t shared_size;
    size_t private_size;
    /* What the private pages start with, up to a page. The rest is zero. */
    const void *initial;
    size_t initial_size;
    /* The physical address of a page of registers, or 0. */
    phys_addr_t device;
};

/* Fills the next entry of the table, and reports it in `result`. */
int fastcall_register(const struct fastcall_request *request,
                      struct fastcall_registration __user *result);

/* Declares /dev/`node`, which anybody may open. */
#define FASTCALL_DEVICE(node, ...)                                  \
    static const struct file_operations operations = {__VA_ARGS__}; \
    static struct miscdevice device = {.minor = MISC_DYNAMIC_MINOR, \
                                       .name = node,                \
                                       .fops = &operations,         \
                                       .mode = 0666};               \
    builtin_misc_device(device)

#endif /* FASTCALL_PROVIDER_H */
