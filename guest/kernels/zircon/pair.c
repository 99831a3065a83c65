/*
 * Zircon's first program. It starts a copy of itself as a server, and calls
 * that for ever over a channel, with BYTES each way after a header. It has no
 * C library, no relocations and no variables.
 */

#include <elf.h>
#include <stddef.h>

#include <zircon/processargs.h>
#include <zircon/syscalls.h>

#define PAGE_BYTES 4096
#define STACK_BYTES (256 << 10)

struct message
{
    zx_txid_t transaction;
    uint64_t label;
    char bytes[ZX_CHANNEL_MAX_MSG_BYTES - 16];
};

/* Read when it runs, so that the code is the same for every length. */
__attribute__((
    section(".rodata.length"))) static const volatile uint32_t length =
    offsetof(struct message, bytes) + BYTES;

extern const Elf64_Ehdr image __asm__("__ehdr_start")
    __attribute__((visibility("hidden")));

/* After a trap no more calls come, so nothing wrong can be recorded. */
static void
require(int holds)
{
    if (!holds)
        __builtin_trap();
}

static const Elf64_Phdr *
segments_of(const Elf64_Ehdr *elf)
{
    return (const Elf64_Phdr *)((const char *)elf + elf->e_phoff);
}

static const char *
table_of(const Elf64_Ehdr *elf, Elf64_Sxword tag)
{
    const Elf64_Phdr *segment = segments_of(elf);
    while (segment->p_type != PT_DYNAMIC)
        ++segment;
    const Elf64_Dyn *entry =
        (const void *)((const char *)elf + segment->p_vaddr);
    while (entry->d_tag != tag)
        ++entry;
    return (const char *)elf + entry->d_un.d_ptr;
}

/* Only the vDSO may make a system call. */
static const void *
look_up(const Elf64_Ehdr *vdso, const char *name)
{
    const char *const names = table_of(vdso, DT_STRTAB);
    for (const Elf64_Sym *symbol = (const void *)table_of(vdso, DT_SYMTAB);;
         ++symbol) {
        for (size_t i = 0; names[symbol->st_name + i] == name[i]; ++i) {
            if (!name[i])
                return (const char *)vdso + symbol->st_value;
        }
    }
}

#define FIND(name) ((__typeof__(&zx_##name))look_up(vdso, "zx_" #name))
#define ZX(name, ...) require(FIND(name)(__VA_ARGS__) == ZX_OK)

static void
serve(zx_handle_t channel, const Elf64_Ehdr *vdso)
{
    const __auto_type wait = FIND(object_wait_one);
    const __auto_type read = FIND(channel_read);
    const __auto_type write = FIND(channel_write);
    _Alignas(64) struct message message;
    for (uint32_t size;;) {
        require(!wait(channel, ZX_CHANNEL_READABLE | ZX_CHANNEL_PEER_CLOSED,
                      ZX_TIME_INFINITE, NULL));
        require(!read(channel, 0, &message, NULL, sizeof(message), 0, &size,
                      NULL));
        ++message.label;
        require(!write(channel, 0, &message, size, NULL, 0));
    }
}

static size_t
pages(size_t bytes)
{
    return (bytes + PAGE_BYTES - 1) & -PAGE_BYTES;
}

static size_t
extent_of(const Elf64_Ehdr *elf)
{
    size_t end = 0;
    for (int i = 0; i < elf->e_phnum; ++i) {
        const Elf64_Phdr *const segment = &segments_of(elf)[i];
        if (segment->p_type == PT_LOAD)
            end = pages(segment->p_vaddr + segment->p_memsz);
    }
    return end;
}

/* From memory that holds each segment at its address. Returns the base. */
static zx_vaddr_t
map(const Elf64_Ehdr *vdso, zx_handle_t space, const Elf64_Ehdr *elf,
    zx_handle_t memory)
{
    zx_vaddr_t base, unused;
    ZX(vmar_allocate, space,
       ZX_VM_CAN_MAP_READ | ZX_VM_CAN_MAP_EXECUTE | ZX_VM_CAN_MAP_SPECIFIC, 0,
       extent_of(elf), &space, &base);
    for (int i = 0; i < elf->e_phnum; ++i) {
        const Elf64_Phdr *const segment = &segments_of(elf)[i];
        const size_t start = segment->p_vaddr & -PAGE_BYTES;
        const uint32_t rights =
            ZX_VM_PERM_READ |
            (segment->p_flags & PF_X ? ZX_VM_PERM_EXECUTE : 0);
        if (segment->p_type == PT_LOAD)
            ZX(vmar_map, space, rights | ZX_VM_SPECIFIC, start, memory, start,
               pages(segment->p_vaddr + segment->p_memsz) - start, &unused);
    }
    return base;
}

static zx_handle_t
copy_of_image(const Elf64_Ehdr *vdso)
{
    zx_handle_t copy;
    ZX(vmo_create, extent_of(&image), 0, &copy);
    for (int i = 0; i < image.e_phnum; ++i) {
        const Elf64_Phdr *const segment = &segments_of(&image)[i];
        if (segment->p_type == PT_LOAD)
            ZX(vmo_write, copy, (const char *)&image + segment->p_vaddr,
               segment->p_vaddr, segment->p_filesz);
    }
    ZX(vmo_replace_as_executable, copy, ZX_HANDLE_INVALID, &copy);
    return copy;
}

/* Returns our end of its channel. */
static zx_handle_t
start_server(const Elf64_Ehdr *vdso, zx_handle_t job, zx_handle_t vdso_memory)
{
    zx_handle_t process, space, thread, stack, ours, theirs;
    zx_vaddr_t low;
    ZX(process_create, job, "", 0, 0, &process, &space);
    ZX(thread_create, process, "", 0, 0, &thread);
    ZX(vmo_create, STACK_BYTES, 0, &stack);
    ZX(vmar_map, space, ZX_VM_PERM_READ | ZX_VM_PERM_WRITE, 0, stack, 0,
       STACK_BYTES, &low);
    ZX(channel_create, 0, &ours, &theirs);
    const zx_vaddr_t base = map(vdso, space, &image, copy_of_image(vdso));
    ZX(process_start, process, thread,
       base + ((uintptr_t)serve - (uintptr_t)&image), low + STACK_BYTES,
       theirs, map(vdso, space, vdso, vdso_memory));
    return ours;
}

static zx_handle_t
connect(zx_handle_t bootstrap, const Elf64_Ehdr *vdso)
{
    uint32_t words[PAGE_BYTES], size, count;
    zx_handle_t handles[ZX_CHANNEL_MAX_MSG_HANDLES], job = 0, vdso_memory = 0;
    ZX(channel_read, bootstrap, 0, words, handles, sizeof(words),
       ZX_CHANNEL_MAX_MSG_HANDLES, &size, &count);
    const uint32_t *const kinds =
        words + ((zx_proc_args_t *)words)->handle_info_off / sizeof(*words);
    for (uint32_t i = 0; i < count; ++i) {
        job = kinds[i] == PA_JOB_DEFAULT ? handles[i] : job;
        vdso_memory = kinds[i] == PA_VMO_VDSO ? handles[i] : vdso_memory;
    }
    return start_server(vdso, job, vdso_memory);
}

void
client(zx_handle_t bootstrap, const Elf64_Ehdr *vdso)
{
    const zx_handle_t channel = connect(bootstrap, vdso);
    const __auto_type call = FIND(channel_call);
    _Alignas(64) struct message message;
    const zx_channel_call_args_t both = {.wr_bytes = &message,
                                         .rd_bytes = &message,
                                         .wr_num_bytes = length,
                                         .rd_num_bytes = sizeof(message)};
    for (uint64_t label = 0;; ++label) {
        uint32_t size, count;
        message.label = label;
        require(!call(channel, 0, ZX_TIME_INFINITE, &both, &size, &count));
        require(message.label == label + 1 && size == both.wr_num_bytes);
    }
}
