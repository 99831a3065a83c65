/* Calls into bank.c's process, as it would call a function. */

#include <stdio.h>
#include <xpc/annotations.h>

static long (*pay)(long amount);

DIPC_IMPORT(main, pay, deposit, DIPC_REGISTER_INTEGRITY, .inputs = 1,
            .outputs = 1);

int
main(void)
{
    printf("the balance is %ld\n", pay(25));
    return 0;
}
