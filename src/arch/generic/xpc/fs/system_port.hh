#ifndef XPC_BINDING_FS_SYSTEM_PORT_HH
#define XPC_BINDING_FS_SYSTEM_PORT_HH

#include <functional>
#include <memory>

#include "cpu/thread_context.hh"
#include "mem/xpc_engine/isa/isa.hh"
#include "sim/faults.hh"
#include "sim/xpc/kernel/global_space.hh"

namespace xpc
{

/** Of a root, and of most ISAs' descriptors. */
constexpr Word FrameBits = 0xffff'ffff'f000;

/**
 * What a full system needs from an ISA, for one core. A root is what the
 * engine switches: the top table's address in its low 48 bits, and in the
 * others what the ISA has beside that, such as an ASID.
 */
class SystemPort
{
  public:
    virtual ~SystemPort() = default;

    /** What a write of a misc register may mean. */
    enum class Role : std::uint8_t
    {
        None,
        Root,
        Privilege,
        ThreadPointer,
        Syndrome,
        Ipi
    };
    /** Has the stock ISA write that register. */
    using Write = std::function<void(Word)>;
    struct RootWrite
    {
        /** If not, it was only a step on the way to another root. */
        bool loaded;
        bool flushed;
    };

    virtual Role roleOf(gem5::RegIndex misc_register) const = 0;
    /** Of a Syndrome, or of a Privilege that has entered the kernel. */
    virtual bool isSyscall(gem5::ThreadContext *tc, Role, Word) const = 0;
    /** Whether the kernel is entered by one of gem5's faults. */
    virtual bool trapsByFault() const = 0;
    virtual bool sendsIpi(gem5::ThreadContext *tc, PhysAddr store) const = 0;
    /** How long the interrupt controller takes over an IPI. */
    virtual gem5::Tick ipiLatency(gem5::ThreadContext *tc) const = 0;
    /** What that store would do now, to be done later. */
    virtual std::function<void()> laterIpi(gem5::ThreadContext *tc,
                                           std::uint32_t stored) const = 0;

    virtual Word root(gem5::ThreadContext *tc) const = 0;
    /** What is the same in all the roots of one address space. */
    virtual Word spaceOf(Word root) const = 0;
    /** For the engine's switch, which keeps the old space's TLB entries. */
    virtual void switchRoot(gem5::ThreadContext *tc, Word root) = 0;
    /** For the kernel's, which may drop them. */
    virtual RootWrite writeRoot(gem5::ThreadContext *tc, gem5::RegIndex,
                                Word value, bool tagged, const Write &) = 0;
    /** Whether O3 goes on with what it had fetched before that. */
    virtual bool keepsStaleFetches() const = 0;
    virtual void flushUserEntries(gem5::ThreadContext *tc) = 0;

    /**
     * gem5's walkers file an entry under the wrong space if the root changes
     * while a walk is queued or under way. Either such a walk must not start,
     * or its entry must be purged as it ends.
     */
    virtual bool dropsStaleWalks() const = 0;
    /** Right after a switch that walks have overtaken. What the TLBs hold
     * then is the new space's own, and purge() leaves it. */
    virtual void trustEntries(gem5::ThreadContext *) {}
    virtual void purge(gem5::ThreadContext *tc, VirtAddr address) = 0;

    /** Whether no page table can map it, though gem5's walker thinks so. */
    virtual bool unmappable(gem5::ThreadContext *tc, VirtAddr) const = 0;
    /** Whether a present descriptor above the last level is itself a page. */
    virtual bool isBlock(Word descriptor) const = 0;
    virtual Word frameOf(Word descriptor) const = 0;
    /** Where Linux's driver has it. */
    virtual GlobalWindow globalWindow() const = 0;

    virtual gem5::Fault undefinedInstruction() const = 0;
};

#define XPC_DECLARE_PORT(Name, name, unused)      \
    namespace name                                \
    {                                             \
    std::unique_ptr<SystemPort> makeSystemPort(); \
    }
XPC_ISAS(XPC_DECLARE_PORT, )

} // namespace xpc

#endif // XPC_BINDING_FS_SYSTEM_PORT_HH
