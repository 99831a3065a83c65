/* Where every core starts. gem5 has put the kernel and the job in place. */

#include "../kernels/sel4/arm_entry.h"
#include "root_task.h"

extern const char root_task_start[];
__asm__(".text\n.globl _start\n_start: " START_CORE_ASM(load));

BOOT_STACKS;

void
load(word core)
{
    if (core == 0)
        engine_load();
    enter_kernel(THE_JOB->kernel_entry,
                 &(struct user_image){XPC_SEL4_ROOT_TASK,
                                      XPC_SEL4_JOB + THE_JOB->bytes, 0,
                                      (word)root_task_start});
}
