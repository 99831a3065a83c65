#ifndef XPC_BINDING_INTERNALS_VERSIONS_HH
#define XPC_BINDING_INTERNALS_VERSIONS_HH

// All that differs between the versions of gem5. It has no macro for its
// version, so each difference is told by the types and headers that it has.

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <type_traits>

#include "sim/probe/probe.hh"

#if __has_include("params/ArmISA.hh")
#define XPC_WITH_ARM 1
#include "arch/arm/regs/misc.hh"
#if __has_include("arch/arm/regs/misc_info.hh")
#include "arch/arm/regs/misc_info.hh"
#define XPC_ARM_MISC_INFO 1
#endif
#endif

namespace xpc
{

/** From v25.1, which brought that header, no CPU tells of the retirement of an
 * instruction that faults, as a system call does. And Minor tells only after
 * it has dropped the instruction, moved its PC on and signalled any branch. */
#if __has_include("cpu/o3/bac.hh")
constexpr bool TellsOfRetirementLate = true;
#else
constexpr bool TellsOfRetirementLate = false;
#endif

/** A probe listener that is attached while it lasts. From v25.0, gem5's own
 * takes only a name and attaches nothing. */
template <typename Arg,
          bool ByName =
              std::is_constructible_v<gem5::ProbeListener, std::string>>
class AttachedListener : public gem5::ProbeListenerArgBase<Arg>
{
  public:
    using gem5::ProbeListenerArgBase<Arg>::ProbeListenerArgBase;
};

template <typename Arg>
class AttachedListener<Arg, true> : public gem5::ProbeListenerArgBase<Arg>
{
  public:
    AttachedListener(gem5::ProbeManager *manager, const std::string &point)
        : gem5::ProbeListenerArgBase<Arg>(point), manager(manager)
    {
        manager->addListener(point, *this);
    }

    ~AttachedListener() override
    {
        manager->removeListener(this->name, *this);
    }

  private:
    gem5::ProbeManager *const manager;
};

/** Up to v24.1, syscall emulation's physical pages are never given back. From
 * v25.0 they are a free list. The pool is private. */
template <typename Workload, typename = void>
constexpr bool ReusesPages = false;
template <typename Workload>
constexpr bool
    ReusesPages<Workload, std::void_t<decltype(&Workload::deallocPhysPage)>> =
        true;

/** Whether allocPhysPages() would find so many pages in a row. */
template <typename Workload>
bool
hasFreeRun(Workload &workload, std::uint64_t pages)
{
    const auto &pool = workload.memPools.pools.front();
    if constexpr (ReusesPages<Workload>) {
        const auto &runs = pool.freePhysPages.ranges();
        return std::any_of(runs.begin(), runs.end(), [pages](const auto &run) {
            return run.size >= pages;
        });
    } else { // it refuses to give out its last page
        return static_cast<std::uint64_t>(pool.freePages()) > pages;
    }
}

/** False if this gem5 cannot take the page back. */
template <typename Workload>
bool
returnPage(Workload &workload, std::uint64_t address)
{
    if constexpr (ReusesPages<Workload>)
        workload.deallocPhysPage(address);
    return ReusesPages<Workload>;
}

/** From v24.1 the branch target buffer has ways. Before, an update replaces
 * the entry in any case. */
template <typename Table, typename Entry>
void
dropTarget(Table &table, Entry *entry)
{
#if __has_include("cpu/pred/btb_entry.hh")
    if (entry)
        table.invalidate(entry);
#endif
}

#ifdef XPC_WITH_ARM

/** Where the floating-point modes and flags are stored. Up to v25.0, FPCR and
 * FPSR are only views of FPSCR. From v25.1 it is a view of them. */
#ifdef XPC_ARM_MISC_INFO
inline constexpr std::array ArmFloatControl{gem5::ArmISA::MISCREG_FPCR,
                                            gem5::ArmISA::MISCREG_FPSR};
constexpr bool ArmSerialisesAll = false;
#else
inline constexpr std::array ArmFloatControl{gem5::ArmISA::MISCREG_FPSCR};
/** Up to v25.0, even the thread pointer's reads and writes serialise. */
constexpr bool ArmSerialisesAll = true;
#endif

/** Before v25.1, fminv and its like take their lanes in order, not in pairs.
 */
constexpr bool ArmReducesInOrder = ArmFloatControl.size() == 1;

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

#endif // XPC_WITH_ARM

} // namespace xpc

#endif // XPC_BINDING_INTERNALS_VERSIONS_HH
