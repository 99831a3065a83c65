#ifndef XPC_EMBEDDED_TIMING_IN_ORDER_IN_ORDER_CORE_HH
#define XPC_EMBEDDED_TIMING_IN_ORDER_IN_ORDER_CORE_HH

#include "embedded/timing/in_order/memo.hh"
#include "embedded/timing/in_order/pipeline.hh"

namespace xpc
{

/**
 * An in-order core. Programs repeat themselves, and so does a short pipeline's
 * state. So the pipeline is run only for what the memo has not seen. The times
 * are exactly those that it would give if it ran for everything.
 */
class InOrderCore final : public CoreTiming, private Informant
{
  public:
    InOrderCore(const CoreDescription &description, const InOrderShape &shape,
                const Wiring &wiring);

    void run(const Slice &slice) override;
    void redirect() override;
    void holdFetch(Cycle until) override;
    void idleUntil(Cycle time) override;

  private:
    /** `what` and `how` must tell all that `body` does to the pipeline. */
    template <typename Body>
    void perform(Word what, std::uint32_t how, Body body);
    void beginLearning();
    void endLearning(const Memo::Key &key);
    Word ask(const Question &question) override;

    Surroundings surroundings;
    Memo memo;
    Memo::StateId state = 0;
    /** It is behind if the memo has been used since it ran. */
    Pipeline pipeline;
    bool behind = false;
    std::vector<Memo::Step> asked;
    std::string packed;
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_IN_ORDER_IN_ORDER_CORE_HH
