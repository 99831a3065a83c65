#include "embedded/engine.hh"

#include <fcntl.h>

#include <cstring>
#include <iostream>

#include "embedded/linux/syscall.hh"

namespace xpc
{

namespace
{

/** How far one core may run ahead of the others. */
constexpr Cycle Quantum = 64;
constexpr Cycle Never = ~Cycle{0};

int
openFile(const std::string &path, int flags)
{
    const int fd = open(path.c_str(), flags, 0666);
    if (fd < 0)
        throw std::runtime_error("cannot open " + path + ": " +
                                 strerror(errno));
    return fd;
}

} // anonymous namespace

Engine::Engine(const RunFile &run)
    : settings(run.settings), memory(settings.number("memory.size")),
      sim(settings.text("isa") == "arm" ? Isa::Arm : Isa::X86, settings,
          *this),
      caches(settings, sim.recorder), decoder(sim.isa, settings),
      board{sim,
            memory,
            caches,
            decoder,
            processes,
            CoreDescription::of(sim.isa, settings.text("cpu")),
            settings.number("max_instructions")},
      running(sim.harts.size())
{
    for (CoreId id = 0; id < sim.harts.size(); ++id)
        cpus.emplace_back(board, id);
    for (const ProcessLaunch &launch : run.processes) {
        LinuxProcess &process = processes.emplace_back(launch, memory);
        process.load(sim.isa, sim.kernel.addProcess(launch.spec));
        process.files[0] = openFile(launch.input, O_RDONLY);
        for (const int fd : {1, 2}) {
            process.files[fd] = openFile(settings.text("output"),
                                         O_WRONLY | O_CREAT | O_APPEND);
        }
    }
}

template <typename Body>
void
Engine::inKernel(const Cpu *only, Body body)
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
        cpu.pipeline.idleUntil(time);
        running[cpu.id] = true;
    }
}

int
Engine::run()
{
    inKernel(nullptr, [&] { sim.kernel.start(); });
    try {
        while (!status)
            step();
    } catch (const OutOfMemory &error) {
        sim.kernel.abandon(error.what());
    }
    return status == 0 ? 0 : 1;
}

void
Engine::step()
{
    Cpu *first = nullptr;
    Cycle earliest = Never, second = Never;
    for (Cpu &cpu : cpus) {
        const Cycle at = running[cpu.id] ? cpu.pipeline.now() : Never;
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
    const Cpu::Stop stop = first->run(std::min(turn, alarm.value_or(Never)));
    time = first->pipeline.now();
    handle(*first, stop);
}

void
Engine::handle(Cpu &cpu, const Cpu::Stop &stop)
{
    switch (stop.kind) {
    case Cpu::Stop::Kind::Time: return;
    case Cpu::Stop::Kind::Limit:
        return sim.kernel.abandon(settings.text("limit_message"));
    case Cpu::Stop::Kind::Syscall: return syscall(cpu);
    case Cpu::Stop::Kind::M5op: return m5op(cpu, stop.detail);
    case Cpu::Stop::Kind::Fault:
        return inKernel(nullptr, [&] {
            sim.kernel.fault(cpu.id, stop.cause, stop.detail);
        });
    }
}

void
Engine::syscall(Cpu &cpu)
{
    const Word number = cpu.unicorn.gpr(conventionOf(sim.isa).syscallNumber);
    cpu.followProxies();
    const Kernel::Scope scope = sim.kernel.scopeOf(number, cpu.process());
    inKernel(scope == Kernel::Scope::AllCores ? nullptr : &cpu, [&] {
        if (scope != Kernel::Scope::NotOurs)
            return sim.kernel.syscall(cpu.id);
        Syscall{sim.isa,
                processes[indexOf(cpu.process())],
                sim.kernel.park(cpu.id),
                nanoseconds(),
                static_cast<unsigned>(cpus.size()),
                sim.kernel,
                cpu.id}
            .run();
    });
}

/** Those that control gem5's statistics and checkpoints do nothing here. */
void
Engine::m5op(Cpu &cpu, Word function)
{
    const Convention &convention = conventionOf(sim.isa);
    Arguments args{};
    for (std::size_t i = 0; i < args.size(); ++i)
        args[i] = cpu.unicorn.gpr(convention.functionArguments[i]);
    cpu.unicorn.setGpr(convention.result,
                       function == XPC_M5_RPNS ? nanoseconds() : 0);

    if (function == XPC_M5_WORK_BEGIN) {
        sim.recorder.beginWork(cpu.id, cpu.process(), args);
    } else if (function == XPC_M5_WORK_END) {
        sim.recorder.endWork(args);
    } else if (function == XPC_M5_EXIT || function == XPC_M5_FAIL) {
        const int code =
            function == XPC_M5_EXIT ? 0 : static_cast<int>(args[1]);
        inKernel(nullptr, [&] { sim.kernel.exitJob(code); });
    }
}

Word
Engine::nanoseconds() const
{
    return static_cast<Word>(static_cast<double>(time) * 1e9 /
                             static_cast<double>(settings.number("clock")));
}

std::optional<PhysAddr>
Engine::allocatePages(Word count)
{
    return memory.allocate(count);
}

void
Engine::readPhysical(PhysAddr from, void *to, Word size)
{
    std::memcpy(to, memory.host(from), size);
}

void
Engine::writePhysical(PhysAddr to, const void *from, Word size)
{
    std::memcpy(memory.host(to), from, size);
}

std::optional<PhysAddr>
Engine::translate(ProcessId id, VirtAddr address)
{
    return processes[indexOf(id)].space.translate(address);
}

void
Engine::mapPage(ProcessId id, VirtAddr page, PhysAddr frame)
{
    processes[indexOf(id)].space.borrow(page, frame);
}

void
Engine::report(const std::string &text)
{
    std::cerr << "xpc: " << text << '\n';
}

} // namespace xpc
