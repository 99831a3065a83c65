/*
 * Everything that a guest program and the model must agree on: encodings,
 * table layouts, fault codes and kernel calls. C, C++ and assembly all include
 * these files, so they hold nothing but macros. Values are never reused.
 */

#ifndef XPC_ABI_H
#define XPC_ABI_H

#include "mem/xpc_engine/core/abi.h"
#include "mem/xpc_engine/core/marks.h"
#include "mem/xpc_engine/isa/arm.h"
#include "mem/xpc_engine/isa/riscv.h"
#include "mem/xpc_engine/isa/x86.h"
#include "mem/xpc_engine/units/codoms/abi.h"
#include "mem/xpc_engine/units/replay/abi.h"
#include "mem/xpc_engine/units/skybridge/abi.h"
#include "mem/xpc_engine/units/xpc/abi.h"

#endif /* XPC_ABI_H */
