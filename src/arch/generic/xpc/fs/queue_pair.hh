#ifndef XPC_BINDING_FS_QUEUE_PAIR_HH
#define XPC_BINDING_FS_QUEUE_PAIR_HH

#include <deque>
#include <vector>

#include "mem/xpc_engine/core/types.hh"
#include "sim/eventq.hh"

namespace xpc
{

class AddOn;

/**
 * The card of devices/queue_pair.h. What it sends comes back to it after the
 * time of one way. It reads and writes memory in place, wherever that is
 * cached, so its latency stands for all that lies between two hosts' caches.
 */
class QueuePair
{
  public:
    explicit QueuePair(AddOn &add_on);

    /** To a struct qp_memory. With 0 it stops, and drops what is under way. */
    void attach(PhysAddr memory);
    bool attached() const { return raw(base) != 0; }

  private:
    struct Message
    {
        gem5::Tick arrival;
        std::vector<char> bytes;
    };

    void look();
    void send();
    /** False while no receive is posted, or no completion can be. */
    bool deliver(const Message &message);

    AddOn &addOn;
    gem5::EventFunctionWrapper event;
    PhysAddr base{};
    Word sent = 0, received = 0;
    gem5::Tick linkFree = 0;
    std::deque<Message> wire;
};

} // namespace xpc

#endif // XPC_BINDING_FS_QUEUE_PAIR_HH
