"""What a user puts in Linux's root, and the commands that only Linux can start."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from xpc.base.errors import InputError, UnfitError
from xpc.spec import elf

HOME = "/root"
SPARE_COMMANDS = "/xpc/bin"
"""BusyBox's, in a root that is the user's own."""
PATH = (HOME, "/bin", "/usr/bin", "/sbin", "/usr/sbin", SPARE_COMMANDS)
MAX_FILES = 100_000
_PACKAGE = re.compile(r"[a-z0-9][a-z0-9+.-]+(=[0-9][A-Za-z0-9.+:~-]*)?")
_FIRST_LINE_BYTES = 256
"""Linux reads no more."""


@dataclass(frozen=True)
class Userland:
    """Its fields are the options --package, --add, --kernel and --initramfs."""

    package: Sequence[str] = ()
    """Debian's names, perhaps with `=VERSION`, or the paths of .deb files."""
    add: Sequence[str] = ()
    kernel: str | None = None
    initramfs: str | None = None

    def check(self, mode: str) -> None:
        for name in (name for name, given in vars(self).items() if given and mode != "fs"):
            if (name, mode) != ("kernel", "sel4"):
                raise UnfitError(f"--{name} is for Linux; use --mode fs")
        for name in self.package:
            if is_file(name) and not Path(name).is_file():
                raise InputError(f"--package: {name} is not a file")
            if not is_file(name) and not _PACKAGE.fullmatch(name):
                raise InputError(f"--package: {name!r} is not the name of a Debian package")

    def whole(self) -> "Userland":
        """With paths that do not depend on the working folder."""

        def path(name: str) -> str:
            return os.path.abspath(name)  # noqa: PTH100, as a link keeps its own name

        return Userland(
            [path(name) if is_file(name) else name for name in self.package],
            [path(name) for name in self.add],
            self.kernel and path(self.kernel),
            self.initramfs and path(self.initramfs),
        )


@dataclass(frozen=True)
class Command:
    """A script, a dynamic program, or anything that is already in the guest."""

    name: str
    """As a shell in HOME would be given it."""
    isa: str | None = None
    interpreter: str = ""


def is_file(package: str) -> bool:
    return "/" in package or package.endswith(".deb")


def _walk(name: Path, path: Path) -> Iterator[tuple[str, Path]]:
    yield str(name), path
    if path.is_dir() and not path.is_symlink():
        for inner in sorted(path.iterdir()):
            yield from _walk(name / inner.name, inner)


def added(paths: Sequence[str]) -> dict[str, Path]:
    """By the path that each gets in the guest. Only a link that is itself named is followed."""
    files: dict[str, Path] = {}
    for path in map(Path, paths):
        if not (path.is_file() or path.is_dir()):
            raise InputError(f"--add: {path} is not a file or a folder")
        top = Path(HOME, (path.resolve() if path.name in ("", "..") else path).name)
        if str(top) in files:
            raise InputError(f"--add: two files are named {top.name}")
        for name, source in _walk(top, path.resolve()):
            files[name] = source
            if len(files) > MAX_FILES:
                raise InputError(f"--add: {path} passes the limit of {MAX_FILES} files")
    return files


def inspect(path: Path, name: str) -> Command | None:
    """None unless it is a script or a dynamic program."""
    if not path.is_file() or not os.access(path, os.R_OK):
        return None
    with path.open("rb") as file:
        line = file.readline(_FIRST_LINE_BYTES)
    if line.startswith(b"#!") and line.endswith(b"\r\n"):
        raise InputError(f"{path} has the line ends of Windows, which Linux and sh take for text")
    if line.startswith(b"#!"):
        return Command(name, interpreter=os.fsdecode(b"".join(line[2:].split()[:1])))
    try:
        if elf.is_elf(path):
            elf.inspect(path)
    except elf.DynamicError as error:
        return Command(name, error.isa, error.loader)
    return None


def find_command(target: str, userland: Userland) -> tuple[Command, Userland] | None:
    """With the userland that holds it. None if it is for a static program to stand for."""
    path = Path(target)
    if not path.exists() or path.is_dir():
        brought = userland.package or userland.add or userland.initramfs
        return (Command(target), userland) if brought else None
    inside = [name for name, source in added(userland.add).items() if source == path.resolve()]
    name = inside[0] if inside else f"{HOME}/{path.name}"
    if not (command := inspect(path, "." + name.removeprefix(HOME))):
        return None
    return command, userland if inside else replace(userland, add=[*userland.add, target])


def isa_of(command: Command | None, given: Userland, asked: str | None) -> str | None:
    """That which a dynamic program or the user's kernel fixes."""
    own = {command.name: command.isa} if command and command.isa else {}
    own |= {given.kernel: elf.inspect_kernel(Path(given.kernel)).isa} if given.kernel else {}
    for name, isa in own.items():
        if isa != (asked := asked or isa):
            raise UnfitError(f"{name} is for {isa}, and this run is for {asked}")
    return asked
