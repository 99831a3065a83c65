/*
 * What we use of the interface of seL4 16.0.0 on AArch64, without MCS. These
 * are its numbers, so that a kernel's ELF file is all that a user brings.
 */

#ifndef XPC_SEL4_KERNEL_H
#define XPC_SEL4_KERNEL_H

typedef unsigned long word;

#define SEL4_CALL (-1)
#define SEL4_REPLY_RECV (-2)
#define SEL4_RECV (-5)

/* The first words of a message travel in registers. */
#define SEL4_REGISTERS 4
#define SEL4_INFO(label, caps, words) \
    ((word)(label) << 12 | (caps) << 7 | (words))
#define SEL4_LABEL(info) ((long)(info) >> 12)

struct sel4_buffer
{
    word tag, words[120], user_data, caps[3];
};

struct sel4_message
{
    /* The capability to use, and afterwards the sender's badge. */
    word cap, info, words[SEL4_REGISTERS];
};

/* seL4 takes any svc. This one is not 0, and so is not made a fault. */
static inline __attribute__((always_inline)) void
sel4_exchange(long call, struct sel4_message *m)
{
    register long number __asm__("x7") = call;
    register word cap __asm__("x0") = m->cap, info __asm__("x1") = m->info,
                      w0 __asm__("x2") = m->words[0],
                      w1 __asm__("x3") = m->words[1],
                      w2 __asm__("x4") = m->words[2],
                      w3 __asm__("x5") = m->words[3];
    __asm__ volatile("svc #1"
                     : "+r"(cap), "+r"(info), "+r"(w0), "+r"(w1), "+r"(w2),
                       "+r"(w3)
                     : "r"(number)
                     : "memory");
    *m = (struct sel4_message){cap, info, {w0, w1, w2, w3}};
}

enum sel4_object
{
    SEL4_UNTYPED = 0,
    SEL4_TCB = 1,
    SEL4_ENDPOINT = 2,
    SEL4_CNODE = 4,
    SEL4_VSPACE = 6,
    SEL4_PAGE = 7,
    SEL4_PAGE_TABLE = 9,
};

/* As a multiprocessor kernel has them. Any other lacks SET_AFFINITY. */
enum sel4_method
{
    SEL4_RETYPE = 1,
    SEL4_READ_REGISTERS = 2,
    SEL4_WRITE_REGISTERS = 3,
    SEL4_CONFIGURE = 5,
    SEL4_SET_PRIORITY = 6,
    SEL4_SET_SPACE = 10,
    SEL4_SET_AFFINITY = 15,
    SEL4_SET_FLAGS = 17,
    SEL4_COPY = 21,
    SEL4_MINT = 22,
    SEL4_MOVE = 23,
    SEL4_MAP_TABLE = 39,
    SEL4_MAP_PAGE = 41,
    SEL4_GET_ADDRESS = 47,
    SEL4_ASSIGN_ASID = 49,
};

/* The root task's first capabilities. */
#define SEL4_OWN_TCB 1
#define SEL4_OWN_CNODE 2
#define SEL4_ASID_POOL 6
/* Its own is 1. */
#define SEL4_FIRST_FREE_ASID 2

#define SEL4_CAP_BITS 64
#define SEL4_ALL_RIGHTS 15
#define SEL4_CACHED 3
#define SEL4_FPU_OFF 1

#define SEL4_FAILED_LOOKUP 6
#define SEL4_NO_MEMORY 10

/* A fault's label. Its first word is the PC. */
#define SEL4_EXCEPTION 3
#define SEL4_EXCEPTION_SYNDROME 3
#define SEL4_PAGE_FAULT 5
#define SEL4_PAGE_FAULT_ADDRESS 1

struct sel4_context
{
    word pc, sp, status, x[9], others[22], thread_pointer;
};

struct sel4_slots
{
    word start, end;
};

struct sel4_boot
{
    word extra_bytes, node, nodes, io_levels;
    struct sel4_buffer *buffer;
    struct sel4_slots empty, shared, image_frames, image_tables, io_spaces,
        extra_pages;
    word cnode_bits, domain;
    struct sel4_slots untyped;
    struct
    {
        word address;
        unsigned char bits, is_device;
    } untypeds[];
};

#endif /* XPC_SEL4_KERNEL_H */
