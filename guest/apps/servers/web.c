#include "web.h"

#include "../cipher.h"

#define PATH_BYTES 32

static void *
aes_setup(unsigned instance)
{
    br_aes_big_ctr_keys *const keys = reserve(sizeof(*keys));
    cipher_start(keys);
    return keys;
}

static long
aes_handle(void *keys, long nonce, void *message, size_t length)
{
    cipher_apply(keys, nonce, message, length);
    return (long)length;
}

IPC_SERVICE(aes, aes_setup, aes_handle);

struct pages
{
    size_t size;
    struct
    {
        char path[PATH_BYTES];
        char *contents;
    } files[WEB_PAGES];
};

static void *
pages_setup(unsigned instance)
{
    struct pages *const self = reserve(sizeof(*self));
    self->size = web_page_bytes();
    const size_t stride = (self->size + 63) / 64 * 64;
    char *const all = reserve(WEB_PAGES * stride);
    for (int page = 0; page < WEB_PAGES; ++page) {
        snprintf(self->files[page].path, PATH_BYTES, "/%d.html", page);
        self->files[page].contents = all + page * stride;
        fill(self->files[page].contents, self->size, page);
    }
    return self;
}

/* The file replaces its path. */
static long
pages_handle(void *state, long path_bytes, void *message, size_t length)
{
    const struct pages *const self = state;
    if ((size_t)path_bytes >= least(PATH_BYTES, length) || self->size > length)
        return -1;
    for (int page = 0; page < WEB_PAGES; ++page) {
        const char *const path = self->files[page].path;
        if (!path[path_bytes] && memcmp(path, message, path_bytes) == 0) {
            memcpy(message, self->files[page].contents, self->size);
            return (long)self->size;
        }
    }
    return -1;
}

IPC_SERVICE(pages, pages_setup, pages_handle);

struct web
{
    struct ipc_port *pages, *aes, *network;
};

static void *
web_setup(unsigned instance)
{
    static struct web self;
    self.pages = ipc_connect("pages", 0);
    if (xpc_param("http.encrypt", 0))
        self.aes = ipc_connect("aes", 0);
    if (xpc_param("http.tcp", 0))
        self.network = ipc_connect("network", 0);
    return &self;
}

/* The length of the path after "GET ", or 0 for any other request. */
static size_t
parse(const char *request, size_t length)
{
    static const char version[] = " HTTP/1.1\r\n";
    if (length < 8 || memcmp(request, "GET ", 4) != 0 ||
        memcmp(request + length - 4, "\r\n\r\n", 4) != 0)
        return 0;
    size_t end = 4;
    while (end < length && request[end] != ' ')
        ++end;
    const int sound = end + strlen(version) <= length &&
                      memcmp(request + end, version, strlen(version)) == 0;
    return sound && end - 4 < PATH_BYTES ? end - 4 : 0;
}

static void
write_header(char *header, const char *status, size_t body_bytes)
{
    static const char fields[] =
        "Server: xpc\r\nContent-Type: text/html\r\nContent-Length:";
    const size_t used = strlen(status);
    memset(header, ' ', WEB_HEADER_BYTES);
    // NOLINTNEXTLINE(bugprone-not-null-terminated-result)
    memcpy(header, status, used);
    memcpy(header + used, fields, sizeof(fields) - 1);
    char *at = header + WEB_HEADER_BYTES - 4;
    at[0] = at[2] = '\r';
    at[1] = at[3] = '\n';
    do
        *--at = (char)('0' + body_bytes % 10);
    while (body_bytes /= 10);
}

static long
web_handle(void *state, long op, void *message, size_t room)
{
    const struct web *const self = state;
    const size_t length = op & 0xff;
    if (length > WEB_REQUEST_BYTES || room < WEB_HEADER_BYTES + PATH_BYTES)
        return -1;
    if (self->network)
        network_receive(self->network, 0, message, length);
    if (self->aes)
        ipc_request(self->aes, op, message, length, length);

    char *const body = (char *)message + WEB_HEADER_BYTES;
    const size_t path_bytes = parse(message, length);
    long found = -1;
    if (path_bytes) {
        memcpy(body, (char *)message + 4, path_bytes);
        found = ipc_request(self->pages, (long)path_bytes, body, path_bytes,
                            room - WEB_HEADER_BYTES);
    }
    if (found >= 0)
        write_header(message, "HTTP/1.1 200 OK\r\n", found);
    else if (path_bytes)
        write_header(message, "HTTP/1.1 404 Not Found\r\n", 0);
    else
        write_header(message, "HTTP/1.1 400 Bad Request\r\n", 0);

    const size_t total = WEB_HEADER_BYTES + (found > 0 ? found : 0);
    if (self->aes)
        ipc_request(self->aes, ~op, message, total, total);
    if (!self->network)
        return (long)total;
    network_send(self->network, NETWORK_BACK, message, total);
    return 0;
}

IPC_SERVICE(web, web_setup, web_handle);
