#include "embedded/user_state.hh"

#include <unicorn/unicorn.h>

namespace xpc
{

namespace
{

struct Names
{
    int flags, control, status, firstVector, vectors;
};

/** Visit each of the state's registers, by Unicorn's name for it. */
template <typename State, typename Visit>
void
forRegisters(Isa isa, State &state, Visit visit)
{
    static const std::map<Isa, Names> all{
        {Isa::Arm,
         {UC_ARM64_REG_NZCV, UC_ARM64_REG_FPCR, UC_ARM64_REG_FPSR,
          UC_ARM64_REG_Q0, 32}},
        {Isa::X86,
         {UC_X86_REG_RFLAGS, UC_X86_REG_MXCSR, 0, UC_X86_REG_XMM0, 16}}};
    const Names &names = all.at(isa);
    visit(names.flags, &state.flags);
    visit(names.control, &state.control);
    if (names.status)
        visit(names.status, &state.status);
    for (int n = 0; n < names.vectors; ++n)
        visit(names.firstVector + n, state.vectors[n].data());
}

uc_context *
asContext(Archive::Bytes &bytes)
{
    return reinterpret_cast<uc_context *>(bytes.data());
}

} // anonymous namespace

UserState
readUserState(Isa isa, Archive::Bytes context)
{
    UserState state;
    forRegisters(isa, state, [&](int name, void *value) {
        uc_context_reg_read(asContext(context), name, value);
    });
    return state;
}

void
writeUserState(Isa isa, Archive::Bytes &context, const UserState &state)
{
    forRegisters(isa, state, [&](int name, const void *value) {
        uc_context_reg_write(asContext(context), name, value);
    });
}

} // namespace xpc
