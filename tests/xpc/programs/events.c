// A path that reads and writes its thread pointer, and then calls getpid.
// Its return comes right after the system call.

#if defined(__aarch64__)
__asm__(".text\n.globl path\npath:\n"
        "mrs x0, tpidr_el0\nmsr tpidr_el0, x0\nmrs x0, tpidrro_el0\n"
        "mov x8, 172\nsvc 0\nret");
#elif defined(__x86_64__)
__asm__(".text\n.globl path\npath:\n"
        "rdfsbase %rax\nwrfsbase %rax\nrdgsbase %rax\n"
        "mov $39, %eax\nsyscall\nret");
#elif defined(__riscv)
__asm__(".text\n.globl path\npath:\nli a7, 172\necall\nret");
#else
#error "this file has no code for this ISA"
#endif

void path(void);

int
main(void)
{
    path();
    return 0;
}
