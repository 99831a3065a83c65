// eventfd, timerfd and epoll.

#ifndef XPC_SIM_SYSCALLS_EVENT_FILES_HH
#define XPC_SIM_SYSCALLS_EVENT_FILES_HH

#include "sim/xpc/syscalls/clocks.hh"
#include "sim/xpc/syscalls/file.hh"

namespace xpc
{

class CounterFile final : public File
{
  public:
    Kind kind() const override { return Kind::Counter; }
    std::string name() const override { return "anon_inode:[eventfd]"; }

    Answer read(Call &call, char *to, Word most) override;
    Answer write(Call &call, std::string_view bytes) override;
    unsigned events(Cycle now) override;
    Word news() const override { return writes; }

    void transfer(Archive &a) override { a(flags, value, semaphore, writes); }

    Word value = 0;
    bool semaphore = false;

  private:
    Word writes = 0;
};

class TimerFile final : public File
{
  public:
    Kind kind() const override { return Kind::Timer; }
    std::string name() const override { return "anon_inode:[timerfd]"; }

    Answer read(Call &call, char *to, Word most) override;
    unsigned events(Cycle now) override;
    Word news() const override { return total; }

    void transfer(Archive &a) override { a(flags, timer, unread, total); }

    Timer timer;
    Word unread = 0;

  private:
    Word total = 0;
};

class Epoll final : public File
{
  public:
    struct Interest
    {
        /** Returns the events to report. */
        unsigned due(Cycle now) const;

        void transfer(Archive &a) { a(file, wanted, data, reported); }

        std::weak_ptr<File> file;
        /** None once a one-shot has fired. */
        unsigned wanted = 0;
        Word data = 0;
        /** The file's news when it was last reported. */
        std::optional<Word> reported;
    };

    Kind kind() const override { return Kind::Epoll; }
    std::string name() const override { return "anon_inode:[eventpoll]"; }

    unsigned events(Cycle now) override;
    Word news() const override;
    /** Whether it is a file, or watches it through any others. */
    bool reaches(const File &other) const;

    void transfer(Archive &a) override { a(flags, interests, last); }

    std::map<int, Interest> interests; // by descriptor
    /** The last that was reported, so that each gets its turn. */
    int last = -1;
};

} // namespace xpc

#endif // XPC_SIM_SYSCALLS_EVENT_FILES_HH
