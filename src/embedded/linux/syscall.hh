#ifndef XPC_EMBEDDED_LINUX_SYSCALL_HH
#define XPC_EMBEDDED_LINUX_SYSCALL_HH

#include "embedded/linux/process.hh"
#include "sim/xpc/convention.hh"
#include "sim/xpc/kernel.hh"
#include "sim/xpc/linux_numbers.hh"

namespace xpc
{

/** Ends a system call at once, with this errno. */
struct SyscallError : std::exception
{
    explicit SyscallError(int number) : number(number) {}

    int number;
};

/** A system call in progress. Its helpers throw SyscallError. */
struct Syscall
{
    using Result = std::int64_t;

    struct Handler
    {
        SyscallNumbers numbers;
        Result (*run)(Syscall &call);
    };

    /** Run the call that `registers` ask for, and leave its result there. */
    void run();

    void copy(Word address, void *host, Word size, Access access) const;
    std::string string(Word address) const;
    /** The host's descriptor for the guest's. */
    int file(Word descriptor) const;

    template <typename T>
    T read(Word address) const
    {
        T value{};
        copy(address, &value, sizeof(T), Access::Load);
        return value;
    }

    template <typename T>
    Result write(Word address, T value) const
    {
        copy(address, &value, sizeof(T), Access::Store);
        return 0;
    }

    Isa isa;
    LinuxProcess &process;
    Registers &registers;
    Word nanoseconds;
    unsigned cores;
    Kernel &kernel;
    CoreId core;
    Arguments args{};
};

const std::vector<Syscall::Handler> &fileSyscalls();
const std::vector<Syscall::Handler> &memorySyscalls();
const std::vector<Syscall::Handler> &systemSyscalls();

} // namespace xpc

#endif // XPC_EMBEDDED_LINUX_SYSCALL_HH
