/* A dIPC server. Not even its own main can read the balance. */

#include <xpc/annotations.h>

DIPC_DOMAIN(vault);

DIPC_DATA(vault) static long balance = 100;

DIPC_CODE(vault) static long deposit(long amount)
{
    return balance += amount;
}

DIPC_EXPORT(vault, deposit, DIPC_STACK_CONFIDENTIALITY, .inputs = 1,
            .outputs = 1);

int
main(void)
{
    xpc_serve();
}
