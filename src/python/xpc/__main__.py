from xpc.cli import main

main()
