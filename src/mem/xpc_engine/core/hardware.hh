#ifndef XPC_ENGINE_CORE_HARDWARE_HH
#define XPC_ENGINE_CORE_HARDWARE_HH

// The door by which a unit's hardware joins both simulators.

#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <type_traits>

#include "mem/xpc_engine/core/faults.hh"
#include "mem/xpc_engine/core/page_attributes.hh"
#include "mem/xpc_engine/core/registers.hh"
#include "mem/xpc_engine/core/settings.hh"
#include "mem/xpc_engine/isa/convention.hh"

namespace xpc
{

class Hart;

/** Addresses that a unit translates itself, with no page table and no TLB. */
struct Window
{
    VirtAddr virt{};
    PhysAddr phys{};
    Word length = 0;
    bool readable = false, writable = false;

    bool touches(VirtAddr address, Word size) const
    {
        const Word offset = raw(address) - raw(virt);
        return length != 0 && (offset < length || -offset < size);
    }
    /** Whether every byte is inside, with the right that it needs. */
    bool allows(VirtAddr address, Word size, Access access) const
    {
        const Word offset = raw(address) - raw(virt);
        const bool right = access == Access::Load
                               ? readable
                               : access == Access::Store && writable;
        return right && offset < length && size <= length - offset;
    }
    PhysAddr translate(VirtAddr address) const
    {
        return phys + (raw(address) - raw(virt));
    }
};

/** An access by the instruction at `pc`. */
struct Use
{
    enum class By : std::uint8_t
    {
        Program,
        /** A step of one of the engine's instructions. */
        Engine,
        /** A system call, on the program's behalf. */
        Kernel,
        /** A prefetch or a debugger, which nothing checks. */
        Nobody,
    };

    /** Its first byte on each of the one or two pages that it touches. */
    std::array<Word, 2> pages() const
    {
        return {address, std::max(address, (address + size - 1) & -PageBytes)};
    }

    Word pc, address, size;
    Access access;
    By by = By::Program;
};

struct Verdict
{
    std::optional<Exception> denial;
    /** Other renamed registers might have given another answer. If an older
     * instruction has yet to write them, the access goes ahead, and is checked
     * again as that one retires. */
    bool provisional = false;
    /** To be counted once it is acted on. */
    std::optional<CounterId> counter;
    /** The cycles for which it is held back. */
    std::uint16_t delay = 0;
};

/** What a page walk reads, each once the one before has come. */
struct WalkReads
{
    Word read(PhysAddr address)
    {
        addresses.push_back(address);
        return memory(address);
    }

    std::function<Word(PhysAddr)> memory;
    std::vector<PhysAddr> addresses{};
};

/** Groups of Hardware's hooks. */
namespace Hook
{
constexpr unsigned Translates = 1, ChecksData = 2, ChecksFlow = 4,
                   NestsWalks = 8;
/** The thread is in the global address space, where the unit's checks take the
 * place of the pages' own rights. */
constexpr unsigned SharesSpace = 16;
} // namespace Hook

/**
 * A unit's hardware: its state for all cores, and its hooks. A hook may be
 * asked on a mispredicted path, unless it takes a Hart that it can change.
 */
class Hardware
{
  public:
    virtual ~Hardware() = default;

    /** The groups that apply to a thread. The others cost it nothing. This is
     * asked again after each of the engine's instructions, and each trap. */
    virtual unsigned hooks(const EngineRegisters &) const { return 0; }

    /** Translates: a window that the bytes touch. */
    virtual std::optional<Window> windowAt(const EngineRegisters &, VirtAddr,
                                           Word size) const
    {
        return {};
    }

    /** ChecksData: a load or a store that no window has taken. */
    virtual Verdict check(const Hart &, const EngineRegisters &,
                          const Use &) const
    {
        return {};
    }

    /** ChecksFlow: whether an instruction that reaches the end of its page may
     * be decoded. If not, it is an invalid fetch. */
    virtual bool admits(const Hart &, Word pc, Word length, bool syscall) const
    {
        return true;
    }
    /** ChecksFlow: the instruction at `pc` has retired, and the next lies on
     * another page. `arrive` follows. */
    virtual void depart(Hart &, Word pc) {}
    /** ChecksFlow: between two instructions, as Reg::Arriving has asked. */
    virtual Verdict arrive(Hart &, Word pc) { return {}; }

    /** NestsWalks: a page walk begins. Returns the cycles that it takes more.
     */
    virtual Cycle walk(Hart &) { return 0; }
    /** NestsWalks: where a descriptor lies, or at last the page, by a second
     * level of tables. `top` is set for the root's. It decides only timing. */
    virtual PhysAddr locate(const Hart &, WalkReads &, PhysAddr address,
                            bool top) const
    {
        return address;
    }

    /** Send a fault to code of the guest's own, in syscall emulation. */
    virtual bool takeFault(Hart &, const Exception &, Word &pc,
                           Word &stack_pointer)
    {
        return false;
    }
    /** Whether user code at an address may use privileged instructions. */
    virtual bool privileges(const Hart &, Word pc) const { return false; }
    /** Under Linux, the driver has sent a work item. Returns whether its tag
     * is this unit's. */
    virtual bool hear(Hart &, Word tag, Word argument) { return false; }

    /** Attributes by process, which the kernel is to keep in step with munmap
     * and mremap. */
    virtual PageAttributes *pageAttributes() { return nullptr; }

    /** For a timeline: what tells the running thread from others, and the
     * depth of its calls. */
    virtual std::optional<std::pair<Word, Word>> chainOf(const Hart &) const
    {
        return {};
    }

    /** Whether a kernel has set it up. Until one has, a checkpoint of Linux
     * suits any values of the parameters. */
    virtual bool inUse(const Hart &) const { return false; }
    /** The parameters that a restored run must keep. */
    virtual std::vector<std::string> shape() const { return {}; }
    virtual void transfer(Archive &) {}
};

/** Hardware that adds bits to each page of a process. They follow munmap and
 * mremap, and go into checkpoints. */
struct PagedHardware : Hardware
{
    Word bitsAt(const EngineRegisters &regs, Word address) const
    {
        return pages.bitsAt(regs[Reg::Root], address);
    }

    PageAttributes *pageAttributes() override { return &pages; }
    void transfer(Archive &archive) override { archive(pages); }

    PageAttributes pages;
};

/** The list of one side of the units, in which each type has its place. */
template <typename Base, typename Context>
struct UnitList
{
    struct Entry
    {
        const char *name;
        std::unique_ptr<Base> (*make)(Context &);
    };
    static std::vector<Entry> &entries()
    {
        static std::vector<Entry> all;
        return all;
    }
    template <typename T>
    static inline std::size_t place = 0;

    /** A static object of this type adds to the list. */
    template <typename T>
    struct Declared
    {
        explicit Declared(const char *name)
        {
            for (const Entry &entry : entries()) {
                if (std::string_view(entry.name) == name)
                    throw std::logic_error(std::string("the unit ") + name +
                                           " is declared twice");
            }
            place<T> = entries().size();
            entries().push_back({name, make});
        }

        static std::unique_ptr<Base> make(Context &context)
        {
            if constexpr (std::is_constructible_v<T, Context &>)
                return std::make_unique<T>(context);
            else
                return std::make_unique<T>();
        }
    };

    explicit UnitList(Context &context)
    {
        for (const Entry &entry : entries())
            all.push_back(entry.make(context));
    }

    template <typename T>
    T &get() const
    {
        return static_cast<T &>(*all[place<T>]);
    }

    /** Each under its name. One that the checkpoint lacks stays as new. */
    void transfer(Archive &archive)
    {
        Archive::Names names;
        for (const Entry &entry : entries())
            names.emplace_back(entry.name);
        for (const std::size_t index : archive.placesOf("unit", names))
            all[index]->transfer(archive);
    }

    std::vector<std::unique_ptr<Base>> all;
};

using HardwareList = UnitList<Hardware, const Settings>;
/** T is made from the Settings, if it takes them. */
template <typename T>
using DeclaredHardware = HardwareList::Declared<T>;

/** A static object of this type gives xget something to say of the machine. */
struct Fact
{
    using Value = std::function<Word(const Settings &)>;
    Fact(unsigned number, const Value &value);
};

/** A static object of this type sets bits in what the ISA tells a program of
 * its extensions. On x86, `word` is four times cpuid's leaf, plus 0 for EAX to
 * 3 for EDX. */
struct Feature
{
    Feature(Isa isa, Word word, std::uint32_t bits);
    static std::uint32_t bitsOf(Isa isa, Word word);
};

} // namespace xpc

#endif // XPC_ENGINE_CORE_HARDWARE_HH
