#ifndef XPC_EMBEDDED_EMBEDDED_SIMULATOR_HH
#define XPC_EMBEDDED_EMBEDDED_SIMULATOR_HH

#include "embedded/cpu.hh"
#include "embedded/run_file.hh"

namespace xpc
{

/** The whole simulated machine. Its cores take turns, the earliest first. */
class EmbeddedSimulator : public Simulator
{
  public:
    explicit EmbeddedSimulator(const RunFile &run);

    /** Returns 0 if every job passed. */
    int run();

    Cycle now() const override { return time; }
    Word memoryBytes() const override { return memory.size(); }
    std::optional<PhysAddr> allocatePages(Word count, Spot place) override;
    void releasePage(PhysAddr frame) override { memory.release(frame); }
    void readPhysical(PhysAddr from, void *to, Word size) override;
    void writePhysical(PhysAddr to, const void *from, Word size) override;
    void mapPage(ProcessId id, VirtAddr page, PhysAddr frame) override;
    void unmapPage(ProcessId, VirtAddr, PhysAddr) override {}
    void mappingsChanged(bool) override { ++memory.mappingVersion; }
    UserState userState(const Registers &registers) override;
    void setUserState(Registers &registers, const UserState &state) override;
    Word threadPointer(CoreId core) override
    {
        return cpus[core].unicorn.threadPointer();
    }
    void setAlarm(std::optional<Cycle> when) override { alarm = when; }
    void report(const std::string &text) override;
    void halt(int code) override { status = code; }

  private:
    void step();
    void handle(Cpu &cpu, const Cpu::Stop &stop);
    void syscall(Cpu &cpu);
    void m5op(Cpu &cpu, Word function);

    /** Run `body` with one core parked, or with all if `cpu` is null. */
    template <typename Body>
    void inKernel(const Cpu *cpu, Body body);

    void addProcess(ProcessLaunch process, int output);
    Word nanoseconds() const;

    const Settings settings;
    PhysicalMemory memory;
    Simulation sim;
    MemorySystem caches;
    const CoreDescription description;
    Decoder decoder;
    Passages passages;
    const Board board;
    std::deque<Cpu> cpus;
    std::vector<bool> running;

    Cycle time = 0;
    std::optional<Cycle> alarm;
    std::optional<int> status;
};

} // namespace xpc

#endif // XPC_EMBEDDED_EMBEDDED_SIMULATOR_HH
