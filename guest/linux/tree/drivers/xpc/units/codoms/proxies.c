// SPDX-License-Identifier: GPL-2.0
/*
 * Entries, and the proxies to them. The code comes from the generator of
 * syscall emulation, in the simulator. Both last as long as the global address
 * space, since any thread may yet call a proxy, or return through one.
 */

#include <linux/cacheflush.h>
#include <linux/uaccess.h>

#include "core/host.h"
#include "core/memory.h"
#include "core/process.h"
#include "units/codoms/dipc.h"

struct export
{
    u32 process, tag, count;
    struct dipc_descriptor descriptors[];
};

/* A domain of proxies. */
struct bridge
{
    struct dipc_order order;
    void *code;
    u64 size;
    /* The one domain that may call them, once there is one. */
    u32 caller;
    struct dipc_proxy proxies[];
};

static DEFINE_XARRAY_ALLOC(exports);
static DEFINE_XARRAY(bridges);
static DEFINE_XARRAY(by_address);

static unsigned long
index_of(u64 address)
{
    return (address - XPC_GLOBAL_WINDOW) / CODOMS_ENTRY_ALIGNMENT;
}

const struct dipc_proxy *
dipc_proxy_at(u64 address)
{
    return dipc_in_kernel_block(address)
               ? xa_load(&by_address, index_of(address))
               : NULL;
}

/* Or an ERR_PTR. */
static struct export *
read_descriptors(u64 count, const void __user *descriptors)
{
    struct export *given;
    u64 i = 0;

    if (!count || count > DIPC_ENTRIES_MAX)
        return ERR_PTR(XPC_EINVAL);
    given = xpc_alloc(struct_size(given, descriptors, count));
    if (!given)
        return ERR_PTR(XPC_ENOSPACE);
    given->count = count;
    if (!copy_from_user(given->descriptors, descriptors,
                        flex_array_size(given, descriptors, count))) {
        while (i < count &&
               dipc_is_sound(&given->descriptors[i], XPC_ARGUMENT_REGISTERS))
            i++;
    }
    if (i == count)
        return given;
    xpc_free(given);
    return ERR_PTR(XPC_EINVAL);
}

static bool
is_code_of(u32 tag, u64 address)
{
    struct vm_area_struct *area;
    bool runs;

    mmap_read_lock(dipc_global.mm);
    area = vma_lookup(dipc_global.mm, address);
    runs = area && area->vm_flags & VM_EXEC;
    mmap_read_unlock(dipc_global.mm);
    return runs && codoms_tag_at(&dipc_global.space, address) == tag;
}

long
dipc_export(struct xpc_process *process, u32 tag, u64 count,
            void __user *descriptors)
{
    struct export *export = read_descriptors(count, descriptors);
    long refusal = XPC_OK;
    u32 i, number;

    if (IS_ERR(export))
        return PTR_ERR(export);
    export->process = process->codoms.id;
    export->tag = tag;
    for (i = 0; !refusal && i < count; i++)
        refusal =
            is_code_of(tag, export->descriptors[i].address) ? 0 : XPC_EPERM;
    refusal = refusal ?: xpc_process_lend(process);
    if (!refusal &&
        xa_alloc(&exports, &number, export, xa_limit_16b, GFP_KERNEL))
        refusal = XPC_ENOSPACE;
    if (refusal)
        xpc_free(export);
    return refusal ?: number;
}

static long
generate(struct bridge *bridge)
{
    struct dipc_order *order = &bridge->order;
    const u64 room = order->count * DIPC_PROXY_BYTES_MAX;
    void *text = xpc_alloc_pages(room);

    order->first = dipc_find_room(room);
    if (text && order->first) {
        order->proxies = __pa(bridge->proxies);
        order->code = __pa(text);
        xpc_host_order(XPC_PROXIES_TAG, order);
        bridge->size =
            PAGE_ALIGN(bridge->proxies[order->count - 1].end - order->first);
        bridge->code = xpc_alloc_pages(bridge->size);
    }
    if (bridge->code) {
        memcpy(bridge->code, text, bridge->size);
        flush_icache_range((unsigned long)bridge->code,
                           (unsigned long)bridge->code + bridge->size);
    }
    xpc_free_pages(text, room);
    return bridge->code ? XPC_OK : XPC_ENOSPACE;
}

static long
install(struct bridge *bridge, u32 tag, u32 callee)
{
    struct dipc_proxy *proxy = bridge->proxies;
    u64 at;

    for (; proxy < bridge->proxies + bridge->order.count; proxy++) {
        for (at = proxy->entry; at < proxy->end;
             at += CODOMS_ENTRY_ALIGNMENT) {
            if (xa_err(xa_store(&by_address, index_of(at), proxy, GFP_KERNEL)))
                return XPC_ENOSPACE;
        }
    }
    if (!dipc_map(bridge->order.first, bridge->size, bridge->code,
                  tag | CODOMS_PAGE_READ | CODOMS_PAGE_EXECUTE |
                      CODOMS_PAGE_PRIVILEGED))
        return XPC_ENOSPACE;
    return codoms_set_right(tag, dipc_global.space.tag, CODOMS_WRITE)
               ?: codoms_set_right(tag, callee, CODOMS_READ);
}

/* It sets each address in @wanted. */
static long
build(const struct export *offered, struct export *wanted, bool crosses)
{
    struct bridge *bridge;
    long tag, refusal;
    u32 i;

    for (i = 0; i < wanted->count; i++) {
        if (!dipc_agree(&wanted->descriptors[i], &offered->descriptors[i]))
            return XPC_EPERM;
    }
    tag = codoms_add_domain(&dipc_global.space);
    bridge = xpc_alloc(struct_size(bridge, proxies, wanted->count));
    if (tag < 0 || !bridge || xa_insert(&bridges, tag, bridge, GFP_KERNEL)) {
        xpc_free(bridge);
        return XPC_ENOSPACE;
    }
    bridge->order.count = wanted->count;
    for (i = 0; i < wanted->count; i++) {
        bridge->proxies[i] = (struct dipc_proxy){
            offered->descriptors[i], offered->tag, offered->process, crosses};
        bridge->proxies[i].target.policy |= wanted->descriptors[i].policy;
    }
    refusal = generate(bridge) ?: install(bridge, tag, offered->tag);
    for (i = 0; i < wanted->count; i++)
        wanted->descriptors[i].address = bridge->proxies[i].entry;
    return refusal ?: tag;
}

long
dipc_make_proxies(struct xpc_process *caller, u32 entries, u64 count,
                  void __user *descriptors)
{
    const struct export *offered = xa_load(&exports, entries);
    struct export *wanted = read_descriptors(count, descriptors);
    long tag;

    if (IS_ERR(wanted))
        return PTR_ERR(wanted);
    if (count > offered->count)
        tag = XPC_EINVAL;
    else if (!dipc_member(offered->process))
        tag = XPC_EDEAD;
    else
        tag = build(offered, wanted, offered->process != caller->codoms.id);
    if (tag > 0 && copy_to_user(descriptors, wanted->descriptors,
                                flex_array_size(wanted, descriptors, count)))
        tag = XPC_EINVAL;
    xpc_free(wanted);
    return tag;
}

/*
 * A proxy returns wherever its caller says. Were two domains to share it, each
 * could jump into the other.
 */
long
dipc_admit_caller(u32 caller, u32 domain)
{
    struct bridge *bridge = xa_load(&bridges, domain);
    u64 i, place;

    if (!bridge || bridge->caller == caller)
        return XPC_OK;
    if (bridge->caller)
        return XPC_EBUSY;
    if (codoms_set_right(domain, caller, CODOMS_READ))
        return XPC_ENOSPACE;
    bridge->caller = caller;
    for (i = 0; i < bridge->order.count; i++) {
        place = bridge->proxies[i].caller_tag - bridge->order.first;
        *(u64 *)(bridge->code + place) = caller;
    }
    return XPC_OK;
}

void
dipc_free_proxies(void)
{
    struct export *export;
    struct bridge *bridge;
    unsigned long index;

    xa_for_each(&exports, index, export) xpc_free(export);
    xa_for_each(&bridges, index, bridge)
    {
        xpc_free_pages(bridge->code, bridge->size);
        xpc_free(bridge);
    }
    xa_destroy(&exports);
    xa_destroy(&bridges);
    xa_destroy(&by_address);
}
