// /proc/self describes this program, and random bytes come at once.

#include "expect.h"

#include <sys/prctl.h>
#include <sys/random.h>

static const char *
contents(const char *path)
{
    static char text[4 * PAGE];
    const int fd = open(path, O_RDONLY);
    const long size = read(fd, text, sizeof(text) - 1);
    TRUE(size > 0);
    text[size] = '\0';
    OK(close(fd));
    return text;
}

static long
resident(void)
{
    return strtol(strchr(contents("/proc/self/statm"), ' '), NULL, 10);
}

int
main(int argc, char **argv)
{
    char text[PAGE] = "";
    TRUE(readlink("/proc/self/exe", text, PAGE - 1) > 0);
    OK(strcmp(strrchr(text, '/'), "/proc"));
    OK(strcmp(contents("/proc/self/cmdline"), argv[0]));
    EQUAL(strtol(contents("/proc/self/stat"), NULL, 10), getpid());
    TRUE(strstr(contents("/proc/self/status"), "Threads:\t1\n"));
    OK(prctl(PR_SET_NAME, "renamed"));
    OK(strcmp(contents("/proc/self/comm"), "renamed\n"));

    const long before = resident();
    TRUE(before < 1024);
    char *const block = anonymous(400 * PAGE, PROT_READ | PROT_WRITE);
    for (long i = 0; i < 400; ++i)
        block[i * PAGE] = 1;
    TRUE(resident() > before + 200);
    OK(mprotect(block + PAGE, PAGE, PROT_NONE));
    snprintf(text, PAGE, "%lx-%lx ---p", (long)block + PAGE,
             (long)block + 2 * PAGE);
    TRUE(strstr(contents("/proc/self/maps"), text));

    char a[24], b[24];
    EQUAL(getrandom(a, sizeof(a), 0), sizeof(a));
    EQUAL(read(open("/dev/urandom", O_RDONLY), b, sizeof(b)), sizeof(b));
    TRUE(memcmp(a, b, sizeof(a)) != 0);
}
