#ifndef XPC_ENGINE_ISA_RISCV_HH
#define XPC_ENGINE_ISA_RISCV_HH

#include "mem/xpc_engine/isa/convention.hh"
#include "mem/xpc_engine/isa/riscv.h"

namespace xpc::riscv::gpr
{

constexpr unsigned Ra = 1, Sp = 2, Gp = 3, Tp = 4, T0 = 5, T1 = 6, T2 = 7,
                   A0 = 10, A1 = 11, A6 = 16, A7 = 17, T4 = 29, T5 = 30,
                   T6 = 31;

} // namespace xpc::riscv::gpr

#endif // XPC_ENGINE_ISA_RISCV_HH
