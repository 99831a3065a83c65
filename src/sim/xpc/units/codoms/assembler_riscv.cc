#include <stdexcept>
#include <utility>

#include "mem/xpc_engine/isa/riscv.hh"
#include "sim/xpc/units/codoms/assembler.hh"

namespace xpc::dipc
{

namespace
{

class Riscv : public Assembler
{
  public:
    Riscv() : Assembler(Isa::Riscv) {}

    /** A system call's number spoils a7, so that is one of the pointers, which
     * a proxy keeps for its callee. */
    const Abi &abi() const override
    {
        using namespace riscv::gpr;
        static const Abi abi = [] {
            std::vector<R> all{Ra, Gp};
            for (R number = T0; number <= T6; ++number)
                all.push_back(number);
            return Abi{{10, 11, 12, 13, 14, 15, 16, 17},
                       {A0, A1},
                       {Gp, 8, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27},
                       all,
                       32,
                       T1,
                       T1,
                       {T0, T2, A7},
                       Sp,
                       0};
        }();
        return abi;
    }

    void load(R to, R base, int offset) override
    {
        reach(base, offset);
        immediate(Ld, to, base, offset);
    }
    void store(R from, R base, int offset) override
    {
        reach(base, offset);
        emit(stored(Sd, from, base, offset));
    }

    void set(R to, Word value) override
    {
        const int low = lowPart(value);
        const Word high = (value - low) >> 12;
        if (high == 0)
            return immediate(Addi, to, Zero, low);
        if (high >> 19 == 0) {
            emit(Lui | to << 7 | high << 12);
        } else {
            const int zeros = __builtin_ctzll(high);
            set(to, high >> zeros);
            immediate(Slli, to, to, 12 + zeros);
        }
        if (low)
            immediate(Addi, to, to, low);
    }
    void setAddress(R to, Label label) override
    {
        const Word distance = addressOf(label) - next();
        put(Auipc | to << 7 | (distance - lowPart(distance)), 4);
        immediate(Addi, to, to, lowPart(distance));
    }
    void add(R to, R from, int value) override
    {
        reach(from, value);
        immediate(Addi, to, from, value);
    }
    void addWords(R to, R base, R index) override
    {
        immediate(Slli, Scratch, index, 3);
        emit(0x33 | to << 7 | base << 15 | Scratch << 20);
    }
    void subtract(R from, R amount) override
    {
        emit(0x40000033 | from << 7 | from << 15 | amount << 20);
    }
    void keepLowBits(R to, R from, unsigned bits) override
    {
        if (bits < 12)
            return immediate(Andi, to, from, (1 << bits) - 1);
        immediate(Slli, to, from, 64 - static_cast<int>(bits));
        immediate(Srli, to, to, 64 - static_cast<int>(bits));
    }

    void branch(R a, If condition, R b, Label target) override
    {
        constexpr std::array<Word, 6> codes{0, 1, 6, 7, 6, 7};
        if (condition == If::BelowOrEqual || condition == If::Above)
            std::swap(a, b);
        const Word far = addressOf(target) - next();
        if (isBound(target) && far + 0x1000 >= 0x2000)
            throw std::logic_error("a proxy is too long for its branches");
        put(0x63 | codes[raw(condition)] << 12 | a << 15 | b << 20 |
                (far & 0x1e) << 7 | (far >> 11 & 1) << 7 |
                (far >> 5 & 0x3f) << 25 | (far >> 12 & 1) << 31,
            4);
    }
    void branchIfZero(R value, bool zero, Label target) override
    {
        branch(value, zero ? If::Equal : If::NotEqual, Zero, target);
    }
    void jump(Label target) override
    {
        const Word far = addressOf(target) - next();
        put(0x6f | (far & 0xff000) | (far >> 11 & 1) << 20 |
                (far & 0x7fe) << 20 | (far >> 20 & 1) << 31,
            4);
    }
    void call(R target) override { immediate(Jalr, Link, target, 0); }
    void peekReturnAddress(R to) override { move(to, Link); }
    void returnTo(R address) override
    {
        move(Link, address);
        immediate(Jalr, Zero, Link, 0);
    }
    void trap() override { emit(0); }
    void syscall(Word number) override
    {
        set(riscv::gpr::A7, number);
        emit(0x73);
    }
    void engine(unsigned opcode, R operand) override
    {
        emit(XPC_RISCV_WORD(Word{opcode}, Word{operand}));
    }

    void readThreadPointer(R to) override { move(to, riscv::gpr::Tp); }
    void writeThreadPointer(R from) override { move(riscv::gpr::Tp, from); }
    void zeroVector(unsigned number) override
    {
        emit(0xf2000053 | (number + 10) % 32 << 7);
    }
    void moveVectors(bool save, R base, int offset) override
    {
        for (const R saved : {8, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27}) {
            save ? emit(stored(Fsd, saved, base, offset))
                 : immediate(Fld, saved, base, offset);
            offset += 8;
        }
    }

    void saveModes(const Modes &at) override
    {
        emit(ReadFrm | at.a << 7);
        store(at.a, at.base, at.offset);
    }
    void loadModes(const Modes &at) override
    {
        load(at.a, at.base, at.offset);
        emit(WriteFrm | at.a << 15);
    }
    void resetModes(const Modes &) override { emit(WriteFrm); }
    void branchUnlessDefault(const Modes &at, Label target) override
    {
        load(at.a, at.base, at.offset);
        branchIfZero(at.a, false, target);
    }
    void branchUnlessCurrent(const Modes &at, Label target) override
    {
        emit(ReadFrm | at.b << 7);
        load(at.a, at.base, at.offset);
        branch(at.a, If::NotEqual, at.b, target);
    }

  private:
    static constexpr R Zero = 0, Link = riscv::gpr::Ra,
                       Scratch = riscv::gpr::T4;
    static constexpr Word Addi = 0x13, Slli = 0x1013, Srli = 0x5013,
                          Andi = 0x7013, Lui = 0x37, Auipc = 0x17, Jalr = 0x67,
                          Ld = 0x3003, Sd = 0x3023, Fld = 0x3007, Fsd = 0x3027,
                          ReadFrm = 0x202073, WriteFrm = 0x201073;

    /** Its low 12 bits, with their sign. */
    static int lowPart(Word value)
    {
        return static_cast<int>((value + 0x800) & 0xfff) - 0x800;
    }
    static Word stored(Word form, R data, R base, Word offset)
    {
        return form | (offset & 31) << 7 | base << 15 | data << 20 |
               offset >> 5 << 25;
    }

    void emit(Word word)
    {
        next();
        put(word, 4);
    }
    void immediate(Word form, R to, R from, int value)
    {
        emit(form | to << 7 | from << 15 | static_cast<Word>(value) << 20);
    }
    /** Brings an offset within 12 bits, by another base. */
    void reach(R &base, int &offset)
    {
        constexpr int Most = 2047;
        for (; offset > Most; offset -= Most)
            immediate(Addi, Scratch, std::exchange(base, Scratch), Most);
    }
};

const Assembler::Maker riscvMaker(Isa::Riscv,
                                  []() -> std::unique_ptr<Assembler> {
                                      return std::make_unique<Riscv>();
                                  });

} // anonymous namespace

} // namespace xpc::dipc
