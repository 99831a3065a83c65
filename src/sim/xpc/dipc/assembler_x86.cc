#include "sim/xpc/dipc/assembler.hh"

namespace xpc::dipc
{

namespace
{

constexpr Assembler::R Rax = 0, Rcx = 1, Rdx = 2, Rbx = 3, Rsp = 4, Rbp = 5,
                       Rsi = 6, Rdi = 7;

class X86 : public Assembler
{
  public:
    X86() : Assembler(Isa::X86) {}

    const Abi &abi() const override
    {
        static const Abi abi{
            {Rdi, Rsi, Rdx, Rcx, 8, 9},
            {Rax, Rdx},
            {Rbx, Rbp, 12, 13, 14, 15},
            {0, 1, 2, 3, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
            16,
            Rax,
            Rsi,
            {9, 8, Rcx},
            Rsp,
            8};
        return abi;
    }

    void load(R to, R base, int offset) override
    {
        memory(0x8b, to, base, offset);
    }
    void store(R from, R base, int offset) override
    {
        memory(0x89, from, base, offset);
    }
    void set(R to, Word value) override
    {
        const bool wide = value >> 32 != 0;
        next();
        if (wide || to >= 8)
            put(0x40 | wide << 3 | to >> 3, 1);
        put(0xb8 | (to & 7), 1);
        put(value, wide ? 8 : 4);
    }
    void setAddress(R to, Label label) override
    {
        const Word end = begin(0x8d, to, 0) + 7;
        put((to & 7) << 3 | 5, 1);
        put(addressOf(label) - end, 4);
    }
    void add(R to, R from, int value) override
    {
        value ? memory(0x8d, to, from, value) : direct(0x8b, to, from);
    }
    void addWords(R to, R base, R index) override
    {
        begin(0x8d, to, base, index);
        put(0x44 | (to & 7) << 3, 1);
        put(0xc0 | (index & 7) << 3 | (base & 7), 2);
    }
    void subtract(R from, R amount) override { direct(0x2b, from, amount); }
    void keepLowBits(R to, R from, unsigned bits) override
    {
        if (to != from)
            move(to, from);
        direct(0x81, 4, to);
        put((Word{1} << bits) - 1, 4);
    }

    void branch(R a, If condition, R b, Label target) override
    {
        constexpr std::array<Word, 6> codes{4, 5, 2, 6, 7, 3};
        direct(0x3b, a, b);
        relative(0x800f | codes[raw(condition)] << 8, 2, target);
    }
    void branchIfZero(R value, bool zero, Label target) override
    {
        direct(0x85, value, value);
        relative(zero ? 0x840f : 0x850f, 2, target);
    }
    void jump(Label target) override { relative(0xe9, 1, target); }
    void call(R target) override { direct(0xff, 2, target); }
    void peekReturnAddress(R to) override { load(to, Rsp, 0); }
    void returnTo(R address) override
    {
        direct(0xff, 6, address); // push
        emit(0xc3, 1);
    }
    void trap() override { emit(0xf4, 1); }
    void syscall(Word number) override
    {
        set(Rax, number);
        emit(0x050f, 2);
    }
    void engine(unsigned opcode, R operand) override
    {
        emit(XPC_X86_WORD(opcode, operand), 4);
    }

    void readThreadPointer(R to) override { engine(XPC_OP_TP_READ, to); }
    void writeThreadPointer(R from) override { engine(XPC_OP_TP_WRITE, from); }
    void zeroVector(unsigned number) override
    {
        next();
        if (number >= 8)
            put(0x45, 1);
        put(0xc0570f | (number & 7) * 9 << 16, 3); // xorps
    }
    void pushFlags() override { emit(0x9c, 1); }
    void popFlags() override { emit(0x9d, 1); }
    void clearDirection() override { emit(0xfc, 1); }

  private:
    void emit(Word code, unsigned size)
    {
        next();
        put(code, size);
    }
    /** REX.W and a one-byte opcode. Returns their address. */
    Word begin(Word opcode, R reg, R base, R index = 0)
    {
        const Word address = next();
        put(0x48 | (reg >> 3) << 2 | (index >> 3) << 1 | base >> 3 |
                opcode << 8,
            2);
        return address;
    }
    void direct(Word opcode, R reg, R other)
    {
        begin(opcode, reg, other);
        put(0xc0 | (reg & 7) << 3 | (other & 7), 1);
    }
    void memory(Word opcode, R reg, R base, int offset)
    {
        const bool near = offset >= -128 && offset < 128;
        begin(opcode, reg, base);
        put((near ? 0x40 : 0x80) | (reg & 7) << 3 | (base & 7), 1);
        if ((base & 7) == Rsp)
            put(0x24, 1);
        put(offset, near ? 1 : 4);
    }
    void relative(Word opcode, unsigned size, Label target)
    {
        const Word end = next() + size + 4;
        put(opcode, size);
        put(addressOf(target) - end, 4);
    }
};

} // anonymous namespace

std::unique_ptr<Assembler>
x86Assembler()
{
    return std::make_unique<X86>();
}

} // namespace xpc::dipc
