/* Finishes the boot, and then runs what the payload holds. */

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include "init.h"

/* An initramfs holds this only under QEMU, which has no m5ops. */
#define OWN_PAYLOAD "/xpc/payload"
/* Linux leaves work to timers and workers for about a second after boot. */
#define SETTLING_SECONDS 2
#define MAX_FILES 16384

void
die(const char *doing)
{
    fprintf(stderr, "init: %s: %s\n", doing, strerror(errno));
    tcdrain(STDERR_FILENO);
    _exit(1);
}

/* A kernel of the user's may lack any of these, and still run a command. */
static void
attach(const char *type, const char *folder)
{
    mkdir(folder, 0755);
    if (mount(type, folder, type, 0, NULL) != 0)
        fprintf(stderr, "init: no %s: %s\n", type, strerror(errno));
}

static void
set(const char *path, const char *value)
{
    const int file = open(path, O_WRONLY);
    write(file, value, strlen(value));
    close(file);
}

static void
prepare_system(const char *program)
{
    attach("devtmpfs", "/dev");
    attach("proc", "/proc");
    attach("sysfs", "/sys");
    attach("binder", "/dev/binderfs");
    mkdir("/dev/shm", 01777);
    mkdir("/tmp", 01777);
    mkdir("/root", 0700);
    chdir("/root");
    install_commands(program);
    setenv("PATH", "/root:/bin:/usr/bin:/sbin:/usr/sbin", 1);

    /* A client has up to two descriptors for each server. */
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){MAX_FILES, MAX_FILES});

    /* No result may come from a kernel that has found itself wrong. */
    set("/proc/sys/kernel/panic_on_warn", "1");
    set("/proc/sys/kernel/panic_on_oops", "1");
    /* Only warnings and worse reach the console, which is slow. */
    set("/proc/sys/kernel/printk", "5");
    set("/proc/sys/debug/exception-trace", "0");

    struct termios console;
    if (tcgetattr(STDOUT_FILENO, &console) == 0) {
        console.c_oflag &= ~OPOST;
        tcsetattr(STDOUT_FILENO, TCSADRAIN, &console);
    }
}

static int
run_payload(void)
{
    while (payload_take("job"))
        run_job();
    return payload_take("command") ? run_command() : 0;
}

int
main(int count, char **words)
{
    if (getpid() != 1) {
        const char *const slash = strrchr(words[0], '/');
        command_function *const run = find_command(slash ? slash + 1 : *words);
        if (!run)
            fprintf(stderr, "%s: only the kernel starts init\n", words[0]);
        return run ? run(count, words) : 2;
    }

    prepare_system(words[0]);
    const int payload = open(OWN_PAYLOAD, O_RDONLY | O_CLOEXEC);
    if (payload >= 0) {
        payload_load(payload);
        dprintf(STDOUT_FILENO, "\ninit: exit status %d\n", run_payload());
        tcdrain(STDOUT_FILENO);
        reboot(RB_AUTOBOOT);
    } else {
        if (mlockall(MCL_CURRENT) != 0)
            die("lock its memory");
        sleep(SETTLING_SECONDS);
        host_checkpoint();
        payload_load(-1);
        host_switch_cpus();
        host_exit(run_payload());
    }
    for (;;)
        pause();
}
