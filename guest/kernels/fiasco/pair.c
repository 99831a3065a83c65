/*
 * A client that calls a server in another task, for ever, with BYTES each way.
 * The kernel makes both tasks, and a gate between them. The server is sigma0,
 * so it also gives the client its pages. The client moves to a second core, if
 * there is one.
 */

#include <stdint.h>

#include ISA_TABLE

#define WORDS (BYTES / sizeof(long))
#define PAGE_BITS 12

/* Where a message goes, and what the sender does next. */
#define CALL_THE_PAGER (4 << 12 | 3)
#define WAIT (1 << 11 | 6)
#define REPLY_AND_WAIT (1 << 11 | 15)

#define TAG(label, words, items) ((label) << 16 | (items) << 6 | (words))
#define LABEL_OF(tag) ((tag) >> 16)
#define PAGE_FAULT (-2)
/* The two words of an item that maps a page, cached and with every right. */
#define MAP_CACHED 0x38
#define WHOLE_PAGE (PAGE_BITS << 6 | 1 << 4 | 7)

/* A request of the scheduler: cores, priority and quantum, then a thread. */
#define CALL_THE_SCHEDULER (7 << 12 | 3)
#define SCHEDULING (-14UL)
#define RUN_THREAD 1
#define PRIORITY 1
#define SEND_OBJECT 8
#define OWN_THREAD (3 << 12 | 3 << 4 | 15)
#define CALLS_BEFORE_MOVING 50000
#define SETTLING 5000000

/* The kernel starts a thread with no stack. */
_Alignas(16) char server_stack[4096], client_stack[4096];
__asm__(START_ASM("server") START_ASM("client"));

/*
 * A core that gets a message acknowledges it with an IPI. Each side waits for
 * the other to be done with that, so that every call takes the same path.
 */
static void
let_the_other_core_settle(long label)
{
    for (volatile int left = label < CALLS_BEFORE_MOVING ? 0 : SETTLING; left;
         --left) {
    }
}

void
server(void)
{
    for (long tag = ipc(WAIT, 0);; tag = ipc(REPLY_AND_WAIT, tag)) {
        if (LABEL_OF(tag) != PAGE_FAULT) {
            let_the_other_core_settle(LABEL_OF(tag));
            tag = TAG(LABEL_OF(tag) + 1, WORDS, 0);
            continue;
        }
        volatile long *const words = message_registers();
        const long page = words[0] >> PAGE_BITS << PAGE_BITS;
        words[0] = page | MAP_CACHED;
        words[1] = page | WHOLE_PAGE;
        tag = TAG(0, 0, 1);
    }
}

/* A core is there only once it has booted, and till then this does nothing. */
static void
move_to_second_core(void)
{
    volatile long *const words = message_registers();
    const long request[] = {RUN_THREAD, 0,           1 << 1,    PRIORITY,
                            0,          SEND_OBJECT, OWN_THREAD};
    for (unsigned i = 0; i < sizeof(request) / sizeof(long); ++i)
        words[i] = request[i];
    ipc(CALL_THE_SCHEDULER, (long)TAG(SCHEDULING, 5, 1));
}

/* After a trap no more calls come, so nothing wrong can be recorded. */
void
client(void)
{
    for (long label = 0;; ++label) {
        if (label % CALLS_BEFORE_MOVING == CALLS_BEFORE_MOVING - 1)
            move_to_second_core();
        let_the_other_core_settle(label);
        if (ipc(CALL_THE_PAGER, TAG(label, WORDS, 0)) !=
            TAG(label + 1, WORDS, 0))
            __builtin_trap();
    }
}
