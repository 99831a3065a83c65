/*
 * The services behind oltp's web front end. "script" takes a URL's path and
 * query, and gives a page. "sql" gives rows, each value followed by a tab and
 * each row by a newline.
 */

#ifndef XPC_APPS_TIERS_H
#define XPC_APPS_TIERS_H

#include "../shop/customer.h"

enum sql_verb
{
    /* It takes a statement, and gives all of its rows. */
    SQL_RUN,
    /* The same in steps, as a client library has it. The last row is empty. */
    SQL_QUERY,
    SQL_FETCH_ROW,
    SQL_FREE_RESULT
};

struct tiers_op
{
    uint8_t shop, verb;
    uint32_t sent;
};

static inline long
tiers_op(unsigned shop, unsigned verb, size_t sent)
{
    return (long)(sent << 16 | verb << 8 | shop);
}

static inline struct tiers_op
tiers_asked(long op)
{
    return (struct tiers_op){op % SHOP_CLIENTS_MAX, op >> 8, op >> 16};
}

#endif /* XPC_APPS_TIERS_H */
