/* lwIP's port. */

#ifndef XPC_APPS_LWIP_CC_H
#define XPC_APPS_LWIP_CC_H

#include <endian.h>

#include "xpc/measure.h"

#define LWIP_PLATFORM_ASSERT(why) xpc_fail("lwIP: %s", why)

#endif /* XPC_APPS_LWIP_CC_H */
