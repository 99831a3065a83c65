// Services by name, through Android's service manager.

#ifndef XPC_LIB_LINUX_LIBBINDER_SERVICES_HH
#define XPC_LIB_LINUX_LIBBINDER_SERVICES_HH

#include "units/linux-ipc/libbinder/transport.hh"

[[noreturn]] void serveThroughDriver(const char *name,
                                     const sp<IBinder> &object);
ipc_port *connectThroughDriver(const char *name);
IBinder &remoteOf(const binder &port);

#endif // XPC_LIB_LINUX_LIBBINDER_SERVICES_HH
