#ifndef XPC_ENGINE_CORE_INTERPRETER_HH
#define XPC_ENGINE_CORE_INTERPRETER_HH

#include <variant>

#include "mem/xpc_engine/core/program.hh"

namespace xpc
{

/** What an interpreted program runs against. */
class Datapath
{
  public:
    virtual ~Datapath() = default;

    /** Perform a step's access: `words` holds its data, and takes its. */
    virtual std::optional<Exception> access(const Step &step, Word address,
                                            Words &words) = 0;

    /** A step that touches no memory: a check, or one that is disabled. */
    virtual void pass(const Step &step) {}
    /** Every step is done, and no register has changed yet. */
    virtual void beforeCommit() {}
};

/**
 * Run a program from start to end. On success the hart has changed and
 * `frame.gprs` holds the results; after a fault nothing has changed.
 */
std::variant<Transfer, Exception> interpret(const Program &program, Hart &hart,
                                            Frame &frame, Datapath &datapath);

} // namespace xpc

#endif // XPC_ENGINE_CORE_INTERPRETER_HH
