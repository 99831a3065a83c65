// Random instructions on the RTL and on their C++ definitions. After each,
// the faults, the registers and the memories must be the same.

#include <deque>

#include "../unit/fixtures.hh"
#include "bench.hh"
#include "mem/xpc_engine/core/interpreter.hh"
#include "mem/xpc_engine/instruction_set.hh"
#include "mem/xpc_engine/units/xpc/hardware.hh"

namespace xpc
{

namespace
{

constexpr Word Instructions = 10000, Episode = 50, Depth = 4, Threads = 3;
// Each has bits up to the top of the RTL's 36.
constexpr Word Table = 0x810000000, Caps = 0x920000000, Links = 0xa30000fe0,
               Lists = 0xb40000000, Frames = 0xc00000000, Apart = 0x100000;
constexpr std::array RegisterPins{
    "it.table_base", "it.table_size",  "it.cap",         "it.link",
    "it.link_base",  "it.link_limit",  "it.seg_virtual", "it.seg_physical",
    "it.seg_length", "it.mask_offset", "it.mask_length", "it.seg_list"};

using Memory = std::map<Word, Word>;

Word
wordAt(const Memory &memory, Word address)
{
    const auto found = memory.find(address);
    return found == memory.end() ? 0 : found->second;
}

class EngineBench final : public Bench, Datapath
{
  public:
    EngineBench(const std::string &name, Pins &pins)
        : Bench(name, pins),
          settings(settingsWith(
              {{"xpc.entries", std::to_string(pins.at("Entries"))},
               {"xpc.cap_table", pins.at("CapLevels") ? "radix" : "bitmap"},
               {"xpc.engine_cache", std::to_string(pins.at("CacheLines"))}})),
          config(settings), set(Isa::Arm, settings), chip(settings)
    {
        expect("CapLevels", pins["CapLevels"], config.capabilityLevels());
        for (unsigned number = 0; number < XPC_REGS; ++number)
            hart.regs.values[number] = pins.at(RegisterPins[number]);
    }

    bool edge() override
    {
        ++now;
        serveMemory();
        if (pins["start"] && now == began + 1)
            checkState();
        takeResults();
        if (pins["start"] && pins["done"])
            finish();
        expect("a hang", now - began > 1000, false);
        // Half of the time, the next comes while a record is still on its way.
        const bool quiet = !std::exchange(ended, false) && !pins["draining"];
        if (!pins["start"] &&
            (quiet || (!steady && count % Episode && chance(50))))
            begin(quiet);
        return count < Instructions;
    }

  private:
    std::optional<Exception> access(const Step &step, Word address,
                                    Words &words) override
    {
        for (std::size_t i = 0; i < step.data.size(); ++i) {
            const Word at = address + i * sizeof(Word),
                       old = wordAt(model, at);
            if (step.writes())
                model[at] = words[i];
            words[i] = old;
        }
        modelReads += !step.writes();
        return {};
    }

    void serveMemory()
    {
        if (pins["mem_request"] && pins["mem_ready"]) {
            const Word at = pins["mem_address"], kind = pins["mem_kind"];
            expect("mem_lock", pins["mem_lock"], kind == 2);
            const Word wait = steady ? latency : 1 + below(6);
            answers.emplace_back(now + wait - 1, wordAt(memory, at));
            if (kind == 0)
                ++reads;
            else
                memory[at] = pins["mem_write_data"];
        }
        pins["mem_ready"] = steady || chance(70);
        pins["mem_answer"] = !answers.empty() && answers.front().first <= now;
        pins["mem_read_data"] = random();
        if (pins["mem_answer"]) {
            pins["mem_read_data"] = answers.front().second;
            answers.pop_front();
        }
    }

    /** As the core would, which sees its own registers change. */
    void takeResults()
    {
        for (const std::string result :
             {"operand", "caller", "aux", "stack_pointer", "root", "pc",
              "thread_pointer"}) {
            if (!pins["set_" + result])
                continue;
            results[result] = pins["new_" + result];
            if (result != "operand")
                pins[result] = results[result];
        }
        if (pins["set_caller"])
            results["call_id"] = pins["new_call_id"];
    }

    /** Of the instruction before, and of an access that the segment sees. */
    void checkState()
    {
        for (unsigned number = 0; number < XPC_REGS; ++number)
            expect(RegisterPins[number], pins[RegisterPins[number]],
                   hart.regs.values[number]);
        hart.refresh();
        const VirtAddr address{pins["access_address"]};
        const Word bytes = pins["access_bytes"];
        const auto window = hart.windowAt(address, bytes);
        const Access kind = pins["access_load"]    ? Access::Load
                            : pins["access_store"] ? Access::Store
                                                   : Access::Fetch;
        const bool allowed = window && window->allows(address, bytes, kind);
        expect("relay_touches", pins["relay_touches"], window.has_value());
        expect("relay_allowed", pins["relay_allowed"], allowed);
        if (window && allowed)
            expect("relay_physical", pins["relay_physical"],
                   raw(window->translate(address)));
        ++tallies[allowed ? "translated" : window ? "denied" : "paged"];
    }

    void finish()
    {
        const Word opcode = pins["opcode"], operand = pins["operand"];
        const bool has_cap = hart.regs[Reg::Cap] != 0;
        modelReads = 0;
        const auto outcome = interpret(set[opcode], hart, frame, *this);
        const auto *transfer = std::get_if<Transfer>(&outcome);
        expect("fault", pins["fault"],
               transfer ? 0 : raw(std::get<Exception>(outcome).cause));
        const auto same = [&](const char *what, Word wanted) {
            expect(what, results[what], wanted);
        };
        same("operand", frame.gprs[raw(Gpr::Operand)]);
        same("aux", frame.gprs[raw(Gpr::Aux)]);
        same("caller", frame.gprs[raw(Gpr::Caller)]);
        same("call_id", frame.gprs[raw(Gpr::CallId)]);
        same("stack_pointer", frame.gprs[raw(Gpr::Stack)]);
        same("root", hart.regs[Reg::Root]);
        same("pc", transfer ? transfer->pc : frame.nextPc);
        same("thread_pointer",
             transfer ? transfer->threadPointer : frame.threadPointer);
        if (has_cap && opcode == XPC_OP_XCALL)
            expect("a hit in the engine cache", reads == 0, modelReads == 0);

        ++tallies["fault " + std::to_string(pins["fault"])];
        if (steady && transfer && opcode <= XPC_OP_SEGMASK &&
            operand >> 63 == 0) {
            const bool hit = opcode == XPC_OP_XCALL && reads == 0;
            const auto [known, fresh] =
                tallies.emplace(set[opcode].mnemonic + (hit ? " hit" : "") +
                                    " at " + std::to_string(latency),
                                now - began);
            expect(known->first, now - began, known->second);
        }
        pins["start"] = 0;
        ended = true;
    }

    void poke(Word address, Word value)
    {
        memory[address] = model[address] = value;
    }

    Word anyId()
    {
        const Word size = config.entries;
        return chance(95)
                   ? oneOf({0, 1, 63, 64, size / 2, size - 1})
                   : oneOf({size, 2 * size, Word{1} << 40 | 1, Word{1} << 63});
    }
    Word anyThread() { return chance(97) ? Caps + below(Threads) * Apart : 0; }
    Word anyList() { return chance(90) ? Lists + below(2) * Apart : 0; }
    Word anySlot() { return oneOf({0, 1, XPC_SLOTS - 1}); }
    /** Word 0, 1 or 2 of a segment. */
    Word anySegment(Word field)
    {
        if (field == 2)
            return oneOf({0, 1, 4096, 0xffffffff}) | below(4) << 32;
        return (field ? Frames : XPC_RELAY_WINDOW) + below(Word{1} << 32);
    }

    void permit(Word thread, Word id, bool may)
    {
        Word node = thread;
        const unsigned levels = config.capabilityLevels();
        for (unsigned level = levels; level-- > 0;) {
            const Word at = node + (id >> Config::radixShift(level)) % 64 * 8;
            if (!wordAt(model, at) && !may)
                return;
            if (!wordAt(model, at))
                poke(at, nextNode += 512);
            node = model[at];
        }
        const Word at = node + (levels ? id % 512 : id) / 64 * 8,
                   bit = Word{1} << id % 64;
        poke(at, (wordAt(model, at) & ~bit) | (may ? bit : 0));
    }

    /** As a kernel that forgets to evict would, so that a cached line shows.
     */
    void changeTables()
    {
        const Word id = anyId() % config.entries,
                   entry = Table + id * XPC_ENTRY_BYTES;
        permit(Caps + below(Threads) * Apart, id, chance(90));
        for (const Word field : {XPC_ENTRY_COOKIE, XPC_ENTRY_ROOT,
                                 XPC_ENTRY_PC, XPC_ENTRY_THREAD_POINTER})
            poke(entry + field, random());
        poke(entry + XPC_ENTRY_CAP, anyThread() | chance(90));
        poke(entry + XPC_ENTRY_SEG_LIST, anyList());
        const Word slot =
            Lists + below(2) * Apart + anySlot() * XPC_SLOT_BYTES;
        for (Word field = 0; field < 3; ++field)
            poke(slot + field * sizeof(Word), anySegment(field));
    }

    void spoilRecord()
    {
        const Word field =
            below(XPC_LINK_CAP / sizeof(Word) + 1) * sizeof(Word);
        const Word at = hart.regs[Reg::Link] - XPC_LINK_BYTES + field;
        poke(at, wordAt(model, at) ^
                     Word{1} << (field == XPC_LINK_CAP ? 0 : below(64)));
    }

    Word valueFor(Word number)
    {
        switch (number) {
        case XPC_REG_ENTRY_TABLE: return Table;
        case XPC_REG_ENTRY_TABLE_SIZE: return chance(90) ? config.entries : 64;
        case XPC_REG_CAP: return anyThread();
        case XPC_REG_LINK:
        case XPC_REG_LINK_BASE: return Links;
        case XPC_REG_LINK_LIMIT:
            return Links + Depth * XPC_LINK_BYTES - below(2);
        case XPC_REG_MASK_OFFSET:
        case XPC_REG_MASK_LENGTH: return oneOf({0, 1, 4096});
        case XPC_REG_SEG_LIST: return anyList();
        default: return anySegment(number - XPC_REG_SEG_VIRTUAL);
        }
    }

    struct Chosen
    {
        Word opcode, operand, aux = 0;
    };

    /** An episode begins by writing every register. */
    Chosen choose()
    {
        const Word step = count % Episode, draw = below(100);
        const Word length = hart.regs[Reg::SegLength] & XPC_SEG_LENGTH_BITS;
        if (const Word number = step < XPC_REGS ? step : below(XPC_REGS);
            step < XPC_REGS || draw < 2)
            return {XPC_OP_WRITE + number, valueFor(number)};
        if (draw < 34)
            return {XPC_OP_XCALL, anyId()};
        if (draw < 52)
            return {XPC_OP_XCALL, -anyId()};
        if (draw < 78)
            return {XPC_OP_XRET, 0};
        if (draw < 83)
            return {XPC_OP_SWAPSEG, chance(90)
                                        ? anySlot()
                                        : oneOf({XPC_SLOTS, Word{1} << 32})};
        if (const Word offset = below(length + 2); draw < 92)
            return {XPC_OP_SEGMASK, offset,
                    length - offset + oneOf({0, 0, 1, -Word{1}, -length / 2})};
        if (draw < 96)
            return {XPC_OP_EVICT, anyId(), chance(50) ? anyThread() : 0};
        return {draw < 99 ? XPC_OP_READ + below(16) : oneOf({4, 0x2c, 0x5f}),
                0};
    }

    void begin(bool quiet)
    {
        if (quiet) {
            expect("a difference in memory", memory != model, false);
            for (Word changes = count % Episode ? chance(10) : 4; changes;
                 --changes)
                changeTables();
            if (chance(4))
                spoilRecord();
            if (count % Episode == 0) {
                steady = chance(30);
                latency = 1 + below(4);
            }
        }
        const auto [opcode, operand, aux] = choose();
        frame.privileged = count++ % Episode < XPC_REGS || chance(70);
        frame.gprs = {operand, aux, random(), random(), random()};
        frame.pc = random();
        frame.threadPointer = random();
        hart.regs[Reg::Root] = random();
        results = {{"operand", operand},
                   {"aux", aux},
                   {"caller", frame.gprs[raw(Gpr::Caller)]},
                   {"call_id", frame.gprs[raw(Gpr::CallId)]},
                   {"stack_pointer", frame.gprs[raw(Gpr::Stack)]},
                   {"root", hart.regs[Reg::Root]},
                   {"pc", frame.pc + XPC_INSTRUCTION_BYTES},
                   {"thread_pointer", frame.threadPointer}};
        for (const auto &[pin, value] : results)
            pins[pin] = value;
        pins["next_pc"] = results["pc"];
        pins["opcode"] = opcode;
        pins["privileged"] = frame.privileged;
        pins["start"] = 1;

        const Word length = hart.regs[Reg::SegLength] & XPC_SEG_LENGTH_BITS,
                   kind = below(3);
        pins["access_address"] =
            hart.regs[Reg::SegVirtual] +
            oneOf({0, length, length / 2, Word{1} << 32, Word{1} << 60}) +
            oneOf({0, 1, 8, 9, 64}) * oneOf({1, -Word{1}});
        pins["access_bytes"] = oneOf({1, 8, 64});
        pins["access_load"] = kind == 0;
        pins["access_store"] = kind == 1;
        began = now;
        reads = 0;
    }

    const Settings settings;
    const Config config;
    const InstructionSet set;
    Chip chip;
    Hart &hart = chip.harts.front();
    Frame frame;

    Memory memory, model;
    Word nextNode = Caps + Threads * Apart;
    /** When each is due, and its word. */
    std::deque<std::pair<Word, Word>> answers;
    /** Memory is always ready, and has this latency. Cycles then count. */
    bool steady = false;
    Word latency = 1;

    Word now = 0, began = 0, count = 0, reads = 0, modelReads = 0;
    /** In this cycle, so `draining` cannot tell of it yet. */
    bool ended = false;
    Pins results;
};

} // anonymous namespace

std::unique_ptr<Bench>
makeEngineBench(const std::string &name, Pins &pins)
{
    return std::make_unique<EngineBench>(name, pins);
}

} // namespace xpc
