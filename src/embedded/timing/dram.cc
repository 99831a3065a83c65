#include "embedded/timing/dram.hh"

#include <cmath>
#include <map>
#include <utility>

namespace xpc
{

namespace
{

constexpr unsigned WritesInBatch = 16;
constexpr double WriteToReadNs = 7.5;
/** Channels take turns by so many bytes. */
constexpr Word StripeBytes = 128;

struct DramTiming
{
    double casNs, activateNs, prechargeNs, nsPer64Bytes;
    Word rowBytes, banks;
    /** The controller closes a row once it has moved so many bytes. */
    Word bytesWhileOpen;
    double refreshNs, betweenRefreshesNs;
};

} // anonymous namespace

Dram::Dram(const Settings &settings)
{
    static const std::map<std::string, DramTiming> types{
        {"LPDDR3_1600_1x32", {15, 18, 18, 10, 4096, 8, 512, 130, 3900}},
        {"DDR3_1600_8x8", {13.75, 13.75, 13.75, 5, 8192, 16, 1024, 260, 7800}},
        {"DDR3_2133_8x8",
         {13.09, 13.09, 13.09, 3.752, 8192, 16, 1024, 260, 7800}},
        {"DDR4_2400_8x8",
         {14.16, 14.16, 14.16, 3.332, 8192, 32, 1024, 350, 7800}},
        {"DDR5_4400_4x8",
         {14.545, 14.545, 14.545, 3.632, 1024, 32, 0, 295, 3900}},
        {"DDR5_6400_4x8",
         {14.375, 14.375, 14.375, 2.496, 1024, 32, 0, 295, 3900}},
    };
    const DramTiming &type = types.at(settings.text("memory.type"));
    const Word line = settings.number("line_size");
    const auto cycles = [hz = settings.number("clock")](double ns) {
        return static_cast<Cycle>(
            std::ceil(ns * 1e-9 * static_cast<double>(hz)));
    };
    const double moving = type.nsPer64Bytes * static_cast<double>(line) / 64;
    // Each read pays the mean wait for a refresh, so that its phase moves
    // nothing.
    const double away = type.prechargeNs + type.refreshNs,
                 refreshing = away / type.betweenRefreshesNs * away / 2;
    const double hit = static_cast<double>(settings.number("memory.latency")) +
                       type.casNs + moving + refreshing;
    rowHit = cycles(hit);
    activate = cycles(type.activateNs);
    precharge = cycles(type.prechargeNs);
    burst = cycles(moving);
    turnaround = cycles(WriteToReadNs + type.casNs);
    linesWhileOpen = type.bytesWhileOpen / line;
    stripeLines = StripeBytes / line;
    channels.assign(settings.number("memory.channels"),
                    {std::vector<Bank>(type.banks)});
    rowLines = type.rowBytes / line * channels.size();
}

Cycle
Dram::Channel::occupy(Cycle start, Cycle length)
{
    for (bool moved = true; std::exchange(moved, false);) {
        for (const auto &[begin, end] : taken) {
            if (start < end && begin < start + length) {
                start = end;
                moved = true;
            }
        }
    }
    taken[uses++ % taken.size()] = {start, start + length};
    return start + length;
}

Cycle
Dram::open(Word line)
{
    const Word row = line / rowLines;
    std::vector<Bank> &banks = channelOf(line).banks;
    Bank &bank = banks[row % banks.size()];
    if (bank.linesLeft != 0 && bank.row == row) {
        --bank.linesLeft;
        return 0;
    }
    const bool was_open = bank.linesLeft != 0;
    bank = {row, std::max<Word>(linesWhileOpen, 1) - 1};
    return activate + (was_open ? precharge : 0);
}

Cycle
Dram::read(Word line, Cycle start)
{
    return channelOf(line).occupy(start + rowHit + open(line) - burst, burst);
}

// The controller saves up writes, and reads wait while it makes a batch of
// them.
void
Dram::write(Word line, Cycle time)
{
    Channel &channel = channelOf(line);
    if (++channel.queuedWrites % WritesInBatch == 0)
        channel.occupy(time + rowHit,
                       open(line) + WritesInBatch * burst + turnaround);
}

} // namespace xpc
