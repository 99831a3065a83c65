#ifndef XPC_SIM_UNITS_CODOMS_ASSEMBLER_HH
#define XPC_SIM_UNITS_CODOMS_ASSEMBLER_HH

#include <functional>
#include <memory>
#include <vector>

#include "mem/xpc_engine/core/abi.h"
#include "mem/xpc_engine/isa/convention.hh"
#include "mem/xpc_engine/units/codoms/abi.h"

namespace xpc::dipc
{

/** The few instructions that proxies need, on any ISA. Registers count as
 * in Convention. */
class Assembler
{
  public:
    using R = unsigned;
    enum class Label : std::uint8_t
    {
    };
    /** Unsigned. */
    enum class If : std::uint8_t
    {
        Equal,
        NotEqual,
        Below,
        BelowOrEqual,
        Above,
        AboveOrEqual
    };

    /** How an ISA's C functions use registers, and which ones are left for us.
     */
    struct Abi
    {
        std::vector<R> arguments, results, preserved;
        /** Every general register but the stack pointer. */
        std::vector<R> all;
        unsigned vectors;
        /** Operands on the way in and on the way out, and three more, which
         * may be arguments. */
        R callOperand, returnOperand;
        std::array<R, 3> pointers;
        R stackPointer;
        /** What a call pushes. */
        int returnBytes;
    };

    /** A static object of this type gives an ISA its assembler. */
    struct Maker
    {
        using Make = std::unique_ptr<Assembler> (*)();
        Maker(Isa isa, Make make);
    };

    static std::unique_ptr<Assembler> of(Isa isa);
    /** Runs `body` twice, so that it may use a label before binding it. */
    static std::unique_ptr<Assembler>
    assemble(Isa isa, Word origin,
             const std::function<void(Assembler &)> &body);
    virtual ~Assembler() = default;

    virtual const Abi &abi() const = 0;
    R aux() const { return conventionOf(isa).roles[raw(Gpr::Aux)]; }
    R third() const { return conventionOf(isa).roles[raw(Gpr::Caller)]; }

    Label label();
    void bind(Label label) { places[raw(label)] = origin + bytes.size(); }
    Word addressOf(Label label) const { return places[raw(label)]; }
    /** The code, filled with traps to a multiple of `alignment`. */
    std::vector<std::uint8_t> finish(Word alignment);
    /** A word of data. Nothing may fall into it. */
    void reserveWord(Label label);

    virtual void load(R to, R base, int offset) = 0;
    virtual void store(R from, R base, int offset) = 0;
    /** `a` must not be the base. */
    virtual void loadPair(R a, R b, R base, int offset);
    virtual void storePair(R a, R b, R base, int offset);
    virtual void set(R to, Word value) = 0;
    virtual void setAddress(R to, Label label) = 0;
    /** Only these two, and an access's base, may name the stack pointer. */
    virtual void add(R to, R from, int value) = 0;
    void move(R to, R from) { add(to, from, 0); }
    virtual void addWords(R to, R base, R index) = 0;
    virtual void subtract(R from, R amount) = 0;
    virtual void keepLowBits(R to, R from, unsigned bits) = 0;

    virtual void branch(R a, If condition, R b, Label target) = 0;
    virtual void branchIfZero(R value, bool zero, Label target) = 0;
    virtual void jump(Label target) = 0;
    virtual void call(R target) = 0;
    virtual void peekReturnAddress(R to) = 0;
    /** As a function does, so that the return-address predictor stays in step.
     */
    virtual void returnTo(R address) = 0;
    virtual void trap() = 0;
    virtual void syscall(Word number) = 0;
    virtual void engine(unsigned opcode, R operand) = 0;

    virtual void readThreadPointer(R to) = 0;
    virtual void writeThreadPointer(R from) = 0;
    /** They count from the first that a C function takes. */
    virtual void zeroVector(unsigned number) = 0;
    /** Those that a C function must preserve. */
    virtual void moveVectors(bool save, R base, int offset) {}
    /** The floating-point modes are kept in a word. These may spoil the word
     * after it, and the registers `a` and `b`. */
    struct Modes
    {
        R base;
        int offset;
        R a, b;
    };
    virtual void saveModes(const Modes &at) = 0;
    virtual void loadModes(const Modes &at) = 0;
    virtual void resetModes(const Modes &at) = 0;
    /** Both look at the saved ones. */
    virtual void branchUnlessDefault(const Modes &at, Label target) = 0;
    virtual void branchUnlessCurrent(const Modes &at, Label target) = 0;
    /** Only x86's branchIfZero changes flags, and only it has a flag that C
     * relies on. */
    virtual void pushFlags() {}
    virtual void popFlags() {}
    virtual void clearDirection() {}
    virtual void emptyX87Stack() {}

  protected:
    explicit Assembler(Isa isa) : isa(isa) {}

    /**
     * Before each instruction; returns its address. A caller may enter at any
     * aligned address, so every one but the first must hold a trap, which the
     * code jumps over.
     */
    Word next();
    bool isBound(Label label) const { return addressOf(label) != origin; }
    void put(Word value, unsigned size);

  private:
    void trapUntil(Word size);

    Isa isa;
    Word origin = 0;
    std::vector<std::uint8_t> bytes;
    std::vector<Word> places;
    std::size_t labels = 0;
    bool padding = false;
};

} // namespace xpc::dipc

#endif // XPC_SIM_UNITS_CODOMS_ASSEMBLER_HH
