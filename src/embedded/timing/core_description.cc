#include "embedded/timing/core_description.hh"

#include <stdexcept>

namespace xpc
{

namespace
{

using Timing = CoreDescription::Timing;

constexpr std::uint8_t FromAlus =
    1 << raw(Unit::Alu) | 1 << raw(Unit::SecondAlu);
constexpr std::uint8_t FromMemory = 1 << raw(Unit::Memory);

CoreDescription
hpi()
{
    const Timing alu{Unit::Alu, 3, 0, 2, 0, 0, 1};
    const Timing access{Unit::Memory, 1, 0, 2, FromMemory, 3, 1};
    const auto floating = [](std::uint8_t extra, std::uint8_t early) {
        return Timing{Unit::Float, 6, extra, early, 0, 0, 1};
    };
    return {{alu,
             {Unit::Alu, 3, 0, 2, 0, 0, 1},
             {Unit::Multiply, 3, 0, 0, 0, 0, 1},
             {Unit::Multiply, 3, 1, 1, FromAlus | FromMemory, 0, 1},
             {Unit::Divide, 3, 0, 0, 0, 0, 3},
             floating(0, 2),
             floating(0, 0),
             floating(0, 0),
             floating(0, 4),
             floating(6, 4),
             floating(15, 4),
             alu,
             access,
             access},
            128,
            8,
            64,
            1024,
            2,
            false,
            true};
}

CoreDescription
minor(bool predicts)
{
    const Timing alu{Unit::Alu, 3, 0, 2, 0, 0, 1};
    const Timing multiply{Unit::Multiply, 3, 0, 0, 0, 0, 1};
    const Timing floating{Unit::Float, 6, 0, 2, 0, 0, 1};
    const Timing access{Unit::Memory, 1, 0, 1, 0, 2, 1};
    return {{alu,
             alu,
             multiply,
             multiply,
             {Unit::Divide, 9, 0, 0, 0, 0, 9},
             floating,
             floating,
             floating,
             floating,
             floating,
             floating,
             alu,
             access,
             access},
            4096,
            16,
            2048,
            8192,
            0,
            true,
            predicts};
}

} // anonymous namespace

CoreDescription
CoreDescription::of(Isa isa, const Settings &settings)
{
    const std::string &cpu = settings.text("cpu");
    if (isa == Isa::Arm && cpu == "hpi")
        return hpi();
    if (isa == Isa::X86 && cpu == "minor")
        return minor(settings.flag("x86.mend_core"));
    throw std::invalid_argument("the embedded engine has no model of " + cpu);
}

} // namespace xpc
