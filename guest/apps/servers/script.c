/* oltp's script tier: Lua, running shop.lua, with an interpreter for each
 * shop. */

#include <lauxlib.h>
#include <lualib.h>

#include "tiers.h"

#pragma clang diagnostic ignored "-Wc23-extensions"
static const char script[] = {
#embed "shop.lua"
};

static struct interpreter
{
    _Alignas(64) lua_State *lua;
    struct ipc_port *database;
    unsigned shop;
    /* The message of the page under way, which its queries use in turn. */
    char *message;
    size_t room;
} interpreters[SHOP_CLIENTS_MAX];

static int by_rows;

/* Adds the rows of the reply to the table on top. Returns its bytes. */
static long
ask(lua_State *lua, const struct interpreter *own, enum sql_verb verb,
    size_t sent)
{
    const char *const message = own->message;
    const long got =
        ipc_request(own->database, tiers_op(own->shop, verb, sent),
                    own->message, sent, own->room);
    luaL_argcheck(lua, got >= 0, 1, "refused");
    for (long at = 0; at < got; ++at) {
        lua_newtable(lua);
        for (long column = 1; message[at] != '\n'; ++at, ++column) {
            const long start = at;
            while (message[at] != '\t')
                ++at;
            lua_pushlstring(lua, message + start, at - start);
            lua_rawseti(lua, -2, column);
        }
        lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
    }
    return got;
}

static int
query(lua_State *lua)
{
    const struct interpreter *const own =
        lua_touserdata(lua, lua_upvalueindex(1));
    size_t length;
    const char *const sql = luaL_checklstring(lua, 1, &length);
    luaL_argcheck(lua, length <= own->room, 1, "too long");
    memcpy(own->message, sql, length);
    lua_newtable(lua);
    ask(lua, own, by_rows ? SQL_QUERY : SQL_RUN, length);
    if (by_rows) {
        while (ask(lua, own, SQL_FETCH_ROW, 0))
            continue;
        ask(lua, own, SQL_FREE_RESULT, 0);
    }
    return 1;
}

static void
check(lua_State *lua, int status)
{
    if (status != LUA_OK)
        xpc_fail("oltp: %s", lua_tostring(lua, -1));
}

/* The function that serves a page stays on Lua's stack. */
static void
start(struct interpreter *own, unsigned shop)
{
    lua_State *const lua = luaL_newstate();
    if (!lua)
        xpc_fail("oltp: no memory for Lua");
    *own = (struct interpreter){lua, ipc_connect("sql", 0), shop};
    luaL_requiref(lua, LUA_GNAME, luaopen_base, 1);
    luaL_requiref(lua, LUA_STRLIBNAME, luaopen_string, 1);
    luaL_requiref(lua, LUA_TABLIBNAME, luaopen_table, 1);
    lua_settop(lua, 0);
    lua_pushlightuserdata(lua, own);
    lua_pushcclosure(lua, query, 1);
    lua_setglobal(lua, "query");
    check(lua, luaL_loadbuffer(lua, script, sizeof(script), "=shop.lua"));
    check(lua, lua_pcall(lua, 0, 1, 0));
}

static void *
script_setup(unsigned instance)
{
    if (xpc_param_is("oltp.policy", "asymmetric"))
        ipc_trust_peers();
    by_rows = xpc_param_is("oltp.calls", "rows");
    for (unsigned n = 0; n < xpc_param("app.clients", 1); ++n)
        start(&interpreters[n], n);
    return NULL;
}

static long
script_handle(void *unused, long op, void *message, size_t room)
{
    const struct tiers_op asked = tiers_asked(op);
    struct interpreter *const own = &interpreters[asked.shop];
    lua_State *const lua = own->lua;
    if (!lua)
        return -1;
    own->message = message;
    own->room = room;
    lua_pushvalue(lua, 1);
    lua_pushlstring(lua, message, least(asked.sent, room));
    check(lua, lua_pcall(lua, 1, 1, 0));
    size_t page_bytes;
    const char *const page = lua_tolstring(lua, -1, &page_bytes);
    if (page_bytes > room)
        xpc_fail("oltp: a page of %zu bytes is too long", page_bytes);
    memcpy(message, page, page_bytes);
    lua_pop(lua, 1);
    return (long)page_bytes;
}

IPC_SERVICE(script, script_setup, script_handle);
