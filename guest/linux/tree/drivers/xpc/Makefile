# SPDX-License-Identifier: GPL-2.0

ccflags-y += -I$(srctree)/$(src)
# Its table moves windows that the shared headers use, so it must come first.
ccflags-$(CONFIG_RISCV) += -include $(srctree)/$(src)/isa/isa.h
asflags-y += -I$(srctree)/$(src)

objects-in = $(patsubst $(srctree)/$(src)/%,%.o,$(basename \
	$(sort $(wildcard $(srctree)/$(src)/$1/*.[cS]))))

obj-y += $(call objects-in,core) $(call objects-in,devices) isa/$(SRCARCH).o
obj-y += $(call objects-in,units/xpc) $(call objects-in,units/codoms)
obj-$(CONFIG_RISCV) += isa/riscv_entry.o
obj-$(CONFIG_X86) += $(call objects-in,units/skybridge)

# objtool cannot decode gem5's pseudo-instruction.
OBJECT_FILES_NON_STANDARD_host.o := y
