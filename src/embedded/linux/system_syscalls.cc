// Time, identity and limits, and the calls that gem5 too lets pass unheeded.

#include <cerrno>

#include "embedded/linux/syscall.hh"

namespace xpc
{

namespace
{

using Result = Syscall::Result;
using Pair = std::array<Word, 2>;

constexpr Word None = SyscallNumbers::None;
constexpr Word Billion = 1000000000;

template <Result Value>
Result
always(Syscall &)
{
    return Value;
}

Pair
timeOfDay(const Syscall &c, Word unit_ns)
{
    return {EpochSeconds + c.nanoseconds / Billion,
            c.nanoseconds % Billion / unit_ns};
}

Result
seconds(Syscall &c)
{
    const Word now = timeOfDay(c, 1)[0];
    if (c.args[0])
        c.write(c.args[0], now);
    return static_cast<Result>(now);
}

Result
clockTicks(Syscall &c)
{
    const Word ticks = c.nanoseconds / (Billion / 100);
    if (c.args[0])
        c.write(c.args[0], std::array<Word, 4>{ticks});
    return static_cast<Result>(ticks);
}

Result
usage(Syscall &c)
{
    return c.write(c.args[1],
                   std::array<Word, 18>{c.nanoseconds / Billion,
                                        c.nanoseconds % Billion / 1000});
}

Result
systemName(Syscall &c)
{
    const std::array<std::string, 6> texts{"Linux", "xpc", "5.1.0", "#1",
                                           c.isa == Isa::Arm ? "aarch64"
                                                             : "x86_64"};
    std::array<std::array<char, 65>, 6> fields{};
    for (std::size_t i = 0; i < texts.size(); ++i)
        texts[i].copy(fields[i].data(), fields[i].size());
    return c.write(c.args[0], fields);
}

Result
limit(Syscall &c, Word resource, Word to)
{
    constexpr Word Stack = 3, OpenFiles = 7;
    const Word most = resource == Stack       ? Word{8} << 20
                      : resource == OpenFiles ? 1024
                                              : ~Word{0};
    return to ? c.write(to, Pair{most, most}) : 0;
}

Result
randomBytes(Syscall &c)
{
    for (Word i = 0; i < c.args[1]; ++i)
        c.write(c.args[0] + i, static_cast<std::uint8_t>(c.process.random()));
    return static_cast<Result>(c.args[1]);
}

Result
affinity(Syscall &c)
{
    c.write(c.args[2], (Word{1} << c.cores) - 1);
    return sizeof(Word);
}

Result
archControl(Syscall &c)
{
    constexpr Word SetFs = 0x1002, GetFs = 0x1003;
    if (c.args[0] == GetFs)
        return c.write(c.args[1], c.registers.threadPointer);
    if (c.args[0] != SetFs)
        return -EINVAL;
    c.registers.threadPointer = c.args[1];
    return 0;
}

} // anonymous namespace

const std::vector<Syscall::Handler> &
systemSyscalls()
{
    using C = Syscall &;
    static const std::vector<Syscall::Handler> table{
        {{113, 228}, [](C c) { return c.write(c.args[1], timeOfDay(c, 1)); }},
        {{114, 229},
         [](C c) { return c.args[1] ? c.write(c.args[1], Pair{0, 1}) : 0; }},
        {{169, 96},
         [](C c) { return c.write(c.args[0], timeOfDay(c, 1000)); }},
        {{None, 201}, seconds},
        {{153, 100}, clockTicks},
        {{165, 98}, usage},
        {{160, 63}, systemName},
        {{163, 97}, [](C c) { return limit(c, c.args[0], c.args[1]); }},
        {{261, 302}, [](C c) { return limit(c, c.args[1], c.args[3]); }},
        {{278, 318}, randomBytes},
        {{123, 204}, affinity},
        {{None, 158}, archControl},
        {{172, 39},
         [](C c) { return static_cast<Result>(c.process.launch.spec.pid); }},
        {{173, 110}, always<0>},       // getppid
        {{174, 102}, always<0>},       // getuid
        {{175, 107}, always<0>},       // geteuid
        {{176, 104}, always<0>},       // getgid
        {{177, 108}, always<0>},       // getegid
        {{166, 95}, always<022>},      // umask
        {MprotectCall, always<0>},     // mprotect
        {{233, 28}, always<0>},        // madvise
        {{132, 131}, always<0>},       // sigaltstack
        {{134, 13}, always<0>},        // rt_sigaction
        {{135, 14}, always<0>},        // rt_sigprocmask
        {{101, 35}, always<0>},        // nanosleep
        {{115, 230}, always<0>},       // clock_nanosleep
        {{99, 273}, always<0>},        // set_robust_list
        {{293, 334}, always<-ENOSYS>}, // rseq
        {{291, 332}, always<-ENOSYS>}, // statx, for which libc has a fallback
    };
    return table;
}

} // namespace xpc
