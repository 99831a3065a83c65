/* oltp's script tier: Lua, running shop.lua. */

#include <lauxlib.h>
#include <lualib.h>

#include "tiers.h"

#pragma clang diagnostic ignored "-Wc23-extensions"
static const char script[] = {
#embed "shop.lua"
};

static struct ipc_port *database;

/* The message of the page under way, which its queries use in turn. */
static char *message;
static size_t room;

static int
query(lua_State *lua)
{
    size_t length;
    const char *const sql = luaL_checklstring(lua, 1, &length);
    luaL_argcheck(lua, length <= room, 1, "too long");
    memcpy(message, sql, length);
    const long got =
        ipc_request(database, (long)length, message, length, room);
    luaL_argcheck(lua, got >= 0, 1, "refused");

    lua_newtable(lua);
    for (long at = 0, row = 1; at < got; ++at, ++row) {
        lua_newtable(lua);
        for (long column = 1; message[at] != '\n'; ++at, ++column) {
            const long start = at;
            while (message[at] != '\t')
                ++at;
            lua_pushlstring(lua, message + start, at - start);
            lua_rawseti(lua, -2, column);
        }
        lua_rawseti(lua, -2, row);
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
static void *
script_setup(unsigned instance)
{
    if (xpc_param_is("oltp.policy", "asymmetric"))
        ipc_trust_peers();
    database = ipc_connect("sql", 0);
    lua_State *const lua = luaL_newstate();
    if (!lua)
        xpc_fail("oltp: no memory for Lua");
    luaL_requiref(lua, LUA_GNAME, luaopen_base, 1);
    luaL_requiref(lua, LUA_STRLIBNAME, luaopen_string, 1);
    luaL_requiref(lua, LUA_TABLIBNAME, luaopen_table, 1);
    lua_settop(lua, 0);
    lua_register(lua, "query", query);
    check(lua, luaL_loadbuffer(lua, script, sizeof(script), "=shop.lua"));
    check(lua, lua_pcall(lua, 0, 1, 0));
    return lua;
}

static long
script_handle(void *lua, long sent, void *given, size_t length)
{
    message = given;
    room = length;
    lua_pushvalue(lua, 1);
    lua_pushlstring(lua, message, least(sent, room));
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
