# SPDX-License-Identifier: GPL-2.0

obj-y += blame.o calls.o catcher.o chain.o deadline.o entry.o fault.o filter.o \
	 host.o job.o lock.o main.o memory.o names.o preempt.o process.o \
	 random.o runtime.o segment.o shutdown.o signal.o streams.o thread.o \
	 visit.o $(SRCARCH).o

# objtool cannot decode gem5's pseudo-instruction.
OBJECT_FILES_NON_STANDARD_host.o := y

obj-y += $(addprefix codoms/,apl.o handles.o pages.o)
obj-$(CONFIG_X86) += $(addprefix skybridge/,calls.o connections.o lists.o \
					    scan.o trampoline.o window.o)
