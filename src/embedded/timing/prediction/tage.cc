#include "embedded/timing/prediction/tage.hh"

#include <algorithm>

namespace xpc
{

namespace
{

constexpr std::array<std::uint16_t, 8> HistoryLengths{5,  9,  15,  25,
                                                      44, 76, 130, 1};
constexpr std::array<std::uint16_t, 8> TagBits{9, 9, 10, 10, 11, 11, 12, 2};
/** A table takes as much of the path as of the directions. */
constexpr std::array<std::uint16_t, 8> PathMasks{
    0x1f, 0x1ff, 0x7fff, 0xffff, 0xffff, 0xffff, 0xffff};
/** Odd, so that each table spreads a path in its own way. */
constexpr std::array<std::uint16_t, 8> Spreads{0x9e37, 0x79b9, 0x7f4b, 0x7c15,
                                               0xf39d, 0xc061, 0x5ced};
constexpr Word AgeingPeriod = 1 << 18;

template <typename Counter>
void
nudge(Counter &counter, bool up, int least, int most)
{
    counter = std::clamp(counter + (up ? 1 : -1), least, most);
}

} // anonymous namespace

Tage::Tage()
{
    for (unsigned lane = 0; lane <= Tables; ++lane) {
        const auto size = [&](Folded &folded, unsigned bits) {
            folded.top[lane] = 1 << bits;
            folded.oldest[lane] = 1 << HistoryLengths[lane] % bits;
        };
        size(forIndex, IndexBits);
        size(forTag, TagBits[lane]);
        size(forShiftedTag, TagBits[lane] - 1);
    }
}

inline void
Tage::Folded::shift(std::uint16_t newest, const Lanes &leaving)
{
    Lanes next;
    for (unsigned lane = 0; lane <= Tables; ++lane) {
        const std::uint16_t wide =
            (value[lane] << 1 | newest) ^ (leaving[lane] & oldest[lane]);
        const std::uint16_t carried = wide & top[lane];
        next[lane] = wide ^ carried ^ (carried != 0);
    }
    value = next;
}

void
Tage::extend(Word address, bool taken)
{
    directions[++newest] = -static_cast<int>(taken);
    Lanes leaving;
    for (unsigned lane = 0; lane <= Tables; ++lane)
        leaving[lane] = directions[(newest - HistoryLengths[lane]) & 0xff];
    for (Folded *folded : {&forIndex, &forTag, &forShiftedTag})
        folded->shift(taken, leaving);
    path = path << 1 | (address & 1);
}

// One of the next three tables is tried first, the nearer more often.
void
Tage::allocate(unsigned from, const Lanes &places, const Lanes &tags,
               bool taken)
{
    const Word chance = resolved * 0x9e3779b97f4a7c15 >> 62;
    const unsigned first =
        std::min<unsigned>(from + (chance >= 2) + (chance == 3), Tables - 1);
    bool any_spare = false;
    for (unsigned table = from; table < Tables; ++table)
        any_spare |= tables[table][places[table]].useful == 0;
    for (unsigned table = first; table < Tables; ++table) {
        Entry &entry = tables[table][places[table]];
        if (entry.useful == 0 || !any_spare) {
            entry = {tags[table], static_cast<std::int8_t>(taken ? 0 : -1)};
            return;
        }
    }
}

bool
Tage::resolve(Word address, Word, bool taken)
{
    const std::uint16_t low = address, mixed = address ^ address >> 6;
    Lanes places, tags;
    for (unsigned lane = 0; lane <= Tables; ++lane) {
        const std::uint16_t spread =
            static_cast<unsigned>(path & PathMasks[lane]) * Spreads[lane];
        places[lane] =
            (mixed ^ forIndex.value[lane] ^ spread >> (16 - IndexBits)) %
            (1 << IndexBits);
        tags[lane] =
            (low ^ forTag.value[lane] ^ forShiftedTag.value[lane] << 1) &
            (forTag.top[lane] - 1);
    }
    Entry *longest = nullptr, *second = nullptr;
    unsigned longer = 0;
    for (unsigned table = 0; table < Tables; ++table) {
        if (Entry &entry = tables[table][places[table]];
            entry.tag == tags[table]) {
            second = longest;
            longest = &entry;
            longer = table + 1;
        }
    }

    const bool other = second ? second->counter >= 0 : base.at(address);
    const bool own = longest ? longest->counter >= 0 : other;
    const bool fresh =
        longest && (longest->counter == 0 || longest->counter == -1);
    const bool prediction = fresh && doubtsNew >= 0 ? other : own;

    if (fresh && own != other)
        nudge(doubtsNew, other == taken, -8, 7);
    if (prediction != taken && longer < Tables && !(fresh && own == taken))
        allocate(longer, places, tags, taken);
    if (!longest || longest->useful == 0)
        second ? nudge(second->counter, taken, -4, 3)
               : base.train(address, taken);
    if (longest) {
        nudge(longest->counter, taken, -4, 3);
        if (prediction != other)
            nudge(longest->useful, prediction == taken, 0, 3);
    }
    if (++resolved % AgeingPeriod == 0) {
        for (auto &table : tables) {
            for (Entry &entry : table)
                entry.useful >>= 1;
        }
    }
    extend(address, taken);
    return prediction;
}

} // namespace xpc
