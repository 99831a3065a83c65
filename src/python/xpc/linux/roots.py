"""Gathers the files that init lays in Linux's root before a job or a command starts."""

import io
import json
import os
import posixpath
import re
import stat
import tarfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from xpc.base import digests, memo, quantities
from xpc.base.errors import InputError, UnfitError, suggestion
from xpc.base.paths import cache_dir
from xpc.building import build, products
from xpc.building.packages import binaries
from xpc.building.packages.binaries import Deb
from xpc.linux import payload, store
from xpc.linux.payload import File, Files
from xpc.spec import userland
from xpc.spec.benchmarks import Application
from xpc.spec.elf import Program
from xpc.spec.params import Values
from xpc.spec.userland import HOME, PATH, SPARE_COMMANDS, Command, Userland

_SHELL = "busybox"
_STATIC_SHELL = "busybox-static"
"""It needs no C library, but its sh takes its own commands before any on the PATH."""
_TOOL = "/usr/bin/xpc-region"
_LEFT_OUT = re.compile(r"/usr/(share/(doc|man|info|locale|lintian|bug)|lib/[^/]+/gconv)(/|$)")
"""Each byte that init copies is simulated."""
_MOST_LINKS = 40


@dataclass(frozen=True)
class Bundle:
    """Files as init reads them, in the cache. It stays as it is, whatever becomes of them."""

    path: Path
    size: int
    """What they take of the guest's memory."""
    index: dict[str, str]
    """For a regular file its SHA-256, and for a link `>` and its target."""


@dataclass(frozen=True)
class Root:
    packaged: Bundle | None = None
    own: Bundle | None = None
    debs: Sequence[Deb] = ()
    added: Sequence[dict[str, str]] = ()
    """The name and the digest of each that the user has named."""

    @property
    def bundles(self) -> list[Bundle]:
        return [bundle for bundle in (self.packaged, self.own) if bundle]

    @property
    def packages(self) -> str:
        return str(self.packaged.path) if self.packaged else ""

    @property
    def index(self) -> dict[str, str]:
        return {name: what for bundle in self.bundles for name, what in bundle.index.items()}

    @property
    def provenance(self) -> dict[str, object]:
        return {"packages": [deb.pin for deb in self.debs], "added": list(self.added)}


@memo.reads_files
def _read_bundle(folder: Path) -> Bundle:
    return Bundle(folder / "files", **json.loads((folder / "index.json").read_text()))


def _bundle(key: object, gather: Callable[[], Files]) -> Bundle:
    def describe(file: File) -> str:
        if stat.S_ISREG(file.mode):
            return digests.of_bytes(file.contents)
        return ">" + os.fsdecode(file.contents)

    def fill(folder: Path) -> None:
        files = gather()
        (folder / "files").write_bytes(payload.of_files(files))
        kinds = (stat.S_IFREG, stat.S_IFLNK, payload.HARD_LINK)
        index = {n: describe(file) for n, file in files.items() if stat.S_IFMT(file.mode) in kinds}
        (folder / "index.json").write_text(
            json.dumps({"size": payload.size_of(files), "index": index})
        )

    digest = digests.of_value([key, digests.of_sources(["src/python/xpc/linux/roots.py"])])
    folder = cache_dir() / "builds" / f"files-{digest[:20]}"
    store.make_once(folder, folder.with_name(f".{folder.name}.lock"), "unpacking", fill)
    return _read_bundle(folder)


def _file_of(member: tarfile.TarInfo, archive: tarfile.TarFile) -> File | None:
    if member.issym():
        return File(stat.S_IFLNK | member.mode, os.fsencode(member.linkname))
    if member.islnk():
        return File(payload.HARD_LINK, os.fsencode(posixpath.normpath("/" + member.linkname)))
    if member.isfile() and (contents := archive.extractfile(member)):
        return File(stat.S_IFREG | member.mode, contents.read())
    return File(stat.S_IFDIR | member.mode) if member.isdir() else None


def _names_needed(file: File) -> Iterator[str]:
    from elftools.elf.dynamic import DynamicSegment
    from elftools.elf.elffile import ELFFile
    from elftools.elf.segments import InterpSegment

    if stat.S_ISLNK(file.mode) or file.mode == payload.HARD_LINK:
        yield posixpath.basename(os.fsdecode(file.contents))
    elif file.contents.startswith(b"\x7fELF"):
        for segment in ELFFile(io.BytesIO(file.contents)).iter_segments():
            if isinstance(segment, InterpSegment):
                yield posixpath.basename(segment.get_interp_name())
            elif isinstance(segment, DynamicSegment):
                yield from (vars(tag)["needed"] for tag in segment.iter_tags("DT_NEEDED"))


def _only(files: Files, names: Sequence[str]) -> Files:
    """The files of those names, in whichever folder, with all the libraries that they load."""
    wanted = set(names)
    kept: dict[str, File] = {}
    while more := {
        path: file
        for path, file in files.items()
        if posixpath.basename(path) in wanted and path not in kept and not stat.S_ISDIR(file.mode)
    }:
        kept |= more
        wanted.update(name for file in more.values() for name in _names_needed(file))
    return {path: file for path, file in files.items() if path in kept}


def _unmerge(files: dict[str, File]) -> None:
    """From Debian 13 on, packages take /bin and /lib to be links into /usr."""
    if shell := files.pop(f"/usr/bin/{_SHELL}", None):
        files.setdefault(f"/bin/{_SHELL}", shell)
    for loader in [name for name in files if name.startswith("/usr/lib/ld-")]:
        files.setdefault(loader.removeprefix("/usr"), File(stat.S_IFLNK | 0o777, loader.encode()))


def _unpack(debs: Iterable[Deb], values: Values, only: Sequence[str]) -> Files:
    files: dict[str, File] = {}
    size = 0
    for deb in debs:
        with binaries.opened(deb) as archive:
            for member in archive:
                name = posixpath.normpath("/" + member.name)
                if name == "/" or _LEFT_OUT.match(name):
                    continue
                if not only and (size := size + member.size) > payload.room(values):
                    raise _too_large(f"the packages up to {deb.name} already take", size, values)
                if file := _file_of(member, archive):
                    files[name] = file
    _unmerge(files)
    if only:
        return _only(files, only)
    # Init makes a file's folders. Naming one would replace a link in the user's initramfs.
    parents = {str(parent) for name in files for parent in Path(name).parents}
    usual = File(stat.S_IFDIR | 0o755)
    return {name: file for name, file in files.items() if name not in parents or file != usual}


def _applets(busybox: bytes) -> list[str]:
    """It keeps their names in one sorted table, which an empty one ends."""
    start = busybox.index(b"[\0[[\0")
    return busybox[start : busybox.index(b"\0\0", start)].decode().split("\0")


def _commands(files: Files) -> Files:
    """As on Debian, /bin and /usr/bin both have every command. BusyBox has those that no package
    brings."""
    found = {}
    if shell := files.get(f"/bin/{_SHELL}"):
        found = dict.fromkeys(_applets(shell.contents), f"/bin/{_SHELL}")
    found |= {Path(name).name: name for name in files if str(Path(name).parent) in PATH}
    return {
        link: File(stat.S_IFLNK | 0o777, os.fsencode(target))
        for name, target in found.items()
        for link in (f"/bin/{name}", f"/usr/bin/{name}")
        if link not in files
    }


def _beside_theirs(files: Files) -> Files:
    """In the user's own root, BusyBox replaces nothing, and comes last on the PATH."""
    others, program = dict(files), f"{SPARE_COMMANDS}/{_SHELL}"
    if not (shell := others.pop(f"/bin/{_SHELL}", None)):
        return files
    link = File(payload.WEAK_LINK, os.fsencode(program))
    links = {f"{SPARE_COMMANDS}/{name}": link for name in _applets(shell.contents)}
    return {**others, **links, program: shell, "/bin/sh": others.get("/bin/sh", link)}


def _packaged(
    debs: Sequence[Deb], isa: str, values: Values, own_root: bool, only: Sequence[str]
) -> Bundle:
    hashes = [deb.sha256 for deb in debs]
    if only:
        return _bundle([hashes, only], lambda: _unpack(debs, values, only))
    tool = products.region_tool(isa)
    build.ensure(tool)

    def gather() -> Files:
        files = {
            **_unpack(debs, values, only),
            _TOOL: File(stat.S_IFREG | 0o755, tool.path.read_bytes()),
        }
        return _beside_theirs(files) if own_root else {**files, **_commands(files)}

    return _bundle([hashes, digests.of_file(tool.path), own_root], gather)


def _debs(given: Userland, isa: str, usual: Sequence[str]) -> list[Deb]:
    """A file stands in for the package of its name, and brings no other."""
    own = [binaries.inspect(Path(name), isa) for name in given.package if userland.is_file(name)]
    names = [name for name in given.package if not userland.is_file(name)]
    present = {*(deb.name for deb in own), *(name.partition("=")[0] for name in names)}
    names += [name for name in usual if name not in present]
    if not present & {_SHELL, _STATIC_SHELL}:
        names.append(_STATIC_SHELL if given.initramfs else _SHELL)
    debs = {deb.name: deb for deb in (*(binaries.named(names, isa) if names else ()), *own)}
    return [debs[name] for name in sorted(debs)]


def _added(paths: Sequence[str], values: Values, runs: str) -> tuple[Bundle, list[dict[str, str]]]:
    """The file that `runs` names is made executable, as a static program is."""
    files = payload.read_files(userland.added(paths), values)
    if runs in files and stat.S_ISREG(files[runs].mode):
        files[runs] = files[runs]._replace(mode=files[runs].mode | stat.S_IXUSR)
    parts: dict[str, list[object]] = {}
    for name, file in files.items():
        top = Path(name).relative_to(HOME).parts[0]
        parts.setdefault(top, []).append([name, file.mode, digests.of_bytes(file.contents)])
    named = [{"name": top, "sha256": digests.of_value(part)} for top, part in parts.items()]
    return _bundle(named, lambda: files), named


def _too_large(what: str, size: int, values: Values) -> UnfitError:
    needed = 1 << (size * payload.SHARE_OF_MEMORY - 1).bit_length()
    room, enough = (quantities.show(number, "bytes") for number in (payload.room(values), needed))
    return UnfitError(
        f"{what} {size >> 20} MiB, and the limit is {room}, a quarter of memory.size; "
        f"try --set memory.size={enough}"
    )


def _has(index: Mapping[str, str], path: str) -> bool:
    """Whether it leads to a regular file."""
    parts, done = list(Path(path).parts), "/"
    for _ in range(_MOST_LINKS):
        while parts and not index.get(done, "").startswith(">"):
            done = posixpath.normpath(posixpath.join(done, parts.pop(0)))
        if not index.get(done, "").startswith(">"):
            return done in index
        parts[:0], done = Path(index[done][1:]).parts, posixpath.dirname(done)
    return False


def check_command(command: Command, root: Root) -> None:
    index, name = root.index, command.name
    places = [HOME] if "/" in name else PATH
    if not any(_has(index, posixpath.join(folder, name)) for folder in places):
        known = {Path(each).name for each in index if str(Path(each).parent) in PATH}
        near = suggestion(name, known) if len(name) > 1 else ""
        raise InputError(f"{name!r} is no benchmark, no file, and no command of the guest's{near}")
    if command.interpreter and not _has(index, posixpath.join(HOME, command.interpreter)):
        raise UnfitError(f"{name} needs {command.interpreter}; name its package with --package")


def check_room(root: Root, more: int, values: Values) -> None:
    """With so many more bytes, which go to the guest too."""
    size = sum(bundle.size for bundle in root.bundles) + more
    if root.bundles and size > payload.room(values):
        raise _too_large("the guest's packages and files take", size, values)


def prepare(
    given: Userland,
    isa: str,
    values: Values,
    command: Command | None = None,
    programs: Iterable[Program] = (),
    app: Application | None = None,
) -> Root:
    """It downloads and builds what it lacks.

    BusyBox comes with a command, with any package, and with a program that may start a command.
    """
    root = Root()
    usual, only = app.userland_on(isa) if app else ([], [])
    if given.package or usual or command or any(program.starts_commands for program in programs):
        debs = _debs(given, isa, usual)
        root = Root(_packaged(debs, isa, values, bool(given.initramfs), only), debs=debs)
    if given.add:
        runs = posixpath.normpath(posixpath.join(HOME, command.name)) if command else ""
        own, added = _added(given.add, values, runs)
        root = replace(root, own=own, added=added)
    return root
