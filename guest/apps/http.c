/* A client of the web server. Its own half of the encryption is not timed. */

#include <stdlib.h>

#include "cipher.h"
#include "servers/web.h"

static struct ipc_port *port, *network;
static br_aes_big_ctr_keys keys;
static char *message;
static size_t page_bytes;
static int encrypted;
static uint64_t requests, seed, digest;

/* The web server has no thread to wait on a socket, so a call wakes it. */
static long
over_tcp(long op, size_t sent, size_t expected)
{
    network_send(network, 0, message, sent);
    if (ipc_request(port, op, message, 0, WEB_REQUEST_BYTES + page_bytes))
        return -1;
    network_receive(network, NETWORK_BACK, message, expected);
    return (long)expected;
}

/* Checks the response's header. Its body is then in the message. */
static void
fetch(const char *method, uint64_t page, long status, size_t body_bytes)
{
    char text[WEB_REQUEST_BYTES];
    const size_t length = snprintf(
        text, sizeof(text), "%s /%lu.html HTTP/1.1\r\nHost: xpc\r\n\r\n",
        method, (unsigned long)page);
    const long op = web_op(++requests, length);
    memcpy(message, text, length);
    if (encrypted)
        cipher_apply(&keys, op, message, length);

    XPC_PHASE("http");
    const long got = network
                         ? over_tcp(op, length, WEB_HEADER_BYTES + body_bytes)
                         : ipc_request(port, op, message, length,
                                       WEB_REQUEST_BYTES + page_bytes);
    XPC_PHASE("");

    if (got != (long)(WEB_HEADER_BYTES + body_bytes))
        xpc_fail("http: a response of %ld bytes for page %lu", got,
                 (unsigned long)page);
    if (encrypted)
        cipher_apply(&keys, ~op, message, got);
    digest = hash_bytes(digest, message, got);
    memcpy(text, message, WEB_HEADER_BYTES);
    text[WEB_HEADER_BYTES] = '\0';
    char *end = strstr(text, "Content-Length:");
    if (memcmp(text, "HTTP/1.1 ", 9) != 0 || !end ||
        strtol(text + 9, NULL, 10) != status ||
        strtoul(end + 15, &end, 10) != body_bytes ||
        strcmp(end, "\r\n\r\n") != 0)
        xpc_fail("http: a wrong header for page %lu", (unsigned long)page);
}

static void
fetch_any_page(void)
{
    const uint64_t page = random_below(&seed, WEB_PAGES);
    fetch("GET", page, 200, page_bytes);
    if (!is_filled(message + WEB_HEADER_BYTES, page_bytes, page))
        xpc_fail("http: a wrong body for page %lu", (unsigned long)page);
}

int
main(void)
{
    ipc_start();
    port = ipc_connect("web", 0);
    page_bytes = web_page_bytes();
    encrypted = (int)xpc_param("http.encrypt", 0);
    message = ipc_buffer(WEB_REQUEST_BYTES + page_bytes);
    if (xpc_param("http.tcp", 0)) {
        if (page_bytes > WEB_TCP_PAGE_MAX)
            xpc_fail("http: with http.tcp a page has at most 32 KiB");
        network = ipc_connect("network", 0);
        if (ipc_call(network, NETWORK_CONNECT, NULL, 0) != 0)
            xpc_fail("http: cannot connect");
    }
    cipher_start(&keys);
    fetch("GET", WEB_PAGES, 404, 0);
    fetch("PUT", 0, 400, 0);
    REPEAT(xpc_param("iterations", 1), fetch_any_page());
    print_digest("http", digest);
    return 0;
}
