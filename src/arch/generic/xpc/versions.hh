#ifndef XPC_ARCH_GENERIC_VERSIONS_HH
#define XPC_ARCH_GENERIC_VERSIONS_HH

// All that differs between the versions of gem5. It has no macro for its
// version, so each difference is told by the types.

#include <type_traits>

namespace xpc
{

/** An Arm TLB is an array in v24.0. From v24.1 it is a container that
 * remembers its last match. */
template <typename Tlb>
void
dropArmEntriesUnlessGlobal(Tlb &tlb)
{
    if constexpr (std::is_pointer_v<decltype(tlb.table)>) {
        for (int i = 0; i < tlb.size; ++i)
            // NOLINTNEXTLINE(bugprone-pointer-arithmetic-on-polymorphic-object)
            tlb.table[i].valid &= tlb.table[i].global;
    } else {
        for (auto &entry : tlb.table) {
            if (!entry.global)
                tlb.table.invalidate(&entry);
        }
        tlb.table.invalidatePrev();
    }
}

} // namespace xpc

#endif // XPC_ARCH_GENERIC_VERSIONS_HH
