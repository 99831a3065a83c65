"""SConstruct's targets for the back ends that need others' code."""

from pathlib import Path
from typing import Any

from SCons.Script import Action, CScanner, Mkdir

from xpc.building import libraries, link_parts

_COMPILE = Action("$CC $CFLAGS $_CPPINCFLAGS $MORE -c $SOURCE -o $TARGET", "[CC] $SOURCE")
_LINK = f"{link_parts.RECORD}=${{TARGET}}.tar $CC $LINKFLAGS $SOURCES -o ${{TARGET}}.trial"


def declare(env: Any, build: Any, library: libraries.Library, program: list[Any]) -> None:
    """A trial link into `program` shows which of the compiler's own libraries it needs."""
    isa, name, zig = library.isa, library.folder.name, env["CC"][0]
    own: list[Any] = []
    others: list[Any] = []
    for path, more in library.sources.items():
        ours, cxx = library.folder in path.parents, path.suffix != ".c"
        flags = [*library.flags, *more, "-ffunction-sections", *["-w"] * (not ours)]
        (own if ours else others).extend(
            env.Command(
                build.File(f"objects/{isa}/libraries/{name}/{path.name}.o"),
                env.File(str(path)),
                _COMPILE,
                CC=[zig, *(["c++", "-std=gnu++17"] if cxx else ["cc"])],
                MORE=[env.Literal(flag) for flag in flags],
                source_scanner=CScanner,
            )
        )
    env.Depends([*own, *others], [str(header) for header in library.folder.rglob("*.h")])
    archives = [env.File(str(path)) for path in library.archives]
    archives += env.Library(build.File(f"{isa}/packages/{name}.a"), others) if others else []

    def keep(target: Any, source: Any, env: Any) -> None:
        folder = Path(target[0].abspath)
        libraries.keep_inputs(folder.with_suffix(".tar"), [Path(o.abspath) for o in own], folder)

    folder = env.Command(
        build.Dir(f"{isa}/libraries/{name}"),
        [own, archives, program],
        [Action(Mkdir("$TARGET"), None), Action(_LINK, "[LINK] $TARGET.file"), Action(keep, None)],
        CC=[zig, "c++" if any(path.suffix != ".c" for path in library.sources) else "cc"],
    )
    env.Alias(f"library-{name}-{isa}", env.AlwaysBuild(folder))
