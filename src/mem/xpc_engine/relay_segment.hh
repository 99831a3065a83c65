#ifndef XPC_ENGINE_RELAY_SEGMENT_HH
#define XPC_ENGINE_RELAY_SEGMENT_HH

#include "mem/xpc_engine/registers.hh"

namespace xpc
{

/** The three words of relay-seg, as a slot or a linkage record holds them. */
struct RelaySegment
{
    VirtAddr virt{};
    PhysAddr phys{};
    Word lengthAndRights = 0;

    static RelaySegment of(const EngineRegisters &regs)
    {
        return {VirtAddr{regs[Reg::SegVirtual]},
                PhysAddr{regs[Reg::SegPhysical]}, regs[Reg::SegLength]};
    }

    /** Make this the active segment, with a mask that hides nothing. */
    void install(EngineRegisters &regs) const
    {
        regs[Reg::SegVirtual] = raw(virt);
        regs[Reg::SegPhysical] = raw(phys);
        regs[Reg::SegLength] = lengthAndRights;
        regs[Reg::MaskOffset] = 0;
        regs[Reg::MaskLength] = length();
    }

    Word length() const { return lengthAndRights & XPC_SEG_LENGTH_BITS; }

    /** A segment masked down to no bytes still has an address. */
    bool present() const { return raw(virt) != 0; }

    /** Whether the segment, and not the page table, decides an access. */
    bool touches(VirtAddr addr, Word size) const
    {
        const Word offset = raw(addr) - raw(virt);
        return length() != 0 && (offset < length() || -offset < size);
    }

    /** Whether every byte is inside, with the right that it needs. */
    bool allows(VirtAddr addr, Word size, Access access) const
    {
        const Word offset = raw(addr) - raw(virt);
        const Word right =
            access == Access::Load ? XPC_SEG_READ : XPC_SEG_WRITE;
        return access != Access::Fetch && (lengthAndRights & right) != 0 &&
               offset < length() && size <= length() - offset;
    }

    PhysAddr translate(VirtAddr addr) const
    {
        return phys + (raw(addr) - raw(virt));
    }
};

} // namespace xpc

#endif // XPC_ENGINE_RELAY_SEGMENT_HH
