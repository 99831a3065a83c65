"""Builds our C++ and the guest programs. `xpc` runs it when needed; by hand:

    .venv/bin/scons [BUILD=build] [GEM5=PATH] [EXTENSION=FILE.cc ...] TARGET...

Targets: embedded, add-on, libxpc-arm, libxpc-x86, bench-arm, bench-x86, init-arm, init-x86,
root-task, unit-tests, lockstep, and commands, which writes compile_commands.json. Given a
microkernel that is already built, root-tasks makes the programs to record it with.
APP=guest/apps/NAME.toml adds app-NAME-arm and app-NAME-x86, and
LIBRARY=ISA:FOLDER, for a back end that needs others' code, adds library-NAME-ISA.

`xpc` copies an outside unit to BUILD/units/NAME. UNIT=NAME builds it into both simulators.
GUEST_UNIT=NAME links its guest code into the guests, and adds unit-arm and unit-x86.
"""

import os
import re
import runpy
import shlex
import sys
from pathlib import Path

from elftools.elf.elffile import ELFFile
from SCons.Script import (
    ARGLIST,
    ARGUMENTS,
    COMMAND_LINE_TARGETS,
    Action,
    CScanner,
    Dir,
    Environment,
)

sys.path.insert(0, Dir("#src/python").abspath)

from xpc.base import headers
from xpc.building import libraries, link_parts, products, toolchain
from xpc.isas import ISAS
from xpc.spec import gem5, sel4

BUILD = Dir(ARGUMENTS.get("BUILD", "build"))
WARNINGS = ["-Wall", "-Wextra", "-Wno-unused-parameter", "-Wno-missing-field-initializers"]

base = Environment(
    tools=["gcc", "g++", "gnulink", "ar", "as", "compilation_db"],
    ENV=toolchain.environment(),
    ESCAPE=shlex.quote,
    CCCOMSTR="[CC] $SOURCE",
    ASPPCOMSTR="[CC] $SOURCE",
    CXXCOMSTR="[CXX] $SOURCE",
    ARCOMSTR="[AR] $TARGET.file",
    LINKCOMSTR="[LINK] $TARGET.file",
)
base.SConsignFile(os.fspath(Path(BUILD.abspath) / "signatures"))
base.Alias("commands", base.CompilationDatabase(BUILD.File("compile_commands.json")))


def sources(*folders, pattern="**/*.cc"):
    return sorted(path for folder in folders for path in Path(folder).glob(pattern))


def objects(env, kind, paths, **overrides):
    return [
        env.Object(BUILD.File(f"objects/{kind}/{path}.o"), str(path), **overrides) for path in paths
    ]


def units(env, kind, paths, depth=None):
    """One object for each folder, which spares parsing the same headers for each of its files.

    So no two files of a folder may use one private name. Each must still compile alone, as
    compile_commands.json has it and the checks do. Only *_internals.cc may use gem5's private
    members. With a `depth`, folders below it go with the one that they are in.
    """
    folders = {}
    for path in paths:
        prying = ["-fno-access-control"] * path.stem.endswith("_internals")
        objects(env, kind, [path], CXXFLAGS=[*env["CXXFLAGS"], *prying])
        members, flags = folders.setdefault(Path(*path.parent.parts[:depth]), ([], set()))
        members.append(str(path))
        flags.update(prying)
    command = "$CXX -o $TARGET -c $CXXFLAGS $PRYING $_CCCOMCOM $MEMBERS -x c++ /dev/null"
    return [
        env.Command(
            BUILD.File(f"objects/{kind}/{folder}.o"),
            members,
            Action(command, f"[CXX] {folder}"),
            source_scanner=CScanner,
            PRYING=sorted(flags),
            MEMBERS=[word for member in members for word in ("-include", member)],
        )
        for folder, (members, flags) in folders.items()
    ]


def system_includes(*folders):
    """Others' headers: no warnings from them, and SCons need not scan them."""
    return [word for folder in folders for word in ("-isystem", base.Literal(str(folder)))]


host = base.Clone(
    CXX=products.compiler(),
    LINK=products.compiler(),
    CXXFLAGS=["-std=c++17", "-O2", "-fPIC", "-fno-semantic-interposition", *WARNINGS],
    CPPPATH=["#src"],
)
host.Append(CPPFLAGS=system_includes(toolchain.package_dir("nlohmann_json") / "include"))


def embed_text(target, source, env):
    with Path(source[0].abspath).open("rb") as file:
        code = ", ".join(map(str, ELFFile(file).get_section_by_name(".text").data()))
    unit, name = env["UNIT"], env["NAME"]
    Path(target[0].abspath).write_text(
        f'#include "sim/xpc/units/{unit}/{name}.hh"\n'
        f"const std::vector<std::uint8_t> xpc::{unit}::{name.capitalize()}{{{code}}};\n"
    )


def mapped_code(path):
    """The kernel's part maps the same bytes as Linux's driver, whatever the host's ISA."""
    unit, isa = path.parts[-3:-1]
    stem = f"objects/mapped/{unit}-{path.stem}"
    assemble = "$ZIG cc -target $TRIPLE -g0 -Isrc -x assembler-with-cpp -c $SOURCE -o $TARGET"
    code = base.Command(
        BUILD.File(f"{stem}.text"),
        [str(path), *map(str, sources("src/mem/xpc_engine", pattern="**/*.h"))],
        Action(assemble, "[CC] $SOURCE"),
        ZIG=base.Literal(toolchain.zig()),
        TRIPLE=f"{ISAS[isa].gnu}-freestanding",
    )
    embed = Action(embed_text, None)
    text = base.Command(BUILD.File(f"{stem}.cc"), code, embed, UNIT=unit, NAME=path.stem)
    return host.Object(text)


core = units(host, "host", sources("src/mem/xpc_engine", "src/sim/xpc"))
core += [mapped_code(Path(name)) for name in products.MAPPED_CODE]
extensions = [
    host.Object(BUILD.File(f"objects/extensions/{number}.o"), host.File(path))
    for number, path in enumerate(value for key, value in ARGLIST if key == "EXTENSION")
]


def write_value(target, source, env):
    Path(target[0].abspath).write_text(source[0].read())


def including(env, name, paths):
    """A source file that makes one translation unit of others."""
    text = "".join(f'#include "{path}"\n' for path in paths)
    return env.Command(BUILD.File(f"objects/{name}"), env.Value(text), Action(write_value, None))


def outside_unit(name):
    folder = BUILD.Dir(f"units/{name}")
    names = [path.name for path in sources(folder.abspath, pattern="*.cc")]
    whole = including(host, f"units/{name}.cc", names)
    return host.Object(whole, CPPPATH=[*host["CPPPATH"], folder])


extensions += [outside_unit(value) for key, value in ARGLIST if key == "UNIT"]


def embedded():
    unicorn, capstone = toolchain.package_dir("unicorn"), toolchain.package_dir("capstone")
    helpers = ["ret_ldub", "le_lduw", "le_ldul", "le_ldq", "ret_stb", "le_stw", "le_stl", "le_stq"]
    wrapped = [f"helper_{name}_mmu_{isa.gnu}" for name in helpers for isa in ISAS.values()]
    floats = Path("src/embedded/isa/riscv_floats.cc").read_text()
    names = re.findall(r"^[A-Z_]+\((f\w+)", floats, re.MULTILINE)
    wrapped += [*(f"helper_{name}_riscv64" for name in names), "g_try_malloc_n"]
    wrapped += ["cpu_restore_state_aarch64", "cpu_restore_state_riscv64"]
    env = host.Clone(
        LIBS=["pthread", "m"],
        LINKFLAGS=[base.Literal("-Wl,-rpath,$ORIGIN"), *(f"-Wl,--wrap={name}" for name in wrapped)],
    )
    env.Append(CXXFLAGS=system_includes(unicorn / "include", capstone / "include"))
    env.Append(CXXFLAGS=["-O3", "-flto"], LINKFLAGS=["-O3", "-flto=auto"])
    library = env.Command(
        BUILD.File("embedded/libcapstone.so.5"),
        env.File(str(capstone / "lib/libcapstone.so")),
        Action("cp $SOURCE $TARGET", "[LINK] $TARGET.file"),
    )
    inputs = [units(env, "host", sources("src/embedded"), depth=3), core, extensions, library]
    inputs.append(env.File(str(unicorn / "lib/libunicorn.a")))
    env.Alias("embedded", env.Program(BUILD.File("embedded/xpc-embedded"), inputs))


def add_on(found):
    """Compiled as gem5.opt is. Its symbols must stay visible, to merge with gem5's."""
    others = ["src", "include", "ext", "ext/pybind11/include", "ext/libelf", "ext/softfloat"]
    others.append("ext/drampower/src")
    # gem5's clock is a thread's variable in its executable, and each retirement reads it.
    env = host.Clone()
    env.Append(CXXFLAGS=["-fno-strict-aliasing", "-ftls-model=initial-exec"])
    env.Append(
        CPPDEFINES={"TRACING_ON": 1, "MAGIC_ENUM_RANGE_MAX": "0x100"},
        CXXFLAGS=system_includes(
            found.binary.parent, *(found.source / name for name in others), found.python_include
        ),
        LINKFLAGS=["-shared"],
    )
    paths = sources(*(f"src/arch/{name}/xpc" for name in (*found.isas, "generic")))
    own = units(env, "gem5", paths, depth=4)
    env.Depends(own, env.Value(found.sha256))
    module = env.Program(BUILD.File("add-on/_xpc_gem5.so"), [own, core, extensions], PROGSUFFIX="")
    env.Alias("add-on", module)


def merged(env, isa, name, parts):
    action = Action("$CC -target $ZIG_TARGET -r $SOURCES -o $TARGET", "[LINK] $TARGET.file")
    return env.Command(BUILD.File(f"{isa}/{name}"), parts, action, ZIG_TARGET=ISAS[isa].zig_target)


def guest_unit(env, isa, name):
    folder = Path(BUILD.abspath, "units", name)
    own = env.Clone()
    own.Append(
        CPPPATH=[env.Dir(str(folder / inner)) for inner in ("guest/include", ".")],
        CPPFLAGS=[env.Literal(f"-ffile-prefix-map={folder}=.")],
    )
    parts = [
        own.Object(BUILD.File(f"objects/{isa}/{path.relative_to(BUILD.abspath)}.o"), str(path))
        for path in sources(folder / "guest", folder / "guest" / isa, pattern="*.[cS]")
    ]
    whole = merged(env, isa, "unit.o", parts)
    env.Alias(f"unit-{isa}", whole)
    return whole


def library_members(env, isa):
    lib = Path("guest/lib")
    units = sources(lib, pattern="units/*")
    folders = [lib / "core", lib / "libc", *units, *(unit / isa for unit in units)]
    left = sources(*folders, pattern="*.[cS]")
    lines = [line.split() for line in (lib / "link-order").read_text().splitlines()]
    thrown_through = sources(lib / "libc", pattern="cxx_*.c")
    members = objects(env, isa, thrown_through, CCFLAGS=["-fexceptions"])
    left = [path for path in left if path not in thrown_through]
    for patterns in (line for line in lines if line[0] != "#"):
        paths = [path for each in patterns for path in sources(lib, pattern=each) if path in left]
        left = [path for path in left if path not in paths]
        if len(patterns) == 1:
            members += objects(env, isa, paths)
        else:  # a partial link would pad with x86's int3, on which stock Minor hangs
            names = [path.relative_to(lib) for path in paths]
            members += env.Object(including(env, f"{isa}/{paths[0].stem}.c", names))
    return members + objects(env, isa, left)


def attach_parts(target, source, env):
    record = Path(f"{target[0].abspath}.tar")
    link_parts.attach(Path(target[0].abspath), record)
    record.unlink()


def guest(isa):
    zig = base.Literal(toolchain.zig())
    env = base.Clone(
        CC=[zig, "cc"],
        LINK=[zig, "cc"],
        AR=[zig, "ar"],
        ARFLAGS=["rcsD"],
        RANLIBCOM="",
        CFLAGS=[*toolchain.flags(isa), *toolchain.position_flags(isa, False), *WARNINGS],
        ASPPFLAGS=toolchain.flags(isa),
        LINKFLAGS=[*toolchain.flags(isa), "-static", "-T", toolchain.LINKER_SCRIPT],
        CPPPATH=[f"#{folder}" for folder in (*toolchain.INCLUDES, "guest/lib")],
    )
    env.Append(LINKFLAGS=toolchain.position_flags(isa, True))
    parts = library_members(env, isa)
    # Nothing names a mechanism. They are one object, which ipc.c brings in whole.
    back_ends = sources("guest/lib/units", pattern="*/mechanisms/*.c")
    every = objects(env, isa, sorted(back_ends, key=lambda path: path.name))
    parts += merged(env, isa, "mechanisms.o", every)
    library = env.Library(BUILD.File(f"{isa}/libxpc.a"), parts)
    env.Alias(f"libxpc-{isa}", library)
    if "GUEST_UNIT" in ARGUMENTS:
        library = [library, guest_unit(env, isa, ARGUMENTS["GUEST_UNIT"])]
    for given in (value.partition(":") for key, value in ARGLIST if key == "LIBRARY"):
        if given[0] == isa:
            trial = objects(env, isa, ["guest/tools/region.c"])
            declare = runpy.run_path("guest/lib/targets.py")["declare"]
            declare(env, BUILD, libraries.Library(Path(given[2]), isa), [trial, library])
    linux_init(env, isa)
    tool = [objects(env, isa, ["guest/tools/region.c"]), library]
    env.Alias(f"region-{isa}", env.Program(BUILD.File(f"{isa}/xpc-region"), tool))
    link = Action(f"{link_parts.RECORD}=${{TARGET}}.tar {env['LINKCOM']}", env["LINKCOMSTR"])
    env = env.Clone(LINKCOM=[link, Action(attach_parts, None)])
    # The benchmarks touch a message one word at a time on both ISAs.
    scalar = [*env["CFLAGS"], "-fno-vectorize", "-fno-slp-vectorize"]
    for path in sources("guest/bench", pattern="*.c"):
        inputs = [objects(env, isa, [path], CFLAGS=scalar), library]
        program = env.Program(BUILD.File(f"{isa}/bench/{path.stem}"), inputs)
        env.Depends(program, [toolchain.LINKER_SCRIPT, products.LINK_PARTS])
        env.Alias([f"bench-{isa}", f"bench-{isa}-{path.stem}"], program)
    if manifests := [value for key, value in ARGLIST if key == "APP"]:
        runpy.run_path("guest/apps/targets.py")["declare"](env, BUILD, isa, library, manifests)


def linux_init(env, isa):
    """Stripped, so that only a change to its code leads to a new boot."""
    static = [*toolchain.flags(isa), "-static", "-s"]
    movable = [*static, *toolchain.position_flags(isa, True)]  # or zig would build a second libc
    parts = objects(env, isa, sources("guest/linux/init", pattern="*.c"))
    files = env.Program(BUILD.File(f"{isa}/linux/init"), parts, LINKFLAGS=movable)
    if ISAS[isa].linux.stub:
        source, address = ISAS[isa].linux.stub
        bare = [*static, "-nostdlib", f"-Wl,--image-base={address:#x}"]
        stub = objects(env, isa, [source])
        files += env.Program(BUILD.File(f"{isa}/linux/stub"), stub, LINKFLAGS=bare)
    env.Alias(f"init-{isa}", files)


def root_task():
    """It runs with the FPU off, and its loader with the MMU off."""
    flags = [*toolchain.flags(sel4.ISA), "-mgeneral-regs-only", "-mstrict-align", "-fno-builtin"]
    flags += ["-fno-pic", "-fno-stack-protector"]
    place = f"-Wl,--image-base={headers.constant('XPC_SEL4_ROOT_TASK'):#x}"
    env = base.Clone(
        CC=[base.Literal(toolchain.zig()), "cc"],
        LINK="$CC",
        CFLAGS=[*flags, *WARNINGS],
        LINKFLAGS=[*flags, "-static", "-nostdlib", "-s", "-Wl,-z,max-page-size=4096", place],
        CPPPATH=[f"#{folder}" for folder in toolchain.INCLUDES],
    )
    parts = objects(env, sel4.ISA, sources("guest/sel4", pattern="*.c"))
    env.Alias("root-task", env.Program(BUILD.File("sel4/root-task"), parts))


def unit_tests():
    inputs = [units(host, "tests", sources("tests/xpc/unit", "src/embedded/timing"), depth=3), core]
    linked = ["gtest_main", "gtest", "pthread"]
    host.Alias("unit-tests", host.Program(BUILD.File("unit-tests"), inputs, LIBS=linked))


def lockstep():
    """The RTL beside the C++ definitions, by Verilator."""
    designs = [*sources("src/rtl", pattern="**/*.sv"), Path("tests/xpc/rtl/benches.sv")]
    benches = units(host, "tests", sources("tests/xpc/rtl"))
    command = (
        "verilator --binary --top-module benches -Isrc/rtl/xpc --Mdir ${TARGET}.made "
        "-MAKEFLAGS 'OPT_FAST=-O0 OPT_GLOBAL=-O0 CXX=$CXX LINK=$CXX' -o $TARGET.abspath "
        "${SOURCES.abspath} >/dev/null"
    )
    inputs = [list(map(str, designs)), benches, core]
    made = host.Command(BUILD.File("lockstep"), inputs, Action(command, "[RTL] lockstep"))
    host.Depends(made, list(map(str, sources("src/rtl", pattern="**/*.svh"))))
    host.Alias("lockstep", made)


embedded()
lockstep()
root_task()
unit_tests()
for isa in ISAS:
    guest(isa)
if "GEM5" in ARGUMENTS:
    add_on(gem5.inspect(Path(ARGUMENTS["GEM5"])))
if "root-tasks" in COMMAND_LINE_TARGETS:
    declare = runpy.run_path("guest/kernels/images.py")["declare"]
    base.Alias("root-tasks", declare(base, BUILD, ARGUMENTS))
base.Default("embedded")
