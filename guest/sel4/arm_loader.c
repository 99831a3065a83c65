/*
 * Starts seL4 on QEMU's virt board. It holds the kernel and the root task,
 * puts both in place, and enters the kernel with the MMU on.
 */

#include <elf.h>
#include <stdint.h>

#define PAGE_BYTES 4096
#define GIGABYTE (1UL << 30)
#define RAM GIGABYTE
#define ROOT_TASK_PLACE (RAM + (16 << 20))

#define TABLE 3
/* A block of inner-shareable memory, accessed, with attribute 4. */
#define BLOCK (1 | 4 << 2 | 3 << 8 | 1 << 10)
/* seL4 takes these as it finds them: three device types, uncached, cached. */
#define MEMORY_ATTRIBUTES 0xff440c0400UL
/* Both halves: 48 bits, 4 KiB pages, cached walks. Then 16-bit ASIDs. */
#define HALF (16 | 1 << 8 | 1 << 10 | 3 << 12)
#define TRANSLATION \
    (HALF | (uint64_t)HALF << 16 | 2UL << 30 | 2UL << 32 | 1UL << 36)
#define MMU_AND_CACHES (1 | 1 << 2 | 1 << 12)

extern const Elf64_Ehdr kernel, root_task;
__asm__(".section .rodata\n"
        ".balign 16\nkernel: .incbin \"" KERNEL "\"\n"
        ".balign 16\nroot_task: .incbin \"" ROOT_TASK "\"\n"
        ".text\n.globl _start\n"
        "_start: ldr x0, =stack + 4096\nmov sp, x0\nb boot");

_Alignas(16) char stack[4096];
static _Alignas(PAGE_BYTES) uint64_t top[512], gigabytes[512];

struct extent
{
    uint64_t start, end;
};

/* Copy each segment to its address plus `offset`, if `place` is set. */
static struct extent
load(const Elf64_Ehdr *elf, uint64_t offset, int place)
{
    struct extent all = {UINT64_MAX, 0};
    const char *const file = (const char *)elf;
    const Elf64_Phdr *segment = (const Elf64_Phdr *)(file + elf->e_phoff);
    for (int left = elf->e_phnum; left; --left, ++segment) {
        if (segment->p_type != PT_LOAD)
            continue;
        volatile char *const to = (char *)(segment->p_paddr + offset);
        for (uint64_t i = 0; place && i < segment->p_filesz; ++i)
            to[i] =
                file[segment->p_offset + i]; /* QEMU's RAM starts as zeros */
        const uint64_t end = segment->p_paddr + segment->p_memsz;
        all.start =
            segment->p_paddr < all.start ? segment->p_paddr : all.start;
        all.end = end > all.end ? end : all.end;
    }
    return (struct extent){all.start & -PAGE_BYTES,
                           (all.end + PAGE_BYTES - 1) & -PAGE_BYTES};
}

void
boot(void)
{
    const struct extent user = load(&root_task, 0, 0);
    const uint64_t offset = ROOT_TASK_PLACE - user.start;
    load(&root_task, offset, 1);
    load(&kernel, 0, 1);

    /* One pair of tables maps RAM both to itself and to the kernel's place. */
    top[0] = top[kernel.e_entry >> 39 & 511] = (uint64_t)gigabytes | TABLE;
    gigabytes[RAM / GIGABYTE] = gigabytes[kernel.e_entry >> 30 & 511] =
        RAM | BLOCK;
    __asm__ volatile(
        "msr mair_el1, %0\nmsr tcr_el1, %1\n"
        "msr ttbr0_el1, %2\nmsr ttbr1_el1, %2\ndsb sy\nisb\n"
        "mrs x9, sctlr_el1\norr x9, x9, %3\nmsr sctlr_el1, x9\nisb"
        :
        : "r"(MEMORY_ATTRIBUTES), "r"(TRANSLATION), "r"(top),
          "r"((uint64_t)MMU_AND_CACHES)
        : "memory", "x9");

    typedef void entry(uint64_t start, uint64_t end, uint64_t offset,
                       uint64_t pc, uint64_t device_tree,
                       uint64_t device_tree_bytes);
    ((entry *)kernel.e_entry)(ROOT_TASK_PLACE, user.end + offset, offset,
                              root_task.e_entry, 0, 0);
}
