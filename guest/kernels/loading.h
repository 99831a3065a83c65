/* What a loader does with an ELF file that it holds. */

#ifndef XPC_KERNELS_LOADING_H
#define XPC_KERNELS_LOADING_H

#include <elf.h>
#include <stdint.h>

#define PAGE_BYTES 4096

struct extent
{
    uint64_t start, end;
};

static inline const Elf64_Phdr *
segments_of(const Elf64_Ehdr *elf)
{
    return (const Elf64_Phdr *)((const char *)elf + elf->e_phoff);
}

/*
 * The pages that it takes. With `place`, each segment is copied to its address
 * plus `offset`, in memory that is all zeros.
 */
static inline struct extent
load(const Elf64_Ehdr *elf, uint64_t offset, int place)
{
    struct extent all = {UINT64_MAX, 0};
    const Elf64_Phdr *segment = segments_of(elf);
    for (int left = elf->e_phnum; left; --left, ++segment) {
        if (segment->p_type != PT_LOAD || !segment->p_memsz)
            continue;
        volatile char *const to = (char *)(segment->p_paddr + offset);
        for (uint64_t i = 0; place && i < segment->p_filesz; ++i)
            to[i] = ((const char *)elf)[segment->p_offset + i];
        const uint64_t end = segment->p_paddr + segment->p_memsz;
        all.start =
            segment->p_paddr < all.start ? segment->p_paddr : all.start;
        all.end = end > all.end ? end : all.end;
    }
    return (struct extent){all.start & -PAGE_BYTES,
                           (all.end + PAGE_BYTES - 1) & -PAGE_BYTES};
}

#endif /* XPC_KERNELS_LOADING_H */
