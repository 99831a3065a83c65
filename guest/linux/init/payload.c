#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "init.h"

#define MAGIC "xpc-pay"
/* A mode: it gives way to whatever has its name. */
#define WEAK_LINK S_IFLNK

struct header
{
    char magic[8];
    uint64_t version;
    uint64_t bytes;
};

/* A field is its length, its bytes, and zeros: from one to eight of them. */
static char *next, *end;

static char *
field(size_t *length)
{
    char *const contents = next + sizeof(uint64_t);
    *length = *(uint64_t *)next;
    next = contents + (*length / 8 + 1) * 8;
    return contents;
}

static char *
text(void)
{
    size_t length;
    return field(&length);
}

int
payload_take(const char *word)
{
    if (next == end || strcmp(next + sizeof(uint64_t), word) != 0)
        return 0;
    text();
    return 1;
}

uint64_t
payload_number(void)
{
    return strtoull(text(), NULL, 10);
}

static char **
list(void)
{
    const size_t count = payload_number();
    char **const items = (char **)calloc(count + 1, sizeof(*items));
    if (!items)
        die("read the payload");
    for (size_t i = 0; i < count; ++i)
        items[i] = text();
    return items;
}

struct process
payload_process(void)
{
    struct process process = {0};
    process.path = text();
    process.input = text();
    process.output = text();
    process.global = (int)payload_number();
    process.arguments = list();
    process.environment = list();
    return process;
}

static void
make_parents(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0755);
        *slash = '/';
    }
}

static int
write_file(const char *path, const char *contents, size_t left)
{
    const int file = open(path, O_WRONLY | O_CREAT, 0600);
    if (file < 0)
        return -1;
    while (left) {
        const ssize_t written = write(file, contents, left);
        if (written < 0)
            return -1;
        contents += written;
        left -= written;
    }
    return close(file);
}

static int
create(const char *path, mode_t mode, const char *contents, size_t length)
{
    if (mode == WEAK_LINK)
        return symlink(contents, path) != 0 && errno != EEXIST;
    /* A folder of the user's initramfs stays, with what it holds. */
    unlink(path);
    switch (mode & S_IFMT) {
    case 0: return link(contents, path);
    case S_IFLNK: return symlink(contents, path);
    case S_IFDIR: mkdir(path, 0700); break;
    case S_IFREG:
        if (write_file(path, contents, length) != 0)
            return -1;
        break;
    default: mknod(path, mode, strtoull(contents, NULL, 10));
    }
    return chmod(path, mode & ~S_IFMT);
}

static void
create_file(void)
{
    char *const path = text();
    const mode_t mode = payload_number();
    size_t length;
    const char *const contents = field(&length);
    make_parents(path);
    if (create(path, mode, contents, length) != 0)
        die(path);
}

static void
fetch(int file, void *buffer, size_t length)
{
    if (file < 0)
        host_read(buffer, length);
    else if (pread(file, buffer, length, 0) != (ssize_t)length)
        die("read the payload");
}

void
payload_load(int file)
{
    struct header header = {0};
    fetch(file, &header, sizeof(header));
    errno = EPROTO;
    if (strcmp(header.magic, MAGIC) != 0 || header.version != PAYLOAD_VERSION)
        die("read the payload");
    char *const start =
        mmap(NULL, header.bytes, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (start == MAP_FAILED)
        die("make room for the payload");
    fetch(file, start, header.bytes);
    next = start + sizeof(header);
    end = start + header.bytes;
    while (payload_take("file"))
        create_file();
    munmap(start, (next - start) & -sysconf(_SC_PAGESIZE));
}
