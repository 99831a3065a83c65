/* The threads that dIPC keeps in a process. */

#ifndef XPC_LIB_CODOMS_HELPERS_H
#define XPC_LIB_CODOMS_HELPERS_H

/* It takes no signal. */
int dipc_start_helper(void *(*body)(void *), void *argument);

/* Before any other process can call this one. */
int dipc_start_manager(void);

#endif /* XPC_LIB_CODOMS_HELPERS_H */
