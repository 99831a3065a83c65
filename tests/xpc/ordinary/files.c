// Files, folders, links, modes, times and locks.

#include "expect.h"

#include <dirent.h>
#include <sys/file.h>
#include <sys/resource.h>

int
main(void)
{
    char text[PAGE] = "";
    struct stat status;
    umask(027);
    OK(mkdir("folder", 0777));
    OK(chdir("folder"));
    OK(strcmp(strrchr(getcwd(text, PAGE), '/'), "/folder"));
    FILE *const file = fopen("file", "w+");
    TRUE(fputs("some text", file) >= 0);
    OK(fseek(file, 5, SEEK_SET));
    EQUAL(fread(text, 1, 9, file), 4);
    OK(stat("../folder/file", &status));
    TRUE(status.st_mode == (S_IFREG | 0640) && status.st_size == 9);
    EQUAL(status.st_uid, geteuid());
    TRUE(labs(time(NULL) - status.st_mtime) < 2);
    OK(futimens(fileno(file),
                (struct timespec[]){{0, UTIME_OMIT}, {1L << 32}}));
    OK(fstat(fileno(file), &status));
    EQUAL(status.st_mtime, 1L << 32);

    OK(symlink("file", "link"));
    EQUAL(readlink("link", text, PAGE), 4);
    FAILS(open("link", O_RDONLY | O_NOFOLLOW), ELOOP);
    FAILS(open("file", O_RDONLY | O_DIRECTORY), ENOTDIR);
    OK(lstat("link", &status));
    TRUE(S_ISLNK(status.st_mode));
    OK(rename("link", "other"));
    DIR *const folder = opendir(".");
    int count = 0;
    while (readdir(folder))
        ++count;
    EQUAL(count, 4);

    const int again = openat(dirfd(folder), "other", O_RDWR | O_CLOEXEC);
    EQUAL(fcntl(again, F_GETFD), FD_CLOEXEC);
    OK(flock(fileno(file), LOCK_EX));
    FAILS(flock(again, LOCK_EX | LOCK_NB), EWOULDBLOCK);
    struct flock lock = {.l_type = F_WRLCK};
    OK(fcntl(fileno(file), F_SETLK, &lock));
    OK(fcntl(again, F_SETLK, &lock)); // these belong to the process
    EQUAL(dup2(again, 20), 20);
    OK(fcntl(20, F_GETFD));
    EQUAL(lseek(20, 3, SEEK_SET), 3);
    EQUAL(lseek(again, 0, SEEK_CUR), 3);
    OK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){3, 3}));
    FAILS(dup(again), EMFILE);

    OK(unlink("other") || unlink("file") || chdir("..") || rmdir("folder"));
}
