// xcall saves the thread pointer that an unfinished write is about to leave.
// isa: arm riscv

#include "../case.h"

HANDLER(nothing)
{
    return 0;
}

static void
server(int number)
{
    serve("nothing", nothing);
}

static void
client(void)
{
    const int id = acquire("nothing");
    /* The compiler takes the register for a constant, and would not copy it.
     */
    const volatile uintptr_t own = (uintptr_t)__builtin_thread_pointer();
    for (uintptr_t round = 1; round <= 8; ++round) {
        uintptr_t late = own + round * PAGE, after;
        __asm__ volatile(
            ASM(".rept 8\nudiv %0, %0, %1\n.endr\nmsr tpidr_el0, %0", "",
                ".rept 8\ndivu %0, %0, %1\n.endr\nmv tp, %0")
            : "+&r"(late)
            : "r"(1L)
            : "memory");
        xpc_invoke(id, 0, 0, 0);
        __asm__ volatile(ASM("mrs %0, tpidr_el0\nmsr tpidr_el0, %1", "",
                             "mv %0, tp\nmv tp, %1")
                         : "=&r"(after)
                         : "r"(own)
                         : "memory");
        CHECK_EQ(after, own + round * PAGE);
    }
}
