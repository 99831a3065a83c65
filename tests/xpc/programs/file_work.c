/* Does to files what its arguments say, and times a loop over the bytes that
 * it has read. The service is only there to give it a job for each mechanism.
 */

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xpc/ipc.h>
#include <xpc/measure.h>

static long work;

static int
show(const char *path)
{
    char text[256];
    const int file = open(path, O_RDONLY);
    const int length = file < 0 ? 0 : (int)read(file, text, sizeof(text));
    for (int i = 0; i < length; ++i)
        work += text[i];
    printf("%.*s\n", length, text);
    return 0;
}

static int
append(const char *path, const char *text)
{
    return dprintf(open(path, O_WRONLY | O_CREAT | O_APPEND, 0644), "%s",
                   text) < 0;
}

static int
list(const char *path)
{
    struct dirent **entries;
    const int count = scandir(path, &entries, NULL, alphasort);
    for (int i = 2; i < count; ++i)
        puts(entries[i]->d_name);
    return count < 0;
}

static int
act(const char *verb, const char *path, const char *other)
{
    char text[4096];
    struct stat status;
    switch (*verb) {
    case 'r': return show(path);
    case 'a': return append(path, other);
    case 'l': return list(path);
    case 'm': return rename(path, other);
    case 'd': return remove(path);
    case 'k': return remove(path) == 0;
    case 'n': return mkdir(path, 0755);
    case 't': return truncate(path, 2);
    case 'h': return link(path, other);
    case 's': return stat(path, &status) || !printf("%ld\n", status.st_size);
    case 'c': return chdir(path) || puts(getcwd(text, sizeof(text))) < 0;
    default: return 1;
    }
}

IPC_SERVICE(unused, NULL, NULL);

int
main(int count, char **words)
{
    ipc_start();
    for (int i = 1; i < count; ++i) {
        const char *const verb = strtok(words[i], ":");
        const char *const path = strtok(NULL, ":");
        if (act(verb, path, strtok(NULL, ":")) != 0)
            xpc_fail("cannot %s %s", verb, path);
    }
    xpc_region_begin("loop", 1);
    for (volatile long i = 0; i < work; ++i)
        continue;
    xpc_region_end();
    return 0;
}
