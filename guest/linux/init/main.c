/* Finishes the boot, and then runs what the payload holds. */

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/reboot.h>
#include <termios.h>
#include <unistd.h>

#include "init.h"

/* An initramfs holds this only under QEMU, which has no m5ops. */
#define OWN_PAYLOAD "/xpc/payload"
/* Linux leaves work to timers and workers for about a second after boot. */
#define SETTLING_SECONDS 2

int on_gem5;

void
die(const char *doing)
{
    fprintf(stderr, "init: %s: %s\n", doing, strerror(errno));
    tcdrain(STDERR_FILENO);
    _exit(1);
}

static int
run_payload(void)
{
    while (payload_take("job"))
        run_job();
    if (payload_take("send files"))
        send_files();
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
    on_gem5 = payload < 0;
    if (!on_gem5) {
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
