// The embedded engine's executable. `xpc run` starts it with a run file.

#include <iostream>

#include "embedded/engine.hh"

int
main(int argc, char **argv)
{
    if (argc != 2) {
        std::cerr << "usage: xpc-embedded RUN_FILE\n";
        return 2;
    }
    try {
        return xpc::Engine(xpc::RunFile(argv[1])).run();
    } catch (const std::exception &error) {
        std::cerr << "fatal: " << error.what() << '\n';
        return 2;
    }
}
