#ifndef XPC_SIM_ISA_X87_UNIT_HH
#define XPC_SIM_ISA_X87_UNIT_HH

#include "sim/xpc/isa/x87.hh"

namespace xpc::x86
{

/** The x87 during one instruction. Registers count from the stack's top. */
class X87Unit : public soft::Unit
{
  public:
    /** The status word. */
    static constexpr unsigned StackFault = 0x40, C0 = 0x100, C1 = 0x200,
                              C2 = 0x400, C3 = 0x4000;

    explicit X87Unit(X87State &state);

    bool isEmpty(unsigned index) const;
    /** An empty register raises a stack fault, and reads as a NaN. */
    soft::Float80 bits(unsigned index);
    soft::Real number(unsigned index);
    void set(unsigned index, const soft::Float80 &value);
    void setRounded(unsigned index, const soft::Real &value,
                    soft::Format format = soft::Extended);
    void push(const soft::Float80 &value);
    void pop();
    void free(unsigned index);
    void rotate(int steps);
    /** Those in `which` take their values from `codes`. */
    void setCodes(unsigned which, unsigned codes);
    /** What the control word asks of sums, products, quotients and roots. */
    soft::Format precision() const;

    soft::Float80 loadExtended(unsigned offset) const;
    void storeExtended(unsigned offset, const soft::Float80 &value);

    // The longer instructions.
    void examine();
    void extract();
    void scale();
    void remainder(bool nearest);
    void exponential();
    void logarithm(bool of_one_plus);
    void arctangent();
    enum class Circular : std::uint8_t
    {
        Sine,
        Cosine,
        Both,
        Tangent
    };
    void circular(Circular which);
    void initialise();
    void loadEnvironment(bool with_registers);
    void storeEnvironment(bool with_registers);

    X87State &state;

  private:
    unsigned physical(unsigned index) const
    {
        return (state.top() + index) % 8;
    }
};

} // namespace xpc::x86

#endif // XPC_SIM_ISA_X87_UNIT_HH
