/* What the loader and the tasks need of AArch64, and of QEMU's virt board. */

#define RAM_START (1UL << 30)
#define RAM_END (2UL << 30)

#define BOOT_ASM                                                           \
    ".text\n.globl _start\n_start: ldr x0, =server_stack + 4096\nmov sp, " \
    "x0\nb boot"

#define START_ASM(name)                                            \
    ".text\n.globl " name "_start\n" name "_start: ldr x0, =" name \
    "_stack + 4096\nmov sp, x0\nb " name "\n"

static inline long
ipc(long destination, long tag)
{
    register long x0 __asm__("x0") = tag, x1 __asm__("x1") = 0;
    register long x2 __asm__("x2") = destination, never __asm__("x3") = 0;
    __asm__ volatile("svc #0"
                     : "+r"(x0), "+r"(x1), "+r"(x2), "+r"(never)
                     :
                     : "memory", "x4");
    return x0;
}

static inline volatile long *
message_registers(void)
{
    long *block;
    __asm__("mrs %0, tpidrro_el0" : "=r"(block));
    return block;
}
