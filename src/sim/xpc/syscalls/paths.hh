#ifndef XPC_SIM_SYSCALLS_PATHS_HH
#define XPC_SIM_SYSCALLS_PATHS_HH

#include "sim/xpc/syscalls/call.hh"
#include "sim/xpc/syscalls/own_files.hh"

namespace xpc
{

constexpr Word Cwd = static_cast<Word>(AT_FDCWD);

/** What a guest's path names: something of the host's, or something of ours.
 */
struct Place
{
    /** `flags` may have AT_SYMLINK_NOFOLLOW and AT_EMPTY_PATH. */
    Place(const Call &call, Word directory, const std::string &name,
          Word flags = 0);
    /** With the name in the guest's memory. */
    Place(const Call &call, Word directory, Word address, Word flags = 0)
        : Place(call, directory, call.string(address), flags)
    {}

    /** Throws EACCES if it is ours. */
    const char *onHost() const
    {
        require(!path.empty(), EACCES);
        return path.c_str();
    }
    /** Nothing if the host has no such file. */
    std::optional<FileId> id() const;
    /** It has been made or removed, which changes its directory. */
    void touchParent(const Call &call) const;

    /** As the guest would write it, from the root. */
    std::string whole;
    /** The host's, if it has one. */
    std::string path;
    /** Where a link of ours leads, if it was not followed. */
    std::string target;
    /** A file of ours, or one that is open already. */
    std::shared_ptr<File> file;
    /** 0, or AT_SYMLINK_NOFOLLOW, for the host's call. */
    int follow = 0;
};

} // namespace xpc

#endif // XPC_SIM_SYSCALLS_PATHS_HH
