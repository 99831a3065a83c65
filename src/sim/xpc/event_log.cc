#include "sim/xpc/event_log.hh"

#include <stdexcept>

namespace xpc
{

namespace
{

std::string
quote(const std::string &text)
{
    constexpr const char *Hex = "0123456789abcdef";
    std::string quoted = "\"";
    for (const unsigned char c : text) {
        if (c < 0x20 || c == '"' || c == '\\')
            quoted += std::string("\\u00") + Hex[c >> 4] + Hex[c & 15];
        else
            quoted += static_cast<char>(c);
    }
    return quoted + '"';
}

} // anonymous namespace

Event &
Event::addRaw(const std::string &key, const std::string &json)
{
    members += (members.empty() ? "" : ", ") + quote(key) + ": " + json;
    return *this;
}

Event &
Event::add(const std::string &key, Word value)
{
    return addRaw(key, std::to_string(value));
}

Event &
Event::add(const std::string &key, const std::string &value)
{
    return addRaw(key, quote(value));
}

Event &
Event::add(const std::string &key, const Event &value)
{
    return addRaw(key, value.text());
}

EventLog::EventLog(const std::string &path)
{
    if (path.empty())
        return;
    file.open(path);
    if (!file)
        throw std::runtime_error("cannot write " + path);
}

void
EventLog::write(const std::string &kind, Event event)
{
    if (!enabled())
        return;
    if (!(file << event.add("event", kind).text() << '\n' << std::flush))
        throw std::runtime_error("cannot write results; is the disk full?");
}

} // namespace xpc
