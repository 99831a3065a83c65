#include "mem/xpc_engine/units/skybridge/hardware.hh"

#include "mem/xpc_engine/units/skybridge/ept.h"

namespace xpc
{

namespace
{

class Ept : public Hardware
{
  public:
    explicit Ept(const Settings &settings)
        : secondLevel(settings.number("skybridge.ept_walk"))
    {}

    unsigned hooks(const EngineRegisters &regs) const override
    {
        return regs[Reg::EptpList] ? Hook::NestsWalks : 0;
    }
    Cycle walk(Hart &hart) override
    {
        ++hart.counters[Counter::EptWalks];
        return secondLevel;
    }
    PhysAddr locate(const Hart &hart, WalkReads &reads, PhysAddr address,
                    bool top) const override
    {
        // CR3 is still the client's, though the simulators have the server's.
        const Word guest = top ? (hart.regs[Reg::EptGuest] & SKY_EPT_FRAME) |
                                     raw(address) % PageBytes
                               : raw(address);
        Word entry = hart.regs[Reg::EptTables], shift = 0;
        for (unsigned depth = 0;
             depth < SKY_EPT_LEVELS && !(entry & SKY_EPT_LARGE); ++depth) {
            shift = sky_ept_shift(depth);
            const Word index = (guest >> shift) % SKY_EPT_ENTRIES;
            entry = reads.read(PhysAddr{entry & SKY_EPT_FRAME} +
                               index * sizeof(Word));
        }
        return PhysAddr{entry & SKY_EPT_FRAME} + guest % (Word{1} << shift);
    }
    bool hear(Hart &hart, Word tag, Word evicted) override
    {
        if (tag != XPC_EPTP_TAG)
            return false;
        ++hart.counters[Counter::EptpLoads];
        hart.counters[Counter::EptpEvictions] += evicted != 0;
        return true;
    }
    std::vector<std::string> shape() const override
    {
        return {"skybridge.slots"};
    }

  private:
    const Cycle secondLevel;
};

const DeclaredHardware<Ept> ept("skybridge");
const Register eptRegisters = declareRegisters(XPC_REG_EPTP_LIST, 5, {"ept"});
const Fact slotsFact(XPC_INFO_EPTP_SLOTS, [](const Settings &settings) {
    return settings.number("skybridge.slots");
});

} // anonymous namespace

} // namespace xpc
