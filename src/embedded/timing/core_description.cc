#include "embedded/timing/core_description.hh"

#include <stdexcept>

namespace xpc
{

namespace
{

using Directions = BranchPredictor::Directions;

/** gem5's own figures, for a predictor that has only been named. */
BranchPredictor::Shape
withDirections(BranchPredictor::Shape shape, const std::string &name)
{
    if (name == "local")
        shape.directions = {Directions::Kind::Counters, 1024};
    else if (name == "tournament")
        shape.directions = {Directions::Kind::Tournament, 2048, 8192};
    else if (name == "tage")
        shape.directions = {Directions::Kind::Tage};
    else if (name != "own")
        throw std::invalid_argument(
            "the embedded engine has no model of the predictor " + name);
    return shape;
}

BranchPredictor::Shape
predictorOf(const Settings &settings, unsigned shift)
{
    const std::string &cpu = settings.text("cpu");
    BranchPredictor::Shape shape =
        withDirections({{}, 4096, 1, 16, shift, true}, "tournament");
    if (cpu == "hpi")
        shape = {{Directions::Kind::Tournament, 64, 1024},
                 128,
                 1,
                 8,
                 2,
                 true,
                 true,
                 18};
    if (cpu == "rocket")
        shape = {{Directions::Kind::Counters, 512}, 4096, 1, 6, 1, false};
    if (cpu == "minor" && !settings.flag("x86.mend_core"))
        shape.predicts = false;
    if (const Word entries = settings.number("core.btb")) {
        shape.targetEntries = entries;
        shape.targetWays = 4;
    }
    if (const Word entries = settings.number("core.return_stack"))
        shape.returnStack = entries;
    return withDirections(shape, settings.text("core.predictor"));
}

} // anonymous namespace

CoreDescription
CoreDescription::of(const Settings &settings, const CoreHabits &habits)
{
    CoreDescription core{{},
                         predictorOf(settings, habits.addressShift),
                         habits.threadPointerFlushes,
                         false,
                         settings.number("cores")};
    if (settings.text("cpu") == "o3") {
        core.shape = OutOfOrderShape::of(settings, habits);
        core.foldsConstants =
            habits.hasMicrocode && settings.flag("core.fold_constants");
    } else {
        core.shape = InOrderShape::of(settings.text("cpu"));
    }
    return core;
}

} // namespace xpc
