#include "embedded/run_file.hh"

#include <fstream>

namespace xpc
{

namespace
{

void
set(ProcessLaunch &process, const std::string &key, const std::string &value)
{
    if (key == "path")
        process.spec.path = value;
    else if (key == "input")
        process.input = value;
    else if (key == "argument")
        process.launch.arguments.push_back(value);
    else if (key == "environment")
        process.launch.environment.push_back(value);
    else if (key == "pid")
        process.spec.pid = std::stoul(value);
    else if (key == "job")
        process.spec.job = std::stoul(value);
    else if (key == "client")
        process.spec.client = value == "1";
    else
        throw std::runtime_error("unknown key in the run file: " + key);
}

} // anonymous namespace

RunFile::RunFile(const std::string &path)
{
    std::ifstream file(path, std::ios::binary);
    std::string key, value;
    while (std::getline(file, key, '\0') && std::getline(file, value, '\0')) {
        if (key == "process")
            processes.emplace_back().spec.name = value;
        else if (processes.empty())
            settings[key] = value;
        else
            set(processes.back(), key, value);
    }
    if (processes.empty())
        throw std::runtime_error(path + " names no process");
}

} // namespace xpc
