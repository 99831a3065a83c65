/* A number over a Unix socket, and with it a file descriptor unless that is
 * -1. */

#ifndef XPC_LIB_DESCRIPTORS_H
#define XPC_LIB_DESCRIPTORS_H

/* Both return as sendmsg and recvmsg do. */
long xpc_send_file(int socket, long number, int file);
long xpc_receive_file(int socket, long *number, int *file);

#endif /* XPC_LIB_DESCRIPTORS_H */
