/* SPDX-License-Identifier: GPL-2.0 */
/* The image that is linked from text/, as data of the kernel. */

	.section .init.rodata, "a"
	.globl fastcall_image, fastcall_image_end
fastcall_image:
	.incbin "drivers/fastcall/text.bin"
fastcall_image_end:
