#ifndef XPC_EMBEDDED_TIMING_PREDICTION_TAGE_HH
#define XPC_EMBEDDED_TIMING_PREDICTION_TAGE_HH

#include <array>

#include "embedded/timing/prediction/tournament.hh"

namespace xpc
{

/** Seznec and Michaud's predictor, at the size of gem5's: tagged tables over
 * ever longer histories, of which the longest that matches decides. */
class Tage
{
  public:
    Tage();

    /** As Tournament's. */
    bool resolve(Word address, Word, bool taken);
    void pass(Word address, Word) { extend(address, true); }

  private:
    static constexpr unsigned Tables = 7, IndexBits = 9;
    /** One for each table, and one to fill the host's vector. */
    using Lanes = std::array<std::uint16_t, Tables + 1>;

    struct Entry
    {
        std::uint16_t tag = 0;
        /** From -4 to 3. It is taken from 0 up. */
        std::int8_t counter = 0;
        std::uint8_t useful = 0;
    };

    /** Each table's history, folded onto a few bits. */
    struct Folded
    {
        Lanes value{};
        /** The bit past the last, and where the oldest direction lies. */
        Lanes top{}, oldest{};

        void shift(std::uint16_t newest, const Lanes &leaving);
    };

    void allocate(unsigned from, const Lanes &places, const Lanes &tags,
                  bool taken);
    void extend(Word address, bool taken);

    TwoBitCounters base{8192};
    std::array<std::array<Entry, 1 << IndexBits>, Tables> tables{};
    Folded forIndex, forTag, forShiftedTag;
    /** All ones for taken. They wrap around with `newest`. */
    std::array<std::uint16_t, 256> directions{};
    std::uint8_t newest = 0;
    /** A bit of each recent branch's address. */
    std::uint16_t path = 0;
    /** From 0 up, a new entry is trusted less than the next match. */
    int doubtsNew = 0;
    Word resolved = 0;
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_PREDICTION_TAGE_HH
