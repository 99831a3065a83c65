/* How a loader enters seL4 on the virt board: on each core, with the MMU on.
 */

#ifndef XPC_KERNELS_SEL4_ARM_ENTRY_H
#define XPC_KERNELS_SEL4_ARM_ENTRY_H

#include <stdint.h>

#define GIGABYTE (1UL << 30)
#define RAM GIGABYTE

#define TABLE 3
/* A block of inner-shareable memory, accessed, with attribute 4. */
#define BLOCK (1 | 4 << 2 | 3 << 8 | 1 << 10)
/* seL4 takes these as it finds them: three device types, uncached, cached. */
#define MEMORY_ATTRIBUTES 0xff440c0400UL
/* Both halves: 48 bits, 4 KiB pages, cached walks. Then 16-bit ASIDs. */
#define HALF (16 | 1 << 8 | 1 << 10 | 3 << 12)
#define TRANSLATION \
    (HALF | (uint64_t)HALF << 16 | 2UL << 30 | 2UL << 32 | 1UL << 36)
/* With DC ZVA for programs, which the C library uses. */
#define MMU_AND_CACHES (1 | 1 << 2 | 1 << 12 | 1 << 14)

/* Assembly that calls `function` with the core's number, on its own stack. */
#define START_CORE_ASM(function)                                \
    "mrs x0, mpidr_el1\nand x0, x0, #0xff\nmsr tpidr_el1, x0\n" \
    "ldr x1, =boot_stacks + 4096\nadd x1, x1, x0, lsl #12\n"    \
    "mov sp, x1\nb " #function "\n"
#define BOOT_STACKS _Alignas(16) char boot_stacks[2][4096]

/* The root task: where it lies, that less its own addresses, and its entry. */
struct user_image
{
    uint64_t start, end, offset, pc;
};

static inline void
enter_kernel(uint64_t entry, const struct user_image *user)
{
    /* One pair of tables maps RAM both to itself and to the kernel's place. */
    static _Alignas(4096) uint64_t top[512], gigabytes[512];
    top[0] = top[entry >> 39 & 511] = (uint64_t)gigabytes | TABLE;
    gigabytes[RAM / GIGABYTE] = gigabytes[entry >> 30 & 511] = RAM | BLOCK;
    __asm__ volatile(
        "msr mair_el1, %0\nmsr tcr_el1, %1\n"
        "msr ttbr0_el1, %2\nmsr ttbr1_el1, %2\ndsb sy\nisb\n"
        "mrs x9, sctlr_el1\norr x9, x9, %3\nmsr sctlr_el1, x9\nisb"
        :
        : "r"(MEMORY_ATTRIBUTES), "r"(TRANSLATION), "r"(top),
          "r"((uint64_t)MMU_AND_CACHES)
        : "memory", "x9");

    typedef void kernel(uint64_t start, uint64_t end, uint64_t offset,
                        uint64_t pc, uint64_t device_tree,
                        uint64_t device_tree_bytes);
    ((kernel *)entry)(user->start, user->end, user->offset, user->pc, 0, 0);
}

#endif /* XPC_KERNELS_SEL4_ARM_ENTRY_H */
