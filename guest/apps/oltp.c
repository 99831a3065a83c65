/*
 * A DVD shop's web front end, and a customer who is not timed. An iteration is
 * one visit: log in, browse three times, and buy. The customer keeps a model
 * of the shop, and so knows what every page must say.
 */

#include <stdarg.h>

#include "servers/tiers.h"

#define LISTED 8
#define BOUGHT 3

struct text
{
    size_t length;
    char bytes[TIERS_MESSAGE_BYTES + 128];
};

__attribute__((format(printf, 2, 3))) static void
append(struct text *text, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const size_t room = sizeof(text->bytes) - text->length;
    text->length += least(
        vsnprintf(text->bytes + text->length, room, format, args), room - 1);
    va_end(args);
}

static struct ipc_port *script;
static char *message;

/* The front end. The script tier is given the request's URL. */
static void
respond(const char *request, struct text *response)
{
    const char *const url = request + 4;
    const char *const end = strstr(url, " HTTP/1.1\r\n");
    if (strncmp(request, "GET ", 4) != 0 || !end)
        xpc_fail("oltp: a bad request");
    const size_t sent = end - url;
    memcpy(message, url, sent);
    const long got =
        ipc_request(script, (long)sent, message, sent, TIERS_MESSAGE_BYTES);
    response->length = 0;
    append(response,
           "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
           "Content-Length: %ld\r\n\r\n",
           got);
    memcpy(response->bytes + response->length, message, got);
    response->length += got;
    response->bytes[response->length] = '\0';
}

static struct text url, expected;
static struct
{
    long sold, orders, spent;
} *model; /* by product, and by customer */
static long records, orders;
static uint64_t seed, digest;

static void
begin_page(void)
{
    url.length = expected.length = 0;
    append(&url, "GET ");
    append(&expected, "<html><body>");
}

static void
visit_page(void)
{
    static struct text response;
    append(&url, " HTTP/1.1\r\nHost: xpc\r\n\r\n");
    append(&expected, "</body></html>");
    XPC_PHASE("oltp");
    respond(url.bytes, &response);
    XPC_PHASE("");
    const char *const page = strstr(response.bytes, "\r\n\r\n") + 4;
    if (strcmp(page, expected.bytes) != 0)
        xpc_fail("oltp: got %s in place of %s", page, expected.bytes);
    digest = hash_bytes(digest, response.bytes, response.length);
}

static long
any_below(long bound)
{
    return (long)random_below(&seed, bound);
}

static void
log_in(long customer)
{
    begin_page();
    append(&url, "/login?name=user%ld&password=secret%ld", customer, customer);
    append(&expected, "<p>Welcome, user%ld: %ld orders for %ld</p>", customer,
           model[customer].orders, model[customer].spent);
    visit_page();
}

static void
browse(int by_actor)
{
    const long films = SHOP_FILMS_OF_AN_ACTOR;
    const long which = any_below(by_actor ? records / films : SHOP_CATEGORIES);
    begin_page();
    append(&url, "/browse?%s%ld&limit=%d",
           by_actor ? "actor=actor" : "category=", which, LISTED);
    append(&expected, "<ul>");
    for (long n = 0; n < (by_actor ? films : LISTED); ++n) {
        const long id =
            by_actor ? which * films + n : which + n * SHOP_CATEGORIES;
        if (id < records)
            append(&expected, "<li>Film %ld: %ld, %ld left</li>", id,
                   SHOP_PRICE(id), SHOP_STOCK - model[id].sold);
    }
    append(&expected, "</ul>");
    visit_page();
}

static void
buy(long customer)
{
    begin_page();
    append(&url, "/purchase?customer=%ld&items=", customer);
    long total = 0;
    for (int item = 0; item < BOUGHT; ++item) {
        const long id = any_below(records), quantity = 1 + any_below(3);
        append(&url, "%ldx%ld,", id, quantity);
        model[id].sold += quantity;
        total += SHOP_PRICE(id) * quantity;
    }
    ++model[customer].orders;
    model[customer].spent += total;
    append(&expected, "<p>Order %ld: %ld</p>", ++orders, total);
    visit_page();
}

static long
visit(void)
{
    const long customer = any_below(records);
    log_in(customer);
    browse(0);
    browse(1);
    browse(0);
    buy(customer);
    return customer;
}

int
main(void)
{
    ipc_start();
    script = ipc_connect("script", 0);
    message = ipc_buffer(TIERS_MESSAGE_BYTES);
    records = (long)xpc_param("app.records", 1000);
    model = reserve_resident(records * sizeof(*model));
    long last = 0;
    REPEAT(xpc_param("iterations", 1), last = visit());
    log_in(last);
    print_digest("oltp", digest);
    return 0;
}
