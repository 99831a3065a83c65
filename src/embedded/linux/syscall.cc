#include "embedded/linux/syscall.hh"

#include <cerrno>
#include <climits>
#include <iostream>
#include <set>

namespace xpc
{

namespace
{

Syscall::Result
dispatch(Syscall &call, Word number)
{
    for (const auto *table :
         {&fileSyscalls(), &memorySyscalls(), &systemSyscalls()}) {
        for (const Syscall::Handler &handler : *table) {
            if (handler.numbers.matches(call.isa, number))
                return handler.run(call);
        }
    }
    static std::set<Word> reported;
    if (reported.insert(number).second) {
        std::cerr << "warn: xpc: system call " << number
                  << " is not emulated, and fails with ENOSYS\n";
    }
    return -ENOSYS;
}

} // anonymous namespace

void
Syscall::run()
{
    const Convention &convention = conventionOf(isa);
    for (std::size_t i = 0; i < args.size(); ++i)
        args[i] = registers.gprs[convention.syscallArguments[i]];
    Result result = 0;
    try {
        const Word number = registers.gprs[convention.syscallNumber];
        const auto done =
            kernel.beforeLinuxCall(registers.engine, number, args);
        result = done ? *done
                      : kernel.afterLinuxCall(registers.engine, number, args,
                                              dispatch(*this, number));
    } catch (const SyscallError &error) {
        result = -error.number;
    }
    registers.gprs[convention.result] = result;
}

void
Syscall::copy(Word address, void *host, Word size, Access access) const
{
    const bool copied =
        registers.engine[Reg::Space]
            ? kernel.copyFor(core, registers.pc, VirtAddr{address}, host, size,
                             access)
            : process.space.copy(address, host, size, access,
                                 RelaySegment::of(registers.engine));
    if (!copied)
        throw SyscallError{EFAULT};
}

std::string
Syscall::string(Word address) const
{
    std::string text;
    while (const char c = read<char>(address + text.size())) {
        text += c;
        if (text.size() == PATH_MAX)
            throw SyscallError{ENAMETOOLONG};
    }
    return text;
}

int
Syscall::file(Word descriptor) const
{
    const auto found = process.files.find(static_cast<int>(descriptor));
    if (found == process.files.end())
        throw SyscallError{EBADF};
    return found->second;
}

} // namespace xpc
