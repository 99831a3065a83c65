#ifndef XPC_SIM_EVENT_LOG_HH
#define XPC_SIM_EVENT_LOG_HH

#include <fstream>
#include <string>

#include "mem/xpc_engine/types.hh"

namespace xpc
{

/** A JSON object under construction. */
class Event
{
  public:
    Event &add(const std::string &key, Word value);
    Event &add(const std::string &key, const std::string &value);
    Event &add(const std::string &key, const Event &value);

    std::string text() const { return "{" + members + "}"; }

  private:
    Event &addRaw(const std::string &key, const std::string &json);

    std::string members;
};

/** One JSON object a line, which xpc/events.py turns into results. */
class EventLog
{
  public:
    /** With an empty path, nothing is written. */
    explicit EventLog(const std::string &path);

    bool enabled() const { return file.is_open(); }
    void write(const std::string &kind, Event event);

  private:
    std::ofstream file;
};

} // namespace xpc

#endif // XPC_SIM_EVENT_LOG_HH
