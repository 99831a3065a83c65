/* Hands the host the files that a job leaves; see xpc/linux/left_files.py. */

#define _GNU_SOURCE

#include <fcntl.h>
#include <ftw.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "init.h"

#define OPEN_FOLDERS 16

static uint64_t sent;

static void
send(const void *bytes, size_t length)
{
    host_write(bytes, length, sent, "left-files");
    sent += length;
}

static int
send_file(const char *path, const struct stat *status, int kind,
          struct FTW *place)
{
    if (!S_ISREG(status->st_mode))
        return 0;
    const uint64_t lengths[] = {strlen(path), status->st_size};
    send(lengths, sizeof(lengths));
    send(path, lengths[0]);
    if (!lengths[1])
        return 0;
    /* Mapped, since a copy would be simulated. */
    const int file = open(path, O_RDONLY);
    void *const bytes =
        mmap(NULL, lengths[1], PROT_READ, MAP_SHARED | MAP_POPULATE, file, 0);
    if (bytes == MAP_FAILED)
        die(path);
    send(bytes, lengths[1]);
    munmap(bytes, lengths[1]);
    return close(file);
}

void
send_files(void)
{
    static const char *const folders[] = {"/root", "/tmp", "/var/tmp"};
    for (size_t i = 0; i < sizeof(folders) / sizeof(*folders); ++i)
        nftw(folders[i], send_file, OPEN_FOLDERS, FTW_PHYS);
}
