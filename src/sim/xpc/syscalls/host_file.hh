#ifndef XPC_SIM_SYSCALLS_HOST_FILE_HH
#define XPC_SIM_SYSCALLS_HOST_FILE_HH

#include "sim/xpc/syscalls/file.hh"

namespace xpc
{

/** A file's device and inode. */
using FileId = std::pair<Word, Word>;

/** One of the host's files. The whole machine waits while the host does. */
class HostFile final : public File
{
  public:
    HostFile() = default;
    /** A standard stream's descriptor stays the engine's; any other is taken.
     */
    explicit HostFile(int fd, bool standard = false);
    ~HostFile() override;

    /** A file with no name that holds these bytes. */
    static std::shared_ptr<HostFile> holding(std::string_view bytes);

    Kind kind() const override { return Kind::Host; }
    std::string name() const override;
    unsigned mode() const override { return type; }
    /** A path by which the host reaches it, even once it has no name. */
    std::string handle() const;

    Answer read(Call &call, char *to, Word most) override;
    Answer write(Call &call, std::string_view bytes) override;
    Answer readAt(Call &call, char *to, Word most, Word offset);
    Answer writeAt(Call &call, std::string_view bytes, Word offset);

    /** A checkpoint holds its path and offset, or its bytes if it has no path.
     */
    void transfer(Archive &archive) override;

    /** Become this descriptor's file. */
    void take(int opened);

    int fd = -1;
    bool standard = false;
    FileId id;

  private:
    Word position() const;
    Answer put(Call &call, std::string_view bytes, std::optional<Word> at);

    unsigned type = 0;
};

} // namespace xpc

#endif // XPC_SIM_SYSCALLS_HOST_FILE_HH
