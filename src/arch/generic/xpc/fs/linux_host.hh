#ifndef XPC_BINDING_FS_LINUX_HOST_HH
#define XPC_BINDING_FS_LINUX_HOST_HH

#include "arch/generic/xpc/fs/members.hh"
#include "arch/generic/xpc/fs/queue_pair.hh"
#include "sim/xpc/measure/recorder.hh"

namespace gem5
{
class SimObject;
} // namespace gem5

namespace xpc
{

class AddOn;
class Core;
class SystemPort;

/**
 * Under Linux the kernel's part is the guest's, and the add-on only listens:
 * programs, the driver and init tell it of regions, marks, jobs and crashes by
 * work items, and it passes those on to the recorder. A live microkernel's
 * root task does the same.
 */
class LinuxHost
{
  public:
    explicit LinuxHost(AddOn &add_on) : addOn(add_on), card(add_on) {}

    /** For what is the same on every core. */
    const SystemPort &port() const;

    /** 0 for one that has shown no marks and no region. */
    ProcessId processAt(Word root) const;
    /** Through the process's page table. It brings in no page. */
    std::optional<PhysAddr> translate(ProcessId id, VirtAddr address) const;
    /** `descriptors` gets the place of each that it reads. */
    std::optional<PhysAddr>
    walk(Word root, VirtAddr address,
         std::vector<PhysAddr> *descriptors = nullptr) const;

    void beginWork(Core &core, const Arguments &args);
    /** These two end the job that is running, if one is. */
    void endJob(int status, std::string failure);
    void abandon(const std::string &why);

    /** Whether the recorder is to hear of it. A boot is of no interest. */
    bool retiring(Word pc)
    {
        _userInstructions += !inLinuxKernel(pc);
        return recording;
    }
    Word userInstructions() const { return _userInstructions; }

    void transfer(Archive &archive);

    Members members;

  private:
    void identifyAll();
    /** The process that has this address: the one that is running, unless
     * another is named. */
    ProcessId enrol(Core &core, Word address, Word other_root = 0);
    std::string text(Core &core, Word address);

    AddOn &addOn;
    QueuePair card;
    std::map<Word, ProcessId> processes; // by space
    std::vector<Word> roots;             // by process
    bool recording = false, inJob = false;
    std::deque<FaultReport> crashes;
    std::vector<std::string> names;
    Word _userInstructions = 0;
};

/** As if at the keyboard of a gem5 Terminal. */
void typeInto(gem5::SimObject *terminal, const std::string &keys);

} // namespace xpc

#endif // XPC_BINDING_FS_LINUX_HOST_HH
