/* What the loader and the tasks need of x86-64, and of QEMU's PC. */

#define RAM_START (1UL << 20)
#define RAM_END (512UL << 20)

/* From multiboot to long mode, with the first gigabyte mapped to itself. */
#define BOOT_ASM                                                            \
    ".section .note.multiboot, \"a\", @note\n.balign 4\n"                   \
    ".long 0x1badb002, 0, -0x1badb002\n"                                    \
    ".data\n.balign 4096\n"                                                 \
    "top: .quad middle + 3\n.balign 4096\n"                                 \
    "middle: .quad pages + 3\n.balign 4096\n"                               \
    "pages: .rept 512\n.quad (. - pages) << 18 | 0x83\n.endr\n"             \
    "segments: .word 15\n.long segments\n.word 0\n.quad 0x209a0000000000\n" \
    ".text\n.code32\n.globl _start\n_start:\n"                              \
    "mov $top, %eax\nmov %eax, %cr3\n"                                      \
    "mov $0x20, %eax\nmov %eax, %cr4\n"                                     \
    "mov $0xc0000080, %ecx\nrdmsr\nor $0x100, %eax\nwrmsr\n"                \
    "mov %cr0, %eax\nbts $31, %eax\nmov %eax, %cr0\n"                       \
    "lgdt segments\nljmp $8, $1f\n"                                         \
    ".code64\n1: mov $server_stack + 4096, %esp\ncall boot"

#define START_ASM(name)                                        \
    ".text\n.globl " name "_start\n" name "_start: mov $" name \
    "_stack + 4096, %esp\ncall " name "\n"

static inline long
ipc(long destination, long tag)
{
    register long never __asm__("r8") = 0;
    long label = 0;
    __asm__ volatile("syscall"
                     : "+a"(tag), "+d"(destination), "+S"(label), "+r"(never)
                     :
                     : "memory", "rbx", "rcx", "rdi", "r9", "r10", "r11",
                       "r12", "r13", "r14", "r15");
    return tag;
}

static inline volatile long *
message_registers(void)
{
    long *block;
    __asm__("mov %%gs:0, %0" : "=r"(block));
    return block;
}
