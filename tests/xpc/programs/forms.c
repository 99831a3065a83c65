/* Runs each instruction form on the records in one file, and writes what it
 * leaves to another. See ../forms/. */

#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <ucontext.h>
#include <unistd.h>

#define RECORD_BYTES 256
#define MOST_TRIALS 1024

__asm__(".include \"forms.s\"");

extern const unsigned form_count;
void run_form(unsigned form, void *records, void *end);

static _Alignas(16) char records[MOST_TRIALS * RECORD_BYTES];

/* A form that may fault has put its end in r11. Its record shows the signal.
 */
static void
resume(int number, siginfo_t *info, void *context)
{
#if defined(__x86_64__)
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    registers[REG_RIP] = registers[REG_R11];
    registers[REG_RSI] = info->si_code;
    registers[REG_RDI] = (greg_t)info->si_addr;
#elif defined(__aarch64__) || defined(__riscv)
    abort();
#else
#error "this file has no code for this ISA"
#endif
}

int
main(int argc, char **argv)
{
    sigaction(
        SIGSEGV,
        &(struct sigaction){.sa_sigaction = resume, .sa_flags = SA_SIGINFO},
        NULL);
    const int in = open(argv[1], O_RDONLY),
              out = open(argv[2], O_WRONLY | O_CREAT | O_TRUNC, 0666);
    const long bytes = strtol(argv[3], NULL, 10) * RECORD_BYTES;
    for (unsigned form = 0; form < form_count; ++form) {
        if (bytes > sizeof(records) || read(in, records, bytes) != bytes)
            return 1;
        run_form(form, records, records + bytes);
        if (write(out, records, bytes) != bytes)
            return 1;
    }
    return 0;
}
