/* A client, an encryption server and a store. Inserts and queries alternate.
 */

#include "cipher.h"
#include "delay.h"
#include "servers/store.h"

/* Fixed, so that a key always encrypts to the same bytes. */
enum nonce
{
    KEY_NONCE,
    VALUE_NONCE,
};

struct encryptor
{
    struct ipc_port *store;
    br_aes_big_ctr_keys keys;
};

static struct encryptor *
new_encryptor(struct ipc_port *store)
{
    struct encryptor *const self = reserve(sizeof(*self));
    self->store = store;
    cipher_start(&self->keys);
    return self;
}

static void *
encryptor_setup(unsigned instance)
{
    return new_encryptor(ipc_connect("store", 0));
}

static long
encryptor_handle(void *state, long op, void *message, size_t length)
{
    const struct encryptor *const self = state;
    const size_t size = op == STORE_INSERT ? length / 2 : length;
    cipher_apply(&self->keys, KEY_NONCE, message, size);
    if (op == STORE_INSERT)
        cipher_apply(&self->keys, VALUE_NONCE, (char *)message + size, size);
    const long found = ipc_request(self->store, op, message, length, length);
    if (found > 0)
        cipher_apply(&self->keys, VALUE_NONCE, message, size);
    return found;
}

IPC_SERVICE(encryptor, encryptor_setup, encryptor_handle);

struct client
{
    struct ipc_port *port;
    char *message;
    size_t size;
    uint64_t steps, random, digest;
};

static inline __attribute__((always_inline)) void
step(struct client *c, int delayed)
{
    const int insert = c->steps % 2 == 0;
    const uint64_t newest = c->steps++ / 2;
    const uint64_t record =
        insert ? newest : random_below(&c->random, newest + 1);
    const size_t length = insert ? 2 * c->size : c->size;
    fill(c->message, c->size, 2 * record);
    if (insert)
        fill(c->message + c->size, c->size, 2 * record + 1);

    if (delayed)
        XPC_PHASE("delay");
    else
        XPC_PHASE("kv");
    const long result =
        ipc_request(c->port, insert ? STORE_INSERT : STORE_QUERY, c->message,
                    length, length);
    XPC_PHASE("");

    if (result != (insert ? 0 : (long)c->size) ||
        !is_filled(c->message, result, 2 * record + 1))
        xpc_fail("kv: wrong reply for record %lu", (unsigned long)record);
    c->digest = hash_bytes(c->digest, c->message, result);
}

static uint64_t
run_delayed(struct client c, struct ipc_port *real, uint64_t iterations)
{
    struct delayed store = {{delayed_call}, store_handle, store_setup(0)};
    match_delay(&store, real, STORE_NOTHING);
    struct delayed encryptor = {{delayed_call},
                                encryptor_handle,
                                new_encryptor(&store.port),
                                store.spins};
    c.port = &encryptor.port;
    REPEAT(iterations, step(&c, 1));
    return c.digest;
}

int
main(void)
{
    ipc_start();
    const uint64_t iterations = xpc_param("iterations", 1);
    const size_t size = xpc_param("size", 16);
    struct ipc_port *const store = ipc_connect("store", 0);
    const struct client fresh = {ipc_connect("encryptor", 0),
                                 ipc_buffer(2 * size), size};
    struct client c = fresh;
    REPEAT(iterations, step(&c, 0));

    fill(c.message, size, 0);
    if (ipc_request(store, STORE_QUERY, c.message, size, size) != 0)
        xpc_fail("kv: the store holds a key that was not encrypted");
    if (xpc_param("kv.delay", 0) &&
        run_delayed(fresh, store, iterations) != c.digest)
        xpc_fail("kv: the delayed variant gave other results");
    print_digest("kv", c.digest);
    return 0;
}
