// Moves bytes between a guest's buffers and a file, and waits if it must.

#ifndef XPC_SIM_SYSCALLS_TRANSFERS_HH
#define XPC_SIM_SYSCALLS_TRANSFERS_HH

#include <functional>

#include "sim/xpc/syscalls/call.hh"

namespace xpc
{

/** Laid out as struct iovec. */
struct Buffer
{
    Word base, size;
};
using Buffers = std::vector<Buffer>;

Buffers buffersAt(const Call &call, Word address, Word count);

/** The flags are those of recv and send. The functions act as File's read and
 * write do. */
Answer receive(Call &call, File &file, const Buffers &buffers, Word flags,
               const std::function<Answer(char *to, Word most)> &read);
Answer transmit(Call &call, File &file, const Buffers &buffers, Word flags,
                const std::function<Answer(std::string_view)> &write);

/** The answer of a call that cannot go on yet. */
Answer waitFor(const Call &call, const File &file, bool writing,
               Word flags = 0);

} // namespace xpc

#endif // XPC_SIM_SYSCALLS_TRANSFERS_HH
