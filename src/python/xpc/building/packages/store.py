"""Gets a package, checks it against its pin, and unpacks it in the cache."""

import os
import shutil
import tarfile
import tempfile
from pathlib import Path

from xpc.base import children, digests, locks, progress
from xpc.base.errors import BuildError, InputError
from xpc.building.packages import apt, binaries
from xpc.building.packages.pins import Package

VARIABLE = "XPC_SOURCES"
_GENERATE_SECONDS = 1200


def _archive(package: Package, work: Path) -> Path:
    """The user's own copy, if $XPC_SOURCES is set, and otherwise a download."""
    if given := os.environ.get(VARIABLE):
        path = Path(given) / package.archive
        if not path.is_file():
            raise InputError(f"{package.title} is needed, and ${VARIABLE} has no {path}")
        return path
    progress.say(f"downloading {package.title} with apt-get")
    try:
        if package.architecture:
            apt.download_binary(package.debian, package.architecture, package.release, work)
        else:
            apt.download(package.debian, package.archive, work)
        if not (work / package.archive).is_file():
            raise InputError("the mirror has another version")
    except InputError as error:
        raise InputError(
            f"cannot get {package.title}: {error}; put {package.archive}, from Debian "
            f"{package.release}'s package {package.debian}, in a folder, and name that in "
            f"${VARIABLE}"
        ) from None
    return work / package.archive


def _unpack(package: Package, archive: Path, work: Path) -> Path:
    if (found := digests.of_file(archive)) != package.sha256:
        raise InputError(
            f"{archive.name} is not the pinned {package.title}: "
            f"its SHA-256 is {found}, not {package.sha256}"
        )
    deb = binaries.Deb(package.debian, "", found, archive)
    with binaries.opened(deb) if package.architecture else tarfile.open(archive) as contents:
        contents.extraction_filter = getattr(tarfile, "data_filter", None)  # from Python 3.11.4
        for member in contents:
            if package.top is None or (member.isfile() and member.name.startswith(package.top)):
                contents.extract(member, work / "tree")
    (tree,) = (work / "tree").iterdir() if package.top is None else [work / "tree" / package.top]
    return tree


def ensure(package: Package) -> Path:
    """The unpacked tree. It appears whole or not at all. Safe beside any other command."""
    if package.folder.exists():
        return package.folder
    if missing := [tool for tool in package.tools if not shutil.which(tool)]:
        raise InputError(f"preparing {package.title} needs {' and '.join(missing)}; install it")
    parent = package.folder.parent
    with locks.held(parent / "lock", "download"), tempfile.TemporaryDirectory(dir=parent) as work:
        if not package.folder.exists():
            tree = _unpack(package, _archive(package, Path(work)), Path(work))
            if package.generate:
                status, said = children.run(package.generate, _GENERATE_SECONDS, cwd=tree)
                if status != 0:
                    raise BuildError(f"could not prepare {package.title}", said)
            tree.rename(package.folder)
    return package.folder
