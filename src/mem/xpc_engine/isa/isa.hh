#ifndef XPC_ENGINE_ISA_ISA_HH
#define XPC_ENGINE_ISA_ISA_HH

#include <array>

#include "mem/xpc_engine/core/types.hh"

/** The list of ISAs. Each has a namespace, with one table for each floor. */
#define XPC_ISAS(EACH, ...)     \
    EACH(Arm, arm, __VA_ARGS__) \
    EACH(X86, x86, __VA_ARGS__) \
    EACH(Riscv, riscv, __VA_ARGS__)

#define XPC_ENUMERATE(Name, name, unused) Name,
#define XPC_DECLARE_TABLE(Name, name, Type, table) \
    namespace name                                 \
    {                                              \
    const Type &table();                           \
    }
#define XPC_POINT_TO_TABLE(Name, name, table) &name::table(),

/** Declares `table()` in each ISA's namespace, and defines `tableOf(Isa)`. So
 * an ISA that lacks its table does not link. */
#define XPC_PER_ISA(Type, table)                                          \
    XPC_ISAS(XPC_DECLARE_TABLE, Type, table)                              \
    inline const Type &table##Of(Isa isa)                                 \
    {                                                                     \
        static const std::array all{XPC_ISAS(XPC_POINT_TO_TABLE, table)}; \
        return *all[raw(isa)];                                            \
    }

namespace xpc
{

enum class Isa : std::uint8_t
{
    XPC_ISAS(XPC_ENUMERATE, )
};

} // namespace xpc

#endif // XPC_ENGINE_ISA_ISA_HH
