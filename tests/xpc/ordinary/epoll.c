// epoll's levels, edges and single shots, on an eventfd.

#include "expect.h"

#include <sys/epoll.h>
#include <sys/eventfd.h>

static int counter;

static void *
post(void *unused)
{
    usleep(200);
    OK(eventfd_write(counter, 2));
    return NULL;
}

int
main(void)
{
    const int epoll = epoll_create1(0);
    struct epoll_event event = {EPOLLIN, {.u64 = 0x1122334455}}, got[2];
    counter = eventfd(0, 0);
    OK(epoll_ctl(epoll, EPOLL_CTL_ADD, counter, &event));
    FAILS(epoll_ctl(epoll, EPOLL_CTL_ADD, counter, &event), EEXIST);
    FAILS(epoll_ctl(epoll, EPOLL_CTL_ADD, scratch_file(), &event), EPERM);
    OK(epoll_wait(epoll, got, 2, 1));
    const pthread_t thread = spawn(post);
    EQUAL(epoll_wait(epoll, got, 2, -1), 1);
    TRUE(got[0].events == EPOLLIN && got[0].data.u64 == 0x1122334455);
    EQUAL(epoll_wait(epoll, got, 2, 0), 1);
    join(thread);

    for (int once = 0; once < 2; ++once) {
        event.events = EPOLLIN | (once ? EPOLLONESHOT : EPOLLET);
        OK(epoll_ctl(epoll, EPOLL_CTL_MOD, counter, &event));
        EQUAL(epoll_wait(epoll, got, 2, 0), 1);
        OK(epoll_wait(epoll, got, 2, 0));
        OK(eventfd_write(counter, 1));
        EQUAL(epoll_wait(epoll, got, 2, 0), !once);
    }
    eventfd_t value = 0;
    OK(eventfd_read(counter, &value));
    EQUAL(value, 4);
}
