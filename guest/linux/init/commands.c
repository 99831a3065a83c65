/* A few commands to look around with. None takes options but those shown. */

#define _GNU_SOURCE

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/klog.h>
#include <sys/reboot.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "init.h"

#define READ_WHOLE_LOG 3

static int
complain(const char *command, const char *subject)
{
    fprintf(stderr, "%s: %s: %s\n", command, subject, strerror(errno));
    return 1;
}

static int
copy_out(int file)
{
    char buffer[4096];
    ssize_t length;
    while ((length = read(file, buffer, sizeof(buffer))) > 0) {
        if (fwrite(buffer, length, 1, stdout) != 1 || fflush(stdout) != 0)
            return -1;
    }
    return (int)length;
}

static int
cat(int count, char **words)
{
    int status = count == 1 && copy_out(STDIN_FILENO) != 0;
    for (int i = 1; i < count; ++i) {
        const int file = open(words[i], O_RDONLY);
        if (file < 0 || copy_out(file) != 0)
            status = complain("cat", words[i]);
        close(file);
    }
    return status;
}

static int
dmesg(int count, char **words)
{
    static char log[1 << 17];
    const int length = klogctl(READ_WHOLE_LOG, log, sizeof(log));
    return length < 0 ? complain("dmesg", "the kernel's log")
                      : fwrite(log, 1, length, stdout) != (size_t)length;
}

static int
echo(int count, char **words)
{
    for (int i = 1; i < count; ++i)
        printf(i > 1 ? " %s" : "%s", words[i]);
    putchar('\n');
    return fflush(stdout) != 0 ? complain("echo", "write") : 0;
}

static int
list(const char *path)
{
    struct dirent **entries;
    const int count = scandir(path, &entries, NULL, alphasort);
    if (count < 0 && errno != ENOTDIR)
        return complain("ls", path);
    if (count < 0)
        puts(path);
    for (int i = 0; i < count; ++i) {
        if (entries[i]->d_name[0] != '.')
            puts(entries[i]->d_name);
    }
    return 0;
}

static int
ls(int count, char **words)
{
    int status = count == 1 ? list(".") : 0;
    for (int i = 1; i < count; ++i)
        status |= list(words[i]);
    return status;
}

static int
nproc(int count, char **words)
{
    printf("%ld\n", sysconf(_SC_NPROCESSORS_ONLN));
    return 0;
}

static int
doze(int count, char **words)
{
    char *end = NULL;
    const unsigned long seconds = count == 2 ? strtoul(words[1], &end, 10) : 0;
    if (!end || *end) {
        fputs("usage: sleep SECONDS\n", stderr);
        return 2;
    }
    return sleep(seconds) != 0;
}

static int
name_system(int count, char **words)
{
    const char *const option = count > 1 ? words[1] : "-s";
    struct utsname is;
    uname(&is);
    if (strcmp(option, "-a") == 0) {
        printf("%s %s %s %s\n", is.sysname, is.release, is.version,
               is.machine);
        return 0;
    }
    const char *const part = strcmp(option, "-s") == 0   ? is.sysname
                             : strcmp(option, "-r") == 0 ? is.release
                             : strcmp(option, "-m") == 0 ? is.machine
                                                         : NULL;
    fprintf(part ? stdout : stderr, "%s\n",
            part ? part : "usage: uname [-a|-m|-r|-s]");
    return part ? 0 : 2;
}

static int
power_off(int count, char **words)
{
    reboot(RB_POWER_OFF);
    return complain(words[0], "reboot");
}

static int
restart(int count, char **words)
{
    reboot(RB_AUTOBOOT);
    return complain(words[0], "reboot");
}

static int
succeed(int count, char **words)
{
    return 0;
}

static int
fail(int count, char **words)
{
    return 1;
}

static const struct command
{
    const char *name;
    command_function *run;
} commands[] = {{"cat", cat},           {"dmesg", dmesg},
                {"echo", echo},         {"false", fail},
                {"halt", power_off},    {"ls", ls},
                {"nproc", nproc},       {"poweroff", power_off},
                {"reboot", restart},    {"sh", shell},
                {"sleep", doze},        {"true", succeed},
                {"uname", name_system}, {NULL, NULL}};

command_function *
find_command(const char *name)
{
    const struct command *command = commands;
    while (command->name && strcmp(command->name, name) != 0)
        ++command;
    return command->run;
}

/* One that the user's initramfs already has stays as it is. */
void
install_commands(const char *program)
{
    mkdir("/bin", 0755);
    for (const struct command *command = commands; command->name; ++command) {
        char path[32];
        snprintf(path, sizeof(path), "/bin/%s", command->name);
        symlink(program, path);
    }
}
