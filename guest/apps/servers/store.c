#include "store.h"

#define BUCKETS 1024
#define MAX_BYTES (UINT64_C(128) << 20)

struct record
{
    struct record *next;
    uint64_t hash;
    _Alignas(16) char key_and_value[];
};

struct store
{
    size_t size, stride, left;
    char *unused;
    struct record *buckets[BUCKETS];
};

void *
store_setup(unsigned instance)
{
    const uint64_t iterations = xpc_param("iterations", 1);
    struct store *const store = reserve_resident(sizeof(*store));
    store->size = xpc_param("size", 16);
    store->stride = sizeof(struct record) + (2 * store->size + 15) / 16 * 16;
    store->left = (iterations + warmup_for(iterations)) / 2 + 1;
    if (store->left > MAX_BYTES / store->stride)
        xpc_fail("kv: the records would pass the limit of 128 MiB");
    store->unused = reserve_resident(store->left * store->stride);
    return store;
}

/* The C library's memcmp goes a byte at a time. */
static int
same(const char *a, const char *b, size_t length)
{
    uint64_t differ = 0;
    for (uint64_t x, y; length >= 8; length -= 8, a += 8, b += 8) {
        memcpy(&x, a, 8);
        memcpy(&y, b, 8);
        differ |= x ^ y;
    }
    return !differ && memcmp(a, b, length) == 0;
}

long
store_handle(void *state, long op, void *message, size_t length)
{
    if (op == STORE_NOTHING)
        return 0;
    struct store *const store = state;
    const size_t size = store->size;
    if (length != (op == STORE_INSERT ? 2 * size : size))
        return -1;
    const uint64_t hash = hash_bytes(0, message, size);
    struct record **const bucket = &store->buckets[hash % BUCKETS];
    if (op == STORE_INSERT) {
        if (!store->left)
            return -1;
        struct record *const record = (struct record *)store->unused;
        store->unused += store->stride;
        --store->left;
        *record = (struct record){*bucket, hash};
        memcpy(record->key_and_value, message, length);
        *bucket = record;
        return 0;
    }
    for (const struct record *at = *bucket; at; at = at->next) {
        if (at->hash == hash && same(at->key_and_value, message, size)) {
            memcpy(message, at->key_and_value + size, size);
            return (long)size;
        }
    }
    return 0;
}

IPC_SERVICE(store, store_setup, store_handle);
