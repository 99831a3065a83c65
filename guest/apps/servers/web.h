/*
 * The service "web" answers HTTP requests for /0.html and on, from the service
 * "pages". With http.encrypt, both directions pass through the service "aes".
 * One message is handed along the whole chain. With http.tcp it is only room:
 * the request and the response go through the service "network".
 */

#ifndef XPC_APPS_WEB_H
#define XPC_APPS_WEB_H

#include "../app.h"
#include "network.h"

#define WEB_PAGES 16
#define WEB_REQUEST_BYTES 128
/* A whole response must fit in the connection. */
#define WEB_TCP_PAGE_MAX 32768
/* Fixed, so that a page can be put in its place before its length is known. */
#define WEB_HEADER_BYTES 96

/* The request is encrypted with this as its nonce, and the response with ~. */
static inline long
web_op(uint64_t number, size_t request_bytes)
{
    return (long)(number << 8 | request_bytes);
}

/* A page has `size` bytes, filled from its number. */
static inline size_t
web_page_bytes(void)
{
    return xpc_param("size", 1024);
}

#endif /* XPC_APPS_WEB_H */
