/* A DVD shop's web front end, with its customers in the same threads. */

#include "servers/tiers.h"

struct front_end
{
    unsigned shop;
    struct ipc_port *script;
    char *message;
    struct text request, response;
};

static int alone;

/* The script tier is given the request's URL. */
static void
respond(struct front_end *end)
{
    const char *const url = end->request.bytes + 4;
    const char *const rest = strstr(url, " HTTP/1.1\r\n");
    if (strncmp(end->request.bytes, "GET ", 4) != 0 || !rest)
        xpc_fail("oltp: a bad request");
    const size_t sent = rest - url;
    memcpy(end->message, url, sent);
    const long got = ipc_request(end->script, tiers_op(end->shop, 0, sent),
                                 end->message, sent, SHOP_PAGE_BYTES);
    struct text *const response = &end->response;
    response->length = 0;
    text_append(response,
                "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
                "Content-Length: %ld\r\n\r\n",
                got);
    memcpy(response->bytes + response->length, end->message, got);
    response->length += got;
    response->bytes[response->length] = '\0';
}

static void *
connect_to_script(unsigned shop)
{
    struct front_end *const end = reserve_resident(sizeof(*end));
    end->shop = shop;
    end->script = ipc_connect("script", 0);
    end->message = ipc_buffer(SHOP_PAGE_BYTES);
    return end;
}

/* Only a customer who is alone can be left out of the time. */
static const char *
get(void *given, const char *url)
{
    struct front_end *const end = given;
    end->request.length = 0;
    text_append(&end->request, "GET %s HTTP/1.1\r\nHost: xpc\r\n\r\n", url);
    if (alone) {
        XPC_PHASE("oltp");
        respond(end);
        XPC_PHASE("");
    } else {
        respond(end);
    }
    return strstr(end->response.bytes, "\r\n\r\n") + 4;
}

int
main(void)
{
    ipc_start();
    alone = xpc_param("app.clients", 1) == 1;
    const struct shop_client client = {connect_to_script, get,
                                       warmup_for(xpc_param("iterations", 1))};
    shop_run("oltp", alone ? NULL : "oltp", &client);
    return 0;
}
