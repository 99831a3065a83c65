#include "embedded/timing/in_order/front_end.hh"

namespace xpc
{

void
FrontEnd::fetchLine(Word address, PhysAddr physical, Cycle start)
{
    line = address;
    frame = physical;
    const Cycle took = informant.ask(
        {Question::Kind::Fetch, 0, false, 0, 0, 0, address, physical, start});
    fetchFree = lineArrival = start + took + 1;
}

void
FrontEnd::enterLine(Word address, PhysAddr physical)
{
    const Cycle start = std::max(fetchFree, roomAt);
    roomAt = line == NoLine ? 0 : fetched.time;
    fetchLine(address, physical, start);
}

void
FrontEnd::enterLines(Word pc, PhysAddr physical)
{
    const Word first = pc & -lineBytes, last = (next - 1) & -lineBytes;
    if (first != last && first != line)
        enterLine(first, physical + (first - pc));
    enterLine(last, physical + (last - pc));
}

void
FrontEnd::changeStream(Cycle heard, Cycle consumed)
{
    for (const Cycle room : {roomAt, consumed}) {
        const Cycle start = std::max(fetchFree, room);
        if (line == NoLine || start >= heard)
            break;
        // The next page's frame is not known here, so that line is taken to
        // hit.
        if ((line + lineBytes) % PageBytes == 0)
            fetchFree = start + hitCycles + 1;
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
    const auto packets = static_cast<unsigned>(
        std::min<Word>((line + lineBytes - next) / 8, Buffered));
    const Cycle consumed =
        std::max(fetched.time + packets,
                 issuedAt[(decoded.count + packets - Buffered) % Kept]);
    changeStream(time + 1, consumed);
}

Cycle
FrontEnd::transfer(Packing &packing)
{
    bool streaming = line != NoLine;
    packing.number(streaming);
    packing.time(fetchFree);
    if (streaming) {
        packing.number(line);
        packing.number(frame);
        packing.number(next);
        packing.time(roomAt, fetchFree);
        packing.time(fetched.time);
        packing.number(fetched.full);
        packing.time(lineArrival, fetched.time);
    } else { // the next line comes after fetchFree
        line = NoLine;
        roomAt = lineArrival = 0;
        packing.time(fetched.time, fetchFree);
        fetched.full = true;
    }
    packing.time(decoded.time, fetched.time);
    decoded.full |= decoded.time == fetched.time;
    packing.number(decoded.full);
    for (Word age = 0; age < InOrderShape::DecodeBuffer; ++age)
        packing.time(decodedAt[(fetched.count - age) % Kept], fetched.time);
    for (Word age = 0; age <= Buffered; ++age)
        packing.time(issuedAt[(decoded.count - age) % Kept], fetched.time);
    return decoded.time + 1;
}

} // namespace xpc
