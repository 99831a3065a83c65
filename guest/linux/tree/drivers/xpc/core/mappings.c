// SPDX-License-Identifier: GPL-2.0
/* Gives the units a say in a process's mappings, and tells them of changes. */

#include "core/main.h"
#include "core/units.h"

int
xpc_loading(struct linux_binprm *program, struct xpc_places *places)
{
    *places = (struct xpc_places){};
    return xpc_present && xpc_ask_all(loading, program, places) ? -ENOMEM : 0;
}

int
xpc_loaded(void)
{
    return xpc_ask_all(loaded) ? -ENOMEM : 0;
}

bool
__xpc_shares_space(void)
{
    return current->xpc->home->start;
}

bool
__xpc_is_foreign(const struct vm_area_struct *area)
{
    return !xpc_owns(current->xpc->home, area->vm_start, 1);
}

void *
xpc_vdso(void)
{
    return (current->xpc ? current->xpc->in->vdso : NULL)
               ?: (void __force *)current->mm->context.vdso;
}

void
__xpc_unmapped(struct mm_struct *mm, unsigned long start, unsigned long end)
{
    xpc_tell_all(unmapped, mm, start, end);
}

void
__xpc_protected(struct vm_area_struct *area)
{
    xpc_tell_all(protected, area);
}
