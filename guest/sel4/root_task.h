/*
 * A root task that runs a benchmark's own ELF, as a client and its server in
 * two address spaces. It answers their few system calls, and takes no part in
 * a call between them.
 */

#ifndef XPC_SEL4_ROOT_TASK_H
#define XPC_SEL4_ROOT_TASK_H

#include <xpc/m5ops.h>

#include "job.h"
#include "kernel.h"

#define PAGE_BYTES 4096UL
#define PAGES_OF(bytes) (((bytes) + PAGE_BYTES - 1) & -PAGE_BYTES)
/* What mmap gives lies above this, and gets its pages on demand. */
#define MAPPINGS 0x400000000000

struct process
{
    const struct start *start;
    word thread, space;
    /* As TTBR0 has it. */
    word root;
    word mapped_bytes;
    /* Whose space seL4 takes its thread to be in. */
    const struct process *within;
    word fault_endpoint;
    int uses_fpu;
};

extern struct process processes[SEL4_PROCESSES];
#define CLIENT (&processes[0])
#define SERVER (&processes[1])

/* host.c */
void host_tell(word subject, word tag, word a, word b, word c, word d);
void host_write(const char *bytes, word length);
/* Both end the job and the simulation. The number follows the text. */
__attribute__((noreturn)) void host_end(int status);
__attribute__((noreturn)) void host_fail(const char *text, word number);

/* objects.c */
extern const struct sel4_boot *boot;
#define WORDS(...) \
    (const word[]){__VA_ARGS__}, sizeof((word[]){__VA_ARGS__}) / sizeof(word)
#define NO_WORDS 0, 0
/* The reply's words are then in the IPC buffer. An error fails the job. */
void invoke(word object, enum sel4_method method, const word *caps,
            word cap_count, const word *words, word count);
void objects_start(const struct sel4_boot *given);
word create(enum sel4_object type);
word badged(word endpoint, word badge);
/* Memory that nothing else will get. It gives the physical address. */
word contiguous(word bytes);
void create_space(struct process *process);
word copy_of(word page);
/* It uses the capability up. */
void map(word page, const struct process *process, word address);
word new_page(void);

/* processes.c */
/* Where the root task sees what a process has started with. */
void *seen(const struct process *process, word address, word bytes);

/* calls.c: it gives x0, or NEVER for a thread that is not to go on. */
#define NEVER (-0x7fffffffffffffffL)
long system_call(struct process *process, const struct sel4_context *context);

/* engine.c. The first runs before the kernel does, with its privilege. */
void engine_load(void);
long engine_register(const struct process *server, word pc, word cookie,
                     word thread_pointer);
long engine_grant(void);
long engine_allocate(word bytes);

#endif /* XPC_SEL4_ROOT_TASK_H */
