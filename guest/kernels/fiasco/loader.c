/*
 * Starts Fiasco.OC under QEMU, with pair.c as its first two tasks. All are in
 * one image, which runs at its physical address.
 */

#include "../loading.h"

#include ISA_TABLE

/* Two of the kernel's program headers. */
#define INFO_PAGE 0x10
#define OPTIONS 0x11
#define NO_SERIAL_LINE 4

enum memory
{
    CONVENTIONAL = 1,
    RESERVED,
    DEDICATED
};

/* What a loader must fill of the kernel's info page. */
struct info
{
    uint64_t unused[2], sigma0, root, unused_too[6];
    uint32_t granularity, descriptors;
};

extern const Elf64_Ehdr kernel;
__asm__(".section .rodata\n.balign 16\nkernel: .incbin \"" KERNEL
        "\"\n" BOOT_ASM);

void server_start(void);
void client_start(void);

static void *
part_of_kernel(uint32_t type)
{
    const Elf64_Phdr *segment = segments_of(&kernel);
    while (segment->p_type != type)
        ++segment;
    return (void *)segment->p_paddr;
}

static struct extent
described(struct extent memory, enum memory kind)
{
    return (struct extent){memory.start | kind, memory.end - 1};
}

void
boot(void)
{
    const struct extent taken = load(&kernel, 0, 1);
    struct info *const info = part_of_kernel(INFO_PAGE);
    struct extent *const memory = (void *)((char *)info + info->descriptors);
    memory[0] = described((struct extent){RAM_START, RAM_END}, CONVENTIONAL);
    memory[1] = described(taken, RESERVED);
    memory[2] =
        described((struct extent){IMAGE, IMAGE + (16 << 20)}, DEDICATED);
    info->sigma0 = (uint64_t)server_start;
    info->root = (uint64_t)client_start;
    ((uint32_t *)part_of_kernel(OPTIONS))[2] |= NO_SERIAL_LINE;
    ((void (*)(void))kernel.e_entry)();
}
