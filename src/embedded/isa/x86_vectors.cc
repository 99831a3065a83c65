// gem5 holds an x86 vector as two registers, and works on each by itself. It
// moves one on an integer unit.

#include "embedded/isa/x86_vectors.hh"

#include <fnmatch.h>

#include <sstream>

namespace xpc
{

namespace
{

/**
 * Steps are a target, `=` for a move or `~` for the floating-point unit, and
 * sources. Each reads its target too.
 *
 * l and h are the first operand's halves, and L and H the second's, wherever
 * that is. t is a temporary, and r the general registers and flags.
 */
struct Form
{
    /** A shell pattern. */
    const char *names;
    const char *steps;
    /** For a move to or from memory, the halves. */
    const char *moved = "";
};

const Form &
formOf(const char *mnemonic)
{
    // The first that fits is taken.
    static const Form forms[] = {
        {"@(mov[au]p?|movdq?|movnt*|lddqu)", "l=L h=H", "lh"},
        {"movs[sd]", "l=L", "l"},
        {"mov[dq]", "l~L h=", "l"},
        {"movlp?", "", "l"},
        {"movhp?", "", "h"},
        {"movhlps", "l=H"},
        {"@(movlhps|unpcklpd|punpcklqdq)", "h=L"},
        {"@(unpckhpd|punpckhqdq)", "l=h h=H"},
        {"movddup", "h=L l=L"},
        {"*unpckl*", "h~lL l~L"},
        {"*unpckh*", "l~hH h~H"},
        {"@(shuf*|pack*)", "t~lh h~LH l=t"},
        {"pshuf[db]", "t~LH h~LH l=t"},
        {"pshuflw", "l~L"},
        {"pshufhw", "h~H"},
        {"*movmsk*", "r= r~L r~H"},
        {"*extr*", "r~L r~H"},
        {"cvtsi2*", "t~L l~t"},
        {"cvt*2si", "t~L r~t"},
        {"cvt*2pd", "h~L l~L"},
        {"cvt*pd2*", "l~L l~H h="},
        {"?(u)comi*", "r~lL"},
        {"f?(i)st*", "l~L", "l"},
        {"@([!p]*s[sd]|f*)", "l~L"},
        {"*", "l~L h~H"},
    };
    return *std::find_if(
        std::begin(forms), std::end(forms), [&](const Form &form) {
            return fnmatch(form.names, mnemonic, FNM_EXTMATCH) == 0;
        });
}

class VectorSplitter
{
  public:
    VectorSplitter(const Disassembly &from, const cs_x86_op *memory,
                   const Sources &address, Op &op)
        : from(from), detail(from.insn.detail->x86), memory(memory),
          address(address), op(op), form(formOf(from.insn.mnemonic))
    {}

    void split()
    {
        const std::string_view moved = form.moved;
        if (memory && !moved.empty())
            return move(moved);
        const std::string_view steps = form.steps;
        for (const char half : {'L', 'H'}) {
            if (memory && steps.find(half) != steps.npos &&
                (half == 'L' || memory->size > 8))
                access(Work::Load, half, half == 'H' ? 8 : 0);
        }
        if (from.is({"movd", "movq"}) && isGeneral(0))
            return step("r~L");
        std::istringstream words(form.steps);
        for (std::string word; words >> word;)
            step(word);
    }

  private:
    static constexpr unsigned FirstHigh = 16, Xmms = 16;

    bool isGeneral(unsigned operand) const
    {
        return slotOf(operand).value_or(slot::Vector) < slot::Vector;
    }

    std::optional<unsigned> slotOf(unsigned operand) const
    {
        const cs_x86_op &found = detail.operands[operand];
        if (operand >= detail.op_count || found.type != X86_OP_REG ||
            from.slots[found.reg] < 0)
            return {};
        return from.slots[found.reg];
    }

    /** x86 has 16 general registers, so the next 16 slots are free for the
     * high halves. x87's whole stack has one slot. */
    unsigned place(char name) const
    {
        const bool high = name == 'h' || name == 'H',
                   second = name == 'L' || name == 'H';
        if (name == 't')
            return slot::Value + 2;
        if (name == 'r')
            return isGeneral(0) ? slotOf(0).value_or(0) : slot::Flags;
        if (second && memory == &detail.operands[from.is({"f"}) ? 0 : 1] &&
            !*form.moved)
            return high ? slot::Value : slot::Temporary;
        const unsigned whole =
            slotOf(second).value_or(slotOf(0).value_or(slot::Vector + Xmms));
        return high && whole - slot::Vector < Xmms
                   ? whole - slot::Vector + FirstHigh
                   : whole;
    }

    void step(std::string_view text)
    {
        const unsigned target = place(text[0]);
        Sources reads;
        if (text.size() > 2 && text[0] != 't')
            reads.add(target);
        for (const char source : text.substr(2))
            reads.add(place(source));
        const Work unit = from.is({"f"}) ? Work::Float : Work::Vector;
        op.add(text[1] == '~' ? unit : Work::Alu, reads, {target});
    }

    void access(Work work, char half, unsigned offset)
    {
        MicroOp &micro =
            work == Work::Store
                ? op.add(work, Sources(address).addAll(Sources{place(half)}))
                : op.add(work, address, {place(half)});
        micro.size = std::min<unsigned>(memory->size, 8);
        micro.offset = offset;
    }

    void move(std::string_view halves)
    {
        const bool stores = memory == &detail.operands[0];
        if (!stores && from.is({"movs", "movd", "movq"}) &&
            halves.size() == 1) {
            step("h=");
            if (from.is({"movss"}))
                step("l=");
        }
        for (unsigned i = 0; i < halves.size(); ++i) {
            const char source = halves[i] == 'l' ? 'L' : 'H';
            access(stores ? Work::Store : Work::Load,
                   stores ? source : halves[i], 8 * i);
        }
    }

    const Disassembly &from;
    const cs_x86 &detail;
    const cs_x86_op *const memory;
    const Sources &address;
    Op &op;
    const Form &form;
};

} // anonymous namespace

void
splitX86Vector(const Disassembly &from, const cs_x86_op *memory,
               const Sources &address, Op &op)
{
    VectorSplitter(from, memory, address, op).split();
}

} // namespace xpc
