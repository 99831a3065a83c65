/*
 * The services behind oltp's web front end. "script" takes a URL's path and
 * query, and gives a page. "sql" takes a statement, and gives its rows, each
 * value followed by a tab and each row by a newline. An op is the length sent.
 */

#ifndef XPC_APPS_TIERS_H
#define XPC_APPS_TIERS_H

#include "../app.h"

#define TIERS_MESSAGE_BYTES 4096

/* What the shop starts with. Products and customers are numbered from 0. */
#define SHOP_CATEGORIES 16
#define SHOP_FILMS_OF_AN_ACTOR 4
#define SHOP_STOCK 1000000
#define SHOP_PRICE(id) (999 + (id) * 37 % 2000)

#endif /* XPC_APPS_TIERS_H */
