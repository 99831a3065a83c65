#ifndef XPC_EMBEDDED_TIMING_CORE_TIMING_HH
#define XPC_EMBEDDED_TIMING_CORE_TIMING_HH

#include <memory>

#include "embedded/timing/core_description.hh"
#include "embedded/timing/memory_port.hh"
#include "embedded/timing/slice.hh"

namespace xpc
{

/** The timing of one core. It is given the instructions that retire, in order,
 * and works out when each commits. A mispredicted path only fetches. */
class CoreTiming
{
  public:
    /** What a core is joined to. */
    struct Wiring
    {
        MemoryPort port;
        const Accesses &accesses;
        Word &mispredictions;
    };

    static std::unique_ptr<CoreTiming> of(const CoreDescription &description,
                                          const Wiring &wiring);
    virtual ~CoreTiming() = default;

    /** When the latest micro-op committed. */
    Cycle now() const { return committed; }

    virtual void run(const Slice &slice) = 0;
    /** Fetch again, once the latest micro-op has committed. */
    virtual void redirect() = 0;
    /** The same after a system call or a fault. */
    virtual void trap() { redirect(); }
    /** After either, fetch nothing before this time. */
    virtual void holdFetch(Cycle until) = 0;
    /** The core has done nothing until this time. */
    virtual void idleUntil(Cycle time) = 0;

    const Flush flush;

  protected:
    explicit CoreTiming(const Flush &flush) : flush(flush) {}

    Cycle committed = 0;
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_CORE_TIMING_HH
