"""Downloads packages from the Debian mirror that this machine's apt already uses.

It needs no root, and changes nothing of apt's: the lists are kept in a folder of ours.
"""

import os
import platform
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from xpc.base import children
from xpc.base.errors import InputError
from xpc.building.packages.pins import RELEASE, SUITES

_SECONDS = 600
_FOR_INSTALLING = ("adduser", "debconf", "dpkg", "init-system-helpers", "ucf", "usr-is-merged")
"""Only packages' own scripts use these, which never run. They would bring all of Perl."""
_INSTALLED = "Package: {}\nStatus: install ok installed\nVersion: 9:9\nArchitecture: all\n\n"


def _apt_get(folder: Path, *arguments: str) -> str:
    command = ["apt-get", "-q", *arguments]
    status, said = children.run(command, _SECONDS, cwd=folder, env=os.environ | {"LC_ALL": "C"})
    if status is None:
        raise InputError(f"apt-get gave no answer in {_SECONDS} s")
    if status:
        errors = [line for line in said.splitlines() if line.startswith("E: ")]
        raise InputError(f"apt-get said {errors[0][3:]!r}" if errors else "apt-get failed")
    return said


def _mirror(folder: Path) -> str | None:
    """That of the system's own release. Others' repositories have other suites or components."""
    suite = SUITES[RELEASE]
    with suppress(OSError):
        system = platform.freedesktop_os_release()
        if system["ID"] == "debian":
            suite = system.get("VERSION_CODENAME", suite)
    form = "$(REPO_URI) $(RELEASE) $(COMPONENT)"
    listed = _apt_get(folder, "indextargets", "--no-release-info", "--format", form)
    targets = [line.split() for line in listed.splitlines()]
    return next((words[0] for words in targets if words[1:] == [suite, "main"]), None)


def _update(folder: Path, kind: str, release: int, *more: str) -> list[str]:
    """Gets Debian's lists of that kind. Returns the options with which apt-get works from them."""
    if not shutil.which("apt-get"):
        raise InputError("this machine has no apt-get")
    mirror = _mirror(folder)
    if not mirror:
        raise InputError("apt is set up with no mirror of Debian")
    for name in ("lists/partial", "archives/partial", "none/partial", "parts"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    (folder / "sources.list").write_text(f"{kind} {mirror} {SUITES[release]} main\n")
    places = {"Etc::SourceList": "sources.list", "Etc::SourceParts": "parts"}
    places |= {"State::Lists": "lists", "Cache": "."}
    own = [f"-oDir::{key}={folder / name}" for key, name in places.items()]
    _apt_get(folder, *own, *more, "-oAPT::Update::Error-Mode=any", "update")
    return [*own, *more]


def download(source_package: str, archive: str, folder: Path) -> None:
    """Leaves the package's files in `folder`. Raises InputError unless that one has come."""
    own = _update(folder, "deb-src", RELEASE)
    try:
        _apt_get(folder, *own, "source", "--download-only", "--only-source", source_package)
    except InputError:
        if not (folder / archive).is_file():
            raise


def download_binary(name: str, architecture: str, release: int, folder: Path) -> None:
    """Leaves that one package in `folder`."""
    settings = (f"-oAPT::{key}={architecture}" for key in ("Architecture", "Architectures"))
    own = _update(folder, "deb", release, *settings, "-oAcquire::Languages=none")
    _apt_get(folder, *own, "download", f"{name}:{architecture}")


def download_binaries(
    names: Sequence[str], architecture: str, release: int, folder: Path
) -> list[str]:
    """The files, in `folder`/archives, of these and of all that they depend on."""
    settings = {
        "APT::Architecture": architecture,
        "APT::Architectures": architecture,
        "APT::Install-Recommends": "false",
        # Or a name that is no package's would be taken for a pattern.
        "APT::Cmd::Pattern-Only": "true",
        "Acquire::Languages": "none",
        "Dir::State": folder,
        "Dir::State::status": folder / "status",
        "Dir::Etc::Preferences": folder / "parts/none",
        "Dir::Etc::PreferencesParts": folder / "parts",
    }
    asked = {name.partition("=")[0] for name in names}
    unasked = (name for name in _FOR_INSTALLING if name not in asked)
    (folder / "status").write_text("".join(map(_INSTALLED.format, unasked)))
    own = _update(folder, "deb", release, *(f"-o{key}={value}" for key, value in settings.items()))
    install = [*own, "--yes", "install", "--download-only", *names]
    # It lists only what it has yet to download, so it is shown an empty folder.
    listed = _apt_get(folder, f"-oDir::Cache::Archives={folder / 'none'}", "--print-uris", *install)
    _apt_get(folder, *install)
    return sorted(line.split()[1] for line in listed.splitlines() if line.startswith("'"))
