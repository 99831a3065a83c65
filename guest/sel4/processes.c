/* Starts the client and its server, and takes their faults. */

#include "root_task.h"

/* The fastpath needs both at one priority. The root task's is above it. */
#define PRIORITY 254
#define FPU_TRAP 7
#define CONTEXT_WORDS (sizeof(struct sel4_context) / sizeof(word))

struct process processes[SEL4_PROCESSES];

_Alignas(16) char root_task_stack[4 * PAGE_BYTES];
__asm__(".globl root_task_start\nroot_task_start:\n"
        "ldr x1, =root_task_stack + 16384\nmov sp, x1\nb run");

static int
holds(const struct part *part, word address, word bytes)
{
    return bytes <= part->bytes &&
           address - part->address <= part->bytes - bytes;
}

void *
seen(const struct process *process, word address, word bytes)
{
    for (int i = 0; i < SEL4_PARTS; ++i) {
        const struct part *const part = &process->start->parts[i];
        if (holds(part, address, bytes))
            return (char *)THE_JOB + part->offset + (address - part->address);
    }
    host_fail("the root task cannot read a program's memory at 0x", address);
}

static word
frame_of(const struct process *process, word address)
{
    return boot->image_frames.start +
           ((word)seen(process, address, 1) - XPC_SEL4_ROOT_TASK) / PAGE_BYTES;
}

/* seL4 saves and loads no vector register while only one thread has them. */
static void
set_fpu(struct process *process, int on)
{
    if (process->uses_fpu != on)
        invoke(process->thread, SEL4_SET_FLAGS, NO_WORDS,
               WORDS(on ? SEL4_FPU_OFF : 0, on ? 0 : SEL4_FPU_OFF));
    process->uses_fpu = on;
}

static void
set_priority(const struct process *process, word priority)
{
    invoke(process->thread, SEL4_SET_PRIORITY, WORDS(SEL4_OWN_TCB),
           WORDS(priority));
}

static void
resume(const struct process *process, word pc, word sp, word status, word x0)
{
    invoke(process->thread, SEL4_WRITE_REGISTERS, NO_WORDS,
           WORDS(1, 4, pc, sp, status, x0));
}

static void
prepare(struct process *process, word faults)
{
    const word number = process - processes;
    process->start = &THE_JOB->starts[number];
    process->within = process;
    process->uses_fpu = 1;
    process->fault_endpoint = badged(faults, number);
    process->thread = create(SEL4_TCB);
    create_space(process);
    for (int i = 0; i < SEL4_PARTS; ++i) {
        const struct part *const part = &process->start->parts[i];
        for (word at = 0; at < part->bytes; at += PAGE_BYTES)
            map(copy_of(frame_of(process, part->address + at)), process,
                part->address + at);
    }
    invoke(process->thread, SEL4_CONFIGURE,
           WORDS(SEL4_OWN_CNODE, process->space,
                 frame_of(process, XPC_SEL4_IPC_BUFFER)),
           WORDS(process->fault_endpoint, 0, 0, XPC_SEL4_IPC_BUFFER));
    set_priority(process, PRIORITY - (process == CLIENT));
}

/* The client's first fault shows that its server, which runs first, waits. */
static void
server_is_ready(void)
{
    set_priority(CLIENT, PRIORITY);
    if (THE_JOB->count == 1)
        return;
    set_fpu(SERVER, 0);
    if (THE_JOB->server_core)
        invoke(SERVER->thread, SEL4_SET_AFFINITY, NO_WORDS,
               WORDS(THE_JOB->server_core));
}

/*
 * seL4 knows nothing of xcall. Whenever it schedules a thread, it loads the
 * space that it has for it, which may be the wrong one of the two. Their
 * images then lie apart, so the first fetch faults, and the PC tells the right
 * one.
 */
static struct process *
locate(struct process *faulted, word pc)
{
    struct process *in = faulted;
    if (!holds(faulted->start->parts, pc, 1) && faulted == CLIENT &&
        THE_JOB->count > 1 && holds(SERVER->start->parts, pc, 1))
        in = SERVER;
    if (in != faulted->within)
        invoke(faulted->thread, SEL4_SET_SPACE,
               WORDS(SEL4_OWN_CNODE, in->space),
               WORDS(faulted->fault_endpoint, 0, 0));
    faulted->within = in;
    return in;
}

static void
take_exception(struct process *faulted, struct process *in, word syndrome)
{
    struct sel4_context context;
    invoke(faulted->thread, SEL4_READ_REGISTERS, NO_WORDS,
           WORDS(0, CONTEXT_WORDS));
    for (word i = 0; i < CONTEXT_WORDS; ++i)
        ((word *)&context)[i] = boot->buffer->words[i];
    if (syndrome >> 26 == FPU_TRAP) {
        set_fpu(faulted, 1);
    } else if (*(unsigned *)seen(in, context.pc, 4) == XPC_SEL4_SYSTEM_CALL) {
        context.x[0] = system_call(in, &context);
        context.pc += 4;
        if ((long)context.x[0] == NEVER)
            return;
    } else {
        host_fail("a program has had an exception at 0x", context.pc);
    }
    resume(faulted, context.pc, context.sp, context.status, context.x[0]);
}

/* Whether the thread is to try again. */
static int
take_fault(const struct sel4_message *fault)
{
    static int ready;
    struct process *const faulted = &processes[fault->cap];
    if (faulted == CLIENT && !ready++)
        server_is_ready();
    const struct process *const before = faulted->within;
    const word pc = fault->words[0];
    struct process *const in = locate(faulted, pc);
    if (SEL4_LABEL(fault->info) == SEL4_EXCEPTION) {
        take_exception(faulted, in, fault->words[SEL4_EXCEPTION_SYNDROME]);
        return 0;
    }
    const word address = fault->words[SEL4_PAGE_FAULT_ADDRESS];
    if (SEL4_LABEL(fault->info) != SEL4_PAGE_FAULT)
        host_fail("a program has faulted at 0x", pc);
    if (address == pc && in != before)
        return 1;
    if (address - MAPPINGS >= in->mapped_bytes)
        host_fail("a program has no memory at 0x", address);
    map(new_page(), in, address & -PAGE_BYTES);
    return 1;
}

void
run(const struct sel4_boot *given)
{
    host_tell(0, XPC_JOB_BEGIN_TAG, 0, 0, 0, 0);
    objects_start(given);
    const word faults = create(SEL4_ENDPOINT);
    for (word i = 0; i < THE_JOB->count; ++i)
        prepare(&processes[i], faults);
    XPC_M5OP(XPC_M5_SWITCH_CPU, 0, 0);
    for (word i = 0; i < THE_JOB->count; ++i)
        resume(&processes[i], THE_JOB->starts[i].pc, THE_JOB->starts[i].sp, 0,
               0);
    for (int again = 0;;) {
        struct sel4_message fault = {faults};
        sel4_exchange(again ? SEL4_REPLY_RECV : SEL4_RECV, &fault);
        again = take_fault(&fault);
    }
}
