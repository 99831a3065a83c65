#include "arch/generic/xpc/walk_port.hh"

#include "arch/generic/xpc/add_on.hh"

namespace xpc
{

WalkPort::WalkPort(AddOn &add_on, CoreId core)
    : RequestPort(add_on.name() + ".walker" + std::to_string(core)),
      addOn(add_on)
{}

gem5::PacketPtr
WalkPort::makeRead(PhysAddr address) const
{
    gem5::PacketPtr packet =
        gem5::Packet::createRead(std::make_shared<gem5::Request>(
            raw(address), sizeof(Word), gem5::Request::PT_WALK,
            addOn.requestor()));
    packet->allocate();
    return packet;
}

void
WalkPort::readAtomic(const Reads &reads)
{
    for (const PhysAddr address : reads)
        sendAtomic(std::unique_ptr<gem5::Packet>(makeRead(address)).get());
}

void
WalkPort::read(Reads reads, std::function<void()> then)
{
    fatal_if(!isConnected(), "a walk of two levels needs the page walkers on "
                             "a crossbar or a sequencer");
    walks.push_back({std::move(reads), std::move(then)});
    if (walks.size() == 1)
        sendNext();
}

void
WalkPort::send(gem5::PacketPtr packet)
{
    refused = sendTimingReq(packet) ? nullptr : packet;
}

void
WalkPort::sendNext()
{
    if (walks.empty())
        addOn.walkerIdle();
    else
        send(makeRead(walks.front().reads[walks.front().done]));
}

// A walk stays queued meanwhile, so that one begun by its `then` waits its
// turn.
bool
WalkPort::recvTimingResp(gem5::PacketPtr packet)
{
    delete packet;
    if (Walk &walk = walks.front(); ++walk.done == walk.reads.size()) {
        walk.then();
        walks.pop_front();
    }
    sendNext();
    return true;
}

} // namespace xpc
