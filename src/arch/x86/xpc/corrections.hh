#ifndef XPC_ARCH_X86_XPC_CORRECTIONS_HH
#define XPC_ARCH_X86_XPC_CORRECTIONS_HH

#include <unordered_map>

#include "arch/generic/xpc/internals/cpu_internals.hh"
#include "arch/x86/xpc/late_flags.hh"
#include "cpu/static_inst.hh"
#include "cpu/thread_context.hh"
#include "mem/xpc_engine/core/types.hh"

namespace xpc
{
class AddOn;
} // namespace xpc

namespace xpc::x86
{

/** For one decoder, what stands in for the instructions that gem5 gets wrong.
 * See docs/instruction-set.md. */
class Corrections
{
  public:
    explicit Corrections(AddOn &add_on) : addOn(add_on) {}

    /** Null if the stock one is right. */
    const gem5::StaticInstPtr &of(const gem5::StaticInstPtr &stock,
                                  gem5::ThreadContext *tc, unsigned length);

  private:
    AddOn &addOn;
    /** The last that ran on this decoder, and its kind. */
    gem5::BaseCPU *cpu = nullptr;
    Pipeline pipeline{};
    std::unique_ptr<LateFlags> lateFlags;
    /** gem5 keeps every instruction that it decodes, so the keys last. */
    std::unordered_map<const gem5::StaticInst *, gem5::StaticInstPtr> known;
};

} // namespace xpc::x86

#endif // XPC_ARCH_X86_XPC_CORRECTIONS_HH
