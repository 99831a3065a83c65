#include "customer.h"

#include <pthread.h>
#include <stdarg.h>

#define LISTED 8
#define BOUGHT 3

struct customer
{
    const struct shop_client *client;
    unsigned number;
    void *end;
    struct text url, expected;
    struct
    {
        long sold, orders, spent;
    } *model; /* by product, and by customer */
    long orders, last;
    uint64_t seed, digest;
};

static long records;
static uint64_t visits;
static pthread_barrier_t together;

void
text_append(struct text *text, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const size_t room = sizeof(text->bytes) - text->length;
    text->length += least(
        vsnprintf(text->bytes + text->length, room, format, args), room - 1);
    va_end(args);
}

static void
begin_page(struct customer *c)
{
    c->url.length = c->expected.length = 0;
    text_append(&c->expected, "<html><body>");
}

static void
visit_page(struct customer *c)
{
    text_append(&c->expected, "</body></html>");
    const char *const page = c->client->get(c->end, c->url.bytes);
    if (strcmp(page, c->expected.bytes) != 0)
        xpc_fail("shop: got %s in place of %s", page, c->expected.bytes);
    c->digest = hash_bytes(c->digest, page, c->expected.length);
}

static long
any_below(struct customer *c, long bound)
{
    return (long)random_below(&c->seed, bound);
}

static void
log_in(struct customer *c, long as)
{
    begin_page(c);
    text_append(&c->url, "/login?name=user%ld&password=secret%ld", as, as);
    text_append(&c->expected, "<p>Welcome, user%ld: %ld orders for %ld</p>",
                as, c->model[as].orders, c->model[as].spent);
    visit_page(c);
}

static void
browse(struct customer *c, int by_actor)
{
    const long films = SHOP_FILMS_OF_AN_ACTOR;
    const long which =
        any_below(c, by_actor ? records / films : SHOP_CATEGORIES);
    begin_page(c);
    text_append(&c->url, "/browse?%s%ld&limit=%d",
                by_actor ? "actor=actor" : "category=", which, LISTED);
    text_append(&c->expected, "<ul>");
    for (long n = 0; n < (by_actor ? films : LISTED); ++n) {
        const long id =
            by_actor ? which * films + n : which + n * SHOP_CATEGORIES;
        if (id < records)
            text_append(&c->expected, "<li>Film %ld: %ld, %ld left</li>", id,
                        SHOP_PRICE(id), SHOP_STOCK - c->model[id].sold);
    }
    text_append(&c->expected, "</ul>");
    visit_page(c);
}

static void
buy(struct customer *c, long as)
{
    begin_page(c);
    text_append(&c->url, "/purchase?customer=%ld&items=", as);
    long total = 0;
    for (int item = 0; item < BOUGHT; ++item) {
        const long id = any_below(c, records), quantity = 1 + any_below(c, 3);
        text_append(&c->url, "%ldx%ld,", id, quantity);
        c->model[id].sold += quantity;
        total += SHOP_PRICE(id) * quantity;
    }
    ++c->model[as].orders;
    c->model[as].spent += total;
    text_append(&c->expected, "<p>Order %ld: %ld</p>", ++c->orders, total);
    visit_page(c);
}

static void
visit(struct customer *c, uint64_t times)
{
    while (times--) {
        c->last = any_below(c, records);
        log_in(c, c->last);
        browse(c, 0);
        browse(c, 1);
        browse(c, 0);
        buy(c, c->last);
    }
}

static void
arrive(struct customer *c)
{
    c->end = c->client->connect(c->number);
    c->model = reserve_resident(records * sizeof(*c->model));
    c->seed = c->number;
    visit(c, c->client->warmup);
    pthread_barrier_wait(&together);
}

/* The region lies between the first meeting and the third. */
static void
shop(struct customer *c)
{
    pthread_barrier_wait(&together);
    visit(c, visits);
    pthread_barrier_wait(&together);
}

/* It logs in again, to see that its last order was kept. */
static void
leave(struct customer *c)
{
    pthread_barrier_wait(&together);
    log_in(c, c->last);
}

static void *
keep_company(void *c)
{
    arrive(c);
    shop(c);
    leave(c);
    return NULL;
}

void
shop_run(const char *application, const char *region,
         const struct shop_client *client)
{
    static struct customer all[SHOP_CLIENTS_MAX];
    pthread_t threads[SHOP_CLIENTS_MAX];
    const unsigned count = xpc_param("app.clients", 1);
    records = (long)xpc_param("app.records", 1000);
    visits = xpc_param("iterations", 1);
    pthread_barrier_init(&together, NULL, count);
    for (unsigned n = 0; n < count; ++n) {
        all[n].client = client;
        all[n].number = n;
        if (n && pthread_create(&threads[n], NULL, keep_company, &all[n]))
            xpc_fail("shop: cannot start client %u", n);
    }
    arrive(all);
    xpc_region_begin(region, visits * count);
    shop(all);
    xpc_region_end();
    leave(all);
    for (unsigned n = 1; n < count; ++n) {
        pthread_join(threads[n], NULL);
        all->digest =
            hash_bytes(all->digest, &all[n].digest, sizeof(uint64_t));
    }
    print_digest(application, all->digest);
}
