/*
 * zig links a position-independent program at 0, whatever it is told, and a
 * simulator loads it there. This keeps null pointers invalid, and addresses as
 * the ELF has them.
 */
SECTIONS
{
    . = 0x1000000 + SIZEOF_HEADERS;
    .rodata : { *(.rodata .rodata.*) }
    .gcc_except_table : { *(.gcc_except_table .gcc_except_table.*) }
    .eh_frame : { KEEP(*(.eh_frame)) }

    . = ALIGN(CONSTANT(MAXPAGESIZE));
    /* Pad with x86's nop. Stock gem5's Minor hangs on the usual int3. */
    .text : { *(.text .text.*) } =0x90909090

    . = ALIGN(CONSTANT(MAXPAGESIZE));
    .tdata : { *(.tdata .tdata.*) }
    .tbss : { *(.tbss .tbss.*) }
    .init_array : { KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array)) }
    .fini_array : { KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*) .fini_array)) }
    .data.rel.ro : { *(.data.rel.ro .data.rel.ro.*) }
    .dynamic : { *(.dynamic) }
    .got : { *(.got) }
    .data : { *(.data .data.*) }
    .bss : { *(.bss .bss.* COMMON) }

    /* musl's debug information names the folders that it was compiled in. */
    /DISCARD/ : { *(.debug_*) }
}
