// /proc, /sys and the devices that would otherwise show the simulator or its
// host.

#ifndef XPC_SIM_SYSCALLS_OWN_FILES_HH
#define XPC_SIM_SYSCALLS_OWN_FILES_HH

#include <sys/stat.h>

#include "sim/xpc/syscalls/file.hh"

namespace xpc
{

class RandomFile final : public File
{
  public:
    Kind kind() const override { return Kind::Random; }
    std::string name() const override { return "/dev/urandom"; }
    unsigned mode() const override { return S_IFCHR | 0666; }

    Answer read(Call &call, char *to, Word most) override;
    Answer write(Call &, std::string_view bytes) override
    {
        return static_cast<Answer>(bytes.size());
    }
};

/** A directory of ours. */
class Listing final : public File
{
  public:
    Kind kind() const override { return Kind::Listing; }
    std::string name() const override { return path; }
    unsigned mode() const override { return S_IFDIR | 0555; }

    Answer read(Call &, char *, Word) override { return -EISDIR; }
    /** As getdents64 does. */
    std::string list(Word most);

    void transfer(Archive &a) override { a(flags, path, names, position); }

    std::string path;
    std::vector<std::string> names;
    Word position = 0;
};

/** What is at such a path. */
struct OwnEntry
{
    /** For a link, where it leads. */
    std::string target;
    /** What opening it gives. Null for a link that is only a path. */
    std::shared_ptr<File> file;
};

/** Nothing if the whole path is the host's. Throws ENOENT if it is ours, and
 * nothing is there. */
std::optional<OwnEntry> findOwn(const Call &call, const std::string &path);

/** With the program's true folder for the one that /proc/self/exe shows. */
std::string withProgramFolder(const Call &call, const std::string &path);

/** As /proc/self/comm has it. */
std::string nameOf(const Call &call);

} // namespace xpc

#endif // XPC_SIM_SYSCALLS_OWN_FILES_HH
