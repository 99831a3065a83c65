#include "embedded/embedded_simulator.hh"

#include <fcntl.h>

#include <cstring>
#include <iostream>
#include <numeric>

#include "embedded/loader.hh"
#include "sim/xpc/measure/m5ops.hh"

namespace xpc
{

namespace
{

/** How far one core may run ahead of the others. */
constexpr Cycle Quantum = 64;

int
openFile(const std::string &path, int flags)
{
    const int fd = open(path.c_str(), flags, 0666);
    if (fd < 0)
        throw std::runtime_error("cannot open " + path + ": " +
                                 strerror(errno));
    return fd;
}

Arguments
argumentsOf(const Cpu &cpu, const std::array<unsigned, 6> &numbers)
{
    Arguments args{};
    for (std::size_t i = 0; i < args.size(); ++i)
        args[i] = cpu.unicorn.gpr(numbers[i]);
    return args;
}

Word
m5Sum(const Arguments &args)
{
    return std::accumulate(args.begin(), args.end(), Word{0});
}

} // anonymous namespace

EmbeddedSimulator::EmbeddedSimulator(const RunFile &run)
    : settings(run.settings),
      memory(settings.number("memory.size"), settings.number("seed")),
      sim(isaNamed(settings.text("isa")), settings, *this),
      caches(settings, sim.recorder),
      description(CoreDescription::of(settings, guestIsaOf(sim.isa).habits)),
      decoder(sim.isa, settings, sim.instructions, description),
      board{sim,
            memory,
            caches,
            decoder,
            passages,
            description,
            settings.number("max_instructions")},
      running(sim.harts.size())
{
    for (CoreId id = 0; id < sim.harts.size(); ++id)
        cpus.emplace_back(board, id);
    const int output =
        openFile(settings.text("output"), O_WRONLY | O_CREAT | O_APPEND);
    for (const ProcessLaunch &process : run.processes)
        addProcess(process, output);
}

void
EmbeddedSimulator::addProcess(ProcessLaunch process, int output)
{
    Launch &launch = process.launch;
    launch.directory = settings.text("directory");
    launch.streams = {openFile(process.input, O_RDONLY), output, output};
    Registers &registers = sim.kernel.lives.addProcess(process.spec);
    registers.rest = cpus.front().unicorn.initialRest();
    loadProgram(sim.isa, process.spec.path, launch, sim.memory, registers);
    sim.memory.shareImage(registers.process());
    sim.kernel.os.addTask(launch);
}

template <typename Body>
void
EmbeddedSimulator::inKernel(const Cpu *only, Body body)
{
    for (const Cpu &cpu : cpus) {
        if (running[cpu.id] && (!only || only == &cpu)) {
            cpu.save(sim.kernel.park(cpu.id));
            running[cpu.id] = false;
        }
    }
    body();
    for (Cpu &cpu : cpus) {
        const Registers *next = sim.kernel.resume(cpu.id);
        if (running[cpu.id] || !next)
            continue;
        cpu.load(*next);
        cpu.timing->idleUntil(time);
        running[cpu.id] = true;
    }
}

int
EmbeddedSimulator::run()
{
    inKernel(nullptr, [&] { sim.kernel.jobs.start(); });
    try {
        while (!status)
            step();
    } catch (const RunFailure &error) {
        sim.kernel.jobs.abandon(error.what());
    }
    return status == 0 ? 0 : 1;
}

void
EmbeddedSimulator::step()
{
    Cpu *first = nullptr;
    Cycle earliest = Never, second = Never;
    for (Cpu &cpu : cpus) {
        const Cycle at = running[cpu.id] ? cpu.timing->now() : Never;
        second = std::min(second, std::max(at, earliest));
        if (at < earliest) {
            earliest = at;
            first = &cpu;
        }
    }
    if (alarm && *alarm <= earliest) {
        time = std::max(time, *alarm);
        return inKernel(nullptr, [&] { sim.kernel.alarm(); });
    }
    if (!first)
        throw std::logic_error("no core is running, and no alarm is set");

    const Cycle turn = second == Never ? Never : second + Quantum;
    const Cpu::Stop stop = first->run(turn, alarm.value_or(Never));
    time = first->timing->now();
    handle(*first, stop);
}

void
EmbeddedSimulator::handle(Cpu &cpu, const Cpu::Stop &stop)
{
    switch (stop.kind) {
    case Cpu::Stop::Kind::Time: return;
    case Cpu::Stop::Kind::Limit:
        return sim.kernel.jobs.abandon(settings.text("limit_message"));
    case Cpu::Stop::Kind::Syscall: syscall(cpu); break;
    case Cpu::Stop::Kind::M5op: return m5op(cpu, stop.exception.detail);
    case Cpu::Stop::Kind::Fault:
        inKernel(nullptr, [&] { sim.kernel.fault(cpu.id, stop.exception); });
    }
    sim.payForTrap(cpu.id, stop.since);
}

void
EmbeddedSimulator::syscall(Cpu &cpu)
{
    const Convention &convention = conventionOf(sim.isa);
    sim.kernel.follow(sim.harts[cpu.id]);
    ++sim.harts[cpu.id].counters[Counter::Syscalls];
    const Kernel::Scope scope = sim.kernel.scopeOf(
        cpu.unicorn.gpr(convention.syscallNumber),
        argumentsOf(cpu, convention.syscallArguments), cpu.process());
    inKernel(scope == Kernel::Scope::AllCores ? nullptr : &cpu,
             [&] { sim.kernel.syscall(cpu.id); });
}

void
EmbeddedSimulator::m5op(Cpu &cpu, Word function)
{
    const Convention &convention = conventionOf(sim.isa);
    const Arguments args = argumentsOf(cpu, convention.functionArguments);
    cpu.unicorn.setGpr(convention.result, function == XPC_M5_RPNS
                                              ? nanoseconds()
                                          : function == M5Sum ? m5Sum(args)
                                                              : 0);
    std::optional<int> code;
    if (const auto failure = m5opFailure(function, args)) {
        sim.recorder.misuse(*failure);
        code = 1;
    } else if (isMark(function)) {
        sim.recorder.mark(cpu.id, cpu.process(), function, args);
    } else if (function == XPC_M5_EXIT || function == XPC_M5_FAIL) {
        code = function == XPC_M5_EXIT ? 0 : static_cast<int>(args[1]);
    }
    if (code)
        inKernel(nullptr, [&] { sim.kernel.jobs.exit(*code); });
}

Word
EmbeddedSimulator::nanoseconds() const
{
    return static_cast<Word>(static_cast<double>(time) * 1e9 /
                             static_cast<double>(settings.number("clock")));
}

std::optional<PhysAddr>
EmbeddedSimulator::allocatePages(Word count, Spot place)
{
    return memory.allocate(count, place);
}

void
EmbeddedSimulator::readPhysical(PhysAddr from, void *to, Word size)
{
    std::memcpy(to, memory.host(from), size);
}

void
EmbeddedSimulator::writePhysical(PhysAddr to, const void *from, Word size)
{
    memory.write(to, from, size);
}

void
EmbeddedSimulator::mapPage(ProcessId, VirtAddr page, PhysAddr frame)
{
    memory.page(frame).virt = page;
}

UserState
EmbeddedSimulator::userState(const Registers &registers)
{
    return cpus.front().unicorn.userState(registers);
}

void
EmbeddedSimulator::setUserState(Registers &registers, const UserState &state)
{
    cpus.front().unicorn.setUserState(registers, state);
}

void
EmbeddedSimulator::report(const std::string &text)
{
    std::cerr << "xpc: " << text << '\n';
}

} // namespace xpc
