// Each job has a Binder context of its own, and the first server to start
// gives it a service manager. A server has a thread for each thread that calls
// it, but the driver chooses which of those takes a call.

#include "units/linux-ipc/libbinder/services.hh"

#include <fcntl.h>
#include <linux/android/binderfs.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <string>

#include <binder/IPCThreadState.h>
#include <binder/IServiceManager.h>
#include <binder/ProcessState.h>

extern "C" {
#include "units/linux-ipc/channel.h"

int service_manager_main(int count, char **words);
}

namespace
{

using android::ProcessState;

constexpr const char *Role = "XPC_SERVICE_MANAGER";
constexpr unsigned FirstPause = 200, LastPause = 4'000'000; // microseconds

std::string
contextName()
{
    return "ipc-" + std::to_string(getpgrp());
}

std::string
contextPath()
{
    return "/dev/binderfs/" + contextName();
}

// By exec, since a fork would make the server's own pages fault again.
void
startManagerIfFirst()
{
    binderfs_device device{};
    contextName().copy(device.name, BINDERFS_MAX_NAME);
    const int control =
        open("/dev/binderfs/binder-control", O_RDONLY | O_CLOEXEC);
    const bool first =
        ioctl(control, static_cast<int>(BINDER_CTL_ADD), &device) == 0;
    if (!first && errno != EEXIST)
        channel_fail("make a device in /dev/binderfs");
    close(control);
    std::string name = "servicemanager", role = Role + ("=" + contextPath());
    const std::array<char *, 2> words{name.data()}, variables{role.data()};
    pid_t manager = 0;
    errno = first ? posix_spawn(&manager, "/proc/self/exe", nullptr, nullptr,
                                words.data(), variables.data())
                  : 0;
    if (errno)
        channel_fail("start the service manager");
}

[[gnu::constructor(101)]] void
becomeManagerIfAsked()
{
    if (char *const path = getenv(Role))
        _exit(service_manager_main(2, std::array{path, path}.data()));
}

/** libbinder's own wait for it is in steps of a second. */
sp<android::IServiceManager>
manager()
{
    const sp<ProcessState> process =
        ProcessState::initWithDriver(contextPath().c_str());
    for (unsigned pause = FirstPause; !process->getContextObject(nullptr);
         pause *= 2) {
        if (pause > LastPause)
            xpc_fail("binder: the service manager did not start");
        usleep(pause);
    }
    return android::defaultServiceManager();
}

void
joinPool(int, const ipc_server *)
{
    android::IPCThreadState::self()->joinThreadPool();
}

// A channel's server has added its service by the time that it answers.
void *
findService(int socket, const char *name)
{
    const sp<IBinder> found = manager()->getService(android::String16(name));
    if (!found)
        xpc_fail("binder: there is no service %s", name);
    found->incStrong(nullptr);
    close(socket);
    return found.get();
}

} // anonymous namespace

void
serveThroughDriver(const char *name, const sp<IBinder> &object)
{
    startManagerIfFirst();
    if (const status_t failure =
            manager()->addService(android::String16(name), object))
        xpc_fail("binder: cannot add the service %s: error %d", name, failure);
    channel_serve(name, nullptr, joinPool);
}

ipc_port *
connectThroughDriver(const char *name)
{
    return channel_connect(name, {}, findService);
}

IBinder &
remoteOf(const binder &port)
{
    return *static_cast<IBinder *>(channel_end(port.carrier));
}
