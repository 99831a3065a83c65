/*
 * A root task that calls a server in a second address space, for ever, with
 * WORDS words each way. It is compiled against the headers of the user's own
 * seL4 build. The server runs this same image, mapped again. Under a
 * multiprocessor kernel it runs on the second core.
 */

#include <sel4/sel4.h>

#define PAGE_BYTES 4096
#define STACK_BYTES 8192

#include ISA_TABLE

/* libsel4 wants these three. Only the client uses its IPC buffer. */
seL4_IPCBuffer *__sel4_ipc_buffer;
char __sel4_print_error;
void
__assert_fail(const char *text, const char *file, int line,
              const char *function)
{
    __builtin_trap();
}

extern char image_start[] __asm__("__ehdr_start");
_Alignas(16) char client_stack[STACK_BYTES];
static _Alignas(16) char server_stack[STACK_BYTES];
static _Alignas(PAGE_BYTES) char server_buffer[PAGE_BYTES];

static const seL4_BootInfo *boot;
static seL4_CPtr next_slot, endpoint;

/* After a trap no more calls come, so nothing wrong can be recorded. */
static void
require(int holds)
{
    if (!holds)
        __builtin_trap();
}

static seL4_CPtr
create(seL4_Word type)
{
    for (seL4_CPtr memory = boot->untyped.start; memory < boot->untyped.end;
         ++memory) {
        if (!boot->untypedList[memory - boot->untyped.start].isDevice &&
            !seL4_Untyped_Retype(memory, type, 0, seL4_CapInitThreadCNode, 0,
                                 0, next_slot, 1)) {
            return next_slot++;
        }
    }
    __builtin_trap();
}

static seL4_CPtr
copy_address_space(void)
{
    const seL4_CPtr space = create(VSPACE_OBJECT);
    require(!ASSIGN_ASID(seL4_CapInitThreadASIDPool, space));
    seL4_Word address = (seL4_Word)image_start;
    /* The image lies under one table of each level. */
    MAP_TABLES(space, address);
    for (seL4_CPtr frame = boot->userImageFrames.start;
         frame < boot->userImageFrames.end; ++frame) {
        require(!seL4_CNode_Copy(seL4_CapInitThreadCNode, next_slot,
                                 seL4_WordBits, seL4_CapInitThreadCNode, frame,
                                 seL4_WordBits, seL4_AllRights));
        require(!MAP_PAGE(next_slot++, space, address, seL4_AllRights,
                          ATTRIBUTES));
        address += PAGE_BYTES;
    }
    return space;
}

static void
serve(void)
{
    seL4_Word badge = 0, m[4] = {0};
    seL4_MessageInfo_t got =
        seL4_RecvWithMRs(endpoint, &badge, m, m + 1, m + 2, m + 3);
    for (;;) {
        const seL4_Word label = seL4_MessageInfo_get_label(got) + 1;
        got = seL4_ReplyRecvWithMRs(endpoint,
                                    seL4_MessageInfo_new(label, 0, 0, WORDS),
                                    &badge, m, m + 1, m + 2, m + 3);
    }
}

static void
start_server(void)
{
    const seL4_CPtr thread = create(seL4_TCBObject);
    const seL4_CPtr buffer_frame =
        boot->userImageFrames.start +
        ((seL4_Word)server_buffer - (seL4_Word)image_start) / PAGE_BYTES;
    require(!seL4_TCB_Configure(thread, seL4_CapNull, seL4_CapInitThreadCNode,
                                0, copy_address_space(), 0,
                                (seL4_Word)server_buffer, buffer_frame));
    require(
        !seL4_TCB_SetPriority(thread, seL4_CapInitThreadTCB, seL4_MaxPrio));
#ifdef CONFIG_ENABLE_SMP_SUPPORT
    require(!seL4_TCB_SetAffinity(thread, 1));
#endif
    require(!seL4_TCB_SetFlags(thread, 0, seL4_TCBFlag_fpuDisabled).error);
    require(
        !seL4_TCB_SetFlags(seL4_CapInitThreadTCB, 0, seL4_TCBFlag_fpuDisabled)
             .error);

    /* A context begins with the PC, and soon has the stack pointer. */
    static union
    {
        seL4_Word first[STACK_WORD + 1];
        seL4_UserContext whole;
    } context;
    context.first[0] = (seL4_Word)serve;
    context.first[STACK_WORD] = (seL4_Word)(server_stack + STACK_BYTES);
    require(!seL4_TCB_WriteRegisters(thread, 1, 0, STACK_WORD + 1,
                                     &context.whole));
}

void
client(const seL4_BootInfo *info)
{
    boot = info;
    next_slot = info->empty.start;
    __sel4_ipc_buffer = info->ipcBuffer;
    endpoint = create(seL4_EndpointObject);
    start_server();
    for (seL4_Word label = 0, m[4] = {0};; ++label) {
        const seL4_MessageInfo_t reply = seL4_CallWithMRs(
            endpoint, seL4_MessageInfo_new(label, 0, 0, WORDS), m, m + 1,
            m + 2, m + 3);
        require(seL4_MessageInfo_get_label(reply) == label + 1 &&
                seL4_MessageInfo_get_length(reply) == WORDS);
    }
}

__asm__(".globl _start\n_start: " START_ASM);
