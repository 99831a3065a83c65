/* What Android's sources expect of their C library, and musl lacks. */

#ifndef XPC_LIB_LINUX_LIBBINDER_CDEFS_H
#define XPC_LIB_LINUX_LIBBINDER_CDEFS_H

#define SIZE_T_MAX __SIZE_MAX__

#ifdef __cplusplus
#define __BEGIN_DECLS extern "C" {
#define __END_DECLS }
#else
#define __BEGIN_DECLS
#define __END_DECLS
#endif

#endif /* XPC_LIB_LINUX_LIBBINDER_CDEFS_H */
