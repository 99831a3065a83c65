#ifndef XPC_SIM_UNITS_REPLAY_UNIT_HH
#define XPC_SIM_UNITS_REPLAY_UNIT_HH

#include "sim/xpc/units/replay/endpoints.hh"

namespace xpc
{

/** Recorded paths, alone or as a microkernel's part in its calls. */
class ReplayUnit final : public KernelUnit
{
  public:
    explicit ReplayUnit(Kernel &kernel);

    Call::Rows calls() override;
    void endThread(Thread &thread) override { endpoints.dropThread(thread); }
    void endProcess(ProcessId dead) override { endpoints.dropProcess(dead); }
    void alarm() override { endpoints.arrive(); }
    std::optional<Cycle> nextAlarm() override
    {
        return replayer.image.apart ? endpoints.nextArrival() : std::nullopt;
    }
    void endJob() override { endpoints.reset(); }
    void transfer(Archive &archive) override;

    Kernel &kernel;
    Replayer replayer;
    Endpoints endpoints;
};

} // namespace xpc

#endif // XPC_SIM_UNITS_REPLAY_UNIT_HH
