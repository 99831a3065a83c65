#include "embedded/unicorn.hh"

#include <cstdlib>
#include <cstring>

namespace xpc
{

namespace
{

constexpr std::uint32_t TranslationBufferBytes = 64 << 20;

void
check(uc_err error)
{
    if (error != UC_ERR_OK)
        throw std::runtime_error(std::string("Unicorn: ") +
                                 uc_strerror(error));
}

} // anonymous namespace

Unicorn::Unicorn(Isa isa, PhysicalMemory &memory, Hooks &hooks, Cursor &cursor)
    : guest(guestIsaOf(isa)), hooks(hooks), cursor(cursor)
{
    check(uc_open(guest.unicornArch, guest.unicornMode, &uc));
    check(uc_ctl_set_tcg_buffer_size(uc, TranslationBufferBytes));
    guest.configure(uc);
    check(uc_ctl_tlb_mode(uc, UC_TLB_VIRTUAL));
    check(uc_ctl_exits_enable(uc)); // with none listed: only a hook stops it
    check(uc_mem_map_ptr(uc, 0, memory.size(), UC_PROT_ALL,
                         memory.host(PhysAddr{0})));
    addHooks();
    check(uc_context_alloc(uc, &context));
    Registers initial;
    save(initial);
    initialContext = initial.rest;
}

Unicorn::~Unicorn()
{
    uc_context_free(context);
    uc_close(uc);
}

// An exception must not unwind through generated code.
template <typename Body>
void
Unicorn::guard(void *self, Body body)
{
    auto &unicorn = *static_cast<Unicorn *>(self);
    try {
        if (unicorn.thrown || !body(unicorn))
            uc_emu_stop(unicorn.uc);
    } catch (...) {
        unicorn.thrown = std::current_exception();
        uc_emu_stop(unicorn.uc);
    }
}

[[gnu::noinline]] void
Unicorn::leaveSlice(Word pc, void *self)
{
    guard(self, [&](Unicorn &u) {
        leaving = !u.hooks.instruction(pc);
        return !leaving;
    });
}

void
Unicorn::addHooks()
{
    const uc_cb_hookcode_t code = [](uc_engine *, Word pc, std::uint32_t,
                                     void *self) {
        if (!static_cast<Unicorn *>(self)->cursor.advance(pc))
            leaveSlice(pc, self);
    };
    const uc_cb_hookmem_t memory = [](uc_engine *, uc_mem_type type,
                                      Word address, int size, std::int64_t,
                                      void *self) {
        guard(self, [&](Unicorn &u) {
            u.hooks.access(PhysAddr{address}, size, type == UC_MEM_WRITE);
            return true;
        });
    };
    const uc_cb_tlbevent_t fill = [](uc_engine *, Word page, uc_mem_type type,
                                     uc_tlb_entry *entry, void *self) {
        *entry = {raw(PhysicalMemory::Void), UC_PROT_ALL};
        guard(self, [&](Unicorn &u) {
            entry->paddr = raw(u.hooks.mapPage(
                VirtAddr{page & ~(PageBytes - 1)}, type == UC_MEM_FETCH));
            return true;
        });
        return true;
    };
    const uc_cb_hookintr_t interrupt = [](uc_engine *, std::uint32_t number,
                                          void *self) {
        guard(self, [&](Unicorn &u) {
            u.hooks.exception(u.guest.causeOfException(number));
            return false;
        });
    };

    const auto add = [&](int type, auto callback) {
        uc_hook handle = 0;
        check(uc_hook_add(uc, &handle, type,
                          reinterpret_cast<void *>(callback), this, 1, 0));
    };
    add(UC_HOOK_CODE, code);
    add(UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE, memory);
    add(UC_HOOK_TLB_FILL, fill);
    add(UC_HOOK_INTR, interrupt);
}

void
Unicorn::run(Word pc)
{
    running = this;
    leaving = false;
    const uc_err error = uc_emu_start(uc, pc, 0, 0, 0);
    if (thrown)
        std::rethrow_exception(std::exchange(thrown, nullptr));
    if (error == UC_ERR_INSN_INVALID)
        hooks.exception(Cause::Illegal);
    else
        check(error);
}

void
Unicorn::flushTlb()
{
    check(uc_ctl_flush_tlb(uc));
}

void
Unicorn::forgetCode()
{
    check(uc_ctl_flush_tb(uc));
}

Word
Unicorn::read(int reg) const
{
    Word value = 0;
    check(uc_reg_read(uc, reg, &value));
    return value;
}

void
Unicorn::write(int reg, Word value)
{
    check(uc_reg_write(uc, reg, &value));
}

Word
Unicorn::gpr(unsigned number) const
{
    return number == ZeroRegister ? 0 : read(guest.gprs[number]);
}

void
Unicorn::setGpr(unsigned number, Word value)
{
    if (number != ZeroRegister)
        write(guest.gprs[number], value);
}

// While it runs, Unicorn keeps x86's flags in a form that a context does not
// hold.
void
Unicorn::mark()
{
    markedFlags = guest.flags ? read(guest.flags) : 0;
    check(uc_context_save(uc, context));
}

void
Unicorn::rollBack()
{
    check(uc_context_restore(uc, context));
    if (guest.flags)
        write(guest.flags, markedFlags);
}

// A context lacks RISC-V's floating-point flags, so the status follows it.
void
Unicorn::save(Registers &registers) const
{
    for (unsigned number = 0; number < guest.gprs.size(); ++number)
        registers.gprs[number] = gpr(number);
    registers.threadPointer = threadPointer();
    check(uc_context_save(uc, context));
    const std::size_t size = uc_context_size(uc);
    const Word status = guest.status ? read(guest.status) : 0;
    registers.rest.resize(size + sizeof(status));
    std::memcpy(registers.rest.data(), context, size);
    std::memcpy(&registers.rest[size], &status, sizeof(status));
}

void
Unicorn::load(const Registers &registers)
{
    Word status = 0;
    const std::size_t size = registers.rest.size() - sizeof(status);
    std::memcpy(context, registers.rest.data(), size);
    std::memcpy(&status, &registers.rest[size], sizeof(status));
    check(uc_context_restore(uc, context));
    if (guest.status)
        write(guest.status, status);
    for (unsigned number = 0; number < guest.gprs.size(); ++number)
        setGpr(number, registers.gprs[number]);
    setThreadPointer(registers.threadPointer);
}

// A context alone will not do, since RISC-V's CSRs look beyond it.
template <typename State, typename Visit>
void
Unicorn::visitState(Registers &registers, State &state, Visit visit)
{
    Registers own;
    save(own);
    load(registers);
    for (const auto &[name, value] :
         {std::pair(guest.flags, &state.flags),
          std::pair(guest.control, &state.control),
          std::pair(guest.status, &state.status)}) {
        if (name)
            check(visit(uc, name, value));
    }
    for (int n = 0; n < guest.vectors; ++n)
        check(visit(uc, guest.firstVector + n, state.vectors[n].data()));
    save(registers);
    load(own);
}

UserState
Unicorn::userState(const Registers &registers)
{
    UserState state;
    Registers copy = registers;
    visitState(copy, state, uc_reg_read);
    return state;
}

void
Unicorn::setUserState(Registers &registers, const UserState &state)
{
    visitState(registers, state, uc_reg_write);
}

} // namespace xpc

// When pages collide in Unicorn's TLB, it miscounts the entries in use, and
// doubles the table at each flush, up to hundreds of megabytes that each later
// flush must clear. It settles for a smaller table if this call fails, and
// makes the call for nothing else. SConstruct links it in the original's
// place.
extern "C" void *
boundedTryMalloc(std::size_t count,
                 std::size_t bytes) __asm__("__wrap_g_try_malloc_n");

void *
boundedTryMalloc(std::size_t count, std::size_t bytes)
{
    constexpr std::size_t LargestTable = 64 << 10;
    return count * bytes <= LargestTable ? std::malloc(count * bytes)
                                         : nullptr;
}
