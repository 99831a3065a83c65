/* musl's debug information names the folders that it was compiled in. */
SECTIONS { /DISCARD/ : { *(.debug_*) } } INSERT AFTER .text;

/* Pad with x86's nop. Stock gem5's Minor hangs on the usual int3. */
OVERWRITE_SECTIONS { .text : { *(.text .text.*) } =0x90909090 }
