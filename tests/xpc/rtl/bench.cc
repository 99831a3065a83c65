#include "bench.hh"

#include <cstdlib>
#include <iostream>
#include <nlohmann/json.hpp>

namespace xpc
{

namespace
{

Word
seedOfRun()
{
    const char *given = std::getenv("XPC_SEED");
    return given ? std::stoull(given) : 0;
}

struct Wired
{
    Pins pins;
    std::unique_ptr<Bench> bench;
};

Wired &
wiredTo(const char *name)
{
    static std::map<std::string, Wired> all;
    return all[name];
}

} // anonymous namespace

Bench::Bench(std::string name, Pins &pins)
    : name(std::move(name)), pins(pins), random(seedOfRun())
{}

void
Bench::expect(const std::string &what, Word found, Word wanted) const
{
    if (found == wanted)
        return;
    std::cerr << std::hex << name << ": " << what << " is " << found
              << ", and the model has " << wanted << "\n";
    for (const auto &[pin, value] : pins)
        std::cerr << pin << "=" << value << " ";
    std::exit(1);
}

void
Bench::report() const
{
    std::cout << nlohmann::json{{name, tallies}} << "\n";
}

extern "C" void
bench_put(const char *bench, const char *pin, unsigned long long value)
{
    wiredTo(bench).pins[pin] = value;
}

extern "C" unsigned long long
bench_get(const char *bench, const char *pin)
{
    return wiredTo(bench).pins[pin];
}

extern "C" int
bench_edge(const char *name)
{
    auto &[pins, bench] = wiredTo(name);
    if (!bench)
        bench =
            (pins.count("done") ? makeEngineBench : makeAplBench)(name, pins);
    const bool more = bench->edge();
    if (!more)
        bench->report();
    return more;
}

} // namespace xpc
