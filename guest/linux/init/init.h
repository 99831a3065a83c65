/* The first process of every full-system run. */

#ifndef XPC_LINUX_INIT_H
#define XPC_LINUX_INIT_H

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* Ends init, and so the kernel, which the host sees on the console. */
__attribute__((noreturn)) void die(const char *doing);

/* Otherwise it is QEMU, which has no m5ops. */
extern int on_gem5;

/* system.c */

void prepare_system(void);

/* host.c: gem5, by m5ops. What they read must be resident. */

void host_checkpoint(void);
void host_switch_cpus(void);
void host_read(void *buffer, size_t length);
/* To a file in gem5's output folder. */
void host_write(const void *bytes, size_t length, uint64_t offset,
                const char *name);
void host_tell(uint64_t subject, uint64_t tag, uint64_t a, uint64_t b,
               uint64_t c, uint64_t d);
/* `code` is the run's exit status, or one of XPC_REQUEST_... */
void host_exit(int code);

/* payload.c: the format is that of src/python/xpc/linux/payload.py. */

#define PAYLOAD_VERSION 4

struct process
{
    const char *path;
    const char *input;
    const char *output;
    /* Whether it is to be loaded into the global address space. */
    int global;
    char **arguments;
    char **environment;
    pid_t pid;
};

/* From `file`, or from gem5 if that is negative. Also creates its files. */
void payload_load(int file);
/* Takes the next field, if it is `word`. */
int payload_take(const char *word);
uint64_t payload_number(void);
struct process payload_process(void);

/* jobs.c */

/* Returns its exit status, or 128 plus the signal that ended it. */
int run_command(void);
void run_job(void);

/* files.c */

void send_files(void);

/* hangs.c */

#define SECONDS_BETWEEN_LOOKS 5

/* Takes a look. True if no program has run for a while, and none will. */
int programs_hang(void);

#endif /* XPC_LINUX_INIT_H */
