/* The dIPC paper's 7.4: customers of a shop on Apache, a connection each. */

#define _GNU_SOURCE

#include <arpa/inet.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lamp/servers.h"
#include "shop/customer.h"

#define PAUSE_MICROSECONDS 10000

struct browser
{
    unsigned shop;
    int socket;
    struct text request, response;
};

/* The next part of the response that ends with `ending`, or has `length`. */
static char *
receive(struct browser *browser, char *from, const char *ending, size_t length)
{
    struct text *const text = &browser->response;
    for (;;) {
        char *const end = text->bytes + text->length;
        char *const found =
            ending ? memmem(from, end - from, ending, length) : from;
        if (found && found + length <= end)
            return found + length;
        const ssize_t got =
            read(browser->socket, end, sizeof(text->bytes) - 1 - text->length);
        if (got <= 0)
            xpc_fail("lamp: Apache stopped after: %.*s", (int)text->length,
                     text->bytes);
        text->length += got;
    }
}

/* Behind FastCGI, Apache sends a page in chunks. */
static char *
receive_page(struct browser *browser)
{
    static const char field[] = "Content-Length: ";
    char *const head = browser->response.bytes;
    browser->response.length = 0;
    char *const page = receive(browser, head, "\r\n\r\n", 4), *end = page;
    const char *const length =
        memmem(head, page - head, field, sizeof(field) - 1);
    if (length)
        end = receive(browser, page, NULL,
                      strtoul(length + strlen(field), NULL, 10));
    for (char *next = page; !length;) {
        char *const chunk = receive(browser, next, "\r\n", 2);
        const size_t size = strtoul(next, NULL, 16);
        next = receive(browser, chunk, NULL, size + 2);
        end = (char *)memmove(end, chunk, size) + size;
        if (!size)
            break;
    }
    *end = '\0';
    return page;
}

static const char *
get(void *given, const char *url)
{
    struct browser *const browser = given;
    struct text *const request = &browser->request;
    const int name = (int)strcspn(url, "?");
    request->length = 0;
    text_append(
        request,
        "GET /shop.php?shop=%u&page=%.*s&%s HTTP/1.1\r\nHost: xpc\r\n\r\n",
        browser->shop, name - 1, url + 1, url + name + 1);
    if (send(browser->socket, request->bytes, request->length, MSG_NOSIGNAL) <
        0)
        xpc_fail("lamp: Apache has gone");
    return receive_page(browser);
}

static void *
open_shop(unsigned shop)
{
    struct browser *const browser = reserve_resident(sizeof(*browser));
    const struct sockaddr_in apache = {
        AF_INET, htons(lamp_port(shop)), {htonl(INADDR_LOOPBACK)}};
    lamp_move_to(shop);
    browser->shop = shop;
    browser->socket = socket(AF_INET, SOCK_STREAM, 0);
    while (!lamp_ready(shop) ||
           connect(browser->socket, (const struct sockaddr *)&apache,
                   sizeof(apache)) != 0)
        usleep(PAUSE_MICROSECONDS);
    char url[40];
    snprintf(url, sizeof(url), "/open?records=%lu",
             (unsigned long)xpc_param("app.records", 1000));
    const char *const page = get(browser, url);
    if (strcmp(page, "<html><body>Open</body></html>") != 0)
        xpc_fail("lamp: cannot open shop %u: %s", shop, page);
    return browser;
}

int
main(void)
{
    lamp_start();
    atexit(lamp_stop);
    const struct shop_client client = {open_shop, get,
                                       xpc_param("iterations", 1) / 8 + 1};
    shop_run("lamp", "lamp", &client);
    return 0;
}
