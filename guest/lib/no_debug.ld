/* musl's debug information names the folders that it was compiled in. */
SECTIONS { /DISCARD/ : { *(.debug_*) } } INSERT AFTER .text;
