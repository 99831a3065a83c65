/* The service "store": a hash table whose keys and values have `size` bytes.
 */

#ifndef XPC_APPS_STORE_H
#define XPC_APPS_STORE_H

#include "../app.h"

enum store_op
{
    STORE_NOTHING,
    /* A new key and then its value. Gives 0. */
    STORE_INSERT,
    /* A key, which its value replaces. Gives its length, or 0 for none. */
    STORE_QUERY,
};

/* It has room for as many inserts as a region and its warm-up can make. */
void *store_setup(unsigned instance);
long store_handle(void *state, long op, void *message, size_t length);

#endif /* XPC_APPS_STORE_H */
