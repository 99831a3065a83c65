/* QEMU's firmware jumps to the lowest address. This one is clear of the kernel. */
SECTIONS
{
    . = 0x90000000;
    .text : { KEEP(*(.first)) *(.text .text.*) }
    .rodata : { *(.rodata .rodata.*) }
    .bss : { *(.bss .bss.* .sbss .sbss.*) }
}
