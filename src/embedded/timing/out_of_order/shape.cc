#include "embedded/timing/out_of_order/shape.hh"

namespace xpc
{

OutOfOrderShape
OutOfOrderShape::of(const Settings &settings, const CoreHabits &habits)
{
    const auto given = [&](const char *name, Word usual) {
        const Word value = settings.number(std::string("core.") + name);
        return value ? value : usual;
    };
    const auto few = [&](const char *name, Word usual) {
        return static_cast<std::uint8_t>(given(name, usual));
    };
    const Word width = given("width", 8), wide = std::max<Word>(width, 8);
    OutOfOrderShape shape{wide,
                          width,
                          given("issue_width", wide),
                          given("front_end", 4),
                          given("rob", 192),
                          given("issue_queue", 64),
                          given("load_queue", 32),
                          given("store_queue", 32),
                          {few("alus", 6), 2, 4, 2, 4, few("load_ports", 4),
                           few("store_ports", 4)},
                          {},
                          habits};
    const bool shared_ports =
        !given("load_ports", 0) && !given("store_ports", 0);
    const auto set = [&](std::initializer_list<Work> works, Timing timing) {
        for (const Work work : works)
            shape.timings[raw(work)] = timing;
    };
    set({Work::Alu, Work::Select, Work::Barrier}, {Pool::Alu, 1});
    set({Work::Multiply, Work::MultiplyAdd}, {Pool::Multiply, 3});
    set({Work::Divide}, habits.hasMicrocode
                            ? Timing{Pool::Multiply, 1}
                            : Timing{Pool::Multiply, 20, false});
    set({Work::Float}, {Pool::FloatAdd, 2});
    set({Work::FloatMove, Work::FloatOther}, {Pool::FloatMultiply, 3});
    set({Work::FloatMultiply}, {Pool::FloatMultiply, 4});
    set({Work::FloatMultiplyAdd, Work::FloatMultiplySubtract},
        {Pool::FloatMultiply, 5});
    set({Work::FloatDivide32, Work::FloatDivide64},
        {Pool::FloatMultiply, 12, false});
    set({Work::FloatRoot}, {Pool::FloatMultiply, 24, false});
    set({Work::Vector, Work::VectorAdd}, {Pool::Vector, 1});
    set({Work::Load}, {Pool::Load, few("load_cycles", 1)});
    set({Work::Store}, {shared_ports ? Pool::Load : Pool::Store, 1});
    return shape;
}

} // namespace xpc
