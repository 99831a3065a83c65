#ifndef XPC_EMBEDDED_UNICORN_HH
#define XPC_EMBEDDED_UNICORN_HH

#include <exception>

#include "embedded/isa/guest_isa.hh"
#include "embedded/passages.hh"
#include "embedded/physical_memory.hh"
#include "sim/xpc/kernel/thread.hh"

namespace xpc
{

/** One instance of Unicorn, with our page tables in place of its MMU. */
class Unicorn
{
  public:
    /** These may throw: run() passes the exception on. */
    class Hooks
    {
      public:
        virtual ~Hooks() = default;
        /** Before each instruction that the cursor does not expect. Return
         * false to stop without it. */
        virtual bool instruction(Word pc) = 0;
        /** The bytes of an access that needs no more than to be made, or else
         * null. */
        virtual std::uint8_t *reach(VirtAddr address, unsigned size,
                                    bool store) = 0;
        /** Before each other access, with its physical address. */
        virtual void access(PhysAddr address, unsigned size, bool store) = 0;
        virtual PhysAddr mapPage(VirtAddr page, bool fetch) = 0;
        virtual void exception(CauseId cause) = 0;
    };

    Unicorn(Isa isa, PhysicalMemory &memory, Hooks &hooks, Cursor &cursor);
    ~Unicorn();
    Unicorn(const Unicorn &) = delete;
    Unicorn &operator=(const Unicorn &) = delete;

    void run(Word pc);
    void flushTlb();
    void forgetCode();
    /** The address of the last access that went Unicorn's own way. */
    static inline VirtAddr lastAsked{};
    /** It has been told to stop between two instructions. */
    static inline bool leaving = false;
    /** Hooks::reach, for the instance that is running. */
    static std::uint8_t *reach(Word address, unsigned size, bool store)
    {
        try {
            return running->hooks.reach(VirtAddr{address}, size, store);
        } catch (const std::exception &) {
            return nullptr; // the slow way will meet it again
        }
    }

    uc_engine *engine() const { return uc; }
    Word gpr(unsigned number) const;
    void setGpr(unsigned number, Word value);
    Word threadPointer() const { return read(guest.threadPointer); }
    void setThreadPointer(Word value) { write(guest.threadPointer, value); }

    /** All but the PC and the engine's registers, which Unicorn lacks. */
    void save(Registers &registers) const;
    void load(const Registers &registers);
    /** What a signal's frame shows of any thread's saved registers. */
    UserState userState(const Registers &registers);
    void setUserState(Registers &registers, const UserState &state);
    const Archive::Bytes &initialRest() const { return initialContext; }
    /** In an access's hook: the state from which its instruction can start
     * again. */
    void mark();
    void rollBack();

  private:
    Word read(int reg) const;
    void write(int reg, Word value);
    void addHooks();
    /** Visits each of the state's registers, by Unicorn's name for it, while
     * `registers` are loaded. It saves them again. */
    template <typename State, typename Visit>
    void visitState(Registers &registers, State &state, Visit visit);

    static void leaveSlice(Word pc, void *self);
    template <typename Body>
    static void guard(void *self, Body body);

    static inline Unicorn *running = nullptr;

    const GuestIsa &guest;
    Hooks &hooks;
    Cursor &cursor;
    uc_engine *uc = nullptr;
    uc_context *context = nullptr;
    std::vector<std::uint8_t> initialContext;
    std::exception_ptr thrown;
    Word markedFlags = 0;
};

} // namespace xpc

#endif // XPC_EMBEDDED_UNICORN_HH
