/*
 * Starts seL4 on QEMU's virt board. It holds the kernel and the root task, and
 * puts both in place.
 */

#include "../loading.h"
#include "arm_entry.h"

#define ROOT_TASK_PLACE (RAM + (16 << 20))
#define PSCI_CPU_ON 0xc4000003

extern const Elf64_Ehdr kernel, root_task;
extern const char start[] __asm__("_start");
__asm__(".section .rodata\n"
        ".balign 16\nkernel: .incbin \"" KERNEL "\"\n"
        ".balign 16\nroot_task: .incbin \"" ROOT_TASK "\"\n"
        ".text\n.globl _start\n_start: " START_CORE_ASM(boot));

BOOT_STACKS;

/* On a board with one core it does nothing. */
static void
start_second_core(void)
{
    register uint64_t call __asm__("x0") = PSCI_CPU_ON;
    register uint64_t core __asm__("x1") = 1;
    register const char *pc __asm__("x2") = start;
    __asm__ volatile("hvc #0"
                     : "+r"(call), "+r"(core), "+r"(pc)
                     :
                     : "x3", "memory");
}

void
boot(uint64_t core)
{
    const struct extent user = load(&root_task, 0, 0);
    const uint64_t offset = ROOT_TASK_PLACE - user.start;
    if (core == 0) {
        load(&root_task, offset, 1);
        load(&kernel, 0, 1);
        start_second_core();
    }
    enter_kernel(kernel.e_entry,
                 &(struct user_image){ROOT_TASK_PLACE, user.end + offset,
                                      offset, root_task.e_entry});
}
