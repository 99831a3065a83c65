#ifndef XPC_BINDING_WALK_PORT_HH
#define XPC_BINDING_WALK_PORT_HH

#include <deque>
#include <functional>
#include <vector>

#include "mem/port.hh"
#include "mem/xpc_engine/core/types.hh"

namespace xpc
{

class AddOn;

/** Makes the reads of a core's page walks in gem5's memory system, one at a
 * time. What they return is of no use. */
class WalkPort : public gem5::RequestPort
{
  public:
    using Reads = std::vector<PhysAddr>;

    WalkPort(AddOn &add_on, CoreId core);

    /** At least one, after those of any earlier walk. */
    void read(Reads reads, std::function<void()> then);
    void readAtomic(const Reads &reads);

    bool busy() const { return !walks.empty(); }

  private:
    struct Walk
    {
        Reads reads;
        std::function<void()> then;
        std::size_t done = 0;
    };

    bool recvTimingResp(gem5::PacketPtr packet) override;
    void recvReqRetry() override { send(refused); }

    gem5::PacketPtr makeRead(PhysAddr address) const;
    void send(gem5::PacketPtr packet);
    void sendNext();

    AddOn &addOn;
    std::deque<Walk> walks;
    gem5::PacketPtr refused = nullptr;
};

} // namespace xpc

#endif // XPC_BINDING_WALK_PORT_HH
