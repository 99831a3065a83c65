// Clocks, sleeps and timers.

#include <sys/time.h>

#include <ctime>

#include "sim/xpc/syscalls/call.hh"
#include "sim/xpc/syscalls/event_files.hh"

namespace xpc
{

namespace
{

constexpr Answer TicksInSecond = 100;
constexpr std::size_t MaxTimers = 1024;

/** Laid out as struct itimerspec. */
struct Setting
{
    Timespec period, first;
};

Clock
processClock(ProcessId process)
{
    return {Clock::Kind::Process, raw(process)};
}

Clock
clockOf(Call &c, int id)
{
    // A negative id holds a pid, or with this bit a tid; 0 is the caller's.
    constexpr int OfThread = 4;
    const int whose = id < 0 ? ~(id >> 3) : 0;
    Thread *thread = whose ? c.os.threadWith(whose) : &c.thread;
    require(thread && id <= CLOCK_TAI, EINVAL);
    if (id == CLOCK_THREAD_CPUTIME_ID || (id < 0 && id & OfThread))
        return {Clock::Kind::Thread, thread->id};
    if (id == CLOCK_PROCESS_CPUTIME_ID || id < 0)
        return processClock(thread->home);
    return {};
}

Timespec
inMicroseconds(Timespec time)
{
    return {time.seconds, time.nanoseconds / 1000};
}

Answer
getTime(Call &c)
{
    const Clock clock = clockOf(c, c.integer(0));
    return c.write(c.args[1],
                   c.os.clocks.timeOf(clock, c.os.clocks.read(clock)));
}

Answer
sleep(Call &c, int id, bool absolute, Word asked, Word left)
{
    const Clocks &clocks = c.os.clocks;
    if (clockOf(c, id).kind != Clock::Kind::Wall)
        return c.unsupported("a sleep by a clock of CPU time");
    if (!c.again) {
        const auto time = c.read<Timespec>(asked);
        c.waitUntil(absolute ? clocks.readingAt({}, time)
                             : c.now() + clocks.cyclesIn(time));
    }
    if (c.timeIsUp())
        return 0;
    if (c.interrupted && !absolute)
        c.writeIfAsked(left,
                       clocks.lengthOf(*c.thread.posix.wait.until - c.now()));
    return Call::Wait;
}

Answer
times(Call &c)
{
    const auto ticks = [&](Clock clock) {
        const Timespec time = c.os.clocks.lengthOf(c.os.clocks.read(clock));
        return time.seconds * TicksInSecond +
               time.nanoseconds / (Billion / TicksInSecond);
    };
    c.writeIfAsked(c.args[0],
                   std::array<Answer, 4>{ticks(processClock(c.thread.home))});
    return ticks({});
}

Answer
usage(Call &c)
{
    const int who = c.integer(0);
    require(who >= RUSAGE_CHILDREN && who <= RUSAGE_THREAD, EINVAL);
    std::array<Answer, 18> fields{};
    if (who != RUSAGE_CHILDREN) {
        const Clock clock =
            clockOf(c, who == RUSAGE_SELF ? CLOCK_PROCESS_CPUTIME_ID
                                          : CLOCK_THREAD_CPUTIME_ID);
        const Timespec time =
            inMicroseconds(c.os.clocks.lengthOf(c.os.clocks.read(clock)));
        fields = {time.seconds, time.nanoseconds, 0, 0,
                  static_cast<Answer>(c.space.peakPages() * PageBytes / 1024)};
    }
    return c.write(c.args[1], fields);
}

Setting
settingOf(Call &c, Timer timer)
{
    const Clocks &clocks = c.os.clocks;
    const Cycle now = clocks.read(timer.clock);
    timer.expiries(now);
    return {clocks.lengthOf(timer.period),
            clocks.lengthOf(timer.next.value_or(now) - now)};
}

/** Returns the setting before. */
Setting
set(Call &c, Timer &timer, const Setting &setting, bool absolute)
{
    const Clocks &clocks = c.os.clocks;
    const Setting old = settingOf(c, timer);
    const Cycle first = clocks.cyclesIn(setting.first);
    timer.period = clocks.cyclesIn(setting.period);
    timer.next = absolute ? clocks.readingAt(timer.clock, setting.first)
                          : clocks.read(timer.clock) + first;
    if (first == 0)
        timer.next.reset();
    return old;
}

Timer &
intervalTimer(Call &c, int which)
{
    constexpr std::array Numbers{SIGALRM, SIGVTALRM, SIGPROF};
    require(which >= ITIMER_REAL && which <= ITIMER_PROF, EINVAL);
    const Clock clock =
        which == ITIMER_REAL ? Clock{} : processClock(c.process.id);
    return c.task.timers
        .try_emplace(-1 - which,
                     SignalTimer{{clock}, {Numbers[which], SI_KERNEL}})
        .first->second.timer;
}

Answer
writeInterval(Call &c, Word to, const Setting &setting)
{
    return c.writeIfAsked(to, Setting{inMicroseconds(setting.period),
                                      inMicroseconds(setting.first)});
}

Answer
setInterval(Call &c)
{
    auto setting = c.args[1] ? c.read<Setting>(c.args[1]) : Setting{};
    for (Timespec *time : {&setting.period, &setting.first}) {
        require(static_cast<Word>(time->nanoseconds) < Billion / 1000, EINVAL);
        time->nanoseconds *= 1000;
    }
    return writeInterval(
        c, c.args[2], set(c, intervalTimer(c, c.integer(0)), setting, false));
}

Answer
alarm(Call &c)
{
    const Timespec left = set(c, intervalTimer(c, ITIMER_REAL),
                              {{}, {static_cast<unsigned>(c.args[0])}}, false)
                              .first;
    return left.seconds +
           (left.nanoseconds >= (left.seconds ? Billion / 2 : 1));
}

Answer
createTimer(Call &c)
{
    struct Event
    {
        Word value;
        int signal, notify, tid;
    };
    auto &timers = c.task.timers;
    require(timers.size() < MaxTimers, EAGAIN);
    const int id =
        timers.empty() ? 0 : std::max(timers.rbegin()->first + 1, 0);
    const auto event = c.args[1] ? c.read<Event>(c.args[1])
                                 : Event{static_cast<Word>(id), SIGALRM};
    SignalTimer timer{{clockOf(c, c.integer(0))},
                      {0, SI_TIMER, static_cast<Word>(id), event.value}};
    if (event.notify != SIGEV_NONE) {
        require(event.signal >= 1 && event.signal <= MaxSignal, EINVAL);
        timer.signal.number = event.signal;
    }
    if (event.notify == SIGEV_THREAD_ID) {
        require(c.os.threadWith(event.tid), EINVAL);
        timer.tid = event.tid;
    }
    c.write(c.args[2], id);
    timers[id] = timer;
    return 0;
}

SignalTimer &
timerOf(Call &c)
{
    require(c.integer(0) >= 0 && c.task.timers.count(c.integer(0)), EINVAL);
    return c.task.timers[c.integer(0)];
}

/** For timer_settime and timerfd_settime, whose arguments are alike. */
Answer
setFromArguments(Call &c, Timer &timer)
{
    return c.writeIfAsked(c.args[3], set(c, timer, c.read<Setting>(c.args[2]),
                                         c.args[1] & TIMER_ABSTIME));
}

Answer
createTimerFile(Call &c)
{
    require(clockOf(c, c.integer(0)).kind == Clock::Kind::Wall, EINVAL);
    const auto file = std::make_shared<TimerFile>();
    c.os.timerFiles.emplace_back(file);
    return c.install(file, c.args[1]);
}

} // anonymous namespace

Call::Rows
timeCalls()
{
    using C = Call &;
    return {
        {{113, 228}, getTime},
        {{114, 229}, // clock_getres
         [](C c) {
             clockOf(c, c.integer(0));
             return c.writeIfAsked(c.args[1], Timespec{0, 1});
         }},
        {{169, 96}, // gettimeofday
         [](C c) {
             c.writeIfAsked(c.args[0],
                            inMicroseconds(c.os.clocks.timeOfDay()));
             return c.writeIfAsked(c.args[1], Word{0});
         }},
        {{NotHere, 201}, // time
         [](C c) {
             const Answer seconds = c.os.clocks.timeOfDay().seconds;
             c.writeIfAsked(c.args[0], seconds);
             return seconds;
         }},
        {{112, 227}, [](C) -> Answer { return -EPERM; }}, // clock_settime
        {{153, 100}, times},
        {{165, 98}, usage},
        {{101, 35},
         [](C c) {
             return sleep(c, CLOCK_MONOTONIC, false, c.args[0], c.args[1]);
         }},
        {{115, 230},
         [](C c) {
             return sleep(c, c.integer(0), c.args[1] & TIMER_ABSTIME,
                          c.args[2], c.args[3]);
         }},
        {{NotHere, 37}, alarm},
        {{103, 38}, setInterval},
        {{102, 36}, // getitimer
         [](C c) {
             return writeInterval(
                 c, c.args[1], settingOf(c, intervalTimer(c, c.integer(0))));
         }},
        {{107, 222}, createTimer},
        {{110, 223},
         [](C c) { return setFromArguments(c, timerOf(c).timer); }},
        {{108, 224},
         [](C c) {
             return c.write(c.args[1], settingOf(c, timerOf(c).timer));
         }},
        {{109, 225},
         [](C c) { return static_cast<Answer>(timerOf(c).overrun); }},
        {{111, 226}, // timer_delete
         [](C c) -> Answer {
             timerOf(c);
             c.task.timers.erase(c.integer(0));
             return 0;
         }},
        {{85, 283}, createTimerFile},
        {{86, 286},
         [](C c) {
             auto &file = c.fileOf<TimerFile>(c.args[0], EINVAL);
             file.unread = 0;
             return setFromArguments(c, file.timer);
         }},
        {{87, 287},
         [](C c) {
             const auto &file = c.fileOf<TimerFile>(c.args[0], EINVAL);
             return c.write(c.args[1], settingOf(c, file.timer));
         }},
    };
}

} // namespace xpc
