#include "embedded/timing/core_timing.hh"

#include "embedded/timing/in_order/in_order_core.hh"
#include "embedded/timing/out_of_order/out_of_order_core.hh"

namespace xpc
{

std::unique_ptr<CoreTiming>
CoreTiming::of(const CoreDescription &description, const Wiring &wiring)
{
    if (const auto *shape = std::get_if<InOrderShape>(&description.shape))
        return std::make_unique<InOrderCore>(description, *shape, wiring);
    return std::make_unique<OutOfOrderCore>(
        description, std::get<OutOfOrderShape>(description.shape), wiring);
}

} // namespace xpc
