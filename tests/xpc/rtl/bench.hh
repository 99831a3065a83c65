#ifndef XPC_TESTS_XPC_RTL_BENCH_HH
#define XPC_TESTS_XPC_RTL_BENCH_HH

#include <map>
#include <memory>
#include <random>
#include <string>

#include "mem/xpc_engine/core/types.hh"

namespace xpc
{

using Pins = std::map<std::string, Word>;

/** Drives one design of benches.sv, and holds it to the C++ model. */
class Bench
{
  public:
    Bench(std::string name, Pins &pins);
    virtual ~Bench() = default;

    /** The pins are as just before a clock's edge. It sets the inputs for the
     * next cycle, and says whether it has more to do. */
    virtual bool edge() = 0;
    /** Prints the tallies, as a line of JSON. */
    void report() const;

  protected:
    Word below(Word bound) { return random() % bound; }
    bool chance(Word percent) { return below(100) < percent; }
    Word oneOf(std::initializer_list<Word> some)
    {
        return some.begin()[below(some.size())];
    }
    /** Ends the program unless they are equal. */
    void expect(const std::string &what, Word found, Word wanted) const;

    const std::string name;
    Pins &pins;
    /** Seeded from $XPC_SEED. */
    std::mt19937_64 random;
    std::map<std::string, Word> tallies;
};

std::unique_ptr<Bench> makeEngineBench(const std::string &name, Pins &pins);
std::unique_ptr<Bench> makeAplBench(const std::string &name, Pins &pins);

} // namespace xpc

#endif // XPC_TESTS_XPC_RTL_BENCH_HH
