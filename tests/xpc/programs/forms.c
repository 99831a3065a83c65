/* Runs each instruction form on the records in one file, and writes what it
 * leaves to another. See ../forms/. */

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define RECORD_BYTES 256
#define MOST_TRIALS 1024

__asm__(".include \"forms.s\"");

extern const unsigned form_count;
void run_form(unsigned form, void *records, void *end);

static _Alignas(16) char records[MOST_TRIALS * RECORD_BYTES];

int
main(int argc, char **argv)
{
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
