#include "embedded/timing/core_description.hh"

#include <stdexcept>

namespace xpc
{

namespace
{

using Timing = CoreDescription::Timing;

constexpr std::uint8_t FromAlus = 1 << raw(Fu::Alu) | 1 << raw(Fu::SecondAlu);
constexpr std::uint8_t FromMemory = 1 << raw(Fu::Memory);

CoreDescription
hpi()
{
    const Timing alu{Fu::Alu, 3, 0, 2, 0, 0, 1};
    const Timing access{Fu::Memory, 1, 0, 2, FromMemory, 3, 1};
    const auto floating = [](std::uint8_t extra, std::uint8_t early) {
        return Timing{Fu::Float, 6, extra, early, 0, 0, 1};
    };
    return {{alu,
             {Fu::Alu, 3, 0, 2, 0, 0, 1},
             {Fu::Multiply, 3, 0, 0, 0, 0, 1},
             {Fu::Multiply, 3, 1, 1, FromAlus | FromMemory, 0, 1},
             {Fu::Divide, 3, 0, 0, 0, 0, 3},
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
    const Timing alu{Fu::Alu, 3, 0, 2, 0, 0, 1};
    const Timing multiply{Fu::Multiply, 3, 0, 0, 0, 0, 1};
    const Timing floating{Fu::Float, 6, 0, 2, 0, 0, 1};
    const Timing access{Fu::Memory, 1, 0, 1, 0, 2, 1};
    return {{alu,
             alu,
             multiply,
             multiply,
             {Fu::Divide, 9, 0, 0, 0, 0, 9},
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

/** As configs/xpc/xpc_rocket.py has it. */
CoreDescription
rocket()
{
    const Timing alu{Fu::Alu, 1, 0, 0, 0, 0, 1};
    const Timing multiply{Fu::Multiply, 5, 0, 0, 0, 0, 5};
    const Timing divide{Fu::Divide, 33, 0, 0, 0, 0, 33};
    const Timing floating{Fu::Float, 4, 0, 0, 0, 0, 1};
    const Timing access{Fu::Memory, 1, 0, 0, 0, 1, 1};
    return {{alu, alu, multiply, multiply, divide, floating, floating,
             floating, floating, divide, divide, alu, access, access},
            4096,
            6,
            512,
            0,
            1,
            false,
            true,
            true};
}

} // anonymous namespace

CoreDescription
CoreDescription::of(const Settings &settings)
{
    const std::string &cpu = settings.text("cpu");
    if (cpu == "hpi")
        return hpi();
    if (cpu == "rocket")
        return rocket();
    if (cpu == "minor")
        return minor(settings.flag("x86.mend_core"));
    throw std::invalid_argument("the embedded engine has no model of " + cpu);
}

} // namespace xpc
