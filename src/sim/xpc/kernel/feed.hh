#ifndef XPC_SIM_KERNEL_FEED_HH
#define XPC_SIM_KERNEL_FEED_HH

#include "sim/xpc/kernel/stand_in.hh"
#include "sim/xpc/kernel/thread.hh"

namespace xpc
{

/**
 * Sends threads through stand-ins. A simulator fetches each from its own
 * address, and asks here where it goes and what it accesses.
 */
class Feed
{
  public:
    /** One instruction's run. It is wrong only on a mispredicted path. */
    struct Outcome
    {
        Word nextPc;
        const Word *addresses;
        bool last;
    };

    Feed(const char *name, Word start, Word bytes)
        : name(name), start(start), bytes(bytes)
    {}
    virtual ~Feed() = default;

    /** Only a thread that is being fed may fetch from there. */
    bool covers(Word pc) const { return pc - start < bytes; }
    virtual const StandIn *at(Word pc) const = 0;
    /** The one that a core is to retire next, if it is being fed. */
    virtual const StandIn *next(CoreId core) const = 0;
    /** Whether what it is being fed ends by leaving a kernel. */
    virtual bool inKernelPath(CoreId core) const = 0;
    /** For an instruction with `older` ones in flight ahead of it. */
    virtual Outcome outcome(CoreId core, const StandIn &inst,
                            Word older) const = 0;
    /** The next instruction has retired, and the recorder has been told. */
    virtual void advance(CoreId core, Cycle now) = 0;
    /** For speed alone. Of the next `most`, those that have no event and end
     * neither a phase nor the run may be timed together. Gives their outcomes,
     * and returns how many they are. */
    virtual unsigned plainAhead(CoreId core, Outcome *outcomes,
                                unsigned most) const
    {
        return 0;
    }
    /** In place of `advance`, for so many of those. */
    virtual void skip(CoreId core, unsigned count) {}
    /** What the last instruction must load into the core. */
    virtual const Registers &after(CoreId core) const = 0;
    /** A parked thread is to go elsewhere. */
    virtual void drop(Thread &thread) = 0;

    /** Its instructions' mnemonic. */
    const std::string name;

  private:
    const Word start, bytes;
};

} // namespace xpc

#endif // XPC_SIM_KERNEL_FEED_HH
