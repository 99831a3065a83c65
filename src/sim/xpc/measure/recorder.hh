#ifndef XPC_SIM_MEASURE_RECORDER_HH
#define XPC_SIM_MEASURE_RECORDER_HH

#include <deque>

#include "mem/xpc_engine/core/program.hh"
#include "mem/xpc_engine/isa/convention.hh"
#include "sim/xpc/measure/call_tree.hh"
#include "sim/xpc/measure/fault_report.hh"
#include "sim/xpc/measure/marks.hh"
#include "sim/xpc/measure/sampler.hh"
#include "sim/xpc/measure/timeline.hh"

namespace xpc
{

struct JobOutcome
{
    int status;
    std::string failure;
    std::deque<FaultReport> crashes;
    std::vector<std::string> processNames;
};

/** An instruction that has just retired. */
struct Retirement
{
    ProcessId process;
    Word pc;
    Cycle cycle;
    /** If it is one of the engine's. */
    const Program *program = nullptr;
    /** Only under Linux, where `process` does not tell it. */
    std::optional<Member> member{};
    /** If it is reported late: the cycles of the walks that have ended since,
     * which the next instruction has waited for. */
    Cycle walkedSince = 0;
};

/**
 * Measures regions. The cycles between two retirements go to the part of
 * the later instruction, but for those spent waiting for a price or walking
 * page tables, and the refill after one of the engine's instructions or a
 * kernel's, which is theirs. So the parts always add up to the whole.
 */
class Recorder
{
  public:
    Recorder(const Settings &settings, Simulator &simulator,
             KernelMemory &memory, const std::vector<Hart> &harts,
             const std::deque<Bill> &bills);

    /** If not, the simulator need not report retirements. */
    bool enabled() const { return log.enabled(); }

    /** A count of the simulator's own, to be reported with every region. */
    Word &counter(const std::string &name) { return extraCounters[name]; }

    void declareMarks(ProcessId process, VirtAddr begin, VirtAddr end);

    void retire(CoreId core, const Retirement &retirement);

    /** The same for an ordinary instruction that counts just as the one before
     * it did. If it may not, this does nothing and returns false. */
    bool retireAsBefore(CoreId core, ProcessId process, Word pc, Cycle cycle)
    {
        CoreState &state = cores[core];
        if (pc - state.usual.begin >= state.usual.size ||
            process != state.process || cycle < state.lastRetirement ||
            (*state.counters)[Counter::WalkCycles] != state.walkCycles ||
            (*state.counters)[Counter::AssumedCycles] != assumed[core] ||
            instructions + 1 >= sampler.due)
            return false;
        state.parts[state.usual.part] +=
            cycle - std::exchange(state.lastRetirement, cycle);
        ++instructions;
        lastPcs[core] = pc;
        return true;
    }
    /** After `retire` of an ordinary one, get ready for that. */
    void expectMore(CoreId core, ProcessId process, Word pc);

    /** Addresses whose ordinary instructions all count alike, and do nothing
     * else. */
    struct Stretch
    {
        Word begin = 0, size = 0;
        PartId part = Part::Other;
    };
    /** Around an ordinary instruction that has just been reported. It may be
     * empty. */
    Stretch stretchAt(CoreId core, ProcessId process, Word pc) const;
    /** Report at once those that have followed it in its stretch. */
    void retireAlike(CoreId core, const Stretch &stretch, Word count,
                     Cycle last, Word last_pc)
    {
        charge(core, last, stretch.part);
        instructions += count;
        lastPcs[core] = last_pc;
    }
    /** If the call tree is enabled, it must hear of each of those alone. */
    void follow(CoreId core, const Retirement &retirement);

    /** An m5op is about to begin a row. */
    void beginTiming(CoreId core);
    /** For the report of a crash: the instruction at `pc` has faulted, after
     * the one at `from`. */
    void noteArrival(Word pc, Word from) { arrivals[pc] = from; }
    Word lastPc(CoreId core) const { return lastPcs[core]; }

    /** Split the open region, if it is this core's. "" is left out. */
    void beginPhase(CoreId core, const std::string &name, Cycle now);
    /** So that it has the whole latency of its last instruction. */
    void endPhaseAtNextRetirement(CoreId core)
    {
        closing = core;
        cores[core].usual = {};
    }

    /** An m5op that isMark(), with the six C argument registers. */
    void mark(CoreId core, ProcessId process, Word function,
              const Arguments &args);
    void beginWork(CoreId core, ProcessId process, const Arguments &args);

    /** The job is to fail. Only the first reason is kept. */
    void misuse(const std::string &what);

    /** The simulator cannot see page walks, so rows are to have no count. */
    void omitWalks(bool omit) { walksUnseen = omit; }
    void forgetMarks()
    {
        marks.clear();
        forgetStretches();
    }

    void beginJob(unsigned number);
    /** Returns whether the job passed. */
    bool endJob(JobOutcome outcome);

    void transfer(Archive &archive);
    /** After a checkpoint in which assumed cycles came on top of the others.
     * It is told how many each core has had. */
    void absorbAssumedCycles(const std::function<Cycle(CoreId)> &so_far);

    Timeline timeline;
    Functions functions;
    CallTree callTree;
    Sampler sampler;
    /** gem5's own walkers tell of a walk, but not of its reads. */
    bool countsWalkReads = true;

  private:
    struct CoreState
    {
        Cycle lastRetirement = 0;
        Cycle walkCycles = 0;
        /** Whose redirect the next instruction is waiting for, if anyone's. */
        PartId refilling = Part::Other;
        PartCycles parts;
        /** Those of Part::Instruction that were such a wait. */
        Cycle refills = 0;
        /** For retireAsBefore. */
        Stretch usual;
        ProcessId process{};
        const Counters *counters = nullptr;

        void transfer(Archive &archive)
        {
            Word part = raw(refilling);
            archive(lastRetirement, walkCycles, part, parts);
            if (!archive.isFirstFormat())
                archive(refills);
            refilling = static_cast<PartId>(part);
        }
    };

    struct Region
    {
        bool open = false;
        bool tagged = false;
        CoreId core = 0;
        ProcessId process{};
        Arguments args{};
        Tally start;
        /** The current phase, and the totals of all that were seen. */
        std::string phase;
        std::vector<std::pair<std::string, Tally>> phases;
        bool phased = false;

        void transfer(Archive &a)
        {
            a(open, tagged, core, process, args, start, phase, phases, phased);
        }
    };

    /** What a mark of gem5's own has opened. These may overlap. */
    struct Span
    {
        CoreId core = 0;
        Tally start;
        /** A work item's. */
        Word id = 0, thread = 0;
        /** Whether m5_reset_stats began it, and no dump has followed. */
        bool undumped = false;

        void transfer(Archive &a) { a(core, start, id, thread, undumped); }
    };

    void forgetStretches();
    /** Returns the cycles that `part` gets. */
    Cycle charge(CoreId core, Cycle until, PartId part,
                 Cycle walked_since = 0);
    void showOnTimeline(CoreId core, const Retirement &retirement,
                        ProcessId owner, bool stands_in);
    Tally totals(CoreId core, Cycle now);
    void switchPhase(const std::string &next, Cycle now);
    void writeRow(const std::string &name, Word iterations, CoreId core,
                  const Tally &tally);
    void writeSpan(const std::string &name, const Span &span);
    void endWork(const Arguments &args);
    void markStatistics(CoreId core, Word function);
    void endItem(const Arguments &args);
    void finishSpans();
    std::optional<std::string> regionName();

    EventLog log;
    bool walksUnseen = false;
    Simulator &simulator;
    KernelMemory &memory;
    const std::vector<Hart> &harts;
    const std::deque<Bill> &bills;

    std::vector<CoreState> cores;
    /** By core: those of its assumed cycles that have passed. */
    std::vector<Cycle> assumed;
    std::optional<CoreId> closing;
    std::vector<Marks> marks; // by process
    std::map<std::string, Word> extraCounters;
    Word instructions = 0;
    /** What the open spans have yet to get. */
    Sheet sheet;
    const double cyclesPerNanosecond;
    std::vector<Word> lastPcs; // by core
    std::map<Word, Word> arrivals;

    unsigned job = 0;
    Tally jobStart;
    Word rows = 0;
    std::string problem;
    /** A region, or else the outermost work item. */
    Region region;
    std::vector<Span> items;
    /** Since the statistics were last reset, and as it was before that. */
    Span statistics, beforeReset;
    Word dumps = 0;
    /** The next dump is the one that closes a region. */
    bool regionDumps = false;
    bool inJob = false;
};

} // namespace xpc

#endif // XPC_SIM_MEASURE_RECORDER_HH
