/*
 * A DVD shop's customer, who keeps a model of the shop, and so knows what
 * every page must say. Each has a shop of its own, so that no order of their
 * visits changes a page.
 */

#ifndef XPC_APPS_SHOP_CUSTOMER_H
#define XPC_APPS_SHOP_CUSTOMER_H

#include "../app.h"

#define SHOP_CLIENTS_MAX 16
#define SHOP_PAGE_BYTES 4096

/* What a shop starts with. Products and customers are numbered from 0. */
#define SHOP_CATEGORIES 16
#define SHOP_FILMS_OF_AN_ACTOR 4
#define SHOP_STOCK 1000000
#define SHOP_PRICE(id) (999 + (id) * 37 % 2000)

struct text
{
    size_t length;
    char bytes[SHOP_PAGE_BYTES + 128];
};

__attribute__((format(printf, 2, 3))) void
text_append(struct text *text, const char *format, ...);

struct shop_client
{
    /* Runs in its thread, and gives its end of the way to shop `number`. */
    void *(*connect)(unsigned number);
    /* The page at a URL such as /login?name=user1&password=secret1. */
    const char *(*get)(void *end, const char *url);
    /* The untimed visits of each. */
    uint64_t warmup;
};

/*
 * Runs `app.clients` of them. An iteration is one visit by one: log in, browse
 * three times, and buy. `region` is its name, or NULL if `get` marks phases.
 */
void shop_run(const char *application, const char *region,
              const struct shop_client *client);

#endif /* XPC_APPS_SHOP_CUSTOMER_H */
