#include "embedded/timing/front_end.hh"

namespace xpc
{

void
FrontEnd::fetchLine(Word address, PhysAddr physical, Cycle start)
{
    line = address;
    frame = physical;
    fetchFree = lineArrival =
        port.fetch(VirtAddr{address}, physical, start) + 1;
}

inline void
FrontEnd::enterLine(Word address, PhysAddr physical)
{
    const Cycle start = std::max(fetchFree, roomAt);
    roomAt = line == NoLine ? 0 : fetched.time;
    fetchLine(address, physical, start);
}

[[gnu::flatten]] void
FrontEnd::enterLines(Word pc, PhysAddr physical)
{
    const Word first = pc & -lineBytes, last = (next - 1) & -lineBytes;
    if (first != last && first != line)
        enterLine(first, physical + (first - pc));
    enterLine(last, physical + (last - pc));
}

[[gnu::flatten]] void
FrontEnd::changeStream(Cycle heard, Cycle consumed)
{
    for (const Cycle room : {roomAt, consumed}) {
        const Cycle start = std::max(fetchFree, room);
        if (line == NoLine || start >= heard)
            break;
        // The next page's frame is not known here, so that line is taken to
        // hit.
        if ((line + lineBytes) % PageBytes == 0)
            fetchFree = start + port.fetchHitCycles() + 1;
        else
            fetchLine(line + lineBytes, frame + lineBytes, start);
    }
    fetchFree = std::max(fetchFree, heard);
    roomAt = 0;
    line = NoLine;
    fetched.full = true;
}

void
FrontEnd::stray(Word target)
{
    const Word here = line;
    const PhysAddr known = frame + (target - here);
    turn();
    if ((target ^ here) < PageBytes) {
        fetchLine(target & -lineBytes, PhysAddr{raw(known) & -lineBytes},
                  fetchFree);
        fetched.begin(lineArrival);
        next = target;
    }
}

// The wrong path is taken to run straight on, in instructions of four bytes.
void
FrontEnd::redirect(Cycle time)
{
    constexpr unsigned Buffered =
        CoreDescription::DecodeBuffer + CoreDescription::ExecuteBuffer;
    const auto packets = static_cast<unsigned>(
        std::min<Word>((line + lineBytes - next) / 8, Buffered));
    const Cycle consumed =
        std::max(fetched.time + packets,
                 issuedAt[(decoded.count + packets - Buffered) % Kept]);
    changeStream(time + 1, consumed);
}

} // namespace xpc
