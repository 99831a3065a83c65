#include "embedded/timing/in_order/shape.hh"

#include <stdexcept>

namespace xpc
{

namespace
{

using Timing = InOrderShape::Timing;

/** All work on floating-point numbers and vectors is alike, at first. */
InOrderShape
withUnits(const Timing &alu, const Timing &multiply, const Timing &divide,
          const Timing &floating, const Timing &access)
{
    InOrderShape shape{};
    shape.timings.fill(floating);
    for (const Work work : {Work::Alu, Work::Select, Work::Barrier})
        shape.timings[raw(work)] = alu;
    for (const Work work : {Work::Multiply, Work::MultiplyAdd})
        shape.timings[raw(work)] = multiply;
    for (const Work work : {Work::Load, Work::Store})
        shape.timings[raw(work)] = access;
    shape.timings[raw(Work::Divide)] = divide;
    return shape;
}

InOrderShape
hpi()
{
    constexpr std::uint8_t FromAlus =
        1 << raw(Fu::Alu) | 1 << raw(Fu::SecondAlu);
    constexpr std::uint8_t FromMemory = 1 << raw(Fu::Memory);
    const auto floating = [](std::uint8_t extra, std::uint8_t early) {
        return Timing{Fu::Float, 6, extra, early, 0, 0, 1};
    };
    InOrderShape shape = withUnits(
        {Fu::Alu, 3, 0, 2, 0, 0, 1}, {Fu::Multiply, 3, 0, 0, 0, 0, 1},
        {Fu::Divide, 3, 0, 0, 0, 0, 3}, floating(0, 2),
        {Fu::Memory, 1, 0, 2, FromMemory, 3, 1});
    auto &timings = shape.timings;
    timings[raw(Work::MultiplyAdd)] = {Fu::Multiply,          3, 1, 1,
                                       FromAlus | FromMemory, 0, 1};
    timings[raw(Work::FloatMove)] = floating(0, 0);
    timings[raw(Work::FloatMultiplyAdd)] = floating(0, 0);
    timings[raw(Work::VectorAdd)] = floating(0, 4);
    timings[raw(Work::FloatDivide32)] = floating(6, 4);
    timings[raw(Work::FloatDivide64)] = floating(15, 4);
    return shape;
}

InOrderShape
minor()
{
    return withUnits(
        {Fu::Alu, 3, 0, 2, 0, 0, 1}, {Fu::Multiply, 3, 0, 0, 0, 0, 1},
        {Fu::Divide, 9, 0, 0, 0, 0, 9}, {Fu::Float, 6, 0, 2, 0, 0, 1},
        {Fu::Memory, 1, 0, 1, 0, 2, 1});
}

/** As configs/xpc/xpc_rocket.py has it. */
InOrderShape
rocket()
{
    const Timing divide{Fu::Divide, 33, 0, 0, 0, 0, 33};
    InOrderShape shape = withUnits(
        {Fu::Alu, 1, 0, 0, 0, 0, 1}, {Fu::Multiply, 5, 0, 0, 0, 0, 5}, divide,
        {Fu::Float, 4, 0, 0, 0, 0, 1}, {Fu::Memory, 1, 0, 0, 0, 1, 1});
    for (const Work work :
         {Work::FloatRoot, Work::FloatDivide32, Work::FloatDivide64})
        shape.timings[raw(work)] = divide;
    shape.scalar = true;
    return shape;
}

} // anonymous namespace

InOrderShape
InOrderShape::of(const std::string &cpu)
{
    if (cpu == "hpi")
        return hpi();
    if (cpu == "rocket")
        return rocket();
    if (cpu == "minor")
        return minor();
    throw std::invalid_argument("the embedded engine has no model of " + cpu);
}

} // namespace xpc
