/* Our kernel has no SELinux, so the service manager's checks all pass. */

#ifndef XPC_LIB_LINUX_LIBBINDER_SELINUX_H
#define XPC_LIB_LINUX_LIBBINDER_SELINUX_H

#include <stdbool.h>

typedef int security_class_t;

union selinux_callback
{
    void *func_audit, *func_log;
};

#define selinux_log_callback NULL
#define selinux_set_callback(kind, callback) ((void)0)
#define selinux_status_open(fallback) ((void)0)
#define selinux_status_updated() 0
#define selinux_android_service_context_handle() ((struct selabel_handle *)1)
#define selinux_check_access(...) 0
#define selabel_lookup(...) 0
#define selabel_close(handle) ((void)0)
#define getcon(context) 0
#define getpidcon(pid, context) 0
#define freecon(context) ((void)0)

#endif /* XPC_LIB_LINUX_LIBBINDER_SELINUX_H */
