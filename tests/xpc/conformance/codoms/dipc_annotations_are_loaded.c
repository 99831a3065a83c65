// Domains, permissions, entries and policies, all from the source.
// servers: 0

#include "domains.h"

NO_SERVER

#include <xpc/annotations.h>

DIPC_DOMAIN(vault);
DIPC_DOMAIN(notices);
DIPC_PERMISSION(main, notices, CODOMS_READ);
DIPC_PERMISSION(vault, notices, CODOMS_WRITE);

DIPC_DATA(vault) static long balance = 100;
DIPC_DATA(notices) static volatile long deposits;

DIPC_CODE(vault) static long deposit(long amount)
{
    ++deposits;
    return balance += amount;
}
DIPC_ENTRY(vault, deposit, DIPC_STACK_CONFIDENTIALITY, .inputs = 1,
           .outputs = 1);

static long (*pay)(long);
DIPC_IMPORT(main, pay, deposit, DIPC_REGISTER_INTEGRITY, .inputs = 1,
            .outputs = 1);

DIPC_DATA(vault) static long (*vault_asks)(void);
DIPC_CODE(vault) static long ask_from_vault(void)
{
    return vault_asks();
}
static long
answer(void)
{
    return 7;
}
static long (*ask)(void);
DIPC_ENTRY(main, answer, DIPC_LOW, .outputs = 1);
DIPC_ENTRY(vault, ask_from_vault, DIPC_LOW, .outputs = 1);
DIPC_IMPORT(vault, vault_asks, answer, DIPC_LOW, .outputs = 1);
DIPC_IMPORT(main, ask, ask_from_vault, DIPC_LOW, .outputs = 1);

static void
client(void)
{
    CHECK_EQ(pay(5), 105);
    CHECK_EQ(deposits, 1);
    CHECK_EQ(ask(), 7);
    EXPECT_STORE(XPC_FAULT_DOMAIN_STORE, here, &deposits);
    EXPECT_LOAD(XPC_FAULT_DOMAIN_LOAD, here, &balance);
    EXPECT_JUMP(XPC_FAULT_DOMAIN_JUMP, here, deposit);
}
