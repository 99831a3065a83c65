/*
 * Starts seL4 on QEMU's virt board, after its firmware. It holds the kernel
 * and the root task, and puts both in place.
 */

#include "../loading.h"

#define RAM 0x80000000UL
#define ROOT_TASK_PLACE (RAM + (16 << 20))
#define SV39 (8UL << 60)
/* Valid, with every right, accessed and dirty. */
#define GIGABYTE_OF_RAM (RAM >> 2 | 0xcf)
#define SBI_HART_STATE 0x48534d

extern const Elf64_Ehdr kernel, root_task;
extern const char start[] __asm__("_start");
__asm__(".section .rodata\n"
        ".balign 16\nkernel: .incbin \"" KERNEL "\"\n"
        ".balign 16\nroot_task: .incbin \"" ROOT_TASK "\"\n"
        ".section .first, \"ax\"\n.globl _start\n_start: lla sp, boot_stacks "
        "+ 4096\n"
        "slli t0, a0, 12\nadd sp, sp, t0\ntail boot\n.text");

_Alignas(16) char boot_stacks[2][4096];

/* On a board with one core it does nothing. */
static void
start_core(uint64_t other)
{
    register uint64_t hart __asm__("a0") = other, function __asm__("a6") = 0,
                           extension __asm__("a7") = SBI_HART_STATE;
    register const char *pc __asm__("a1") = start;
    __asm__ volatile("ecall"
                     : "+r"(hart), "+r"(pc)
                     : "r"(function), "r"(extension)
                     : "memory");
}

/* The firmware starts either hart, and that becomes the kernel's first core.
 */
void
boot(uint64_t hart)
{
    static _Alignas(4096) uint64_t top[512];
    static uint64_t cores;
    const struct extent user = load(&root_task, 0, 0);
    const uint64_t offset = ROOT_TASK_PLACE - user.start, core = cores++;
    if (core == 0) {
        load(&root_task, offset, 1);
        load(&kernel, 0, 1);
        top[RAM >> 30] = top[kernel.e_entry >> 30 & 511] = GIGABYTE_OF_RAM;
        start_core(!hart);
    }
    __asm__ volatile("csrw satp, %0\nsfence.vma\nfence.i"
                     :
                     : "r"(SV39 | (uint64_t)top >> 12)
                     : "memory");

    typedef void entry(uint64_t start, uint64_t end, uint64_t offset,
                       uint64_t pc, uint64_t device_tree,
                       uint64_t device_tree_bytes, uint64_t hart,
                       uint64_t core);
    ((entry *)kernel.e_entry)(ROOT_TASK_PLACE, user.end + offset, offset,
                              root_task.e_entry, 0, 0, hart, core);
}
