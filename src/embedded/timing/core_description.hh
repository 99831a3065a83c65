#ifndef XPC_EMBEDDED_TIMING_CORE_DESCRIPTION_HH
#define XPC_EMBEDDED_TIMING_CORE_DESCRIPTION_HH

#include <variant>

#include "embedded/timing/in_order/shape.hh"
#include "embedded/timing/out_of_order/shape.hh"
#include "embedded/timing/prediction/branch_predictor.hh"

namespace xpc
{

/** A core, with the figures of the model of its name on gem5. */
struct CoreDescription
{
    std::variant<InOrderShape, OutOfOrderShape> shape;
    BranchPredictor::Shape predictor;
    bool threadPointerFlushes;
    /** An immediate or the PC takes no micro-op. */
    bool foldsConstants;
    /** The cores that the host must keep. */
    Word copies;

    /** Throws std::invalid_argument for a core that has no model. */
    static CoreDescription of(const Settings &settings,
                              const CoreHabits &habits);
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_CORE_DESCRIPTION_HH
