#ifndef XPC_SIM_ISA_TRANSCENDENTAL_HH
#define XPC_SIM_ISA_TRANSCENDENTAL_HH

// The x87's functions and constants, to about 120 bits and yet to be rounded.
// Processors differ among themselves in a result's last bit.

#include "sim/xpc/isa/soft_float.hh"

namespace xpc::soft
{

const Real &pi();
/** The natural logarithms of 2 and of 10. */
const Real &ln2();
const Real &ln10();

/** For x from -1 to 1. */
Real powerOfTwoLessOne(const Real &x);
/** For a finite x above 0. */
Real binaryLogarithm(const Real &x);
/** That of 1 + x, for a finite x above -1. */
Real binaryLogarithmOfOnePlus(const Real &x);
/** The angle of a point that has no NaN. */
Real angleOf(const Real &x, const Real &y);

struct SineAndCosine
{
    Real sine, cosine;
};
/** For a magnitude below 2^63. It is reduced by a pi of 66 bits, as the x87
 * does it. */
SineAndCosine sineAndCosine(const Real &x);

} // namespace xpc::soft

#endif // XPC_SIM_ISA_TRANSCENDENTAL_HH
